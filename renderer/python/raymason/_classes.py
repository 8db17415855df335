"""From a regist table, as `raymason info --json` has it, to a class with its docs and signature."""

import inspect
import json
import textwrap
from typing import Any

from . import _native
from ._block import CLASSES, Block, python_name

Table = dict[str, Any]

# What a parameter of each kind takes. The names are those at the head of a stub.
HINTS = {
    "bool": "bool",
    "int": "int",
    "float": "float",
    "double": "float",
    "string": "str",
    "path": "_Path",
    "color": "_Numbers | str",
    "channels": "_Numbers | str",
    "surface": "_Numbers | str | Block",
    "struct": "_Table",
}
ANIMATED = {"bool", "int", "float", "double", "color", "vector2", "vector", "point", "rotation"}


def tables() -> list[Table]:
    types: list[Table] = json.loads(_native.tables())["types"]
    return types


def hint(param: Table) -> str:
    kind = param["kind"]
    outer, _, inner = kind.rstrip(">").partition("<")
    if param["choices"]:
        has_data = any(variant["params"] for variant in param["variants"])
        text = f"Literal{json.dumps(param['choices'])}" + " | _Table" * has_data
    elif outer in ("input", "ref"):
        constant = [HINTS.get(inner, "_Numbers")] if outer == "input" else []
        text = " | ".join(dict.fromkeys(" | ".join([*constant, "str", "Block"]).split(" | ")))
        text += " | Sequence[Block]" * (param["create"] == "block_vector")
    elif outer in ("map", "list"):
        text = "_Table" if outer == "map" else "Sequence[Any]"
    else:
        text = HINTS.get(kind, "_Numbers") + " | Block" * (kind in ANIMATED)
    text = f"Sequence[{text}] | NDArray[Any]" if param["list"] else text
    return text + " | None" if param["optional"] else text


def arguments(table: Table) -> dict[str, tuple[str, Any]]:
    """The hint and the default of each keyword argument. A nested struct takes a dict."""
    found = {}
    for param in table["params"]:
        name, is_nested, _ = param["name"].partition(".")
        found[python_name(name)] = ("_Table", {}) if is_nested else (hint(param), param["default"])
    return found


def _describe(param: Table) -> str:
    facts = [f"list of {param['kind']}" if param["list"] else param["kind"], param["unit"]]
    facts += [f"{word} {param[word]:g}" for word in ("min", "max") if param[word] is not None]
    facts += [", ".join(map(repr, param["choices"] or []))]
    if param["required"] or param["default"] not in (None, []):
        facts += ["required" if param["required"] else f"default {param['default']!r}"]
    head = f"{python_name(param['name'])} ({'; '.join(filter(None, facts))})"
    return textwrap.fill(
        f"{head}: {param['doc']}", 88, initial_indent=" " * 4, subsequent_indent=" " * 8
    )


def docstring(table: Table) -> str:
    params = [_describe(param) for param in table["params"] if not param["hidden"]]
    outputs = [f"    {it['name']} ({it['kind']}): {it['doc']}" for it in table["outputs"]]
    sections = [textwrap.fill(paragraph, 88) for paragraph in table["doc"].split("\n\n")]
    for title, lines in (("Args:", params), ("Outputs:", outputs)):
        sections += ["\n".join([title, *lines])] if lines else []
    return "\n\n".join(sections)


def _class_of(table: Table) -> type[Block]:
    only_named = inspect.Parameter.KEYWORD_ONLY
    parameters = [
        inspect.Parameter(name, only_named, default=default, annotation=text)
        for name, (text, default) in arguments(table).items()
        if name.isidentifier()
    ]
    members = {
        "__slots__": (),
        "__module__": "raymason.blocks",
        "__doc__": docstring(table),
        "__signature__": inspect.Signature(parameters),
        "_type": table["name"],
        "_params": [name for it in table["params"] for name in (it["name"], *it["aliases"])],
        "_outputs": [output["name"] for output in table["outputs"]],
    }
    return type(python_name(table["name"]), (Block,), members)


def add_classes() -> None:
    """Makes a class for each type that has none."""
    CLASSES.update({it["name"]: _class_of(it) for it in tables() if it["name"] not in CLASSES})
