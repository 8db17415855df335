"""Renders random arrangements of three objects, each with its depth, masks by name and camera."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

import raymason as rm
from raymason import blocks

OBJECTS = {
    "ball": blocks.sphere(radius=0.4),
    "box": blocks.cube(size=(0.8, 0.8, 0.8)),
    "ring": blocks.torus(radius=0.3, tube_radius=0.1),
}


def build() -> rm.Scene:
    scene = rm.Scene()
    scene.add("eye", blocks.node(object=blocks.perspective_camera(fov=40)))
    scene.add("sky", blocks.environment_light(color=(0.3, 0.35, 0.45)))
    scene.add("key", blocks.sphere_light(radius=0.5, power=800))
    floor = scene.add("floor", blocks.node(object=blocks.rectangle(size=(20, 20))))
    floor.transform.rotate = (-90, 0, 0)
    floor.material.surface = blocks.diffuse(color=blocks.checker(uv_scale=10))
    for name, shape in OBJECTS.items():
        scene.add(name, blocks.node(object=shape)).material.surface = blocks.principled()
    return scene


def around(angle: float, radius: float, height: float) -> tuple[float, float, float]:
    return radius * np.cos(angle), height, radius * np.sin(angle)


def shuffle(scene: rm.Scene, random: np.random.Generator) -> None:
    start, side, lamp = random.uniform(0, 2 * np.pi, 3)
    for place, name in enumerate(OBJECTS):
        node = scene[name]
        node.transform.translate = around(start + 2.1 * place, random.uniform(0.7, 1.1), 0.4)
        node.transform.rotate = (0, random.uniform(0, 360), 0)
        node.material.surface.base_color = random.uniform(0.05, 0.9, 3)
        node.material.surface.roughness = random.uniform(0.3, 0.8)
    scene["key"].position = around(lamp, 4, 5)
    eye = around(side, 4.5, random.uniform(1, 3))
    scene["eye"].transform = blocks.transform(translate=eye, look_at=(0, 0.3, 0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=200)
    arguments = parser.parse_args()
    arguments.folder.mkdir()
    scene, random = build(), np.random.default_rng(0)
    for number in range(arguments.count):
        shuffle(scene, random)
        picture = rm.render(
            scene, size=(96, 96), samples=4, seed=number, passes=["depth", "object_id"]
        )
        picture.save(arguments.folder / f"{number:05}.png")
        record: dict[str, Any] = {
            "depth": picture["depth"],
            "intrinsics": picture.intrinsics,
            "pose": picture.pose,
        }
        record |= {f"mask_{name}": picture.mask(name) for name in OBJECTS}
        np.savez_compressed(arguments.folder / f"{number:05}.npz", **record)


if __name__ == "__main__":
    main()
