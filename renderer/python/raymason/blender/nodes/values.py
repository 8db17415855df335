"""The rules for converters and textures whose blocks differ from them in name or form."""

from functools import partial
from typing import Any

import numpy as np

from ..._block import Block
from .inputs import generated
from .tree import Place, Rule, Unsupported, Use, as_named, constant

# As many entries as Cycles gives a ramp or a curve.
TABLE_SIZE = 257


def operands(place: Place, output: str) -> Any:
    sockets = [it for it in place.node.inputs[:3] if it.enabled]
    values = (place.walker.value(it, place.groups, takes_any=True) for it in sockets)
    return as_named(place, output, **dict(zip("abc", values, strict=False)))


def mix(place: Place, output: str) -> Any:
    if place.node.data_type == "VECTOR":
        factor = place["Factor"]
        return place.block(
            "cycles_mix_vector", factor=(factor,) * 3 if isinstance(factor, float) else factor
        )
    if place.node.data_type == "FLOAT":
        return place.block("cycles_mix", blend_type="mix", clamp_result=False)
    return place.block("cycles_mix")


def legacy_channels(mode: str, place: Place, output: str) -> Any:
    if len(place.node.outputs) == 1:
        values = dict(zip(("red", "green", "blue"), map(place.__getitem__, range(3)), strict=True))
        return place.factory.make("cycles_combine_color", mode=mode, **values)
    channel = "xyz"[mode.index(output)]
    return place.factory.make("cycles_separate_color", mode=mode, color=place[0], output=channel)


def normal(place: Place, output: str) -> Any:
    direction = place.factory.math("normalize", constant(place.node.outputs[0]))
    if output == "normal":
        return direction
    return place.factory.math("dot_product", direction, place.factory.math("normalize", place[0]))


def color_ramp(place: Place, output: str) -> Block:
    ramp = place.node.color_ramp
    table = np.array([ramp.evaluate(it) for it in np.linspace(0, 1, TABLE_SIZE)], np.float32)
    channels = [3, 3, 3] if output == "alpha" else [0, 1, 2]
    return place.block(
        "cycles_color_ramp", table=table[:, channels], interpolate=ramp.interpolation != "CONSTANT"
    )


def curves(place: Place, output: str) -> Block:
    mapping = place.node.mapping
    mapping.initialize()
    lines = list(mapping.curves)
    span = (
        min(it.points[0].location.x for it in lines),
        max(it.points[-1].location.x for it in lines),
    )
    steps = np.linspace(*span, TABLE_SIZE).tolist()
    if len(lines) == 4:
        steps = [mapping.evaluate(lines[3], it) for it in steps]
    table = np.array(
        [[mapping.evaluate(line, it) for line in lines[:3]] for it in steps], np.float32
    )
    return place.block(
        "cycles_curves",
        table=np.broadcast_to(table, (TABLE_SIZE, 3)),
        range=span,
        extrapolate=mapping.extend == "EXTRAPOLATED",
    )


def coordinates(place: Place, default: Any = None) -> Any:
    """What a texture node is read at, after the mapping that is built into each."""
    socket, mapping = place.socket("Vector"), place.node.texture_mapping
    vector = place.walker.given(socket, place.groups)
    vector = (default or generated)(place) if vector is None else vector
    parts = tuple(mapping.translation), tuple(mapping.rotation), tuple(mapping.scale)
    if parts == ((0, 0, 0), (0, 0, 0), (1, 1, 1)):
        return vector
    values = dict(zip(("location", "rotation", "scale"), parts, strict=True))
    return place.factory.make(
        "cycles_mapping", vector=vector, vector_type=mapping.vector_type.lower(), **values
    )


def texture(place: Place, output: str) -> Any:
    return as_named(place, output, vector=coordinates(place))


def voronoi(place: Place, output: str) -> Any:
    return as_named(place, output, vector=coordinates(place), metric=place.node.distance.lower())


def sky(place: Place, output: str) -> Any:
    if place.node.sky_type != "NISHITA":
        raise Unsupported(f"with the model {place.node.sky_type.title()}; use Nishita")
    if place.node.sun_disc and place.walker.use is not Use.WORLD:
        place.warn("shows the sun only in a world")
    return texture(place, output)


def bump(place: Place, output: str) -> Any:
    width = place["Filter Width"]
    return as_named(place, output, filter_width=width if isinstance(width, float) else None)


def with_tangents(place: Place, output: str) -> Any:
    place.walker.needs |= {"uv", getattr(place.node, "uv_map", "")}
    if place.node.type == "TANGENT":
        place.walker.needs.add("generated")
    return as_named(place, output)


RULES: dict[str, Rule] = {
    "Value": lambda place, _: constant(place.node.outputs[0]),
    "RGB": lambda place, _: constant(place.node.outputs[0]),
    "RGBToBW": lambda place, _: place.walker.number(place[0], is_color=True),
    "Math": operands,
    "VectorMath": operands,
    "Mix": mix,
    "MixRGB": lambda place, _: place.block("cycles_mix"),
    "SeparateXYZ": lambda place, output: as_named(place, output, "cycles_separate_color"),
    "SeparateRGB": partial(legacy_channels, "rgb"),
    "CombineRGB": partial(legacy_channels, "rgb"),
    "SeparateHSV": partial(legacy_channels, "hsv"),
    "CombineHSV": partial(legacy_channels, "hsv"),
    "Normal": normal,
    "ValToRGB": color_ramp,
    "RGBCurve": curves,
    "VectorCurve": curves,
    "FloatCurve": curves,
    "TexVoronoi": voronoi,
    "TexSky": sky,
    "Bump": bump,
    "NormalMap": with_tangents,
    "Tangent": with_tangents,
    "VectorDisplacement": with_tangents,
    **{
        f"Tex{name}": texture
        for name in ("Brick", "Checker", "Gabor", "Gradient", "Magic", "Noise", "Wave")
    },
}
