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


def trimmed_mean(each: Picture) -> float:
    return float(each[each <= np.quantile(each, KEPT)].mean())


def relative_variance(pictures: list[Picture], reference: Picture) -> float:
    """The variance of one render over the squared brightness, from renders of different seeds."""
    variance = np.var(np.stack(pictures), axis=0, ddof=1)
    return trimmed_mean((variance / (reference**2 + DARK)).mean(axis=-1))


def brightness(pictures: list[Picture], reference: Picture) -> float:
    """One, if the renders hold as much light as the reference."""
    return float(np.mean(pictures) / reference.mean())


def relative_error(picture: Picture, reference: Picture) -> float:
    """Bias and noise together: the mean square of the error over the squared brightness."""
    return trimmed_mean(((picture - reference) ** 2 / (reference**2 + DARK)).mean(axis=-1))


def squared_bias(first: Picture, second: Picture, reference: Picture) -> float:
    """The relative error that two seeds have in common, apart from that of overall brightness."""
    scale = reference.clip(max=1).mean() / (0.5 * (first + second)).clip(max=1).mean()
    errors = (np.stack([first, second]) * scale - reference) / np.sqrt(reference**2 + DARK)
    sizes, products = (errors**2).mean(axis=(0, -1)), errors.prod(axis=0).mean(axis=-1)
    return float(products[sizes <= np.quantile(sizes, KEPT)].mean())


def block_difference(picture: Picture, reference: Picture, side: int) -> float:
    """The mean relative difference of squares of pixels, within which most noise cancels."""
    rows, columns = (length // side for length in reference.shape[:2])
    whole = np.stack([picture, reference])[:, : rows * side, : columns * side]
    found, expected = whole.reshape(2, rows, side, columns, side, 3).mean(axis=(2, 4))
    return float(np.mean(np.abs(found - expected) / (expected + DARK)))
