"""Makes blocks so that handing a scene over again changes only what differs."""

from collections.abc import Callable, Hashable
from functools import reduce
from typing import Any, TypeVar

import numpy as np

from .. import _native
from .._block import CLASSES, Block
from .._scene import Scene
from .tables import params_of, within_range

T = TypeVar("T")


def _frozen(value: Any) -> Hashable:
    if isinstance(value, dict):
        return tuple((key, _frozen(it)) for key, it in value.items())
    if isinstance(value, list):
        return tuple(map(_frozen, value))
    if isinstance(value, np.ndarray):
        return (
            value.shape,
            value.dtype,
            _native.fingerprint(np.ascontiguousarray(value).ravel().view(np.uint8)),
        )
    frozen: Hashable = value
    return frozen


class Factory:
    """The blocks of one scene. What was not asked for since the last `sweep` goes with the next."""

    def __init__(self, is_reused: bool = True) -> None:
        """One that serves a single hand-over saves the time of hashing arrays."""
        self.scene, self._is_reused = Scene(), is_reused
        # How many values and names have been sent to the scene.
        self.edit_count = 0
        self._shared: dict[Hashable, Block] = {}
        self._known: dict[Hashable, Block] = {}
        self._kept: dict[Hashable, tuple[Block, dict[str, Hashable]]] = {}
        self._wanted: set[Hashable] = set()
        self._results: dict[Hashable, tuple[Any, dict[Hashable, Block], set[Hashable]]] = {}
        self._names: dict[str, Block] = {}
        self._wanted_names: set[str] = {"settings"}

    def make(self, type_name: str, /, **values: Any) -> Block:
        """A block that is never edited. Equal ones are one, and so are evaluated once."""
        params = params_of(type_name)
        given = {key: it for key, it in sorted(values.items()) if it is not None}
        key = (type_name, _frozen(given))
        block = self._known.get(key)
        if block is None:
            block = CLASSES[type_name]()
            for name, value in given.items():
                block._write(name, within_range(value, params[name]))
        self._known[key] = self._shared[key] = block
        return block

    def keep(self, key: Hashable, type_name: str, /, **values: Any) -> Block:
        """The block that `key` stands for, with just these values.

        The renderer keeps all that it has made of a block whose values stay equal.
        """
        key = (key, type_name)
        block, before = self._kept.get(key) or self._kept.setdefault(
            key, (CLASSES[type_name](), {})
        )
        self._wanted.add(key)
        self.edit(block, before, values)
        return block

    def edit(self, block: Block, before: dict[str, Hashable], values: dict[str, Any]) -> None:
        """`before` has what the last edit gave, and is brought up to date."""
        given = {name: it for name, it in values.items() if it is not None}
        for name in before.keys() - given.keys():
            delattr(block, name)
            del before[name]
            self.edit_count += 1
        for name, value in given.items():
            frozen = _frozen(value) if self._is_reused else object()
            if name not in before or before[name] != frozen:
                setattr(block, name, value)
                before[name] = frozen
                self.edit_count += 1

    def result(self, key: Hashable, is_stale: Callable[[T], bool], work: Callable[[], T]) -> T:
        """What `work` gives, or gave before. The blocks that it asked for then count as wanted."""
        known = self._results.get(key)
        if known is None or (key not in self._wanted and is_stale(known[0])):
            outer, self._shared, self._wanted = (self._shared, self._wanted), {}, set()
            try:
                known = self._results[key] = work(), self._shared, self._wanted
            finally:
                self._shared, self._wanted = outer
        if key not in self._wanted:
            self._shared |= known[1]
            self._wanted |= {key, *known[2]}
        result: T = known[0]
        return result

    def free_name(self, name: str) -> str:
        """Takes a name that is like this one, and that a block can have."""
        name = "_" + name if name.startswith(("#", "@")) or not name else name
        free, number = name, 1
        while free in self._wanted_names:
            free, number = f"{name} ({number + 1})", number + 1
        self._wanted_names.add(free)
        return free

    def add(self, name: str, block: Block) -> None:
        """Puts a block in the scene, under a name from `free_name`."""
        if self._names.get(name) is not block:
            for old in (name, self.scene.name_of(block)):
                if old in self._names:
                    del self.scene[old], self._names[old]
            self._names[name] = self.scene.add(name, block)
            self.edit_count += 1

    def sweep(self) -> None:
        for name in self._names.keys() - self._wanted_names:
            del self.scene[name], self._names[name]
            self.edit_count += 1
        self._kept = {key: it for key, it in self._kept.items() if key in self._wanted}
        self._results = {key: it for key, it in self._results.items() if key in self._wanted}
        self._known, self._shared = self._shared, {}
        self._wanted, self._wanted_names = set(), {"settings"}

    def check(self, block: Block) -> None:
        """Raises the error that a render would, if it cannot be made from its values."""
        self.scene.add(self.free_name("checked"), block)
        self.scene._native.check()

    def evaluate(self, value: Any) -> tuple[Any, bool]:
        """The colour that a constant or a shader has at the origin, and whether it is constant."""
        if not isinstance(value, Block):
            return np.broadcast_to(value, 3), True
        self.scene.add("value", value)
        try:
            color, is_constant = self.scene._native.evaluate(value._site)
        finally:
            del self.scene["value"]
        return np.array(color), is_constant

    def math(self, operation: str, a: Any, b: Any = 0.0, c: Any = 0.0) -> Block:
        """On each channel of colours, vectors or numbers."""
        return self.make(
            "cycles_vector_math", operation=operation, a=triple(a), b=triple(b), c=triple(c)
        )

    def product(self, *factors: Any) -> Any:
        constant = reduce(np.multiply, [it for it in factors if not isinstance(it, Block)], 1.0)
        rest: list[Any] = [it for it in factors if isinstance(it, Block)]
        if not rest or not np.any(constant):
            return triple(constant)
        rest += [] if np.all(constant == 1) else [constant]
        return reduce(lambda a, b: self.math("multiply", a, b), rest)

    def sum(self, a: Any, b: Any) -> Any:
        if not isinstance(a, Block) and not isinstance(b, Block):
            return triple(np.add(a, b))
        terms = [it for it in (a, b) if isinstance(it, Block) or np.any(it)]
        return self.math("add", *terms) if len(terms) == 2 else terms[0]

    def complement(self, share: Any) -> Any:
        return self.sum(1.0, self.product(-1.0, share))


def triple(value: Any) -> Any:
    """Three numbers for one. A block stays as it is."""
    return (
        value
        if isinstance(value, Block)
        else tuple(np.broadcast_to(value, 3).astype(float).tolist())
    )
