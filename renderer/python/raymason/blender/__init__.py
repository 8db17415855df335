"""Raymason as a render engine for Blender 4.5. `register` adds it."""

import atexit

import bpy

from .. import _checks, _native, _plugins
from .._errors import Error
from . import block_nodes, engine, export, panels, settings

__all__ = ["load_plugin", "load_plugins_in", "register", "unregister"]

_CLASSES = (
    settings.SceneSettings,
    settings.LayerSettings,
    engine.Engine,
    export.RAYMASON_OT_export,
    *panels.CLASSES,
)
_HANDLERS = (
    bpy.app.handlers.render_complete,
    bpy.app.handlers.render_cancel,
    bpy.app.handlers.load_pre,
)


def register() -> None:
    """Adds the engine `RAYMASON`, `scene.raymason`, and a shader node for each block type."""
    if engine.Engine.is_registered:
        return
    for each in _CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.raymason = bpy.props.PointerProperty(type=settings.SceneSettings)
    bpy.types.ViewLayer.raymason = bpy.props.PointerProperty(type=settings.LayerSettings)
    bpy.types.TOPBAR_MT_file_export.append(export.menu_entry)
    for handlers in _HANDLERS:
        handlers.append(engine.end_sessions)
    panels.share(True)
    block_nodes.register()
    # Blender as a Python module hangs at exit while an engine is registered.
    atexit.register(unregister)


def unregister() -> None:
    if not engine.Engine.is_registered:
        return
    atexit.unregister(unregister)
    block_nodes.unregister()
    panels.share(False)
    for handlers in _HANDLERS:
        handlers.remove(engine.end_sessions)
    engine.end_sessions()
    bpy.types.TOPBAR_MT_file_export.remove(export.menu_entry)
    del bpy.types.Scene.raymason, bpy.types.ViewLayer.raymason
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)


def load_plugin(path: _checks.AnyPath) -> None:
    """Loads a plugin, and adds a node for each of its types."""
    _plugins.load_plugin(path)
    if engine.Engine.is_registered:
        block_nodes.add_new_types()


def load_plugins_in(folder: _checks.AnyPath) -> list[str]:
    """Loads all that a folder has, and gives the reason for each that fails."""
    failures = []
    for library in _native.plugins_in(_checks.path("folder", folder)):
        try:
            load_plugin(library)
        except Error as error:
            failures.append(str(error))
    return failures
