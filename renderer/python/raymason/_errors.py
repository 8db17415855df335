"""Each error is an `Error`, and also of the kind that Python would raise."""

import os
import sys
import warnings
from collections.abc import Iterable

from . import _native


class Error(Exception):
    """Anything that Raymason refuses, or that fails in it."""

    def __str__(self) -> str:
        # A KeyError would show its quotes.
        return str(self.args[0]) if self.args else ""


class SceneWarning(UserWarning):
    """Something in a scene that was left out, changed or is probably a mistake."""


class InvalidError(Error, ValueError):
    pass


class WrongTypeError(Error, TypeError):
    pass


class UnknownAttributeError(Error, AttributeError):
    pass


class UnknownArgumentError(UnknownAttributeError, TypeError):
    pass


class UnknownKeyError(Error, KeyError):
    pass


class UnknownIndexError(Error, IndexError):
    pass


class FileError(Error, OSError):
    pass


class MissingFileError(FileError, FileNotFoundError):
    pass


class ForbiddenFileError(FileError, PermissionError):
    pass


class BlockPanicError(Error, RuntimeError):
    pass


def suggesting(message: str, name: object, known: Iterable[str]) -> str:
    nearest = _native.nearest_name(ascii(name).strip("'"), list(known))
    return f"{message}; did you mean `{nearest}`?" if nearest else message


def warn(messages: Iterable[str]) -> None:
    """Blames the first line outside this package."""
    level, folder = 2, os.path.dirname(__file__)
    for message in messages:
        while os.path.dirname(sys._getframe(level - 1).f_code.co_filename) == folder:
            level += 1
        warnings.warn(message, SceneWarning, stacklevel=level)
