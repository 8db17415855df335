"""A class for each block type, those of loaded plugins included."""

from . import _block, _classes, _errors

_classes.add_classes()


def __dir__() -> list[str]:
    return sorted(it.__name__ for it in _block.CLASSES.values())


def __getattr__(name: str) -> object:
    if name == "__all__":
        return __dir__()
    found = _block.CLASSES.get(name) or _block.CLASSES.get(name.removesuffix("_"))
    if found is None or found.__name__ != name:
        message = _errors.suggesting(f"there is no block type `{name}`", name, __dir__())
        raise _errors.UnknownAttributeError(message)
    return found
