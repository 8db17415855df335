"""`scene.raymason` and `view_layer.raymason`."""

from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty

from .passes import OWN_LIGHT_PASSES


def property_group(
    name: str, properties: dict[str, Any], base: Any = bpy.types.PropertyGroup, **members: Any
) -> Any:
    """A class for Blender, which reads its properties from the annotations."""
    return type(name, (base,), {"__annotations__": properties, **members})


def _update_passes(_: Any, context: Any) -> None:
    context.view_layer.update_render_passes()


SceneSettings = property_group(
    "RaymasonSettings",
    {
        "samples": IntProperty(
            name="Samples", description="The most that a pixel takes", default=256, min=1, max=2**24
        ),
        "noise_threshold": FloatProperty(
            name="Noise Threshold",
            description="Stops sampling each part at this relative error, unless it is 0",
            min=0,
            soft_max=0.2,
            precision=3,
        ),
        "time_limit": FloatProperty(
            name="Time Limit",
            description="Stops sampling after this long. At 0 there is no limit",
            min=0,
            unit="TIME_ABSOLUTE",
        ),
        "use_denoising": BoolProperty(
            name="Denoise", description="Cleans the picture with Open Image Denoise", default=True
        ),
        "seed": IntProperty(name="Seed", description="Each gives other noise", min=0),
        "use_animated_seed": BoolProperty(
            name="Animated Seed", description="Gives each frame other noise"
        ),
        "preview_samples": IntProperty(
            name="Viewport Samples",
            description="When the viewport stops",
            default=64,
            min=1,
            max=2**24,
        ),
        "use_preview_denoising": BoolProperty(
            name="Denoise Viewport", description="Cleans the viewport's last picture"
        ),
    },
)

LayerSettings = property_group(
    "RaymasonLayerSettings",
    {
        f"use_pass_{name}": BoolProperty(
            name=name.title(), description=f"Adds the pass of {name} light", update=_update_passes
        )
        for name in OWN_LIGHT_PASSES
    },
)
