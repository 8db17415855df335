"""A Raymason scene that follows a Blender scene."""

import tempfile
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import numpy as np

from .._errors import InvalidError
from .._scene import Scene
from . import film, motion, objects, world
from .cameras import View, camera_view
from .context import Context, identity
from .factory import Factory


def edits(depsgraph: Any) -> set[tuple[str, str]]:
    """The data whose shape or look has changed. An object that only moved is not among it."""
    shaped = ("OBJECT", "MESH", "CURVES", "POINTCLOUD")
    updates = (
        it for it in depsgraph.updates if it.id.id_type not in shaped or it.is_updated_geometry
    )
    return {identity(it.id) for it in updates}


class Session:
    def __init__(self, folder: Path | None = None, is_reused: bool = True) -> None:
        """`folder` is for pictures and grids that have no file, if they are to outlast it."""
        self._scratch = tempfile.TemporaryDirectory(prefix="raymason-", ignore_cleanup_errors=True)
        self._folder, self._factory = folder or Path(self._scratch.name), Factory(is_reused)
        self._settings: dict[str, Hashable] = {}
        self._dicing_view: View | None = None
        # The object behind the name of each node.
        self.objects: dict[str, Any] = {}

    @property
    def scene(self) -> Scene:
        return self._factory.scene

    @property
    def edit_count(self) -> int:
        return self._factory.edit_count

    def look(self, view: View, path: list[Any] | None = None) -> Any:
        """Moves the camera. `path` has its matrix at each step of the shutter."""
        factory = self._factory
        lens = factory.keep("camera", "cycles_camera", **view.lens)
        return factory.keep(
            "camera",
            "node",
            object=lens,
            transform=motion.transform(factory, "camera", path or [view.matrix]),
        )

    def sync_render(self, engine: Any, depsgraph: Any) -> list[str]:
        """Brings the scene up to date with a frame, and gives the warnings."""
        scene, moving = depsgraph.scene, motion.sample(engine, depsgraph)
        size = film.picture_size(scene)
        view = camera_view(engine.camera_override or scene.camera, depsgraph, size)
        dicing_camera = hasattr(scene, "cycles") and scene.cycles.dicing_camera
        dicing_view = camera_view(dicing_camera, depsgraph, size) if dicing_camera else view
        return self._sync(
            Context(self._factory, depsgraph, view, dicing_view, self._folder), moving
        )

    def sync_viewport(
        self, depsgraph: Any, view: View, changed: set[tuple[str, str]], space: Any = None
    ) -> list[str]:
        # Dicing anew at each move would make the viewport crawl.
        self._dicing_view = self._dicing_view or view
        context = Context(
            self._factory, depsgraph, view, self._dicing_view, self._folder, changed, space
        )
        return self._sync(context, motion.Motion())

    def _sync(self, context: Context, moving: motion.Motion) -> list[str]:
        if not hasattr(context.scene, "cycles"):
            raise InvalidError(
                "turn on the add-on Cycles Render Engine, whose settings Raymason reads"
            )
        factory = self._factory
        try:
            camera, name = (
                self.look(context.view, moving.cameras),
                factory.free_name("Raymason's camera"),
            )
            factory.add(name, camera)
            self.objects = objects.translate(context, moving, name)
            nodes, medium = world.translate(context)
            for name, values in nodes.items():
                transform = motion.transform(factory, name, [values.pop("matrix", np.eye(4))])
                factory.add(
                    factory.free_name(name),
                    factory.keep(name, "node", transform=transform, **values),
                )
            settings = film.settings(context) | {"camera": camera, "medium": medium}
            if moving.poses:
                settings |= {"fps": 1.0, "shutter": 1.0, "motion_steps": len(moving.poses)}
            factory.edit(self.scene.settings, self._settings, settings)
        finally:
            factory.sweep()
        return list(dict.fromkeys(context.warnings))
