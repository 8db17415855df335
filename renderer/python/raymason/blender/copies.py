"""The objects of an evaluated scene, with all copies of one thing taken together."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from .attributes import Array, finite, read

T = TypeVar("T")
# The instancer's name, the object's, and which of the things that these two place it is.
Key = tuple[str, str, int]


def _thickened(matrices: Array) -> Array:
    """What is flattened along one axis still shows, but needs a matrix that has an inverse."""
    is_zero = ~matrices[:, :3, :3].any(axis=1)
    rows, axes = np.nonzero(is_zero & (is_zero.sum(axis=1, keepdims=True) == 1))
    normals = np.cross(matrices[rows, :3, (axes + 1) % 3], matrices[rows, :3, (axes + 2) % 3])
    matrices[rows, :3, axes] = (
        1e-4 * normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30) ** 0.5
    )
    return matrices


class Copies(Generic[T]):
    """A copy's record lasts only for its turn, so `visit` gets the first of each thing then."""

    def __init__(self, depsgraph: Any, visit: Callable[[Key, Any], T]) -> None:
        self._all = depsgraph.object_instances
        self.things: dict[Key, tuple[T, list[int]]] = {}
        rows_of: dict[tuple[Any, Any, Any], list[int]] = {}
        seen = Counter[tuple[str, str]]()
        for row, copy in enumerate(self._all):
            placed = copy.object
            thing = (copy.parent, copy.instance_object or placed, placed.data)
            rows = rows_of.get(thing)
            if rows is None:
                names = (copy.parent.name_full if copy.is_instance else "", thing[1].name_full)
                key, rows = (*names, seen[names]), rows_of.setdefault(thing, [])
                seen[names] += 1
                self.things[key] = visit(key, copy), rows
            rows.append(row)
        self._count = sum(map(len, rows_of.values()))

    def column(self, name: str, width: int = 1, kind: Any = np.float32) -> Array:
        return read(self._all, name, width, kind, self._count)

    @cached_property
    def matrices(self) -> Array:
        matrices = self.column("matrix_world", 16).reshape(-1, 4, 4).transpose(0, 2, 1).copy()
        matrices[:, 3] = 0, 0, 0, 1
        return _thickened(finite(matrices))

    @cached_property
    def ids(self) -> Array:
        """What tells a copy from the others in every frame."""
        return self.column("persistent_id", 8, np.int32)

    @cached_property
    def random_ids(self) -> Array:
        return self.column("random_id", 1, np.int32)
