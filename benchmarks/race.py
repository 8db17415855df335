"""Races Raymason against Mitsuba 3 and Cycles to equal noise, on any Mitsuba scenes.

Each renderer draws each scene once for every seed, on all cores, for about the same time, with
loading left out. Noise times time is the cost of a clean picture. The times must be alike, because
stratified samples gain more than in proportion to their number.
"""

import argparse
import math
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import measures
import numpy as np

FOLDER = Path(__file__).parent
# A short render tells how many samples a peer can take in the time.
TRIAL_SAMPLES = 16


@dataclass
class Heat:
    """One scene, and where its pictures go: SEED.exr in `folder`."""

    scene: Path
    seconds: float
    seeds: list[int]
    folder: Path


def call(*words: object) -> None:
    command = [str(word) for word in words]
    try:
        subprocess.run(command, check=True, capture_output=True, text=True)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    except subprocess.CalledProcessError as error:
        sys.exit(f"{' '.join(command)} failed:\n{error.stderr}")


def run_raymason(heat: Heat, program: str) -> list[float]:
    def render(seed: int, *limits: object) -> float:
        picture = heat.folder / f"{seed}.exr"
        start = time.perf_counter()
        call(program, "render", heat.scene, "--seed", seed, "-o", picture, *limits)
        return time.perf_counter() - start

    loading = min(render(0, "--samples", 1, "--region", "0,0,1,1") for _ in range(2))
    return [render(seed, "--time", heat.seconds) - loading for seed in heat.seeds]


def run_peer(heat: Heat, script: str, source: Path) -> list[float]:
    """Each peer has a process of its own, because each brings its own copy of Embree."""

    def render(samples: int, seeds: list[int]) -> list[float]:
        call(sys.executable, FOLDER / script, source, heat.folder, samples, *seeds)
        return [float((heat.folder / f"{seed}.seconds").read_text()) for seed in seeds]

    (trial,) = render(TRIAL_SAMPLES, heat.seeds[:1])
    # Mitsuba's stratified sampler needs a square number.
    side = round(math.sqrt(TRIAL_SAMPLES * heat.seconds / trial))
    return render(max(2, side) ** 2, heat.seeds)


def run(renderer: str, heat: Heat, program: str) -> list[float]:
    if renderer == "raymason":
        return run_raymason(heat, program)
    if renderer == "mitsuba":
        return run_peer(heat, "with_mitsuba.py", heat.scene)
    baked = heat.folder / "scene.pickle"
    call(sys.executable, FOLDER / "bake.py", heat.scene, baked)
    return run_peer(heat, "with_cycles.py", baked)


def race(scene: Path, options: argparse.Namespace) -> float:
    """Prints the rows of one scene, and returns Raymason's lead over the best peer."""
    seconds, pictures = {}, {}
    seeds = list(range(1, options.seeds + 1))
    for renderer in ["raymason", "mitsuba"] + (["cycles"] if options.cycles else []):
        with tempfile.TemporaryDirectory() as folder:
            heat = Heat(scene, options.seconds, seeds, Path(folder))
            times = run(renderer, heat, options.raymason)
            seconds[renderer] = statistics.mean(times) if renderer == "raymason" else min(times)
            pictures[renderer] = [measures.load(heat.folder / f"{seed}.exr") for seed in seeds]
        if seconds[renderer] <= 0:
            sys.exit(f"{scene} renders too quickly to time: ask for more --seconds")

    converged = scene.with_name("reference.exr")
    if converged.exists():
        reference = truth = measures.load(converged)
    else:
        reference = measures.stand_in_reference(pictures["raymason"] + pictures["mitsuba"])
        truth = sum(pictures["mitsuba"][1:], pictures["mitsuba"][0]) / len(seeds)
    # Mitsuba leaves a rare NaN in media.
    pictures["mitsuba"] = [np.where(np.isfinite(it), it, reference) for it in pictures["mitsuba"]]
    noise = {name: measures.relative_variance(drawn, reference) for name, drawn in pictures.items()}
    if converged.exists():
        # The reference's own noise looks like bias in both, so only the excess counts.
        bias = {
            name: measures.squared_bias(it[0], it[1], reference) for name, it in pictures.items()
        }
        noise["raymason"] += max(0, bias["raymason"] - bias["mitsuba"])
    cost = {name: seconds[name] * noise[name] for name in noise}
    if not cost["raymason"]:
        sys.exit(f"{scene} has no noise to compare")
    title = scene.parent.name if scene.stem == "scene" else scene.stem
    for name, drawn in pictures.items():
        relative, bright = cost[name] / cost["raymason"], measures.brightness(drawn, truth)
        figures = f"{seconds[name]:.2f} | {noise[name]:.3g} | {relative:.2f} | {bright:.3f}"
        print(f"| {title} | {name} | {figures} |", flush=True)
    return min(value for name, value in cost.items() if name != "raymason") / cost["raymason"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path, help="Mitsuba XML files")
    parser.add_argument("--raymason", default="target/release/raymason", help="the program")
    parser.add_argument("--seconds", type=float, default=15, help="for each render")
    parser.add_argument("--seeds", type=int, default=2, help="renders of each scene; at least 2")
    parser.add_argument("--cycles", action="store_true", help="race Cycles too; needs bpy")
    options = parser.parse_args()
    if options.seeds < 2:
        parser.error("it takes two seeds to measure noise")
    if not options.seconds > 0:
        parser.error("--seconds must be above 0")

    print("| Scene | Renderer | Seconds | Noise | Time to Raymason's noise | Brightness |")
    print("|---|---|---|---|---|---|")
    leads = [race(scene.resolve(), options) for scene in options.scenes]
    mean = statistics.geometric_mean(leads)
    print(f"\nRaymason leads the best peer {mean:.2f} times, and {min(leads):.2f} times at least.")


if __name__ == "__main__":
    main()
