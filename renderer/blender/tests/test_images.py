"""Image textures, against Cycles."""

import bpy
import numpy as np
import pytest
from studio import change, node, showing, write

WIDE = node("Mapping", Vector=node("TexCoord")["UV"], Location=(-0.5, -0.3, 0), Scale=(2.3, 1.9, 1))


def pixels(seed=1, channels=4):
    values = np.random.default_rng(seed).random((5, 7, channels))
    values[..., 3:] = np.where(values[..., 3:] > 0.3, 1, 0.01)
    return values


def loaded(studio, name="paint.png", channels=4):
    return bpy.data.images.load(write(studio.folder / name, pixels(channels=channels)))


def assert_same(studio, value, **limits):
    change(studio.camera, location=(0, 0, 5), rotation_euler=(0, 0, 0))
    change(studio.camera.data, type="ORTHO", ortho_scale=1.97)
    studio.shape("plane", showing(value))
    studio.assert_same_pixels(**{"tolerance": 0.006} | limits)


@pytest.mark.parametrize("output", ["Color", "Alpha"])
@pytest.mark.parametrize(
    ("name", "channels"),
    [("a.png", 4), ("a.png", 1), ("a.exr", 4), ("a.jpg", 3), ("a.tif", 3), ("a.dpx", 3)],
)
def test_format(studio, name, channels, output):
    assert_same(
        studio,
        node("TexImage", image=loaded(studio, name, channels), interpolation="Closest")[output],
    )


@pytest.mark.parametrize("name", ["a.png", "a.exr"])
@pytest.mark.parametrize("mode", ["STRAIGHT", "PREMUL", "CHANNEL_PACKED", "NONE"])
def test_colour_with_its_alpha(studio, name, mode):
    picture = node(
        "TexImage", image=change(loaded(studio, name), alpha_mode=mode), interpolation="Closest"
    )
    assert_same(studio, node("VectorMath", operation="SCALE", _0=picture, _1=picture["Alpha"]))


@pytest.mark.parametrize("interpolation", ["Linear", "Cubic", "Closest"])
@pytest.mark.parametrize("extension", ["REPEAT", "EXTEND", "MIRROR"])
def test_data(studio, extension, interpolation):
    image = loaded(studio)
    image.colorspace_settings.name = "Non-Color"
    assert_same(
        studio,
        node(
            "TexImage", image=image, extension=extension, interpolation=interpolation, Vector=WIDE
        ),
    )


def test_clipped(studio):
    assert_same(
        studio,
        node(
            "TexImage",
            image=loaded(studio, channels=3),
            extension="CLIP",
            interpolation="Closest",
            Vector=WIDE,
        ),
    )


@pytest.mark.parametrize("projection", ["BOX", "SPHERE", "TUBE"])
def test_projection(studio, projection):
    picture = node(
        "TexImage",
        image=loaded(studio, "a.exr", 3),
        projection=projection,
        projection_blend=0.3,
        Vector=node("TexCoord"),
    )
    studio.ball(showing(picture))
    studio.assert_same_pixels(0.02, strays=0.03)


def test_packed(studio):
    image = loaded(studio, channels=3)
    image.pack()
    (studio.folder / "paint.png").unlink()
    assert_same(studio, node("TexImage", image=image, interpolation="Closest"))


@pytest.mark.parametrize("is_float", [False, True])
def test_painted_and_not_saved(studio, is_float):
    image = bpy.data.images.new("Painted", 7, 5, float_buffer=is_float)
    image.pixels.foreach_set(
        np.dstack([pixels(channels=3), np.ones((5, 7))]).astype(np.float32).ravel()
    )
    assert_same(studio, node("TexImage", image=image, interpolation="Closest"))
    assert image.is_dirty


@pytest.mark.parametrize("is_packed", [False, True])
def test_udim(studio, is_packed):
    for tile in (1001, 1002, 1011, 1012):
        write(studio.folder / f"skin.{tile}.png", pixels(tile, 3))
    bpy.ops.image.open(
        filepath=str(studio.folder / "skin.1001.png"), use_udim_detecting=True, relative_path=False
    )
    image = next(it for it in bpy.data.images if len(it.tiles) == 4)
    assert image.size[0] == 7
    if is_packed:
        image.pack()
    assert_same(
        studio,
        node(
            "TexImage",
            image=image,
            interpolation="Closest",
            Vector=node("Mapping", Vector=node("TexCoord")["UV"], Scale=(2, 2, 1)),
        ),
    )


def test_sequence(studio):
    files = [write(studio.folder / f"shot_{frame:03}.png", pixels(frame, 3)) for frame in (1, 2, 3)]
    image = change(bpy.data.images.load(files[0]), source="SEQUENCE")
    studio.scene.frame_set(2)
    assert_same(
        studio,
        node(
            "TexImage",
            image=image,
            interpolation="Closest",
            edit=lambda it: change(it.image_user, frame_duration=3, frame_offset=1),
        ),
    )


def test_a_missing_picture_is_pink_and_reported(studio):
    studio.ball(node("Emission", Color=node("TexImage", image=loaded(studio))))
    (studio.folder / "paint.png").unlink()
    assert studio.render()[24, 24].tolist() == [1, 0, 1, 1]
    assert studio.warnings == [
        f'material "Paint": the node "Image Texture" cannot read {studio.folder / "paint.png"}'
    ]


def test_a_broken_picture_is_reported(studio):
    studio.ball(node("Emission", Color=node("TexImage", image=loaded(studio))))
    (studio.folder / "paint.png").write_text("not a picture")
    assert studio.render()[24, 24].tolist() == [1, 0, 1, 1]
    assert "paint.png" in studio.warnings[0]
