"""Arguments that are not parameters of a block, as the native module wants them."""

import math
import numbers
import os
from collections.abc import Iterable
from typing import Any, TypeAlias

from ._errors import InvalidError, WrongTypeError

AnyPath: TypeAlias = str | os.PathLike[str]


def _refusal(name: str, expected: str, value: object) -> WrongTypeError:
    return WrongTypeError(f"`{name}`: expected {expected}, found {value!r}")


def whole(name: str, value: Any, least: int = 0, most: int = 2**32 - 1) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise _refusal(name, "a whole number", value)
    if not least <= int(value) <= most:
        raise InvalidError(f"`{name}`: expected {least} to {most}, found {value}")
    return int(value)


def wholes(name: str, value: Any, count: int, least: int = 0) -> tuple[int, ...]:
    if not isinstance(value, Iterable) or len(each := tuple(value)) != count:
        raise _refusal(name, f"{count} whole numbers", value)
    return tuple(whole(name, it, least) for it in each)


def number(name: str, value: Any, above: float = -math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise _refusal(name, "a number", value)
    if not above < float(value) < math.inf:
        raise InvalidError(f"`{name}`: expected a finite number above {above}, found {value}")
    return float(value)


def text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise _refusal(name, "a string", value)
    return value


def path(name: str, value: Any) -> str:
    """Absolute, since the script may change its folder before the file is read."""
    if not isinstance(value, str | bytes | os.PathLike):
        raise _refusal(name, "a path", value)
    return os.path.join(os.getcwd(), os.fsdecode(value))


def choice(name: str, value: Any) -> str | None:
    """A name, or a number from 0."""
    if value is None or isinstance(value, str):
        return value
    return str(whole(name, value))
