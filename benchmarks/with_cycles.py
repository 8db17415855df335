"""with_cycles.py BAKED.pickle FOLDER SAMPLES SEED...: writes SEED.exr and SEED.seconds.

Every material is a principled surface, so the picture is near Mitsuba's but not equal to it.
All that would trade noise for bias is switched off.
"""

import pickle
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import mathutils
import numpy as np

UNBIASED = {
    "use_denoising": False,
    "use_adaptive_sampling": False,
    "sample_clamp_indirect": 0,
    "blur_glossy": 0,
    "light_sampling_threshold": 0,
    "pixel_filter_type": "BOX",
}
SOCKETS = {
    "metallic": "Metallic",
    "transmission": "Transmission Weight",
    "specular": "Specular IOR Level",
    "roughness": "Roughness",
    "ior": "IOR",
}


def picture_node(tree: Any, kind: str, pixels: Any) -> Any:
    height, width, channels = pixels.shape
    rgba = np.ones((height, width, 4), np.float32)
    rgba[..., :channels] = pixels
    node = tree.nodes.new(kind)
    node.image = bpy.data.images.new("baked", width, height, alpha=True, float_buffer=True)
    node.image.alpha_mode = "CHANNEL_PACKED"
    node.image.pixels.foreach_set(rgba.ravel())
    return node


def make_material(baked: dict[str, Any]) -> Any:
    material = bpy.data.materials.new("baked")
    material.use_nodes = True
    tree = material.node_tree
    inputs = tree.nodes["Principled BSDF"].inputs
    for key, socket in SOCKETS.items():
        inputs[socket].default_value = baked[key]
    inputs["Base Color"].default_value = (*baked["color"][0], 1)
    inputs["Alpha"].default_value = baked["opacity"][0]
    if (side := round(len(baked["color"]) ** 0.5)) > 1:
        pixels = np.column_stack([baked["color"], baked["opacity"]]).reshape(side, side, 4)
        outputs = picture_node(tree, "ShaderNodeTexImage", pixels).outputs
        tree.links.new(outputs["Color"], inputs["Base Color"])
        if baked["opacity"].min() < 1:
            tree.links.new(outputs["Alpha"], inputs["Alpha"])
    if baked["glow"] is not None:
        inputs["Emission Color"].default_value = (*baked["glow"], 1)
        is_front = tree.nodes.new("ShaderNodeMath")
        is_front.operation = "LESS_THAN"
        tree.links.new(
            tree.nodes.new("ShaderNodeNewGeometry").outputs["Backfacing"], is_front.inputs[0]
        )
        tree.links.new(is_front.outputs[0], inputs["Emission Strength"])
        material.cycles.emission_sampling = "FRONT"
    return material


def make_mesh(baked: dict[str, Any], material: Any) -> Any:
    mesh = bpy.data.meshes.new("baked")
    mesh.from_pydata(
        baked["points"].tolist(), [], baked["faces"].tolist(), shade_flat="normals" not in baked
    )
    mesh.materials.append(material)
    if "normals" in baked:
        mesh.normals_split_custom_set_from_vertices(baked["normals"].tolist())
    if "uvs" in baked:
        mesh.uv_layers.new().uv.foreach_set("vector", baked["uvs"][baked["faces"]].ravel())
    return mesh


def build(scene: Any, baked: dict[str, Any]) -> None:
    def place(data: Any) -> Any:
        thing = bpy.data.objects.new("baked", data)
        scene.collection.objects.link(thing)
        return thing

    materials = {name: make_material(values) for name, values in baked["materials"].items()}
    for mesh in baked["objects"]:
        place(make_mesh(mesh, materials[mesh["material"]]))
    for lamp in baked["lamps"]:
        light = bpy.data.lights.new("baked", "SUN" if "towards" in lamp else "POINT")
        light.energy = float(lamp["strength"].max())
        light.color = lamp["strength"] / (light.energy or 1)
        if "towards" in lamp:
            light.angle = 0
            place(light).rotation_euler = (
                mathutils.Vector(lamp["towards"]).to_track_quat("Z").to_euler()
            )
        else:
            place(light).location = lamp["position"]

    scene.world = bpy.data.worlds.new("baked")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    tree.nodes["Background"].inputs["Color"].default_value = (0, 0, 0, 1)
    if baked["sky"].any():
        sky = picture_node(tree, "ShaderNodeTexEnvironment", baked["sky"])
        tree.links.new(sky.outputs["Color"], tree.nodes["Background"].inputs["Color"])

    eye = baked["camera"]
    scene.camera = place(bpy.data.cameras.new("baked"))
    scene.camera.matrix_world = mathutils.Matrix([*eye["to_world"].tolist(), [0, 0, 0, 1]])
    lens = scene.camera.data
    lens.sensor_fit, lens.clip_start, lens.clip_end = "HORIZONTAL", 0.01, 1e5
    lens.angle = eye["angle"]
    scene.render.resolution_x, scene.render.resolution_y = eye["size"]
    limits = ["max", "diffuse", "glossy", "transmission"]
    for name, value in (UNBIASED | {f"{it}_bounces": baked["bounces"] for it in limits}).items():
        setattr(scene.cycles, name, value)


def main(source: str, folder: str, samples: str, *seeds: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.use_persistent_data = True
    scene.render.image_settings.file_format = "OPEN_EXR"
    build(scene, pickle.loads(Path(source).read_bytes()))

    def render(count: int, seed: int) -> float:
        scene.cycles.samples, scene.cycles.seed = count, seed
        scene.render.filepath = str(Path(folder, f"{seed}.exr"))
        start = time.perf_counter()
        bpy.ops.render.render(write_still=True)
        return time.perf_counter() - start

    # The first render builds the hierarchy. The second shows what is spent apart from samples.
    _, fixed = render(1, 0), render(1, 0)
    for seed in seeds:
        each = (render(int(samples), int(seed)) - fixed) / (int(samples) - 1)
        Path(folder, f"{seed}.seconds").write_text(str(each * int(samples)))


if __name__ == "__main__":
    main(*sys.argv[1:])
