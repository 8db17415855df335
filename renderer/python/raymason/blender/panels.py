"""Raymason's own panels, and those of Blender and Cycles that hold for it too."""

from collections.abc import Iterator
from typing import Any

import bpy

from .engine import ENGINE
from .film import BOUNCES

# The beginnings of their names.
OF_CYCLES = (
    *(
        "CYCLES_CAMERA_PT_dof",
        "CYCLES_LIGHT_PT",
        "CYCLES_MATERIAL_PT",
        "CYCLES_WORLD_PT",
        "NODE_CYCLES_",
    ),
    *("CYCLES_OBJECT_PT_motion_blur", "CYCLES_OBJECT_PT_lightgroup", "CYCLES_OBJECT_PT_visibility"),
    *("CYCLES_PT_context_material", "CYCLES_PT_post_processing"),
    *(
        f"CYCLES_RENDER_PT_{it}"
        for it in ("film", "motion_blur", "override", "passes", "simplify", "subdivision")
    ),
)
WITHOUT_EFFECT = ("_culling", "_curve", "_aov", "_passes_light", "_settings_volume")
# Cycles has its own for these.
REPLACED = (
    *(
        "DATA_PT_camera_dof",
        "DATA_PT_light",
        "DATA_PT_preview",
        "DATA_PT_spot",
        "MATERIAL_PT_preview",
    ),
    *("NODE_DATA_PT_light", "NODE_DATA_PT_spot", "OBJECT_PT_visibility", "VIEWLAYER_PT_filter"),
    *("RENDER_PT_post_processing", "RENDER_PT_simplify"),
)


def borrowed() -> Iterator[Any]:
    for panel in bpy.types.Panel.__subclasses__():
        engines, name = getattr(panel, "COMPAT_ENGINES", ()), panel.__name__
        is_common = "BLENDER_RENDER" in engines and name not in REPLACED
        if is_common or (
            "CYCLES" in engines and name.startswith(OF_CYCLES) and not name.endswith(WITHOUT_EFFECT)
        ):
            yield panel


def share(is_shared: bool) -> None:
    for panel in list(borrowed()):
        # Cycles' panels have one set among them.
        panel.COMPAT_ENGINES = (
            panel.COMPAT_ENGINES | {ENGINE} if is_shared else panel.COMPAT_ENGINES - {ENGINE}
        )


class _Panel:
    bl_space_type, bl_region_type, bl_context = "PROPERTIES", "WINDOW", "render"
    layout: Any

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.engine == ENGINE)

    def show(self, owner: Any, *names: str) -> None:
        self.layout.use_property_split, self.layout.use_property_decorate = True, False
        for name in names or owner.__annotations__:
            self.layout.prop(owner, name)


class RAYMASON_PT_sampling(_Panel, bpy.types.Panel):
    bl_label = "Sampling"

    def draw(self, context: Any) -> None:
        self.show(context.scene.raymason)


class RAYMASON_PT_light_paths(_Panel, bpy.types.Panel):
    bl_label = "Light Paths"

    def draw(self, context: Any) -> None:
        cycles = context.scene.cycles
        self.show(cycles, "max_bounces", *BOUNCES, "sample_clamp_indirect", "blur_glossy")


class RAYMASON_PT_dicing(_Panel, bpy.types.Panel):
    bl_label = "Adaptive Subdivision"

    def draw(self, context: Any) -> None:
        self.show(context.scene.cycles, "feature_set")
        if context.object is not None and context.scene.cycles.feature_set == "EXPERIMENTAL":
            self.show(context.object.cycles, "use_adaptive_subdivision", "dicing_rate")


class RAYMASON_PT_light_passes(_Panel, bpy.types.Panel):
    bl_label, bl_context = "Light Passes", "view_layer"

    def draw(self, context: Any) -> None:
        self.show(context.view_layer.raymason)
        self.show(context.view_layer.cycles, "use_pass_shadow_catcher")


CLASSES = (
    RAYMASON_PT_sampling,
    RAYMASON_PT_light_paths,
    RAYMASON_PT_dicing,
    RAYMASON_PT_light_passes,
)
