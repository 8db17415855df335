"""Denoising, in a process of its own.

Open Image Denoise may need a newer C++ library than the one that NumPy has loaded into this
process, and its threads would not survive a fork.
"""

import functools
import os
import pickle
import subprocess
import sys
from typing import Any

from . import _native
from ._errors import Error, InvalidError


def _ask(parts: dict[str, Any] | None, library: str, threads: int) -> Any:
    words = [sys.executable, "-P", "-c", f"import {__name__}; {__name__}.answer()"]
    words += [library, str(threads)]
    variables = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    variables.pop("RAYMASON_PLUGIN_PATH", None)
    done = subprocess.run(words, input=pickle.dumps(parts), capture_output=True, env=variables)
    if done.returncode != 0:
        cause = done.stderr.decode(errors="replace").strip() or f"status {done.returncode}"
        raise InvalidError(f"the denoiser failed: {cause}")
    result = pickle.loads(done.stdout)
    if isinstance(result, Error):
        raise result
    return result


@functools.cache
def _check(library: str) -> None:
    _ask(None, library, 1)


class Denoiser:
    """Making one fails if there is no library, so that no samples are taken in vain."""

    def __init__(self, threads: int | None) -> None:
        self._library, self._threads = os.environ.get("RAYMASON_OIDN", ""), threads or 0
        _check(self._library)

    def clean(self, parts: dict[str, Any]) -> dict[str, Any]:
        return dict(_ask(parts, self._library, self._threads))


def answer() -> None:
    library, threads = sys.argv[1:]
    # What the library prints must not get into the answer.
    pipe = open(os.dup(1), "wb")
    os.dup2(2, 1)
    result: object
    try:
        # Reading the picture imports NumPy, so that comes second.
        result = _native.denoise(
            library or None, int(threads), lambda: pickle.load(sys.stdin.buffer)
        )
    except Error as error:
        result = error
    with pipe:
        pickle.dump(result, pipe)
