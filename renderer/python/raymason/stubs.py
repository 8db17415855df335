"""Prints the type stub of `raymason.blocks`, with the plugins in RAYMASON_PLUGIN_PATH."""

import textwrap

from ._block import python_name
from ._classes import Table, arguments, docstring, tables

HEAD = """\
# Written by `python -m raymason.stubs`.
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias

from numpy.typing import ArrayLike, NDArray

from ._block import Block

_Numbers: TypeAlias = ArrayLike
_Path: TypeAlias = str | PathLike[str]
_Table: TypeAlias = Mapping[str, Any]

def __getattr__(name: str) -> type[Block]: ...
"""


def _class_stub(table: Table) -> str:
    doc = docstring(table).replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    hints = {name: hint for name, (hint, _) in arguments(table).items() if name.isidentifier()}
    names = dict.fromkeys([*hints, *(python_name(it["name"]) for it in table["outputs"])])
    lines = [f'"""{doc}', '"""', *(f"{name}: Any" for name in names), "def __init__(", "    self,"]
    lines += ["    *,"] * bool(hints) + [
        f"    {name}: {hint} = ...," for name, hint in hints.items()
    ]
    body = textwrap.indent("\n".join([*lines, ") -> None: ..."]), "    ")
    return f"class {python_name(table['name'])}(Block):\n{body}\n"


def stub() -> str:
    return "\n".join([HEAD, *(_class_stub(it) for it in tables() if it["name"].isidentifier())])


if __name__ == "__main__":
    print(stub(), end="")
