"""bake.py SCENE.xml OUT.pickle: a Mitsuba scene as plain arrays, for with_cycles.py.

Mitsuba reads the file, and the scene is then probed: textures and the sky are evaluated on grids,
round shapes are traced into triangles, and the camera is measured from its rays.
"""

import pickle
import re
import sys
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np

TEXTURE_SIDE = 512
SKY_WIDTH = 1024
RINGS = 48


def rows(vectors: Any) -> Any:
    return np.array(vectors, dtype=np.float32).T


def grid(columns: Any, lines: Any) -> tuple[Any, Any]:
    u, v = np.meshgrid(columns, lines)
    return u.ravel().astype(np.float32), v.ravel().astype(np.float32)


def centres(count: int) -> Any:
    return (np.arange(count) + 0.5) / count


def triangles(shape: Any) -> dict[str, Any]:
    if shape.is_mesh():
        vertices = np.arange(shape.vertex_count())
        mesh = {
            "points": rows(shape.vertex_position(mi.UInt32(vertices))),
            "faces": np.array(shape.faces_buffer()).reshape(-1, 3),
        }
        if shape.has_vertex_normals():
            mesh["normals"] = rows(shape.vertex_normal(mi.UInt32(vertices)))
        if shape.has_vertex_texcoords():
            mesh["uvs"] = rows(shape.vertex_texcoord(mi.UInt32(vertices)))
    elif shape.class_name() in ("Sphere", "Disk", "Cylinder"):
        steps = np.linspace(0, 1, RINGS + 1)
        placed = shape.sample_position(0, mi.Point2f(*grid(steps, steps)))
        first = (np.arange(RINGS)[:, None] * (RINGS + 1) + np.arange(RINGS)).reshape(-1, 1)
        faces = (first + [0, 1, RINGS + 2, 0, RINGS + 2, RINGS + 1]).reshape(-1, 3)
        points = rows(placed.p)
        mesh = {"points": points, "faces": faces, "uvs": rows(placed.uv)}
        mesh["normals"] = np.broadcast_to(rows(placed.n), points.shape).copy()
    else:
        sys.exit(f"cannot give Cycles a shape of type {shape.class_name()}")
    if "normals" in mesh:
        a, b, c = mesh["points"][mesh["faces"].T]
        if np.sum(np.cross(b - a, c - a) * mesh["normals"][mesh["faces"][:, 0]]) < 0:
            mesh["faces"] = mesh["faces"][:, ::-1]
    return mesh


def head_on(u: Any, v: Any) -> Any:
    point = dr.zeros(mi.SurfaceInteraction3f, len(u))
    point.uv, point.wi = mi.Point2f(u, v), mi.Vector3f(0, 0, 1)
    return point


def material(bsdf: Any) -> dict[str, Any]:
    """The settings of a principled surface that looks like `bsdf` from straight above."""
    description, values = str(bsdf), mi.traverse(bsdf)

    def number(pattern: str, otherwise: float) -> float:
        keys = (key for key in values.keys() if re.search(pattern, key))
        return next((float(np.array(values[key]).flat[0]) for key in keys), otherwise)

    is_textured = "Bitmap" in description or "Checkerboard" in description
    side = TEXTURE_SIDE if is_textured else 1
    point = head_on(*grid(centres(side), centres(side)))
    # The mean weight of scattered rays is the albedo, and the rest goes straight through.
    albedo, hole, draws = np.zeros((side * side, 3)), np.zeros(side * side), 32
    for draw in range(draws):
        choice, turn = dr.opaque(mi.Float, (draw + 0.5) / draws), draw * 0.618 % 1
        place = mi.Point2f(dr.opaque(mi.Float, turn), dr.opaque(mi.Float, (draw * 0.414 + 0.2) % 1))
        sample, weight = bsdf.sample(mi.BSDFContext(), point, choice, place)
        passed = np.array(mi.has_flag(sample.sampled_type, mi.BSDFFlags.Null))
        hole += passed
        albedo += rows(weight) * ~passed[:, None]
    albedo /= np.maximum(draws - hole, 1)[:, None]
    is_coated = "Plastic" in description
    is_glass = "Dielectric" in description and "Thin" not in description
    if is_coated:
        albedo = np.maximum(albedo - 0.04, 0) / 0.96
    return {
        "color": np.ones((1, 3)) if is_glass else albedo,
        "opacity": 1 - hole / draws,
        "metallic": float("Conductor" in description or "ThinDielectric" in description),
        "transmission": float(is_glass),
        "specular": 0.5 if is_coated or is_glass else 0.0,
        "roughness": number(r"alpha(_u)?(\.value)?$", 0.0) ** 0.5,
        "ior": number(r"(^|\.)eta$", 1.5) if is_coated or is_glass else 1.5,
    }


def sky(emitter: Any) -> Any:
    """The environment as Blender lays it out: Z up, the middle along +X, rows from the bottom."""
    u, v = grid(centres(SKY_WIDTH), centres(SKY_WIDTH // 2))
    around, up = (0.5 - u) * 2 * np.pi, (v - 0.5) * np.pi
    point = head_on(u, v)
    point.wi = -mi.Vector3f(np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up))
    return np.broadcast_to(rows(emitter.eval(point)), (len(u), 3)).reshape(-1, SKY_WIDTH, 3)


def lamp(emitter: Any) -> dict[str, Any]:
    sample, weight = emitter.sample_direction(dr.zeros(mi.Interaction3f), mi.Point2f(0.5, 0.5))
    if emitter.class_name() == "DirectionalEmitter":
        return {"towards": rows(sample.d)[0], "strength": rows(weight)[0]}
    if emitter.class_name() == "PointLight":
        watts = rows(weight)[0] * sample.dist[0] ** 2 * 4 * np.pi
        return {"position": rows(sample.p)[0], "strength": watts}
    sys.exit(f"cannot give Cycles a light of type {emitter.class_name()}")


def camera(sensor: Any) -> dict[str, Any]:
    if sensor.class_name() != "PerspectiveCamera":
        sys.exit(f"cannot give Cycles a camera of type {sensor.class_name()}")
    places = mi.Point2f([0.5, 1, 0.5], [0.5, 0.5, 0])
    rays, _ = sensor.sample_ray(0, 0.5, places, mi.Point2f(0.5, 0.5))
    forward, *edges = rows(rays.d)
    right, up = (edge / (edge @ forward) - forward for edge in edges)
    axes = [right / np.linalg.norm(right), up / np.linalg.norm(up), -forward]
    return {
        "to_world": np.column_stack([*axes, rows(sensor.world_transform().translation())[0]]),
        "angle": 2 * float(np.arctan(np.linalg.norm(right))),
        "size": list(sensor.film().size()),
    }


def main(source: str, out: str) -> None:
    mi.set_variant("llvm_ad_rgb")
    scene = mi.load_file(source, optimize=False)
    materials: dict[str, dict[str, Any]] = {}
    objects = []
    for shape in scene.shapes():
        glow = rows(shape.emitter().eval(head_on([0.5], [0.5])))[0] if shape.is_emitter() else None
        name = f"{shape.bsdf().id()} {shape.bsdf()} {glow}"
        if name not in materials:
            materials[name] = material(shape.bsdf()) | {"glow": glow}
        objects.append(triangles(shape) | {"material": name})
    flags = mi.EmitterFlags.DeltaDirection | mi.EmitterFlags.DeltaPosition
    depth = re.search(r"max_depth = (\d+)", str(scene.integrator()))
    baked = {
        "objects": objects,
        "materials": materials,
        "lamps": [lamp(emitter) for emitter in scene.emitters() if emitter.flags() & flags],
        "sky": sky(scene.environment()) if scene.environment() else np.zeros((1, 1, 3)),
        "camera": camera(scene.sensors()[0]),
        "bounces": min(max(int(depth[1]) - 2, 0), 1024) if depth else 1024,
    }
    Path(out).write_bytes(pickle.dumps(baked))


if __name__ == "__main__":
    main(*sys.argv[1:])
