"""One parameter of one node, and the parameters within it."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ..._classes import Table
from ..._errors import InvalidError
from .properties import WIDTHS, constant_kind, element_of, identifier, stored_as, takes_link

RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


@dataclass(frozen=True)
class Field:
    # The node or the property group that has its property.
    holder: Any
    param: Table
    # It stays the same while other items of a list come and go.
    path: str

    @property
    def name(self) -> str:
        return stored_as(self.param)

    @property
    def socket_id(self) -> str:
        return identifier(self.path)

    @property
    def stored(self) -> Any:
        return getattr(self.holder, self.name, None)

    @property
    def is_given(self) -> bool:
        return not self.param["optional"] or bool(
            getattr(self.holder, stored_as(self.param, "given"))
        )

    def inner(self, of_any_variant: bool = False) -> list[Field]:
        param = self.param
        if (element := element_of(param)) is not None:
            return [Field(it, element, f"{self.path}.{it.serial}") for it in self.stored]
        if param["params"] is not None:
            return fields_of(self.stored, param["params"], f"{self.path}.")
        chosen = (
            it
            for it in param["variants"] or []
            if it["params"] and (of_any_variant or it["name"] == self.stored)
        )
        return [
            field
            for it in chosen
            for field in fields_of(
                getattr(self.holder, stored_as(param, f"as_{it['name']}")),
                it["params"],
                f"{self.path}.{it['name']}.",
            )
        ]

    def value(self, linked: Callable[[Field], Any]) -> Any:
        """As a block takes it, or `None` where the default holds."""
        param, kind = self.param, constant_kind(self.param)
        if takes_link(param) and (link := linked(self)) is not None:
            return link
        if not self.is_given or (kind is None and not param["list"]):
            return None
        if element_of(param) is not None:
            items = {
                it.holder.key if kind == "map" and not param["list"] else at: it.value(linked)
                for at, it in enumerate(self.inner())
            }
            items = {key: it for key, it in items.items() if it is not None}
            return (
                (items if kind == "map" and not param["list"] else list(items.values()))
                if items or param["optional"]
                else None
            )
        if param["params"] is not None:
            return values_of(self.inner(), linked)
        if param["variants"] is not None:
            return (
                {"type": self.stored} | values_of(self.inner(), linked)
                if self.inner()
                else self.stored
            )
        if kind == "path":
            return (
                os.path.normpath(bpy.path.abspath(self.stored, library=self.holder.id_data.library))
                if self.stored
                else None
            )
        if kind in ("array", "channels"):
            return self._numbers()
        return tuple(self.stored) if kind in WIDTHS else self.stored

    def _numbers(self) -> Any:
        try:
            numbers = [float(it) for it in self.stored.replace(",", " ").split()]
        except ValueError:
            raise InvalidError(
                f"`{self.param['name']}`: expected numbers, found {self.stored!r}"
            ) from None
        return np.array(numbers) if numbers else None


def fields_of(holder: Any, params: list[Table], prefix: str = "") -> list[Field]:
    return [Field(holder, param, prefix + param["name"]) for param in params if not param["hidden"]]


def values_of(fields: list[Field], linked: Callable[[Field], Any]) -> dict[str, Any]:
    return {it.param["name"]: value for it in fields if (value := it.value(linked)) is not None}


def walk(fields: list[Field], of_any_variant: bool = False) -> Iterator[tuple[Field, list[Field]]]:
    """Each field at any depth, with those beside it."""
    for field in fields:
        yield field, fields
        if field.is_given or of_any_variant:
            yield from walk(field.inner(of_any_variant), of_any_variant)


def has_effect(field: Field, siblings: list[Field], is_linked: Callable[[Field], bool]) -> bool:
    """Whether its condition holds. What is linked may be anything."""

    def holds(test: Table) -> bool:
        other = next((it for it in siblings if it.param["name"] == test["param"]), None)
        if other is None or is_linked(other):
            return True
        value: Any = other.stored if other.is_given else None
        if test["relation"] not in RELATIONS:
            is_on = value is not None and (
                other.param["optional"] and not isinstance(value, bool) or bool(value)
            )
            return bool(is_on == (test["relation"] == "on"))
        channels = (
            list(value) if constant_kind(other.param) in WIDTHS and value is not None else [value]
        )
        return value is not None and any(
            RELATIONS[test["relation"]](it, test["value"]) for it in channels
        )

    condition = field.param["condition"]
    return condition is None or any(all(map(holds, tests)) for tests in condition["any_of"])
