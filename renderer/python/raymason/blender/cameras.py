"""Cameras, and the view of a 3D viewport."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._errors import InvalidError


@dataclass(frozen=True)
class View:
    size: tuple[int, int]
    # From the camera to the world, without scale, as rows.
    matrix: tuple[tuple[float, ...], ...]
    # The values of a `cycles_camera`.
    lens: dict[str, Any]

    @property
    def to_camera(self) -> Any:
        return np.linalg.inv(self.matrix)


def rigid(matrix: Any) -> tuple[tuple[float, ...], ...]:
    rows = np.array(matrix)
    lengths = np.linalg.norm(rows[:3, :3], axis=0)
    rows[:3, :3] = rows[:3, :3] / lengths if lengths.all() else np.eye(3)
    return tuple(map(tuple, rows.tolist()))


def _window(projection: Any, clip_end: float) -> dict[str, Any]:
    """From an OpenGL projection, which has a camera's shift and sensor fit in it."""
    rows, is_parallel = np.array(projection), projection[3][3] != 0
    reach = 1 / rows.diagonal()[:2]
    center = reach * (-rows[:2, 3] if is_parallel else rows[:2, 2])
    near = (rows[2, 3] + 1) / rows[2, 2] if is_parallel else rows[2, 3] / (rows[2, 2] - 1)
    # A perspective's matrix has too few digits to tell where it ends.
    far = (rows[2, 3] - 1) / rows[2, 2] if is_parallel else clip_end
    return {
        "projection": "orthographic" if is_parallel else "perspective",
        "center": tuple(center),
        "reach": tuple(reach),
        "near": near,
        "far": far,
    }


def _panorama(camera: Any, aspect: float) -> dict[str, Any]:
    kind = camera.panorama_type.lower()
    lens = {
        "projection": kind,
        "near": camera.clip_start,
        "far": camera.clip_end,
        "fisheye_fov": math.degrees(camera.fisheye_fov),
    }
    if kind == "equirectangular":
        least = np.array([camera.longitude_min, camera.latitude_min])
        most = np.array([camera.longitude_max, camera.latitude_max])
        return lens | {"center": tuple((least + most) / 2), "reach": tuple((most - least) / 2)}
    if kind == "fisheye_equidistant":
        return lens | {"reach": (camera.fisheye_fov / 2,) * 2}
    if kind == "fisheye_equisolid":
        is_wide = camera.sensor_fit == "HORIZONTAL" or (camera.sensor_fit == "AUTO" and aspect > 1)
        sensor = camera.sensor_height if camera.sensor_fit == "VERTICAL" else camera.sensor_width
        sides = np.array([1, 1 / aspect] if is_wide else [aspect, 1]) * sensor
        return lens | {"reach": tuple(sides / (2 * camera.fisheye_lens))}
    raise InvalidError(f'camera "{camera.name}": the panorama type {kind} is not supported')


def _depth_of_field(camera: Any) -> dict[str, Any]:
    dof = camera.data.dof
    if not dof.use_dof:
        return {}
    distance = dof.focus_distance
    if (target := dof.focus_object) is not None:
        bone = target.pose and target.pose.bones.get(dof.focus_subtarget)
        place = (target.matrix_world @ bone.matrix if bone else target.matrix_world).translation
        distance = abs(
            (place - camera.matrix_world.translation).dot(
                camera.matrix_world.col[2].xyz.normalized()
            )
        )
    focal_length = 1.0 if camera.data.type == "ORTHO" else camera.data.lens * 1e-3
    return {
        "aperture": focal_length / (2 * max(dof.aperture_fstop, 1e-5)),
        "focus_distance": max(distance, 1e-5),
        "blades": dof.aperture_blades,
        "blade_rotation": math.degrees(dof.aperture_rotation),
        "aperture_ratio": min(max(dof.aperture_ratio, 0.01), 100.0),
    }


def camera_view(camera: Any, depsgraph: Any, size: tuple[int, int]) -> View:
    if camera is None or camera.type != "CAMERA":
        raise InvalidError("the scene has no camera")
    camera, render = camera.evaluated_get(depsgraph), depsgraph.scene_eval.render
    wide, high = render.pixel_aspect_x, render.pixel_aspect_y
    if camera.data.type == "PANO":
        lens = _panorama(camera.data, size[0] * wide / (size[1] * high))
    elif camera.data.type == "CUSTOM":
        raise InvalidError(f'camera "{camera.name}": a custom lens is not supported')
    else:
        matrix = camera.calc_matrix_camera(
            depsgraph, x=size[0], y=size[1], scale_x=wide, scale_y=high
        )
        lens = _window(matrix, camera.data.clip_end)
    return View(size, rigid(camera.matrix_world), lens | _depth_of_field(camera))


def viewport_view(context: Any, depsgraph: Any) -> View:
    region, camera = context.region_data, context.space_data.camera
    size = (max(context.region.width, 1), max(context.region.height, 1))
    lens = _window(region.window_matrix, context.space_data.clip_end)
    if region.view_perspective == "CAMERA" and camera is not None and camera.type == "CAMERA":
        if camera.data.type == "PANO":
            return camera_view(camera, depsgraph, size)
        camera = camera.evaluated_get(depsgraph)
        lens = _window(region.window_matrix, camera.data.clip_end) | _depth_of_field(camera)
    return View(size, rigid(region.view_matrix.inverted()), lens)
