"""Times the hand-over of large Blender scenes, beside Cycles' own sync.

It needs `bpy` and `raymason`. Each engine renders 8 by 8 pixels at one sample. The hand-over ends
where the engine says that it starts on what follows: Cycles' "Updating", and our "Preparing".
"""

import os
import time
from collections.abc import Callable
from typing import Any

import bpy

import raymason.blender

MOST_RATIO = 2
RUNS = 5


def grid(side: int) -> Any:
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=side, y_subdivisions=side)
    return bpy.context.object


def triangles() -> None:
    grid(708).data.shade_smooth()


def textured_triangles() -> None:
    mesh, material = grid(708).data, bpy.data.materials.new("Textured")
    material.use_nodes = True
    nodes = material.node_tree.nodes
    image = nodes.new("ShaderNodeTexImage")
    image.image = bpy.data.images.new("Paint", 4, 4)
    material.node_tree.links.new(image.outputs[0], nodes["Principled BSDF"].inputs[0])
    mesh.materials.append(material)
    mesh.shade_smooth()
    mesh.edges[0].use_edge_sharp = True


def instances() -> None:
    field = grid(316)
    field.instance_type = "VERTS"
    bpy.ops.mesh.primitive_ico_sphere_add(radius=0.002)
    bpy.context.object.parent = field


def timed(engine: str, next_stage: str) -> tuple[float, float]:
    """The seconds of the hand-over, and of the whole render."""
    stages: list[tuple[float, str]] = []
    bpy.context.scene.render.engine = engine
    bpy.app.handlers.render_stats[:] = [lambda text, *_: stages.append((time.perf_counter(), text))]
    start = time.perf_counter()
    bpy.ops.render.render()
    whole = time.perf_counter() - start
    return next(at for at, text in stages if next_stage in text) - start, whole


def race(build: Callable[[], None]) -> tuple[str, float]:
    bpy.ops.wm.read_homefile()
    scene = bpy.context.scene
    scene.render.resolution_x = scene.render.resolution_y = 8
    for settings in (scene.cycles, scene.raymason):
        settings.samples, settings.use_denoising = 1, False
    build()
    runs = [(*timed("CYCLES", "Updating"), *timed("RAYMASON", "Preparing")) for _ in range(RUNS)]
    theirs, their_whole, ours, whole = map(min, zip(*runs, strict=True))
    row = f"{build.__name__:20} {ours:.3f} s to Cycles' {theirs:.3f} s: {ours / theirs:.2f}x"
    return f"{row}; to the first picture {whole / their_whole:.2f}x", ours / theirs


if __name__ == "__main__":
    raymason.blender.register()
    rows, ratios = zip(*map(race, (triangles, textured_triangles, instances)), strict=True)
    print(*rows, sep="\n", flush=True)
    # bpy does not exit while an engine is registered.
    os._exit(max(ratios) > MOST_RATIO)
