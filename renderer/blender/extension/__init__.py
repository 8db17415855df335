"""The extension: it turns on `raymason.blender` from its wheel, and loads the user's plugins."""

from typing import Any

import bpy

import raymason.blender

# Why each plugin that did not load did not.
_failures: list[str] = []


def _load_plugins(preferences: Any, _: Any = None) -> None:
    folder = bpy.path.abspath(preferences.plugins)
    _failures[:] = raymason.blender.load_plugins_in(folder) if folder else []


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    __annotations__ = {
        "plugins": bpy.props.StringProperty(
            name="Plugins",
            description="A folder of trusted Raymason plugins, whose blocks become nodes",
            subtype="DIR_PATH",
            update=_load_plugins,
        )
    }

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "plugins")
        for failure in _failures:
            self.layout.label(text=failure, icon="ERROR")


def register() -> None:
    raymason.blender.register()
    bpy.utils.register_class(Preferences)
    if own := bpy.context.preferences.addons.get(__package__):
        _load_plugins(own.preferences)


def unregister() -> None:
    bpy.utils.unregister_class(Preferences)
    raymason.blender.unregister()
