"""The world: its light, its sun and its volume."""

import math
from typing import Any

import numpy as np
from mathutils import Euler, Matrix

from .._block import Block
from .context import Context
from .factory import Factory
from .materials import has_nodes, output_of, volume_of
from .nodes import Use, Walker
from .objects import light_group
from .tables import plays

RAYS = {
    "camera": "camera",
    "diffuse": "diffuse",
    "glossy": "glossy",
    "transmission": "transmission",
    "scatter": "volume",
}
# Our panoramas and skies have Y up and their middle along -Z. Blender's have Z up and it along +X.
UPRIGHT = np.array([[0, 0, -1, 0], [-1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1.0]])


def _radiance(
    context: Context, factory: Factory, is_camera: bool, sky: Any = None
) -> tuple[Any, Walker]:
    known: dict[tuple[str, str], Any] = {("LightPath", "is_camera_ray"): float(is_camera)}
    known |= {} if sky is None else {("TexSky", "color"): sky}
    walker = Walker(context, factory, context.scene.world, Use.WORLD, known)
    radiance = output_of(walker, "Surface")
    return 0.0 if radiance is None else radiance, walker


def _as_panorama(radiance: Any) -> tuple[dict[str, Any], Any] | None:
    """The values and the matrix of a light that is only a turned picture, which is faster."""

    def is_a(value: Any, type_name: str) -> bool:
        return isinstance(value, Block) and value._type == type_name

    gain, turn = 1.0, Matrix.Identity(4)
    if is_a(radiance, "cycles_vector_math") and radiance.operation == "multiply":
        if isinstance(radiance.b, Block) or len(set(radiance.b)) > 1 or radiance.b[0] < 0:
            return None
        radiance, gain = radiance.a, radiance.b[0]
    if not is_a(radiance, "cycles_environment_texture") or radiance.projection != "equirectangular":
        return None
    vector = radiance.vector
    if is_a(vector, "cycles_mapping") and vector.vector_type in ("point", "vector"):
        if (
            vector.location != (0, 0, 0)
            or vector.scale != (1, 1, 1)
            or isinstance(vector.rotation, Block)
        ):
            return None
        vector, turn = vector.vector, Euler(vector.rotation).to_matrix().transposed().to_4x4()
    if not is_a(vector, "cycles_geometry") or vector.output != "position":
        return None
    return {"color": radiance.picture, "intensity": gain}, np.array(turn) @ UPRIGHT


def _sun(context: Context, sky: Any) -> Block:
    """The disc of a Sky Texture, as a lamp. The tree decides its colour."""
    scratch = Factory()
    names = ("sun_elevation", "altitude", "air_density", "dust_density", "ozone_density")
    disc = scratch.make(
        "cycles_sky_texture", output="sun", **{it: getattr(sky, it) for it in names}
    )
    # The limb of the disc is darker than its middle.
    irradiance = 0.8 * sky.sun_intensity * scratch.evaluate(disc)[0]
    solid_angle = math.pi * max(sky.sun_size / 2, 1e-4) ** 2
    lit, dark = (
        scratch.evaluate(_radiance(context, scratch, False, tuple(it))[0])[0]
        for it in (irradiance / solid_angle, (0.0,) * 3)
    )
    level = math.cos(sky.sun_elevation)
    towards = (
        level * math.sin(sky.sun_rotation),
        level * math.cos(sky.sun_rotation),
        math.sin(sky.sun_elevation),
    )
    color = tuple((lit - dark) * solid_angle)
    return context.factory.make(
        "sun_light",
        direction=tuple(-it for it in towards),
        color=color,
        irradiance=1.0,
        angle=math.degrees(sky.sun_size),
    )


def translate(context: Context) -> tuple[dict[str, dict[str, Any]], Block | None]:
    """The values of its nodes by name, and its medium."""
    world, factory = context.scene.world, context.factory
    if world is None:
        return {}, None
    hidden = [ray for name, ray in RAYS.items() if not getattr(world.cycles_visibility, name)]
    node = {"hidden_from": hidden, "light_group": light_group(context, world.lightgroup)}
    if not has_nodes(world):
        return {
            "World": node | {"object": factory.make("environment_light", color=tuple(world.color))}
        }, None
    radiance, walker = _radiance(context, factory, False)
    seen = _radiance(context, factory, True)[0] if "LightPath" in walker.met else radiance
    nodes, sky = {}, walker.met.get("TexSky")
    if isinstance(radiance, Block) and plays(radiance._type, "Light"):
        nodes["World"] = node | {"object": radiance, "matrix": UPRIGHT}
    elif seen == radiance and (panorama := _as_panorama(radiance)):
        nodes["World"] = node | {
            "object": factory.make("environment_light", **panorama[0]),
            "matrix": panorama[1],
        }
    elif any(isinstance(it, Block) or np.any(it) for it in (radiance, seen)):
        background = None if seen == radiance else seen
        nodes["World"] = node | {
            "object": factory.make("environment_light", color=radiance, background=background)
        }
    if sky is not None and sky.sky_type == "NISHITA" and sky.sun_disc:
        nodes["World's sun"] = node | {"object": _sun(context, sky)}
    return nodes, volume_of(Walker(context, factory, world, Use.VOLUME))
