"""The render engine."""

import contextlib
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import bpy
import numpy as np

from .._errors import Error
from .._picture import Picture
from .._render import Options
from . import film, passes
from .job import Job, common_options
from .session import Session
from .viewport import Viewport

ENGINE = "RAYMASON"
# At most this share of the time goes into showing the picture so far.
DISPLAY_SHARE = 0.02
# The scenes that outlast a frame, by the names of their scene and view layer.
SESSIONS: dict[tuple[str, str], Session] = {}


@bpy.app.handlers.persistent
def end_sessions(scene: Any = None, *_: Any) -> None:
    if not (isinstance(scene, bpy.types.Scene) and scene.render.use_persistent_data):
        SESSIONS.clear()


class Engine(bpy.types.RenderEngine):
    bl_idname = ENGINE
    bl_label = "Raymason"
    bl_use_preview = True
    bl_use_eevee_viewport = True
    bl_use_shading_nodes_custom = False

    # While it is set, a render writes this scene file and no picture.
    export_path: ClassVar[Path | None] = None

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self._viewport: Viewport | None = None

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not isinstance(error, Error | OSError | MemoryError):
                traceback.print_exc()
            message = f"Raymason: {str(error) or type(error).__name__}"
            self.error_set(message)
            self.update_stats("", message)
            self.report({"ERROR"}, message)

    def warn(self, messages: list[str]) -> None:
        for message in messages:
            self.report({"WARNING"}, f"Raymason: {message}")

    def render(self, depsgraph: Any) -> None:
        with self._reporting():
            scene, target = depsgraph.scene, Engine.export_path
            self.update_stats("", "Handing the scene over")
            is_kept = target is None and (self.is_animation or scene.render.use_persistent_data)
            session = Session(target and target.with_name(f"{target.stem}-files"), is_kept)
            if is_kept:
                session = SESSIONS.setdefault((scene.name_full, depsgraph.view_layer.name), session)
            self.warn(session.sync_render(self, depsgraph))
            if target is not None:
                session.scene.save(target)
            elif not self.test_break():
                self._trace(session, scene, depsgraph.view_layer)

    def _trace(self, session: Session, scene: Any, layer: Any) -> None:
        wanted, own = list(passes.passes_of(scene, layer, session.objects)), scene.raymason
        self.warn([f"the pass {it} is not supported" for it in passes.lacking(layer)])
        for it in wanted[1:]:
            self.add_pass(it.name, len(it.channels), it.channels, layer=layer.name)
        self.update_stats("", "Preparing")
        options: Options = {
            **common_options(scene),
            "samples": min(session.scene.settings.samples, 32 if self.is_preview else 2**24),
            "passes": sorted({source for it in wanted for source in it.sources}),
            "region": film.border(scene),
            "time_limit": own.time_limit or None,
            "noise": own.noise_threshold or None,
            "denoise": own.use_denoising and layer.cycles.use_denoising and not self.is_preview,
        }
        job = Job(session.scene, **options)
        result = self.begin_result(
            0, 0, *film.border(scene)[2:], layer=layer.name, view=self.active_view_get()
        )
        try:
            next_shown = 0.0
            while job.step() and not self.test_break():
                self.update_progress(job.progress)
                self.update_stats("", f"Sample {job.samples}")
                if (start := time.monotonic()) > next_shown and not bpy.app.background:
                    _fill(result, job.picture(), wanted[:1])
                    self.update_result(result)
                    next_shown = start + (time.monotonic() - start) / DISPLAY_SHARE
            picture = job.picture()
            _fill(result, picture, wanted)
            for key, value in passes.manifests(picture, layer).items():
                self.get_result().stamp_data_add_field(key, value)
        finally:
            self.end_result(result)
            self.warn(job.warnings)

    def update_render_passes(self, scene: Any = None, renderlayer: Any = None) -> None:
        for it in passes.passes_of(scene, renderlayer, {}):
            self.register_pass(scene, renderlayer, it.name, len(it.channels), it.channels, it.kind)

    def view_update(self, context: Any, depsgraph: Any) -> None:
        with self._reporting():
            self._viewport = self._viewport or Viewport()
            self.warn(self._viewport.update(context, depsgraph))

    def view_draw(self, context: Any, depsgraph: Any) -> None:
        if self._viewport is not None:
            with self._reporting():
                self._viewport.draw(self, context, depsgraph)


def _fill(result: Any, picture: Picture, wanted: list[passes.Pass]) -> None:
    for it in wanted:
        rows_from_the_bottom = np.ascontiguousarray(it.read(picture)[::-1], np.float32)
        result.layers[0].passes[it.name].rect.foreach_set(rows_from_the_bottom.ravel())
