"""The rendered view of a 3D viewport."""

import contextlib
import weakref
from typing import Any

import bpy
import gpu
from gpu_extras.presets import draw_texture_2d

from .._render import Options
from .cameras import View, viewport_view
from .job import common_options
from .passes import exposed, for_alpha
from .refiner import Refiner
from .session import Session, edits

REDRAW_SECONDS = 0.03


class Viewport:
    def __init__(self) -> None:
        self.session = Session()
        self.refiner = Refiner(self.session)
        self._view: View | None = None
        self._shown: tuple[Any, Any] = (None, None)
        self._is_watching = False
        # Blender drops the engine when the viewport leaves the rendered mode.
        weakref.finalize(self, self.refiner.stop)

    def _options(self, view: View, scene: Any) -> Options:
        return {
            **common_options(scene),
            "size": view.size,
            "passes": for_alpha(scene),
            "denoise": scene.raymason.use_preview_denoising,
        }

    def update(self, context: Any, depsgraph: Any) -> list[str]:
        view = viewport_view(context, depsgraph)
        with self.refiner.editing(self._options(view, depsgraph.scene)):
            self._view = view
            return self.session.sync_viewport(depsgraph, view, edits(depsgraph), context.space_data)

    def follow(self, context: Any, depsgraph: Any) -> None:
        """Blender tells of no update when only the view moves."""
        if (view := viewport_view(context, depsgraph)) != self._view:
            with self.refiner.editing(self._options(view, depsgraph.scene)):
                self._view = view
                self.session.look(view)

    def draw(self, engine: Any, context: Any, depsgraph: Any) -> None:
        self.follow(context, depsgraph)
        self._watch(engine)
        refiner = self.refiner
        engine.update_stats("", refiner.status)
        engine.warn([refiner.warnings.pop(0) for _ in range(len(refiner.warnings))])
        if (pixels := refiner.pixels) is None:
            return
        if pixels is not self._shown[0]:
            buffer = gpu.types.Buffer(
                "FLOAT", pixels.size, exposed(pixels[::-1], depsgraph.scene).ravel()
            )
            self._shown = (
                pixels,
                gpu.types.GPUTexture(pixels.shape[1::-1], format="RGBA16F", data=buffer),
            )
        gpu.state.blend_set("ALPHA_PREMULT")
        engine.bind_display_space_shader(depsgraph.scene)
        draw_texture_2d(self._shown[1], (0, 0), context.region.width, context.region.height)
        engine.unbind_display_space_shader()
        gpu.state.blend_set("NONE")

    def _watch(self, engine: Any) -> None:
        """Asks for a redraw at each new picture, which only Blender's own thread may do."""
        if self._is_watching or not self.refiner.is_busy:
            return
        own, engine_of = weakref.ref(self), weakref.ref(engine)

        def look() -> float | None:
            viewport, engine = own(), engine_of()
            if viewport is None or engine is None:
                return None
            viewport._is_watching = viewport.refiner.is_busy
            if viewport.refiner.pixels is not viewport._shown[0] or not viewport._is_watching:
                with contextlib.suppress(ReferenceError):
                    engine.tag_redraw()
            return REDRAW_SECONDS if viewport._is_watching else None

        self._is_watching = True
        bpy.app.timers.register(look)
