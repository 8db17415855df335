"""Lamps, in Cycles' units."""

import math
from typing import Any

import numpy as np

from .._block import Block
from .context import Context
from .factory import Factory
from .materials import has_nodes, output_of
from .nodes import Use, Walker
from .tables import plays


def _tint(context: Context, light: Any) -> Any:
    """The colour that a lamp's tree gives, or a light block that takes the lamp's place."""
    if not has_nodes(light):
        return 1.0
    known = {("LightPath", "is_camera_ray"): 0.0}
    value = output_of(Walker(context, context.factory, light, Use.LAMP, known), "Surface")
    if not isinstance(value, Block) or plays(value._type, "Light"):
        return 0.0 if value is None else value
    scratch = Factory()
    color, is_constant = scratch.evaluate(
        output_of(Walker(context, scratch, light, Use.LAMP, known), "Surface")
    )
    if not is_constant:
        context.warn(light, "a lamp has one colour, so the pattern of its nodes is left out")
    return color


def translate(context: Context, lamp: Any) -> tuple[Block | None, Any]:
    """Its block, and what stretches that within the object's own space."""
    light, make, stretch = lamp.data, context.factory.make, np.eye(4)
    tint = _tint(context, light)
    if isinstance(tint, Block):
        return tint, stretch
    color = np.multiply(light.color, tint) * (
        light.temperature_color[:] if light.use_temperature else 1
    )
    strength = light.energy * 2**light.exposure
    if strength < 0:
        context.warn(light, "a lamp with a negative power is left out")
    if strength <= 0 or not color.any() or (light.type == "AREA" and light.cycles.is_portal):
        return None, stretch
    if light.cycles.max_bounces < context.scene.cycles.max_bounces:
        context.warn(light, "a lamp's own limit on bounces is ignored")
    values = {"color": tuple(color.tolist()), "shadow": light.use_shadow}
    if not light.normalize:
        strength *= light.area(matrix_world=lamp.matrix_world)
    if light.type == "SUN":
        return make(
            "sun_light", irradiance=strength, angle=math.degrees(light.angle), **values
        ), stretch
    if light.type != "AREA":
        if light.type == "SPOT":
            values |= {"spot_size": math.degrees(light.spot_size), "spot_blend": light.spot_blend}
        radius, is_soft = light.shadow_soft_size, light.use_soft_falloff
        return make(
            "cycles_lamp", power=strength, radius=radius, soft_falloff=is_soft, **values
        ), stretch
    width, height = (
        light.size,
        light.size_y if light.shape in ("RECTANGLE", "ELLIPSE") else light.size,
    )
    values |= {"power": strength, "spread": math.degrees(light.spread)}
    if light.shape in ("SQUARE", "RECTANGLE"):
        return make("rectangle_light", width=width, height=height, **values), stretch
    stretch[1, 1] = max(height, 1e-4) / max(width, 1e-4)
    return make("disc_light", radius=width / 2, **values), stretch
