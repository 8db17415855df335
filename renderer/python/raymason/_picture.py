"""A rendered picture, as NumPy arrays."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _checks, _native
from ._errors import InvalidError, UnknownKeyError, suggesting

Floats = NDArray[np.float32]
Matrix = NDArray[np.float64]


class Names(dict[int, str]):
    """The name of each object in the picture, by its id. The background's id, 0, gives None."""

    def __missing__(self, key: int) -> None:
        if key != 0:
            raise UnknownKeyError(f"no object in the picture has the id {key}")


class Picture:
    """Linear light and passes. Arrays have rows from the top, and `save` writes any changes."""

    def __init__(self, parts: dict[str, Any], meter: _native.Meter | None) -> None:
        self._parts, self._meter, self._stops = parts, meter, 0.0
        self._passes = {name: values for name, _, values in parts["layers"]}

    def _shaped(self, values: NDArray[Any]) -> NDArray[Any]:
        _, _, width, height = self._parts["region"]
        return values.reshape(
            (height, width) if values.size == width * height else (height, width, -1)
        )

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of its arrays."""
        _, _, width, height = self._parts["region"]
        return width, height

    @property
    def rgba(self) -> Floats:
        return self._shaped(self._parts["rgba"])

    @property
    def rgb(self) -> Floats:
        return self.rgba[..., :3]

    @property
    def alpha(self) -> Floats:
        """How much of each pixel geometry covers."""
        return self.rgba[..., 3]

    @property
    def samples(self) -> NDArray[np.uint32]:
        """How many each pixel took."""
        return self._shaped(self._parts["samples"])

    @property
    def passes(self) -> list[str]:
        return list(self._passes)

    def __contains__(self, name: str) -> bool:
        return name == "alpha" or name in self._passes

    def __getitem__(self, name: str) -> NDArray[Any]:
        """A pass. One with a single channel has two axes, and `object_id` has whole numbers."""
        if name not in self:
            message = f"the picture has no pass `{name}`, which must be among the render's `passes`"
            raise UnknownKeyError(suggesting(message, name, self._passes))
        if name not in self._passes:
            return self.alpha
        values = self._shaped(self._passes[name])
        return values.astype(np.int32) if name == "object_id" else values

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.rgb, dtype) if copy else np.asarray(self.rgb, dtype)

    @property
    def names(self) -> Names:
        """The name of each id in the pass `object_id`."""
        entries = dict(self._parts["manifests"]).get("object_id", [])
        return Names((int(np.uint32(bits).view(np.float32)), name) for bits, name in entries)

    def mask(self, name: str) -> NDArray[np.bool_]:
        """Where `object_id` shows the object of this name, or the parts and copies of it."""
        ids = [key for key, it in self.names.items() if it == name or it.startswith(f"{name}[")]
        return np.isin(self["object_id"], ids)

    def _matrix(self, name: str) -> Matrix:
        if self._parts[name] is None:
            raise InvalidError("the camera bends straight lines, so no matrix describes it")
        return np.array(self._parts[name], np.float64).reshape(4, 4).T

    @property
    def world_to_camera(self) -> Matrix:
        """The 4 by 4 extrinsics with no scale, as in OpenCV: x is right, y down and z ahead."""
        matrix = self._matrix("world_to_camera")
        matrix[:3] *= np.array([[1], [-1], [1]]) / np.linalg.norm(
            matrix[:3, :3], axis=1, keepdims=True
        )
        return matrix

    @property
    def pose(self) -> Matrix:
        """From OpenCV's camera space to the world."""
        return np.linalg.inv(self.world_to_camera).astype(np.float64)

    @property
    def intrinsics(self) -> Matrix:
        """The 3 by 3 camera matrix as in OpenCV, where the middle of the first pixel is at 0, 0."""
        (width, height), (x, y, _, _) = self._parts["size"], self._parts["region"]
        projection = (self._matrix("world_to_ndc") @ self.pose)[[0, 1, 3], :3]
        if abs(projection[2, 2]) < 1e-12:
            raise InvalidError("a parallel camera has no intrinsics")
        to_pixels = np.array([[width, 0, -x - 0.5], [0, height, -y - 0.5], [0, 0, 1]])
        (fx, _, cx), (_, fy, cy), _ = to_pixels @ projection / projection[2, 2]
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])

    def _exposure(self) -> float:
        if self._meter is not None:
            self._stops, self._meter = self._meter.stops(), None
        return self._stops

    def save(
        self,
        path: _checks.AnyPath,
        *,
        exposure: float | None = None,
        view: str | None = None,
        half: bool | None = None,
        compression: str | None = None,
        color_space: str | None = None,
    ) -> None:
        """Writes an .exr with every pass, or a .png or .jpg. The options are the command's."""
        file = _checks.path("path", path)
        style: tuple[Any, ...]
        if file.lower().endswith(".exr"):
            if (exposure, view) != (None, None):
                raise InvalidError("`exposure` and `view` are for .png and .jpg")
            compression = _checks.text("compression", compression or "zip")
            style = (bool(half), compression, _checks.text("color_space", color_space or "rec709"))
        else:
            if (half, compression, color_space) != (None, None, None):
                raise InvalidError("`half`, `compression` and `color_space` are for .exr")
            stops = self._exposure() if exposure is None else _checks.number("exposure", exposure)
            style = (stops, _checks.text("view", view or "neutral"))
        _native.save_picture(self._parts, file, style)

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(Path(folder, "picture.png"))
            return Path(folder, "picture.png").read_bytes()

    def __repr__(self) -> str:
        return "<Picture {}x{}{}>".format(*self.size, "".join(f", {it}" for it in self._passes))

    def __getstate__(self) -> dict[str, Any]:
        self._exposure()
        return self.__dict__
