"""Times what a script does: many small pictures of a scene that it edits in between.

With no argument, it races Mitsuba's two CPU back ends at the job of examples/python/data_set.py,
and at a lighter and a heavier one. With a scene, it shows what each kind of edit costs before the
first ray, beside the first render.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import raymason as rm
from raymason import blocks

PICTURES, SIDE, SAMPLES = 200, 96, 4
RUNS = 5
MOST_SHARE = 0.05
SCENE = f"""<scene version="3.0.0">
<integrator type="path"/>
<sensor type="perspective" id="eye"><float name="fov" value="40"/>
  <sampler type="multijitter"><integer name="sample_count" value="{SAMPLES}"/></sampler>
  <film type="hdrfilm"><integer name="width" value="{SIDE}"/><integer name="height" value="{SIDE}"/>
    <rfilter type="box"/></film></sensor>
<emitter type="constant"><rgb name="radiance" value="0.3, 0.35, 0.45"/></emitter>
<shape type="sphere" id="key">
  <emitter type="area"><rgb name="radiance" value="80"/></emitter></shape>
<shape type="rectangle"><transform name="to_world"><scale value="10"/><rotate x="1" angle="-90"/>
  </transform></shape>
<bsdf type="diffuse" id="paint"><rgb name="reflectance" value="0.5, 0.4, 0.3"/></bsdf>
<shape type="sphere" id="ball"><ref id="paint"/></shape>
<shape type="cube" id="box"><bsdf type="roughplastic"><float name="alpha" value="0.25"/></bsdf>
  </shape>
RING
</scene>"""
RING = '<shape type="obj" id="ring"><string name="filename" value="ring.obj"/></shape>'
SCALES = {"key": 0.5, "ball": 0.4, "box": 0.4, "ring": 0.3}
# What moves beside the camera, and the ring's segments each way.
JOBS = {
    "one ball": (["ball"], (0, 0)),
    "the example": (list(SCALES), (64, 32)),
    "a model": (list(SCALES), (200, 100)),
}

# Takes the places of the camera and of objects, and a colour.
Edit = Callable[[Any, dict[str, Any], Any], None]


def write_ring(path: Path, segments: tuple[int, int]) -> None:
    u, v = 2 * np.pi * np.indices(segments) / np.reshape(segments, (2, 1, 1))
    tube = 1 / 3
    radius = 1 + tube * np.cos(v)
    points = np.stack([radius * np.cos(u), tube * np.sin(v), -radius * np.sin(u)], -1)
    numbers = np.arange(u.size).reshape(segments) + 1
    shifts = ((0, 0), (-1, 0), (-1, -1), (0, -1))
    quads = np.stack([np.roll(numbers, shift, (0, 1)) for shift in shifts], -1)
    with path.open("w") as file:
        np.savetxt(file, points.reshape(-1, 3), "v %f %f %f")
        np.savetxt(file, quads.reshape(-1, 4), "f %d %d %d %d")


def with_raymason(path: Path) -> tuple[Edit, Callable[[int], Any]]:
    scene = rm.open(path)
    paint = blocks.diffuse()
    scene["ball"].material.surface = paint

    def edit(eye: Any, places: dict[str, Any], color: Any) -> None:
        scene["eye"].transform = blocks.transform(translate=eye, look_at=(0, 0.3, 0))
        for name, place in places.items():
            scene[name].transform = blocks.transform(translate=place, scale=SCALES[name])
        paint.color = color

    return edit, lambda seed: rm.render(scene, seed=seed, passes=["depth", "object_id"]).rgb


def with_mitsuba(path: Path, variant: str) -> tuple[Edit, Callable[[int], Any]]:
    import mitsuba as mi

    mi.set_variant(variant)
    scene = mi.load_file(str(path))
    params, place = mi.traverse(scene), mi.ScalarTransform4f
    passes = mi.load_dict({"type": "aov", "aovs": "z:depth,i:shape_index", "rgb": {"type": "path"}})
    meshes = {name: f"{name}.vertex_positions" for name in SCALES}
    points = {name: np.array(params[key]) for name, key in meshes.items() if key in params}

    def edit(eye: Any, places: dict[str, Any], color: Any) -> None:
        params["eye.to_world"] = place().look_at(eye.tolist(), [0, 0.3, 0], [0, 1, 0])
        for name, at in places.items():
            if name in points:
                moved = SCALES[name] * points[name].reshape(-1, 3) + at
                params[meshes[name]] = moved.astype(np.float32).ravel()
            else:
                params[f"{name}.to_world"] = place().translate(at.tolist()).scale(SCALES[name])
        params["paint.reflectance.value"] = mi.Color3f(*color.tolist())
        params.update()

    return edit, lambda seed: np.array(mi.render(scene, integrator=passes, seed=seed))[..., :3]


def around(angle: float, radius: float, height: float) -> Any:
    return np.array([radius * np.cos(angle), height, radius * np.sin(angle)])


def do_job(job: str, renderer: str, path: Path) -> None:
    """Prints its seconds, without those of the first picture, its brightness and its noise."""
    edit, render = with_raymason(path) if renderer == "raymason" else with_mitsuba(path, renderer)
    random, pictures, start = np.random.default_rng(0), [], 0.0
    for seed in range(PICTURES + 1):
        turn, side, lamp = random.uniform(0, 2 * np.pi, 3)
        places = {"key": around(lamp, 4, 5)}
        for number, name in enumerate(("ball", "box", "ring")):
            places[name] = around(turn + 2.1 * number, random.uniform(0.7, 1.1), 0.4)
        moving = JOBS[job][0] if seed > 0 else {"key", "box", *JOBS[job][0]}
        color = random.uniform(0.05, 0.9, 3)
        edit(around(side, 4.5, 2), {name: places[name] for name in moving}, color)
        pictures.append(render(seed))
        start = start or time.perf_counter()
    seconds = time.perf_counter() - start
    print(seconds, np.mean(pictures), np.mean((pictures[-1] - render(0)) ** 2) / 2)


def race(job: str, renderers: list[str]) -> float:
    """How many times as fast we are as the fastest other. The runs take turns."""
    with tempfile.TemporaryDirectory() as folder:
        path, (moving, segments) = Path(folder, "scene.xml"), JOBS[job]
        path.write_text(SCENE.replace("RING", RING * ("ring" in moving)))
        if "ring" in moving:
            write_ring(path.with_name("ring.obj"), segments)
        words = [sys.executable, __file__, str(path), "--job", job]
        runs = [
            [subprocess.check_output([*words, it]).split()[-3:] for it in renderers]
            for _ in range(RUNS)
        ]
    results = np.median(np.array(runs, float), axis=0)
    for renderer, (seconds, brightness, noise) in zip(renderers, results, strict=True):
        facts = f"brightness {brightness:.3f}, variance {noise:.5f}"
        print(f"{job:12}{renderer:12}{seconds:6.2f} s, {facts}", flush=True)
    return float(results[1:, 0].min() / results[0, 0])


def race_all(variants: list[str]) -> bool:
    leads = {job: race(job, ["raymason", *variants]) for job in JOBS}
    for job, lead in leads.items():
        print(f"{job}: {lead:.2f} times as fast as the faster back end")
    return leads["the example"] > 1


def nudge(node: Any) -> None:
    if node.transform.matrix is None:
        node.transform.translate = np.add(node.transform.translate, 0.01)
    else:
        node.transform.matrix = node.transform.matrix + np.outer([1, 1, 1, 0], [0, 0, 0, 0.01])


def set_up(scene: rm.Scene, edit: Callable[[], object] = lambda: None) -> float:
    start = time.perf_counter()
    edit()
    rm.Render(scene, size=(SIDE, SIDE), samples=SAMPLES)
    return time.perf_counter() - start


def time_edits(path: Path) -> bool:
    """Each edit is made to a scene that has just had its first render."""

    def opened() -> tuple[rm.Scene, dict[str, list[Any]]]:
        start, scene = time.perf_counter(), rm.open(path)
        lamp = blocks.node(object=blocks.point_light(), transform=blocks.transform())
        scene.add("a lamp to move", lamp)
        firsts.append(time.perf_counter() - start + set_up(scene))
        kinds: dict[str, list[Any]] = {"camera": [], "light": [], "shape": []}
        for it in scene.values():
            if isinstance(it, blocks.node) and it.object is not None:
                kinds.get(type(it.object).__name__.split("_")[-1], kinds["shape"]).append(it)
        everything = (*scene.values(), *(it.object for it in kinds["light"]))
        kinds["sky"] = [it for it in everything if isinstance(it, blocks.environment_light)]
        return scene, kinds

    def timed(kind: str, index: int, edit: Callable[[Any], object]) -> float:
        scene, kinds = opened()
        return set_up(scene, partial(edit, kinds[kind][index]))

    edits: dict[str, tuple[str, Callable[[Any], object]]] = {
        "no edit": ("camera", lambda _: None),
        "a camera moves": ("camera", nudge),
        "a light moves": ("light", nudge),
        "an environment turns": ("sky", lambda it: setattr(it, "rotation", it.rotation + 5)),
        "a material changes": (
            "shape",
            lambda it: setattr(it.material, "surface", blocks.diffuse()),
        ),
        "an object moves": ("shape", nudge),
    }
    firsts: list[float] = []
    counts, holds = {kind: len(all) for kind, all in opened()[1].items()}, True
    for label, (kind, edit) in edits.items():
        if times := [timed(kind, index, edit) for index in range(counts[kind])]:
            usual, most = np.array([np.median(times), max(times)]) / np.median(firsts)
            print(f"{label:24}{usual:5.1%} in the median, at most {most:5.1%}")
            holds &= bool(most < MOST_SHARE)
    print(f"of the first render's {np.median(firsts) * 1e3:.0f} ms")
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path, nargs="?")
    parser.add_argument("--variants", nargs="+", default=["scalar_rgb", "llvm_ad_rgb"])
    parser.add_argument("--job", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.job:
        do_job(arguments.job[0], arguments.job[1], arguments.scene)
        return 0
    holds = time_edits(arguments.scene) if arguments.scene else race_all(arguments.variants)
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
