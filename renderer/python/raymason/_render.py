"""Rendering, whole or a step at a time."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from . import _checks, _native
from ._denoise import Denoiser
from ._errors import UnknownArgumentError, WrongTypeError, suggesting, warn
from ._scene import Scene, shot

if TYPE_CHECKING:
    from ._picture import Picture

# A render that is over within so many seconds shows no progress unless it is asked to.
PATIENCE = 1.0


class Options(TypedDict, total=False):
    size: Sequence[int] | None
    samples: int | None
    seed: int | None
    passes: str | Iterable[str] | None
    frame: int | None
    camera: str | int | None
    environment: _checks.AnyPath | None
    studio: bool
    region: Sequence[int] | None
    noise: float | None
    time_limit: float | None
    learning: bool
    photons: bool
    denoise: bool
    threads: int | None


def _request(options: Options) -> dict[str, Any]:
    def checked(name: str, check: Callable[..., Any], *limits: float) -> Any:
        value = options.get(name)
        return None if value is None else check(name, value, *limits)

    passes = options.get("passes")
    if not isinstance(passes, Iterable | None):
        raise WrongTypeError(f"`passes`: expected names, found {passes!r}")
    names = passes.split(",") if isinstance(passes, str) else [] if passes is None else passes
    return {
        "samples": checked("samples", _checks.whole, 1, 2**24),
        "seed": checked("seed", _checks.whole),
        "passes": [_checks.text("passes", name) for name in names],
        "region": checked("region", _checks.wholes, 4),
        "noise": checked("noise", _checks.number, 0),
        "time_limit": checked("time_limit", _checks.number, 0),
        "learning": bool(options.get("learning", True)),
        "photons": bool(options.get("photons", True)),
        "denoise": bool(options.get("denoise", False)),
        "threads": checked("threads", _checks.whole, 1, 4096),
    }


class Render:
    """A picture in the making, of the scene as it is now. It takes the options of `render`.

    Iterating over it gives a better picture after each step, and the finished one last.
    """

    _denoiser_class = Denoiser

    def __init__(self, scene: Scene, **options: Unpack[Options]) -> None:
        if not isinstance(scene, Scene):
            raise WrongTypeError(f"expected a Scene, found {scene!r}")
        for name in options.keys() - Options.__annotations__:
            message = f"a render has no option `{name}`"
            raise UnknownArgumentError(suggesting(message, name, Options.__annotations__))
        frame, studio = options.get("frame"), options.get("studio", True)
        size, camera, light = options.get("size"), options.get("camera"), options.get("environment")
        view = shot(size, 1 if frame is None else frame, camera, light, studio)
        request = _request(options)
        self._denoiser = self._denoiser_class(request["threads"]) if request["denoise"] else None
        self._native = _native.Render(scene._native, view, request)
        self._is_finished = False
        self._warn(self._native.warnings)

    def _warn(self, messages: Iterable[str]) -> None:
        warn(messages)

    @property
    def finished(self) -> bool:
        return self._is_finished

    @property
    def progress(self) -> float:
        """From 0 to 1, towards whichever limit is nearest."""
        return self._native.progress()[0]

    @property
    def samples(self) -> int:
        """How many every pixel has that is still being sampled."""
        return self._native.progress()[1]

    def step(self) -> bool:
        """Renders for at most about a quarter of a second, and says whether there is more to do.

        After Ctrl-C it can be called again, and the picture is the same in the end.
        """
        if not self._is_finished and not self._native.step():
            self._is_finished = True
            self._warn(self._native.faults())
        return not self._is_finished

    def picture(self) -> Picture:
        """The picture so far. Only a finished one is denoised."""
        from ._picture import Picture

        parts, meter = self._native.picture()
        if self._denoiser is not None and self._is_finished:
            parts = self._denoiser.clean(parts)
        return Picture(parts, meter)

    def __iter__(self) -> Iterator[Picture]:
        while self.step():
            yield self.picture()
        yield self.picture()


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def render(
    scene: Scene,
    *,
    progress: bool | Callable[[float], object] | None = None,
    **options: Unpack[Options],
) -> Picture:
    """Renders a scene. What is not given is as in its settings.

    Args:
        size: The width and height in pixels.
        samples: For each pixel. With `noise` or `time_limit`, the most that one takes.
        seed: Each gives other noise.
        passes: Such as "depth", "normal", "object_id" or the name of a shader.
        frame: Of an animation, counted from 1.
        camera: The name or number of the one to look through.
        environment: A panorama to light the scene with, in place of its own.
        studio: Whether a model that has no light gets some.
        region: Only this part: x, y, width and height, from the top left.
        noise: Stops sampling each part at this relative error, such as 0.02.
        time_limit: Stops after so many seconds.
        learning: Whether sampling learns where the light comes from.
        photons: Whether photons help to find caustics.
        denoise: Whether Open Image Denoise cleans the picture.
        threads: The default is one for each core. The picture does not depend on it.
        progress: Whether to print it, or a function that takes the fraction that is done. By
            default a long render prints it on a terminal and in a notebook.
    """
    job = Render(scene, **options)
    is_printed = progress is True or (progress is None and _is_watched())
    quiet_until, has_printed = time.monotonic() + PATIENCE * (progress is None), False
    try:
        while not job.finished:
            job.step()
            if callable(progress):
                progress(job.progress)
            elif is_printed and time.monotonic() >= quiet_until:
                print(f"\rrendering {job.progress:4.0%}", end="", file=sys.stderr, flush=True)
                has_printed = True
    finally:
        if has_printed:
            print(file=sys.stderr)
    return job.picture()


def set_texture_memory(megabytes: float) -> None:
    """Bounds what all textures of the process hold. The default is a third of the free memory."""
    _native.set_texture_memory(int(min(_checks.number("megabytes", megabytes, 0), 1e12) * 1e6))
