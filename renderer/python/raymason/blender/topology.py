"""Attributes that follow from how a mesh's vertices are joined."""

from typing import Any

import numpy as np

from .attributes import Array, hashed, read, unit, values_of


def _sums(places: Array, values: Array, count: int) -> Array:
    return np.stack([np.bincount(places, column, count) for column in values.T], axis=1)


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-30))


def pointiness(mesh: Any, positions: Array) -> Array:
    """The angle between a vertex's normal and its mean edge, in half turns, blurred."""
    points, place_of = np.unique(positions + 0.0, axis=0, return_inverse=True)
    place_of, count = place_of.ravel(), len(points)
    edges = np.unique(np.sort(place_of[values_of(mesh.attributes[".edge_verts"])], axis=1), axis=0)
    starts, ends = np.concatenate([edges, edges[:, ::-1]]).T
    normals = _unit(_sums(place_of, read(mesh.vertex_normals, "vector", 3), count))
    valences = np.bincount(starts, minlength=count)
    mean_edges = (
        _sums(starts, _unit(points[ends] - points[starts]), count) / valences.clip(1)[:, None]
    )
    raw = np.arccos((normals * mean_edges).sum(axis=1).clip(-1, 1)) / np.pi
    blurred = (raw + np.bincount(starts, raw[ends], count)) / (valences + 1)
    return np.asarray(blurred[place_of], np.float32)


def random_per_island(mesh: Any) -> Array:
    """A random number for each piece, from the least vertex in it."""
    starts, ends = values_of(mesh.attributes[".edge_verts"]).T
    roots = np.arange(len(mesh.vertices))
    while len(starts):
        # Each root hangs itself under a lesser neighbour, and then all point at their new roots.
        np.minimum.at(roots, np.maximum(starts, ends), np.minimum(starts, ends))
        while not np.array_equal(nearer := roots[roots], roots):
            roots = nearer
        is_between = roots[starts] != roots[ends]
        starts, ends = roots[starts[is_between]], roots[ends[is_between]]
    return unit(hashed(roots))
