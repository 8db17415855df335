"""Blender's properties for the parameters of a regist table.

All of a node's values are properties, which Blender keeps even while their type is missing.
"""

import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from bpy import props

from ..._classes import Table
from ..settings import property_group

WIDTHS = {"vector2": 2, "vector": 3, "point": 3, "color": 3, "rotation": 4, "transform": 16}
# Blender's limit on the name of a property or a class.
LONGEST_NAME = 63


def identifier(name: str) -> str:
    plain = "".join(it if it.isascii() and it.isalnum() else "_" for it in name)
    is_kept = plain == name and len(plain) <= LONGEST_NAME - 8
    return plain if is_kept else f"{plain[: LONGEST_NAME - 17]}_{zlib.crc32(name.encode()):08x}"


def stored_as(param: Table, part: str = "") -> str:
    """Apart from the names that every node has, such as `color` and `width`."""
    return identifier(f"p_{param['name']}{'__' * bool(part)}{part}")


def element_of(param: Table) -> Table | None:
    """What each item is, if it is a list or a map."""
    element: Table | None = param if param["list"] else param["element"]
    own = {"name": "value", "optional": False, "condition": None, "label": param["label"]}
    return element and element | own | ({"list": False, "default": None} if param["list"] else {})


def constant_kind(param: Table) -> str | None:
    """What it takes when nothing is linked to it."""
    outer, _, inner = param["kind"].rstrip(">").partition("<")
    return {"input": inner, "surface": "color", "ref": None}.get(outer, outer)


def takes_link(param: Table) -> bool:
    return not param["list"] and param["kind"].startswith(("input<", "surface", "ref<"))


def _limits(param: Table, number: Callable[[Any], Any], largest: float) -> dict[str, Any]:
    given = {
        key: param[key] for key in ("min", "max", "soft_min", "soft_max") if param[key] is not None
    }
    return {key: number(min(max(it, -largest), largest)) for key, it in given.items()}


def _leaf(param: Table, kind: str, words: dict[str, Any]) -> Any:
    default = param["default"]
    if kind == "bool":
        return props.BoolProperty(default=bool(default), **words)
    if kind == "int":
        return props.IntProperty(
            default=min(default or 0, 2**31 - 1), **_limits(param, int, 2**31 - 1), **words
        )
    limits = _limits(param, float, 3e38)
    if kind in ("float", "double"):
        return props.FloatProperty(default=default or 0, precision=3, **limits, **words)
    if kind in WIDTHS:
        blank: Any = {"rotation": (0, 0, 0, 1), "transform": np.eye(4).ravel()}.get(kind, 0)
        values = np.broadcast_to(blank if default is None else default, WIDTHS[kind]).tolist()
        look = {"subtype": "COLOR", "soft_min": 0.0, "soft_max": 1.0} if kind == "color" else {}
        return props.FloatVectorProperty(
            size=WIDTHS[kind], default=values, **look | limits, **words
        )
    if kind == "path":
        return props.StringProperty(
            default=default or "",
            subtype="FILE_PATH",
            options={"PATH_SUPPORTS_BLEND_RELATIVE"},
            **words,
        )
    # An array, and one to four channels, are typed as numbers with spaces between them.
    return props.StringProperty(default=default if isinstance(default, str) else "", **words)


def declare(owner: str, params: list[Table], groups: list[Any], on_reshape: Any) -> dict[str, Any]:
    """The properties for some parameters. The classes that those need are added to `groups`."""

    def group(name: str, fields: list[Table], **more: Any) -> Any:
        name = identifier(f"{owner}_{name}")
        groups.append(property_group(name, declare(name, fields, groups, on_reshape) | more))
        return groups[-1]

    found = {}
    for param in params:
        name, kind = stored_as(param), constant_kind(param)
        unit = f" In {param['unit']}." if param["unit"] else ""
        words = {"name": param["label"], "description": (param["doc"] + unit).removesuffix(".")}
        if param["optional"]:
            found[stored_as(param, "given")] = props.BoolProperty(
                default=param["default"] is not None, update=on_reshape, **words
            )
        if (element := element_of(param)) is not None:
            item = group(
                name, [element], key=props.StringProperty(name="Key"), serial=props.IntProperty()
            )
            found[name] = props.CollectionProperty(type=item, **words)
        elif param["params"] is not None:
            found[name] = props.PointerProperty(type=group(name, param["params"]), **words)
        elif param["variants"] is not None:
            # A file has the number, so it must not depend on the order of the variants.
            items = [
                (it["name"], it["label"], it["doc"], zlib.crc32(it["name"].encode()) >> 9)
                for it in param["variants"]
            ]
            default = (
                param["default"].get("type")
                if isinstance(param["default"], dict)
                else param["default"]
            )
            found[name] = props.EnumProperty(
                items=items, default=default or items[0][0], update=on_reshape, **words
            )
            for variant in (it for it in param["variants"] if it["params"]):
                own = stored_as(param, f"as_{variant['name']}")
                found[own] = props.PointerProperty(type=group(own, variant["params"]))
        elif kind is not None:
            found[name] = _leaf(param, kind, words)
    return found
