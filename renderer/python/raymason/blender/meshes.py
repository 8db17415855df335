"""Meshes. Blender has values for the corners of faces, and Raymason for vertices."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from .._block import Block
from . import attributes, topology
from .attributes import Array, finite, read, values_of
from .factory import Factory


def positions_of(data: Any) -> Array:
    if "position" not in data.attributes:
        return np.zeros((0, 3), np.float32)
    return finite(values_of(data.attributes["position"]))


def _attribute(mesh: Any, need: str, positions: Array) -> tuple[str, Array] | None:
    if need == "uv":
        layer = next((it for it in mesh.uv_layers if it.active_render), None)
        return layer and attributes.find(mesh, layer.name)
    if need == "generated":
        scale, offset = attributes.texture_space(mesh)
        return "POINT", (read(mesh.vertices, "undeformed_co", 3) * scale + offset).astype(
            np.float32
        )
    if need == "pointiness":
        return "POINT", topology.pointiness(mesh, positions)
    if need == "random_per_island":
        return "POINT", topology.random_per_island(mesh)
    return attributes.find(mesh, need)


def _indices(mesh: Any, vertex_of: Array) -> Array:
    """The vertices of each triangle. In parts, NumPy's wider indices stay in the cache."""
    indices = read(mesh.loop_triangles, "loops", 3, np.uint32)
    for part in np.array_split(indices, len(indices) // 16384 + 1):
        vertex_of.take(part.astype(np.intp), out=part, mode="wrap")
    return indices


def _differ(a: Array, b: Array) -> Array:
    """Which rows do. It is quicker a column at a time."""
    unequal = (a != b).reshape(len(a), -1)
    rows = unequal[:, 0].copy()
    for column in range(1, unequal.shape[1]):
        rows |= unequal[:, column]
    return np.asarray(rows)


def _split(vertex_of: Array, count: int, per_corner: list[Array]) -> tuple[Array, Array]:
    """Gives a corner a vertex of its own where it disagrees with the others at its vertex.

    It returns a corner for each new vertex, and the new vertex of each corner.
    """
    leaders = np.zeros(count, np.uint32)
    leaders[vertex_of] = np.arange(len(vertex_of), dtype=np.uint32)
    leader_of, is_odd = leaders.take(vertex_of), np.zeros(len(vertex_of), bool)
    for values in per_corner:
        is_odd |= _differ(values, values.take(leader_of, axis=0))
    odd, new_vertex_of = np.flatnonzero(is_odd), vertex_of.copy()
    new_vertex_of[odd] = count + np.arange(len(odd))
    return np.concatenate([leaders, odd]), new_vertex_of


def translate(
    factory: Factory, key: Hashable, mesh: Any, needs: set[str], materials: int
) -> tuple[Block, Array] | None:
    """Its block, and which of Blender's vertices each of the block's is."""
    if not mesh.polygons:
        return None
    positions = positions_of(mesh)
    vertex_of = values_of(mesh.attributes[".corner_vert"]).view(np.uint32)
    found = {need: it for need in needs if (it := _attribute(mesh, need, positions))}
    if mesh.normals_domain == "POINT" and not mesh.has_custom_normals:
        found[""] = "POINT", read(mesh.vertex_normals, "vector", 3)
    elif mesh.normals_domain != "FACE" or mesh.has_custom_normals:
        found[""] = "CORNER", read(mesh.corner_normals, "vector", 3)
    if any(domain == "FACE" for domain, _ in found.values()):
        sizes = read(mesh.polygons, "loop_total", 1, np.int32)
        found |= {
            name: ("CORNER", it.repeat(sizes, 0))
            for name, (domain, it) in found.items()
            if domain == "FACE"
        }
    per_corner = {name: it for name, (domain, it) in found.items() if domain == "CORNER"}
    per_vertex = {name: it for name, (domain, it) in found.items() if domain == "POINT"}
    sources = np.arange(len(positions), dtype=np.uint32)
    if per_corner:
        corners, new_vertex_of = _split(vertex_of, len(positions), list(per_corner.values()))
        sources, vertex_of = (
            np.concatenate([sources, vertex_of[corners[len(positions) :]]]),
            new_vertex_of,
        )
        per_vertex = {name: it.take(sources, axis=0) for name, it in per_vertex.items()}
        per_vertex |= {name: it.take(corners, axis=0) for name, it in per_corner.items()}
        positions = positions.take(sources, axis=0)
    indices = None
    if materials > 1 and "material_index" in mesh.attributes:
        faces = read(mesh.loop_triangle_polygons, "value", 1, np.int32)
        indices = (
            values_of(mesh.attributes["material_index"])
            .clip(0, materials - 1)
            .astype(np.uint32)
            .take(faces)
        )
    block = factory.keep(
        key,
        "tri_mesh",
        positions=positions,
        indices=_indices(mesh, vertex_of),
        normals=per_vertex.pop("", None),
        uvs=per_vertex.pop("uv", None),
        material_indices=indices,
        tables=attributes.tables(factory, key, per_vertex),
    )
    return block, sources
