"""The rules for nodes that read the shading point, its object or its ray."""

from typing import Any

import numpy as np

from ..._block import Block
from .tree import Place, Rule, Unsupported, Use, as_named

# Cycles' camera looks along +Z.
FLIP = np.diag([1.0, 1.0, -1.0, 1.0])


def attribute(place: Place, name: str, fallback: float = 0.0) -> Block:
    """See `attributes.py` for the names."""
    place.walker.needs.add(name)
    return place.factory.make("attribute", name=name, fallback=fallback)


def position(place: Place) -> Block:
    return place.factory.make("cycles_geometry", output="position")


def transformed(place: Place, matrix: Any) -> Block:
    return place.factory.make(
        "cycles_texture_coordinate", output="object", to_object=np.array(matrix)
    )


def generated(place: Place) -> Any:
    if place.walker.use is Use.WORLD:
        return position(place)
    place.walker.needs.add("generated")
    own = place.factory.make("cycles_texture_coordinate", output="generated")
    if place.walker.use is not Use.VOLUME:
        return own
    # A point in a volume has no attributes, so its material is made for each object.
    scale, offset = place.walker.known.get(("texture space", ""), (1.0, 0.0))
    return place.factory.math("multiply_add", own, scale, offset)


def uv(place: Place, name: str = "") -> Block:
    if name:
        return attribute(place, name)
    place.walker.needs.add("uv")
    return place.factory.make("cycles_texture_coordinate", output="uv")


def in_camera_space(place: Place) -> Block:
    if place.walker.use is not Use.WORLD:
        return place.factory.make("cycles_texture_coordinate", output="camera")
    place.walker.needs.add("view")
    turn = FLIP @ place.walker.context.view.to_camera
    turn[:3, 3] = 0
    return transformed(place, turn)


def window(place: Place) -> Any:
    place.walker.needs.add("view")
    factory, lens = place.factory, place.walker.context.view.lens
    film: Any = in_camera_space(place)
    if lens["projection"] == "perspective":
        film = factory.math("divide", film, factory.math("dot_product", film, (0, 0, 1)))
    elif lens["projection"] != "orthographic" or place.walker.use is Use.WORLD:
        raise Unsupported("for its output Window with this camera")
    scale = 0.5 / np.array(lens["reach"])
    return factory.math("multiply_add", film, (*scale, 0), (*(0.5 - scale * lens["center"]), 0))


def texture_coordinate(place: Place, output: str) -> Any:
    node, is_world = place.node, place.walker.use is Use.WORLD
    if node.from_instancer and output in ("generated", "uv"):
        return attribute(place, f"object:instancer_{output}")
    if output == "object" and node.object is not None:
        matrix = node.object.evaluated_get(place.walker.context.depsgraph).matrix_world
        return transformed(place, matrix.inverted_safe())
    if is_world and output in ("normal", "reflection"):
        return place.factory.product(position(place), -1.0)
    special = {"generated": generated, "uv": uv, "camera": in_camera_space, "window": window}
    return special[output](place) if output in special else as_named(place, output)


def geometry(place: Place, output: str) -> Any:
    if output in ("pointiness", "random_per_island"):
        return attribute(place, output)
    if place.walker.use is Use.WORLD and output in ("normal", "true_normal", "incoming"):
        return place.factory.product(position(place), -1.0)
    if output == "tangent":
        place.walker.needs.add("generated")
    return as_named(place, output)


def camera_data(place: Place, output: str) -> Block:
    operation = {
        "view_vector": "normalize",
        "view_distance": "length",
        "view_z_depth": "dot_product",
    }
    return place.factory.math(operation[output], in_camera_space(place), (0, 0, 1))


def named_attribute(place: Place, output: str) -> Any:
    name, kind = place.node.attribute_name, place.node.attribute_type
    if kind == "VIEW_LAYER":
        raise Unsupported("for a view layer's attribute")
    if place.walker.use is Use.VOLUME:
        return grid(place, name)
    name = name if kind == "GEOMETRY" else f"object:{name}"
    if output == "alpha":
        return attribute(place, f"{name}:alpha", 1.0)
    if output == "fac" and kind == "GEOMETRY":
        return attribute(place, f"{name}:fac")
    value = attribute(place, name)
    return place.walker.number(value, is_color=False) if output == "fac" else value


def grid(place: Place, name: str) -> float:
    """A volume object multiplies all its coefficients by its grid of densities."""
    if name != "density":
        raise Unsupported(f"for the grid {name}")
    return 1.0


def color_attribute(place: Place, output: str) -> Block:
    name = place.node.layer_name or "color"
    return attribute(place, f"{name}:alpha", 1.0) if output == "alpha" else attribute(place, name)


def object_info(place: Place, output: str) -> Any:
    if output == "location":
        return place.factory.make("cycles_geometry", output=output)
    if output == "material_index":
        return float(getattr(place.walker.owner, "pass_index", 0))
    names = {"alpha": "color:alpha", "object_index": "pass_index"}
    return attribute(place, "object:" + names.get(output, output))


def curves_info(place: Place, output: str) -> Any:
    if output == "tangent_normal":
        raise Unsupported("for its output Tangent Normal")
    return attribute(place, f"curve:{output}")


def point_info(place: Place, output: str) -> Block:
    """A point is a copy of the unit sphere."""
    factory = place.factory
    if output == "radius":
        spoke = factory.make(
            "cycles_vector_transform", vector=(1, 0, 0), convert_from="object", convert_to="world"
        )
        return factory.math("length", spoke)
    return (
        attribute(place, "point:random")
        if output == "random"
        else factory.make("cycles_geometry", output="location")
    )


def light_path(place: Place, output: str) -> Any:
    if place.walker.use in (Use.WORLD, Use.LAMP) and output != "is_camera_ray":
        raise Unsupported(f"in {place.walker.use.value}, but for Is Camera Ray")
    if output in ("is_camera_ray", "is_shadow_ray", "ray_length", "ray_depth"):
        return as_named(place, output)
    if output.endswith("_depth") or output == "is_singular_ray":
        raise Unsupported(f"for its output {output.replace('_', ' ').title()}")
    return as_named(place, output, "cycles_last_bounce")


def light_falloff(place: Place, output: str) -> Any:
    factory, smooth = place.factory, place["Smooth"]
    if output == "quadratic" and smooth == 0:
        return place["Strength"]
    if place.walker.use is not Use.SURFACE:
        place.warn(f"falls off only as Quadratic without Smooth in {place.walker.use.value}")
        return place["Strength"]
    length = factory.make("cycles_light_path", output="ray_length")
    square = factory.product(length, length)
    gain = {"quadratic": 1.0, "linear": length, "constant": square}[output]
    return factory.product(
        place["Strength"], gain, factory.math("divide", square, factory.sum(square, smooth))
    )


def occlusion(place: Place, output: str) -> Block:
    if place.node.inside or place.node.only_local:
        place.warn("does without Inside and Only Local")
    # At 0 Cycles takes the world's distance.
    distance = place["Distance"] or place.walker.context.scene.world.light_settings.distance
    return place.block(
        "occlusion", color=place["Color"] if output == "color" else 1.0, distance=distance
    )


RULES: dict[str, Rule] = {
    "TexCoord": texture_coordinate,
    "UVMap": lambda place, _: (
        attribute(place, "object:instancer_uv")
        if place.node.from_instancer
        else uv(place, place.node.uv_map)
    ),
    "NewGeometry": geometry,
    "CameraData": camera_data,
    "Attribute": named_attribute,
    "VolumeInfo": grid,
    "VertexColor": color_attribute,
    "ObjectInfo": object_info,
    "HairInfo": curves_info,
    "PointInfo": point_info,
    "LightPath": light_path,
    "LightFalloff": light_falloff,
    "AmbientOcclusion": occlusion,
    "Bevel": lambda place, _: place.block("bevel"),
}
