"""Pictures, and how noisy and how bright they are."""

from pathlib import Path

import numpy as np
import OpenEXR
from numpy.typing import NDArray

Picture = NDArray[np.float64]

# Added to the squared brightness, so that nearly black pixels do not decide the result.
DARK = 0.01
# The share of pixels that count. A few fireflies would make the measure itself too noisy.
KEPT = 0.999


def load(path: Path) -> Picture:
    """The red, green and blue of an EXR file."""
    with OpenEXR.File(str(path), separate_channels=True) as exr:
        planes = [exr.channels()[name].pixels for name in ("R", "G", "B")]
    return np.asarray(np.stack(planes, axis=-1), dtype=np.float64)


def stand_in_reference(pictures: list[Picture]) -> Picture:
    """A brightness to measure noise against, where no converged picture is at hand."""
    median: Picture = np.median(np.stack(pictures), axis=0)
    return median


def relative_variance(pictures: list[Picture], reference: Picture) -> float:
    """The variance of one render over the squared brightness, from renders of different seeds."""
    each = (np.var(np.stack(pictures), axis=0, ddof=1) / (reference**2 + DARK)).mean(axis=-1)
    return float(each[each <= np.quantile(each, KEPT)].mean())


def brightness(pictures: list[Picture], reference: Picture) -> float:
    """One, if the renders hold as much light as the reference."""
    return float(np.mean(pictures) / reference.mean())
