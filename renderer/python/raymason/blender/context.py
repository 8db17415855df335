"""What all parts of one hand-over need."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .cameras import View
from .factory import Factory


def identity(data: Any) -> tuple[str, str]:
    return data.id_type, data.name_full


@dataclass
class Context:
    factory: Factory
    depsgraph: Any
    view: View
    dicing_view: View
    # For files that Blender has only in memory.
    folder: Path
    # The data that was edited since the last hand-over, by `identity`. `None` stands for all.
    changed: set[tuple[str, str]] | None = None
    # The 3D viewport, which may hide objects for itself.
    space: Any = None
    warnings: list[str] = field(default_factory=list)

    @property
    def scene(self) -> Any:
        return self.depsgraph.scene_eval

    @property
    def is_viewport(self) -> bool:
        return bool(self.depsgraph.mode == "VIEWPORT")

    def has_changed(self, *owners: Any) -> bool:
        return self.changed is None or any(
            it is not None and identity(it) in self.changed for it in owners
        )

    def warn(self, owner: Any, message: str) -> None:
        """`owner` is the material, object or other data that a user would have to change."""
        kind = owner.id_type.lower()
        self.warnings.append(f'{kind} "{owner.name}": {message}')
