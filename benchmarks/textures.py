"""Measures what a bound on texture memory costs, and how soon many tiled files give a picture.

It paints its own 4K pictures, and needs bpy for the OpenImageIO that comes with it.
"""

import argparse
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import bpy
import numpy as np
from numpy.typing import NDArray

SIDE = 4096
# The rest are copies, which the renderer cannot tell from other pictures.
PAINTED = 10
RUNS = 3
# Seconds. In a virtual machine, memory that the last run has only just freed is far quicker to get.
PAUSE = 5
# Megabytes: the bound that is tried, and one that no picture here reaches.
BOUND, NO_BOUND = 128, 1_000_000
MOST_MEGABYTES = 500
MOST_SLOWING = 2.0
# Timings this near count as equal.
AS_SOON = 1.25


@dataclass
class Run:
    seconds: float
    megabytes: float
    picture: bytes


def painting(seed: int) -> NDArray[np.uint8]:
    """Blotches of every size with grain on top, which compress about as a photograph does."""
    random = np.random.default_rng(seed)
    total = random.uniform(70, 190, (1, 1, 3)).astype(np.float32)
    while len(total) < SIDE:
        total = total.repeat(2, axis=0).repeat(2, axis=1)
        total += random.standard_normal(total.shape, np.float32) * 40 / len(total) ** 0.3
    return np.asarray(total.clip(0, 255), dtype=np.uint8)


def paint(path: Path, seed: int) -> None:
    import OpenImageIO as oiio

    picture = oiio.ImageBuf(painting(seed))
    picture.specmod().attribute("Compression", "jpeg:90" if path.suffix == ".jpg" else "zip")
    if path.suffix == ".tx":
        is_written = oiio.ImageBufAlgo.make_texture(oiio.MakeTxTexture, picture, str(path))
    else:
        is_written = picture.write(str(path))
    if not is_written:
        sys.exit(f"cannot write {path}: {oiio.geterror()}")


def gallery(folder: Path, ending: str, count: int) -> Path:
    """A scene of so many pictures, which fill the far wall of a lit room."""
    columns = next(it for it in range(math.isqrt(count * 8 // 5), count + 1) if count % it == 0)
    width, height = 3.2 / columns, 2 / (count // columns)
    lines = [
        "format = 1",
        "[blocks]",
        "eye = { type = 'node', object = { type = 'perspective_camera', fov = 50 },"
        " transform.translate = [0, 0, 2.4] }",
        "room = { type = 'node', object = { type = 'cube', size = [3.4, 2.2, 5.2],"
        " flip_normals = true }, transform.translate = [0, 0, 2.59] }",
        "lamp = { type = 'node', object = { type = 'rectangle' },"
        " transform = { translate = [0, 1.09, 2], rotate = [90, 0, 0] },"
        " material.surface = { type = 'emission', strength = 3 } }",
    ]
    for number in range(count):
        name = f"painting{number}.{ending}"
        if not (folder / name).exists() and number < PAINTED:
            paint(folder / name, number)
        elif not (folder / name).exists():
            shutil.copyfile(folder / f"painting{number % PAINTED}.{ending}", folder / name)
        x, y = (number % columns + 0.5) * width - 1.6, (number // columns + 0.5) * height - 1
        lines.append(
            f"frame{number} = {{ type = 'node', transform.translate = [{x}, {y}, 0],"
            f" object = {{ type = 'rectangle', size = [{width}, {height}] }}, material.surface ="
            f" {{ type = 'principled', base_color = {{ type = 'image', path = '{name}' }} }} }}"
        )
    scene = folder / f"{count}-{ending}.toml"
    scene.write_text("\n".join(lines))
    return scene


def render(raymason: Path, scene: Path, *flags: object, pause: float = 0) -> Run:
    output = scene.with_suffix(".exr")
    words = [raymason, "render", scene, "-q", "-o", output, "--size", "800x500", "--stats", *flags]
    time.sleep(pause)
    start = time.perf_counter()
    said = subprocess.run([str(it) for it in words], check=True, stdout=subprocess.PIPE, text=True)
    seconds = time.perf_counter() - start
    # The system's own count for a child would start from the size of this process.
    mebibytes = float(said.stdout.partition("peak memory")[2].split()[0])
    return Run(seconds, mebibytes * 2**20 / 1e6, output.read_bytes())


def summed_up(label: str, runs: tuple[Run, ...]) -> Run:
    seconds = statistics.median(run.seconds for run in runs)
    megabytes = max(run.megabytes for run in runs)
    print(f"{label:40}{seconds:8.2f} s{megabytes:8.0f} MB", flush=True)
    return Run(seconds, megabytes, runs[0].picture)


def bound_holds(raymason: Path, folder: Path, samples: int) -> bool:
    scene = gallery(folder, "jpg", 40)
    os.sync()
    flags = ["--samples", samples, "--texture-memory"]
    pairs = [
        [render(raymason, scene, *flags, it, pause=PAUSE) for it in (NO_BOUND, BOUND)]
        for _ in range(RUNS)
    ]
    labels = [f"40 JPEGs, samples {samples}, {it}" for it in ("no bound", f"{BOUND} MB")]
    free, bound = map(summed_up, labels, zip(*pairs, strict=True))
    is_same = all(run.picture == free.picture for pair in pairs for run in pair)
    ratio = bound.seconds / free.seconds
    print(f"  {ratio:.2f} times as long, with {'the same' if is_same else 'OTHER'} bits")
    return is_same and ratio <= MOST_SLOWING and bound.megabytes < MOST_MEGABYTES


def start_holds(raymason: Path, folder: Path) -> bool:
    scenes = [gallery(folder, "tx", count) for count in (10, 100)]
    os.sync()
    pairs = [[render(raymason, it, "--samples", 1) for it in scenes] for _ in range(RUNS)]
    labels = [f"{count} .tx files, samples 1" for count in (10, 100)]
    few, many = map(summed_up, labels, zip(*pairs, strict=True))
    print(f"  {many.seconds / few.seconds:.2f} times as long")
    return many.seconds <= AS_SOON * few.seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raymason", type=Path, help="the program")
    parser.add_argument("--keep", type=Path, help="a folder for the 5 GB of pictures, to use again")
    arguments = parser.parse_args()
    bpy.utils.expose_bundled_modules()
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        held = [bound_holds(arguments.raymason, folder, samples) for samples in (1, 4)]
        held.append(start_holds(arguments.raymason, folder))
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
