"""Cameras, the film and motion blur, against Cycles."""

import bpy
import pytest
from studio import animate, change, geometry_nodes, node, showing

CAMERAS = {
    "shifted": {"shift_x": 0.1, "shift_y": -0.2},
    "upright sensor": {"sensor_fit": "VERTICAL", "sensor_height": 30, "shift_x": 0.1},
    "level sensor": {"sensor_fit": "HORIZONTAL", "sensor_width": 50},
    "orthographic": {"type": "ORTHO", "ortho_scale": 5, "shift_y": 0.1},
    "near clip": {"clip_start": 3.8},
    "far clip": {"clip_end": 4.0},
    "orthographic far clip": {"type": "ORTHO", "clip_end": 4.0},
    "round far clip": {"type": "PANO", "panorama_type": "FISHEYE_EQUISOLID", "clip_end": 4.0},
    "equirectangular": {
        "type": "PANO",
        "panorama_type": "EQUIRECTANGULAR",
        "longitude_min": -1,
        "latitude_max": 0.5,
    },
    "equidistant": {"type": "PANO", "panorama_type": "FISHEYE_EQUIDISTANT", "fisheye_fov": 2},
    "equisolid": {"type": "PANO", "panorama_type": "FISHEYE_EQUISOLID", "fisheye_lens": 12},
}
POSITION = showing(node("NewGeometry"))
CHECKS = node(
    "Emission", Color=node("TexChecker", Scale=3, Color1=(1, 0.9, 0.2), Color2=(0.05, 0.05, 0.2))
)


@pytest.mark.parametrize("size", [(48, 32), (32, 48)], ids=["wide", "tall"])
@pytest.mark.parametrize("name", CAMERAS)
def test_camera(studio, name, size):
    change(studio.scene.render, resolution_x=size[0], resolution_y=size[1])
    change(studio.camera.data, **CAMERAS[name])
    studio.shape("cube", POSITION)
    studio.world(node("VectorMath", operation="ABSOLUTE", _0=node("TexCoord")))
    studio.assert_same_pixels(0.005)


def test_oblong_pixels_at_half_size(studio):
    change(
        studio.scene.render,
        pixel_aspect_x=1.5,
        resolution_x=100,
        resolution_y=70,
        resolution_percentage=50,
    )
    studio.shape("cube", POSITION)
    studio.assert_same_pixels()


@pytest.mark.parametrize("is_cropped", [False, True])
def test_border(studio, is_cropped):
    change(studio.scene.render, use_border=True, use_crop_to_border=is_cropped)
    change(
        studio.scene.render,
        border_min_x=0.13,
        border_max_x=0.6,
        border_min_y=0.3,
        border_max_y=0.95,
    )
    studio.shape("cube", POSITION)
    studio.assert_same_pixels()


def assert_same_blur(studio):
    theirs, ours = studio.both(256)
    assert abs(ours - theirs)[..., :3].mean() < 0.006


@pytest.mark.parametrize("kind", ["BOX", "GAUSSIAN", "BLACKMAN_HARRIS"])
def test_filter(studio, kind):
    change(studio.scene.cycles, pixel_filter_type=kind, filter_width=3, film_exposure=0.8)
    studio.shape("cube", CHECKS)
    assert_same_blur(studio)


@pytest.mark.parametrize(
    "aperture",
    [{}, {"aperture_blades": 3, "aperture_rotation": 0.4}, {"aperture_ratio": 2}],
    ids=str,
)
def test_depth_of_field(studio, aperture):
    target = studio.place(None, (0, 5, -3))
    change(
        studio.camera.data.dof, use_dof=True, aperture_fstop=0.1, focus_object=target, **aperture
    )
    studio.shape("cube", CHECKS, scale=(0.5,) * 3)
    assert_same_blur(studio)


def turn(studio, cube):
    animate(cube, "rotation_euler", (0, 0, 0), (0, 0, 0.6), (0, 0, 1.2))
    animate(cube, "location", (-1, 0, 0), (0, 0, 0), (1, 0, 0))


def pan(studio, cube):
    animate(studio.camera, "location", (0.5, -4, 2), (1, -4, 2), (1.5, -4, 2))


def deform(studio, cube):
    cube.shape_key_add()
    key = cube.shape_key_add()
    key.data[1].co.x -= 3
    animate(key, "value", 0, 0.5, 1)


def scatter(studio, cube):
    def copies(mesh):
        push = node("ShaderNodeCombineXYZ", X=node("GeometryNodeInputSceneTime")["Frame"])
        moved = node("GeometryNodeSetPosition", Geometry=mesh, Offset=push)
        return node("GeometryNodeInstanceOnPoints", Points=moved, Instance=mesh, Scale=(0.3,) * 3)

    geometry_nodes(cube, copies)


def opt_out(studio, cube):
    turn(studio, cube)
    cube.cycles.use_motion_blur = False


@pytest.mark.parametrize("position", ["CENTER", "START"])
@pytest.mark.parametrize("move", [turn, pan, deform, scatter, opt_out])
def test_motion_blur(studio, move, position):
    change(
        studio.scene.render,
        use_motion_blur=True,
        motion_blur_shutter=0.8,
        motion_blur_position=position,
    )
    move(studio, studio.shape("cube", CHECKS, scale=(0.5,) * 3))
    studio.scene.frame_set(1)
    assert_same_blur(studio)
    assert bpy.context.scene.frame_current_final == 1
