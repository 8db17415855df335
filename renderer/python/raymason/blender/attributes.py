"""Blender's attributes as arrays.

A material names those that it needs. A name is one of Blender's own, or one of these:

    uv, color                  the UV map and the colours that are marked for rendering
    generated                  the place at rest within the texture space
    pointiness, random_per_island
    NAME:alpha, NAME:fac       the fourth channel of a colour, and any value as one number
    object:NAME                a property of the object
    curve:NAME, point:NAME     an output of Curves Info or Point Info
"""

from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._block import Block
from .factory import Factory

Array = NDArray[Any]
# The property that has each type's value, its width and its type in NumPy.
LAYOUTS = {
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "INT8": ("value", 1, np.int32),
    "BOOLEAN": ("value", 1, np.bool_),
    "FLOAT2": ("vector", 2, np.float32),
    "INT32_2D": ("value", 2, np.int32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
}


def read(
    items: Any, name: str, width: int = 1, kind: Any = np.float32, count: int | None = None
) -> Array:
    """One property of all items of a collection, in one call."""
    values = np.empty((len(items) if count is None else count, width), kind)
    items.foreach_get(name, values.ravel())
    return values if width > 1 else values[:, 0]


def finite(values: Array) -> Array:
    """With 0 for NaN and infinity, which few arrays have."""
    is_finite = np.isfinite(values)
    return values if is_finite.all() else np.where(is_finite, values, 0)


def values_of(attribute: Any) -> Array:
    return read(attribute.data, *LAYOUTS[attribute.data_type])


def find(data: Any, need: str) -> tuple[str, Array] | None:
    """The domain and the values of an attribute, if a mesh, curves or points have it."""
    name = need.removesuffix(":alpha").removesuffix(":fac")
    attribute = data.attributes.get(name)
    if attribute is None and name == "color" and hasattr(data, "color_attributes"):
        attribute = data.attributes.get(data.color_attributes.default_color_name)
    if attribute is None or attribute.data_type not in LAYOUTS or attribute.domain == "EDGE":
        return None
    values = finite(values_of(attribute).astype(np.float32, copy=False))
    if need.endswith(":alpha"):
        return (attribute.domain, values[:, 3]) if values.shape[1:] == (4,) else None
    if values.ndim > 1:
        values = values[:, :3]
        if name != need:
            values = values[:, 0] if values.shape[1] == 2 else values.mean(axis=1)
    return attribute.domain, values


def tables(factory: Factory, key: Hashable, attributes: dict[str, Array]) -> list[Block]:
    kinds = {(): "floats", (2,): "uvs", (3,): "vectors"}
    return [
        factory.keep((key, name), "data_table", name=name, **{kinds[values.shape[1:]]: values})
        for name, values in sorted(attributes.items())
    ]


def texture_space(data: Any) -> tuple[Any, Any]:
    """The scale and the offset that take it to the unit cube."""
    data = getattr(data, "texture_mesh", None) or data
    if not hasattr(data, "texspace_size"):
        return (1.0,) * 3, (0.0,) * 3
    size = np.array(data.texspace_size)
    scale = np.divide(0.5, size, out=np.zeros(3), where=size != 0)
    return tuple(scale.tolist()), tuple((0.5 - scale * data.texspace_location).tolist())


def hashed(*keys: Any) -> Array:
    """Bob Jenkins' lookup3 of one or two arrays of whole numbers, as Cycles has it."""
    start = 0xDEADBEEF + 4 * len(keys) + 13
    words = [
        np.atleast_1d(it).astype(np.uint32) + np.uint32(start)
        for it in np.broadcast_arrays(*keys, 0, 0)[:3]
    ]
    a, b, c = words
    for bits in (14, 11, 25, 16, 4, 14, 24):
        a, b, c = b, (c ^ b) - (b << np.uint32(bits) | b >> np.uint32(32 - bits)), a
    return np.asarray(b)


def unit(hashes: Array) -> Array:
    return (hashes.astype(np.uint32) / 0xFFFFFFFF).astype(np.float32)


def of_object(need: str, *owners: Any) -> Any:
    """The value for `object:NAME` of the first of some objects that has it."""
    name = need.removeprefix("object:").removesuffix(":alpha")
    if name == "random":
        number = 0
        for letter in owners[0].name.encode():
            number = (number * 37 + letter - 256 * (letter > 127)) % 2**32
        return float(unit(hashed(number, 0))[0])
    for owner in (*owners, *(it.data for it in owners if it.data is not None)):
        try:
            value = np.array(
                owner[name] if name in owner else owner.path_resolve(name), float
            ).ravel()
        except (ValueError, TypeError):
            continue
        if 1 <= len(value) <= 4:
            channels = (
                [*value[:1].repeat(3), 1.0]
                if len(value) == 1
                else [*value, 0.0, 0.0][:3] + [*value[3:], 1.0]
            )
            return channels[3] if need.endswith(":alpha") else tuple(channels[:3])
    return None


def of_instances(instancer: Any, needs: set[str]) -> dict[str, Array]:
    """What geometry nodes have stored for `object:NAME`, and the `id` of each instance."""
    if not any(it.type == "NODES" for it in instancer.modifiers):
        return {}
    geometry = instancer.evaluated_geometry()
    if (points := geometry.instances_pointcloud()) is None:
        return {}
    found = {need: it[1] for need in needs if (it := find(points, need.removeprefix("object:")))}
    ids = points.attributes.get("id")
    return found | {"id": values_of(ids) if ids else np.arange(len(points.points))}
