"""The whole error of one render of a fixed time, against the reference.exr beside its scene."""

import argparse
import tempfile
from pathlib import Path

import measures
from race import call

# Converged pictures often cut off the lights themselves.
BRIGHTEST = 4
BLOCK = 32


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--raymason", default="target/release/raymason", help="the program")
    parser.add_argument("--seconds", type=float, default=60, help="for each render")
    options = parser.parse_args()
    print("| Scene | Error | Difference of blocks |\n|---|---|---|")
    for scene in options.scenes:
        reference = measures.load(scene.with_name("reference.exr")).clip(max=BRIGHTEST)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "picture.exr")
            call(options.raymason, "render", scene, "--time", options.seconds, "-o", path)
            picture = measures.load(path).clip(max=BRIGHTEST)
        error = measures.relative_error(picture, reference)
        blocks = measures.block_difference(picture, reference, BLOCK)
        print(f"| {scene.resolve().parent.name} | {error:.2g} | {blocks:.1%} |", flush=True)


if __name__ == "__main__":
    main()
