"""Views of the parts of a parameter: the fields of a struct, and the items of a list or a map."""

from __future__ import annotations

import keyword
from collections.abc import Iterator, Mapping, MutableMapping, MutableSequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._checks import text
from ._errors import (
    UnknownAttributeError,
    UnknownIndexError,
    UnknownKeyError,
    WrongTypeError,
    suggesting,
)

if TYPE_CHECKING:
    from ._block import Block


class Fields:
    """Parameters as attributes. Deleting one puts it back to its default."""

    __slots__ = ()

    def _place(self) -> tuple[Block, str, list[str]]:
        """Its block, what comes before each name in a path, and the names."""
        raise NotImplementedError

    def _find(self, name: str) -> tuple[Block, str, list[str]] | None:
        """As `_place`, of a field. Only a nested struct, which groups others, has names."""
        block, prefix, names = self._place()
        name = text("name", name)
        name = name[:-1] if keyword.iskeyword(name[:-1]) and name.endswith("_") else name
        inner = [it[len(name) + 1 :] for it in names if it.startswith(name + ".")]
        return (block, prefix + name, inner) if inner or name in names else None

    def _found(self, name: str) -> tuple[Block, str, list[str]]:
        found = self._find(name)
        if found is None:
            raise UnknownAttributeError(self._lacks(name))
        return found

    def _known(self) -> list[str]:
        return list(dict.fromkeys(name.partition(".")[0] for name in self._place()[2]))

    def _lacks(self, name: str) -> str:
        block, prefix, _ = self._place()
        return suggesting(f"`{block._type}` has no parameter `{prefix}{name}`", name, self._known())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        block, path, inner = self._found(name)
        return StructView(block, path, inner) if inner else block._read(path)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            return object.__setattr__(self, name, value)
        block, path, inner = self._found(name)
        if not inner:
            return block._write(path, value)
        value = value._as_dict() if isinstance(value, StructView) else value
        if not isinstance(value, Mapping):
            raise WrongTypeError(f"`{path}`: expected a dict, found {value!r}")
        group = StructView(block, path, inner)
        for key in value:
            group._found(key)
        for key in group._known():
            setattr(group, key, value[key]) if key in value else delattr(group, key)

    def __delattr__(self, name: str) -> None:
        block, path, inner = self._found(name)
        for field in [f"{path}.{it}" for it in inner] or [path]:
            block._edit(field, block._site.reset)

    def __dir__(self) -> list[str]:
        return self._known()


class StructView(Fields):
    """A struct, or an enum's variant with data, whose name is its `type`."""

    __slots__ = ("_block", "_path", "_group")

    def __init__(self, block: Block, path: str, group: list[str] | None = None) -> None:
        self._block, self._path, self._group = block, path, group

    def _place(self) -> tuple[Block, str, list[str]]:
        return self._block, self._path + ".", self._group or self._block._site.parts(self._path)[2]

    def _as_dict(self) -> dict[str, Any]:
        stored = None if self._group else self._block._site.get(self._path)
        variant = {"type": stored["type"]} if stored and "type" in stored else {}
        paths = {name: f"{self._path}.{name}" for name in self._place()[2]}
        return variant | {name: self._block._plain(path) for name, path in paths.items()}

    def __getattr__(self, name: str) -> Any:
        if name == "type" and name in (values := self._as_dict()):
            return values[name]
        return super().__getattr__(name)

    def __getitem__(self, name: str) -> Any:
        try:
            return getattr(self, name)
        except UnknownAttributeError as error:
            raise UnknownKeyError(str(error)) from None

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self, name, value)

    def keys(self) -> list[str]:
        return list(self._as_dict())

    def __eq__(self, other: object) -> bool:
        return self._as_dict() == (other._as_dict() if isinstance(other, StructView) else other)

    def __repr__(self) -> str:
        return repr(self._as_dict())


class ListView(MutableSequence[Any]):
    def __init__(self, block: Block, path: str) -> None:
        self._block, self._path = block, path

    def __len__(self) -> int:
        return self._block._site.parts(self._path)[1]

    def _item_path(self, index: int) -> str:
        try:
            return f"{self._path}.{range(len(self))[index]}"
        except IndexError:
            raise UnknownIndexError(f"`{self._path}` has {len(self)} items") from None

    def __iter__(self) -> Iterator[Any]:
        return (self._block._read(f"{self._path}.{index}") for index in range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        return self._block._read(self._item_path(index))

    def _change(self, method: str, *arguments: Any) -> Any:
        items = self._block._plain(self._path)
        try:
            result = getattr(items, method)(*arguments)
        except IndexError:
            raise UnknownIndexError(f"`{self._path}` has {len(items)} items") from None
        self._block._write(self._path, items)
        return result

    def __setitem__(self, index: Any, value: Any) -> None:
        self._change("__setitem__", index, value)

    def __delitem__(self, index: Any) -> None:
        self._change("__delitem__", index)

    def insert(self, index: int, value: Any) -> None:
        self._change("insert", index, value)

    # An item's view follows its index, not the item, so the inherited versions would go wrong.
    def pop(self, index: int = -1) -> Any:
        return self._change("pop", index)

    def reverse(self) -> None:
        self._change("reverse")

    def clear(self) -> None:
        self._change("clear")

    def append(self, value: Any) -> None:
        self._block._edit(value, lambda lowered: self._block._site.push(self._path, lowered))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | tuple | ListView) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))


class MapView(MutableMapping[str, Any]):
    def __init__(self, block: Block, path: str) -> None:
        self._block, self._path = block, path

    def __len__(self) -> int:
        return self._block._site.parts(self._path)[1]

    def __iter__(self) -> Iterator[str]:
        return iter(self._block._site.parts(self._path)[2])

    def _entry_path(self, key: str) -> str:
        if key not in (keys := list(self)):
            raise UnknownKeyError(suggesting(f"`{self._path}` has no entry {key!r}", key, keys))
        return _native.entry_path(self._path, key)

    def __getitem__(self, key: str) -> Any:
        return self._block._read(self._entry_path(key))

    def __setitem__(self, key: str, value: Any) -> None:
        path = _native.entry_path(self._path, text("key", key))
        self._block._edit(value, lambda lowered: self._block._site.set(path, lowered))

    def __delitem__(self, key: str) -> None:
        self._block._edit(self._entry_path(key), self._block._site.reset)

    def __repr__(self) -> str:
        return repr(dict(self))
