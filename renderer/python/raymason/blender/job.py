"""A render within Blender's process."""

from collections.abc import Iterable
from typing import Any, Unpack

from .. import _native
from .._denoise import Denoiser
from .._render import Options, Render
from .._scene import Scene


class _BlendersDenoiser(Denoiser):
    """Blender has loaded Open Image Denoise already, so its name alone finds it."""

    def __init__(self, threads: int | None) -> None:
        self._threads = threads or 0
        _native.denoise(None, self._threads, lambda: None)

    def clean(self, parts: dict[str, Any]) -> dict[str, Any]:
        return _native.denoise(None, self._threads, lambda: parts) or parts


class Job(Render):
    """It keeps its warnings for Blender's reports."""

    _denoiser_class = _BlendersDenoiser

    def __init__(self, scene: Scene, **options: Unpack[Options]) -> None:
        self.warnings: list[str] = []
        super().__init__(scene, **options)

    def _warn(self, messages: Iterable[str]) -> None:
        self.warnings.extend(messages)


def common_options(scene: Any) -> Options:
    cycles = scene.cycles
    return {
        "threads": scene.render.threads if scene.render.threads_mode == "FIXED" else None,
        "photons": cycles.caustics_reflective or cycles.caustics_refractive,
    }
