"""A block, whose parameters are its attributes."""

from __future__ import annotations

import keyword
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from . import _native
from ._errors import InvalidError, UnknownArgumentError, UnknownKeyError, WrongTypeError
from ._parts import Fields, ListView, MapView, StructView

if TYPE_CHECKING:
    from ._scene import Scene

# The class of each type, by the name that it has in a file.
CLASSES: dict[str, type[Block]] = {}
DEEPEST_VALUE = 64


def python_name(name: str) -> str:
    return name + "_" if keyword.iskeyword(name) else name


class Block(Fields):
    """A type and its values. `raymason.blocks` has a class for each type.

    A new block is in no scene. It joins the first that it is added to or connected within, and then
    edits that scene. Any other gets a copy. One that its scene frees stands alone again.
    """

    __slots__ = ("_site", "_scene", "_links", "__weakref__")
    _type: ClassVar[str]
    _params: ClassVar[list[str]]
    _outputs: ClassVar[list[str]]
    _site: _native.Site
    _scene: Scene | None
    # While it is in no scene, the blocks that it connects to, by the keys of its links.
    _links: dict[int, Block]

    def __init__(self, /, *nothing: Any, **values: Any) -> None:
        if nothing or type(self) is Block:
            raise WrongTypeError("a block is made by its class in `blocks`, from keyword arguments")
        self._move(_native.Site(self._type), None, {})
        for name, value in values.items():
            if self._find(name) is None:
                raise UnknownArgumentError(self._lacks(name))
            setattr(self, name, value)

    @staticmethod
    def _at(site: _native.Site, scene: Scene | None) -> Block:
        block = object.__new__(CLASSES[site.type_name])
        block._move(site, scene, {})
        return block

    def _move(self, site: _native.Site, scene: Scene | None, links: dict[int, Block]) -> None:
        self._site, self._scene, self._links = site, scene, links

    def _place(self) -> tuple[Block, str, list[str]]:
        return self, "", self._params

    def _linked(self, link: _native.Link) -> Block:
        if self._scene is None:
            return self._links[link.key]
        return self._scene._block_at(self._scene._native.follow(link))

    def _read(self, path: str) -> Any:
        """The value at `path`. One that has parts is a view, through which they can be changed."""
        created, implied_list = self._site.creates(path)
        if implied_list is not None:
            return ListView(*self._list_at(path, implied_list))
        view = {"list": ListView, "map": MapView, "struct": StructView}.get(
            self._site.parts(path)[0]
        )
        if view is not None:
            return view(self, path)
        if created is not None and self._site.get(path) is None:
            self._write(path, CLASSES[created]())
        return self._plain(path)

    def _list_at(self, path: str, name: str) -> tuple[Block, str]:
        """The block and path of the list `name` in the block that is connected at `path`.

        Outside a scene a path cannot go through a connection, so that is followed here.
        """
        if self._scene is None and isinstance(linked := self._plain(path), Block):
            return linked, name
        return self, f"{path}.{name}"

    def _plain(self, path: str) -> Any:
        return replaced(self._site.get(path), _native.Link, self._linked)

    def _write(self, path: str, value: Any) -> None:
        owner = self
        if isinstance(value, list | tuple | ListView) and (name := self._site.creates(path)[1]):
            owner, path = self._list_at(path, name)
        owner._edit(value, lambda lowered: owner._site.set(path, lowered))

    def _edit(self, value: Any, edit: Callable[[Any], dict[int, _native.Site]]) -> None:
        """Gives `edit` the `value`, with a site in place of each block."""
        if self._scene is not None:
            return self._scene._edit(value, edit)

        def note(block: Block) -> _native.Site:
            self._links[block._site.key] = block
            return block._site

        edit(replaced(value, Block, note))

    def _values(self) -> dict[str, Any]:
        def value(name: str) -> Any:
            is_list = self._site.creates(name)[1] is not None
            return list(self._read(name)) if is_list else self._plain(name)

        return {name: value(name) for name in self._site.given()}

    def __getattr__(self, name: str) -> Any:
        if name in self._outputs and self._find(name) is None:
            return CLASSES["named_output"](of=self, output=name)
        return super().__getattr__(name)

    def __getitem__(self, name: str) -> Any:
        """A parameter or an output, for a name that is not known until the script runs."""
        if name not in self._outputs and self._find(name) is None:
            raise UnknownKeyError(self._lacks(name))
        return getattr(self, name)

    def __setitem__(self, name: str, value: Any) -> None:
        if self._find(name) is None:
            raise UnknownKeyError(self._lacks(name))
        setattr(self, name, value)

    __iter__: ClassVar[None] = None

    def _known(self) -> list[str]:
        return [*super()._known(), *self._outputs]

    def __repr__(self) -> str:
        name = self._scene is not None and self._scene.name_of(self)
        return f"<{self._type} {name!r}>" if name else f"<{self._type}>"

    def __reduce__(self) -> tuple[Any, ...]:
        if self._scene is None:
            return type(self), (), self._values()
        keys = [site.key for site in self._scene._native.sites()]
        return _block_of, (self._scene, keys.index(self._site.key))

    def __setstate__(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            self._write(name, value)

    def __copy__(self) -> Block:
        """A block with the same values and connections, in no scene."""
        copy = type(self)()
        copy.__setstate__(self._values())
        return copy


def _block_of(scene: Scene, index: int) -> Block:
    return scene._block_at(scene._native.sites()[index])


def replaced(value: Any, kind: type, replace: Callable[[Any], Any], depth: int = 0) -> Any:
    """`value` as dicts and lists, with what `replace` gives for each part of this `kind`."""
    if isinstance(value, kind):
        return replace(value)
    if depth > DEEPEST_VALUE:
        raise InvalidError(f"a value is nested deeper than {DEEPEST_VALUE}, or holds itself")
    if isinstance(value, StructView):
        value = value._as_dict()
    if isinstance(value, Mapping):
        return {key: replaced(it, kind, replace, depth + 1) for key, it in value.items()}
    is_whole = isinstance(value, str | bytes | bytearray) or hasattr(value, "tolist")
    if is_whole or not isinstance(value, Iterable):
        return value
    # A tuple that is read from a block is a colour or a vector, and stays a tuple.
    if isinstance(value, tuple) and kind is _native.Link:
        return value
    return [replaced(it, kind, replace, depth + 1) for it in value]
