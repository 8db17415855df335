"""Races Raymason against Mitsuba 3 and Cycles to equal noise, on any Mitsuba scenes.

Each renderer draws each scene once for every seed, on all cores, and loading is left out of its
time. Noise falls as one over time, so their product is the cost of a clean picture.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import measures

FOLDER = Path(__file__).parent


@dataclass
class Heat:
    """One scene, and where its pictures go: SEED.exr in `folder`."""

    scene: Path
    samples: int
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
    def render(samples: int, seed: int, *more: str) -> float:
        picture = heat.folder / f"{seed}.exr"
        start = time.perf_counter()
        call(
            program,
            "render",
            heat.scene,
            "--samples",
            samples,
            "--seed",
            seed,
            "-o",
            picture,
            *more,
        )
        return time.perf_counter() - start

    loading = min(render(1, 0, "--region", "0,0,1,1") for _ in range(2))
    return [render(heat.samples, seed) - loading for seed in heat.seeds]


def run_peer(heat: Heat, script: str, source: Path) -> list[float]:
    """Each peer has a process of its own, because each brings its own copy of Embree."""
    call(sys.executable, FOLDER / script, source, heat.folder, heat.samples, *heat.seeds)
    return [float((heat.folder / f"{seed}.seconds").read_text()) for seed in heat.seeds]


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
            heat = Heat(scene, options.samples, seeds, Path(folder))
            seconds[renderer] = min(run(renderer, heat, options.raymason))
            pictures[renderer] = [measures.load(heat.folder / f"{seed}.exr") for seed in seeds]
        if seconds[renderer] <= 0:
            sys.exit(f"{scene} renders too quickly to time: ask for more --samples")

    converged = scene.with_name("reference.exr")
    if converged.exists():
        reference = truth = measures.load(converged)
    else:
        reference = measures.stand_in_reference(pictures["raymason"] + pictures["mitsuba"])
        truth = sum(pictures["mitsuba"][1:], pictures["mitsuba"][0]) / len(seeds)
    noise = {name: measures.relative_variance(drawn, reference) for name, drawn in pictures.items()}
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
    parser.add_argument("--samples", type=int, default=256, help="for each pixel; a square number")
    parser.add_argument("--seeds", type=int, default=2, help="renders of each scene; at least 2")
    parser.add_argument("--cycles", action="store_true", help="race Cycles too; needs bpy")
    options = parser.parse_args()
    if options.seeds < 2:
        parser.error("it takes two seeds to measure noise")
    if options.samples < 4 or round(options.samples**0.5) ** 2 != options.samples:
        parser.error("Mitsuba's stratified sampler needs a square number of samples, from 4 up")

    print("| Scene | Renderer | Seconds | Noise | Time to Raymason's noise | Brightness |")
    print("|---|---|---|---|---|---|")
    leads = [race(scene.resolve(), options) for scene in options.scenes]
    mean = statistics.geometric_mean(leads)
    print(f"\nRaymason leads the best peer {mean:.2f} times, and {min(leads):.2f} times at least.")


if __name__ == "__main__":
    main()
