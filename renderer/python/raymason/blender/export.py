"""File > Export > Raymason Scene."""

import re
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from .engine import ENGINE, Engine


def _numbered(path: Path, frame: int) -> Path:
    stem = path.stem if "#" in path.stem else f"{path.stem}.####"
    return path.with_stem(re.sub("#+", lambda it: f"{frame:0{len(it[0])}}", stem))


class RAYMASON_OT_export(bpy.types.Operator, ExportHelper):
    """Write a scene file that the raymason command or a farm can render"""

    bl_idname = "export_scene.raymason"
    bl_label = "Export Raymason Scene"
    filename_ext = ".toml"
    __annotations__ = {
        "filter_glob": StringProperty(default="*.toml", options={"HIDDEN"}),
        "animation": BoolProperty(name="Animation", description="Write a file for each frame"),
    }

    def execute(self, context: Any) -> set[str]:
        path, own = Path(bpy.path.abspath(self.filepath)), context.scene
        frames = (
            range(own.frame_start, own.frame_end + 1, own.frame_step)
            if self.animation
            else [own.frame_current]
        )
        # Only a render evaluates a scene with its settings for rendering.
        # That of a copy leaves the user's own settings and pictures alone.
        scene, layer = own.copy(), context.view_layer.name
        try:
            scene.render.engine = ENGINE
            scene.render.use_compositing = scene.render.use_sequencer = (
                scene.render.use_freestyle
            ) = False
            for frame in frames:
                scene.frame_current = frame
                Engine.export_path = _numbered(path, frame) if self.animation else path
                with context.temp_override(scene=scene):
                    bpy.ops.render.render(layer=layer)
        except RuntimeError as error:
            self.report({"ERROR"}, str(error).removeprefix("Error: ").strip())
            return {"CANCELLED"}
        finally:
            Engine.export_path = None
            bpy.data.scenes.remove(scene)
        return {"FINISHED"}


def menu_entry(menu: Any, _: Any) -> None:
    menu.layout.operator(RAYMASON_OT_export.bl_idname, text="Raymason Scene (.toml)")
