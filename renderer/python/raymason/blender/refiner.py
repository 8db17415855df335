"""Renders a viewport's scene on another thread, coarsely at first."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .._errors import Error
from .._render import Options
from .job import Job
from .passes import with_alpha
from .session import Session

# The first picture after an edit has about so many pixels.
FIRST_PIXELS = 20_000


class Refiner:
    """Its thread lasts only while there is something to render."""

    def __init__(self, session: Session) -> None:
        self._session, self._lock = session, threading.Lock()
        self._options: Options | None = None
        self._done: Options | None = None
        self._thread: threading.Thread | None = None
        # RGBA, with rows from the top.
        self.pixels: Any = None
        self.status = ""
        self.warnings: list[str] = []

    @property
    def is_busy(self) -> bool:
        return self._thread is not None

    @contextmanager
    def editing(self, options: Options) -> Iterator[None]:
        """No render starts during it. One starts afterwards, with these options."""
        with self._lock:
            edits = self._session.edit_count
            yield
            # Selecting an object is an update too, and must not start the picture again.
            if self._session.edit_count != edits or options != self._options:
                self._options = options.copy()
            if self._thread is None:
                self._thread = threading.Thread(target=self._work, name="Raymason's viewport")
                self._thread.start()

    def stop(self) -> None:
        self._options = None

    def _work(self) -> None:
        while True:
            with self._lock:
                options = self._options
                if (
                    options is None
                    or options is self._done
                    or not threading.main_thread().is_alive()
                ):
                    self._thread = None
                    return
            try:
                self._refine(options)
            except (Error, MemoryError) as error:
                self.status = f"Raymason: {error}"
            self._done = options

    def _refine(self, options: Options) -> None:
        width, height = options["size"] or ()
        coarseness = max((width * height / FIRST_PIXELS) ** 0.5, 1)
        size = (max(round(width / coarseness), 1), max(round(height / coarseness), 1))
        first: Options = {"size": size, "samples": 1, "photons": False, "denoise": False}
        for stage in (options | first, options):
            with self._lock:
                if self._options is not options and stage is options:
                    return
                job = Job(self._session.scene, **stage)
            while not job.finished:
                job.step()
                if stage is options and (
                    self._options is not options or not threading.main_thread().is_alive()
                ):
                    return
                # Until each pixel has a sample, the coarse picture is the better.
                if job.samples > 0 or job.finished:
                    self.pixels = with_alpha(job.picture())
                self.status = (
                    "Done" if job.finished and stage is options else f"Sample {job.samples}"
                )
            self.warnings += job.warnings
