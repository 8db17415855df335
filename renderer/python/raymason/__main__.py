"""The `raymason` command."""

import os
import shutil
import signal
import sys

from . import _native


def main() -> int:
    # The command saves its work on Ctrl-C, and then dies of it.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    script = sys.argv[0]
    if os.path.basename(script) == "__main__.py":
        script = shutil.which("raymason", path=os.path.dirname(sys.executable)) or "raymason"
    return _native.main([script, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
