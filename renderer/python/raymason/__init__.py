"""Raymason, a path tracer: open or build a scene, edit it, and render it to NumPy arrays."""

from typing import TYPE_CHECKING

from . import _native, blocks
from ._block import Block
from ._errors import Error, SceneWarning
from ._plugins import load_plugin, load_search_path
from ._render import Render, render, set_texture_memory
from ._scene import Scene, open

if TYPE_CHECKING:
    from ._picture import Picture
else:
    # The command and the denoiser must start without NumPy: `_denoise.py` says why.
    def __getattr__(name: str) -> type:
        if name != "Picture":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ._picture import Picture

        return Picture


__version__ = _native.VERSION
__all__ = [
    "Block",
    "Error",
    "Picture",
    "Render",
    "Scene",
    "SceneWarning",
    "blocks",
    "load_plugin",
    "open",
    "render",
    "set_texture_memory",
]

load_search_path()
