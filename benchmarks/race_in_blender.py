"""Races the Blender add-on against Cycles to equal noise, on any Blender files.

It needs `bpy` and `raymason`. The time runs from pressing Render, so it includes the hand-over.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

import bpy
import measures

import raymason.blender

LONGER_SIDE = 240
BOUNCES = 16
BLOCK = 20
KINDS_OF_BOUNCE = ("max", "transparent_max", "diffuse", "glossy", "transmission", "volume")
# Whatever trades bias for less noise is off, as is whatever changes the picture afterwards.
CYCLES = {
    "device": "CPU",
    "use_adaptive_sampling": False,
    "use_fast_gi": False,
    "blur_glossy": 0,
    "sample_clamp_direct": 0,
    "sample_clamp_indirect": 0,
    "caustics_reflective": True,
    "caustics_refractive": True,
} | {f"{kind}_bounces": BOUNCES for kind in KINDS_OF_BOUNCE}
RENDER = {"resolution_percentage": 100, "threads_mode": "AUTO"} | dict.fromkeys(
    ("use_border", "use_compositing", "use_sequencer", "use_stamp"), False
)
FILE = {"file_format": "OPEN_EXR", "color_mode": "RGB", "color_depth": "32"}


def assign(owner: object, values: Mapping[str, object]) -> None:
    for name, value in values.items():
        setattr(owner, name, value)


def renders(engine: str, seeds: range, seconds: float) -> tuple[list[measures.Picture], float]:
    """The pictures of the open file, and the time that they took together."""
    scene, pictures, spent = bpy.context.scene, [], 0.0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "picture.exr")
        assign(scene.render, {"engine": engine, "filepath": str(path)})
        for seed in seeds:
            limits = {"seed": seed, "time_limit": seconds, "samples": 2**16, "use_denoising": False}
            assign(getattr(scene, engine.lower()), limits)
            start = time.perf_counter()
            bpy.ops.render.render(write_still=True)
            spent += time.perf_counter() - start
            pictures.append(measures.load(path))
    return pictures, spent


def race(file: Path, seconds: float) -> tuple[float, float]:
    """Raymason's lead, and how far its picture is from that of Cycles."""
    bpy.ops.wm.open_mainfile(filepath=str(file.resolve()), use_scripts=False)
    scene = bpy.context.scene
    size = {name: getattr(scene.render, name) for name in ("resolution_x", "resolution_y")}
    shrunk = {name: side * LONGER_SIDE // max(size.values()) for name, side in size.items()}
    assign(scene.render, {**RENDER, **shrunk})
    assign(scene.render.image_settings, FILE)
    assign(scene.cycles, CYCLES)
    theirs, their_time = renders("CYCLES", range(2), seconds)
    ours, our_time = renders("RAYMASON", range(2, 4), seconds)
    reference = (theirs[0] + theirs[1]) / 2
    their_noise, our_noise = (measures.relative_variance(it, reference) for it in (theirs, ours))
    difference = measures.block_difference((ours[0] + ours[1]) / 2, reference, BLOCK)
    return their_noise * their_time / (our_noise * our_time), difference


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=15, help="for each render")
    options = parser.parse_args()
    raymason.blender.register()
    results = {file: race(file, options.seconds) for file in options.files}
    print("| File | Lead | Difference |\n|---|---|---|")
    for file, (lead, difference) in results.items():
        print(f"| {file.stem} | {lead:.2f} | {difference:.1%} |")
    mean = statistics.geometric_mean(lead for lead, _ in results.values())
    print(f"| Geometric mean | {mean:.2f} | |", flush=True)
    # bpy does not exit while an engine is registered.
    os._exit(0)


if __name__ == "__main__":
    main()
