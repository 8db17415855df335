"""A scene: blocks by name."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from . import _checks, _native
from ._block import Block, replaced
from ._errors import InvalidError, UnknownKeyError, WrongTypeError, suggesting, warn
from ._plugins import LOADED, load_plugin

B = TypeVar("B", bound=Block)
Freed = dict[int, _native.Site]


class Scene(Mapping[str, Any]):
    """Named blocks, and the unnamed ones that they connect to. A new one has only `settings`."""

    __slots__ = ("_native", "_blocks", "__weakref__")
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __init__(self) -> None:
        self._native = _native.Scene()
        # One object stands for each block, for as long as anyone holds it.
        self._blocks = weakref.WeakValueDictionary[int, Block]()

    @property
    def settings(self) -> Any:
        """The size, samples, camera and the like."""
        return self["settings"]

    def __getitem__(self, name: str) -> Any:
        site = self._native.find(name) if isinstance(name, str) else None
        if site is None:
            raise UnknownKeyError(suggesting(f"there is no block `{name}`", name, self))
        return self._block_at(site)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self._native.find(name) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._native.names())

    def __len__(self) -> int:
        return len(self._native.names())

    def __repr__(self) -> str:
        return f"<Scene of {len(self)} named blocks>"

    def name_of(self, block: Block) -> str | None:
        """The name that a block has in this scene, if any."""
        return self._native.name_of(block._site) if block._scene is self else None

    def add(self, name: str, block: B) -> B:
        """Adds a block under a name, with all that it connects to, and gives it back."""
        _checks.text("name", name)
        if not isinstance(block, Block):
            raise WrongTypeError(f"expected a block, found {block!r}")
        if (present := self.name_of(block)) is not None:
            raise InvalidError(f"the block is `{present}` already; add `copy.copy` of it")

        def rename(site: _native.Site) -> Freed:
            self._native.rename(site, name)
            return {}

        self._edit(block, rename)
        added: B = self[name]
        return added

    def __delitem__(self, name: str) -> None:
        """Takes away a name. Its block goes too, unless another connects to it."""
        self._release(self._native.remove(self[name]._site))

    def complete(
        self,
        *,
        camera: str | int | None = None,
        environment: _checks.AnyPath | None = None,
        studio: bool = True,
    ) -> None:
        """Adds for good the camera and lights that a render would add, so they can be edited."""
        freed, warnings = self._native.complete(shot(None, 1, camera, environment, studio))
        self._release(freed)
        warn(warnings)

    def save(self, path: _checks.AnyPath) -> None:
        """Writes a scene file, whole or not at all."""
        self._native.save(_checks.path("path", path))

    def _block_at(self, site: _native.Site) -> Block:
        block = self._blocks.get(site.key)
        return self._blocks.setdefault(site.key, Block._at(site, self)) if block is None else block

    def _edit(self, value: Any, edit: Callable[[Any], Freed]) -> None:
        """Adds the blocks in `value`, and gives `edit` their sites. If it fails, none stays."""
        joined: dict[Block, _native.Site] = {}
        under_way: set[Block] = set()

        def join(block: Block) -> _native.Site:
            if block._scene is self:
                return block._site
            if block not in joined:
                if block in under_way:
                    raise InvalidError(f"{block!r} is connected to itself")
                under_way.add(block)
                links = {link.key: join(block._linked(link)) for link in block._site.links()}
                joined[block] = self._native.add(block._site, links)
            return joined[block]

        try:
            freed = edit(replaced(value, Block, join))
        except BaseException:
            self._drop(joined)
            raise
        for block, site in joined.items():
            if block._scene is None:
                block._move(site, self, {})
                self._blocks[site.key] = block
        self._release(freed)

    def _drop(self, joined: dict[Block, _native.Site]) -> None:
        for site in reversed(joined.values()):
            self._release(self._native.remove(site))

    def _release(self, freed: Freed) -> None:
        """Has each freed block that someone still holds stand alone, with those that it needs."""
        alone = {key: block for key in freed if (block := self._blocks.pop(key, None)) is not None}
        pending = list(alone)
        while pending:
            key, links = pending.pop(), {}
            for link in freed[key].links():
                if link.key in freed and link.key not in alone:
                    alone[link.key] = Block._at(freed[link.key], None)
                    pending.append(link.key)
                is_freed = link.key in freed
                links[link.key] = (
                    alone[link.key] if is_freed else self._block_at(self._native.follow(link))
                )
            alone[key]._move(freed[key], None, links)

    def __reduce__(self) -> tuple[Any, ...]:
        sites = self._native.sites()
        numbers = {site.key: _Number(number) for number, site in enumerate(sites)}

        def values(site: _native.Site) -> dict[str, Any]:
            given = {name: site.get(name) for name in site.given()}
            numbered: dict[str, Any] = replaced(given, _native.Link, lambda link: numbers[link.key])
            return numbered

        blocks = [(site.type_name, self._native.name_of(site), values(site)) for site in sites]
        return _restore, (list(LOADED), blocks, self._native.history())


class _Number(int):
    """A connection in a pickle: the place of its block among all."""


def _restore(plugins: list[str], blocks: list[tuple[str, str | None, Any]], history: Any) -> Scene:
    for library in plugins:
        load_plugin(library)
    scene = Scene()
    # The settings come first.
    sites = scene._native.sites()
    sites += [scene._native.add(_native.Site(type_name), {}) for type_name, _, _ in blocks[1:]]
    for site, (_, name, values) in zip(sites, blocks, strict=True):
        if name is not None:
            scene._native.rename(site, name)
        for param, value in values.items():
            site.set(param, replaced(value, _Number, sites.__getitem__))
    scene._native.set_history(history)
    return scene


def shot(size: Any, frame: Any, camera: Any, environment: Any, studio: bool) -> dict[str, Any]:
    return {
        "size": None if size is None else _checks.wholes("size", size, 2, least=1),
        "frame": _checks.whole("frame", frame, least=1),
        "camera": _checks.choice("camera", camera),
        "environment": None if environment is None else _checks.path("environment", environment),
        "studio": bool(studio),
    }


def open(
    path: _checks.AnyPath,
    *,
    scene: str | int | None = None,
    animation: str | int | None = None,
    variant: str | int | None = None,
    defines: Mapping[str, object] | None = None,
) -> Scene:
    """Opens a scene file, glTF, OBJ, PLY, OpenVDB or a Mitsuba scene.

    `scene`, `animation` and `variant` choose within a glTF file. `defines` are a Mitsuba scene's.
    """
    given = {"scene": scene, "animation": animation, "variant": variant}
    choices: dict[str, Any] = {name: _checks.choice(name, value) for name, value in given.items()}
    choices["defines"] = [(str(name), str(value)) for name, value in dict(defines or {}).items()]
    opened = Scene()
    opened._native, warnings = _native.Scene.open(_checks.path("path", path), choices)
    warn(warnings)
    return opened
