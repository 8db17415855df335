"""The regist tables, by the names of their types."""

from functools import cache
from typing import Any

import numpy as np

from .._block import CLASSES
from .._classes import Table, tables


@cache
def _of(count: int) -> dict[str, Table]:
    return {table["name"]: table for table in tables()}


def all_tables() -> dict[str, Table]:
    # A plugin only ever adds types.
    return _of(len(CLASSES))


@cache
def params_of(type_name: str) -> dict[str, Table]:
    """By each name that they answer to."""
    params = all_tables()[type_name]["params"]
    return {name: param for param in params for name in (param["name"], *param["aliases"])}


def plays(type_name: str, role: str) -> bool:
    return role in all_tables()[type_name]["roles"]


def within_range(value: Any, param: Table) -> Any:
    """Blender lets a number be typed past its range, and Cycles then holds it to that."""
    if not isinstance(value, float | tuple) or param["list"]:
        return value
    least, most = param["min"], param["max"]
    held: Any = value if least is None and most is None else np.clip(value, least, most).tolist()
    return tuple(held) if isinstance(value, tuple) else held
