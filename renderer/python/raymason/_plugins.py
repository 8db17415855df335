"""Block types from plugins."""

import os

from . import _checks, _native
from ._block import CLASSES, Block
from ._classes import add_classes
from ._errors import Error, warn

# The names of the types that each library added.
LOADED: dict[str, list[str]] = {}


def load_plugin(path: _checks.AnyPath) -> list[type[Block]]:
    """Adds a plugin's types to `raymason.blocks`, and gives their classes.

    It is trusted native code. Loading one again does nothing.
    """
    library = os.path.realpath(_checks.path("path", path))
    if library not in LOADED:
        LOADED[library] = _native.load_plugin(library)
        add_classes()
    return [CLASSES[name] for name in LOADED[library]]


def load_search_path() -> None:
    for library in _native.plugins_in(os.environ.get("RAYMASON_PLUGIN_PATH", "")):
        try:
            load_plugin(library)
        except Error as error:
            # One stale library should not stop every script, and the command too, from starting.
            warn([str(error)])
