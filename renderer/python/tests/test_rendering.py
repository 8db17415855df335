import os
import pickle
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import COMMAND, ROOT, SAIL, assert_as_the_command, run, same

import raymason as rm
from raymason import blocks

RELEASED = ROOT / "tests/release/0.2/python"


def test_a_picture_has_the_commands_bits(room):
    room["key"].power = 300
    picture = rm.render(
        room, size=(40, 30), samples=5, seed=3, passes=["object_id", "depth", "tiles"]
    )
    flags = "--size 40x30 --samples 5 --seed 3 --pass depth,tiles,object_id --set key.power=300"
    assert_as_the_command(picture, "room.toml", *flags.split())
    assert picture.rgb.shape == picture["tiles"].shape == (30, 40, 3)
    assert picture["depth"].shape == (30, 40) and picture._repr_png_().startswith(b"\x89PNG")
    assert picture.names[int(picture["object_id"][15, 20])] == "ball" and picture.names[0] is None


def test_a_bare_model_is_staged_for_each_size_until_it_has_a_light():
    Path("sail.obj").write_text(SAIL)
    scene = rm.open(Path("sail.obj"))
    for size in ((16, 48), (48, 16)):
        picture = rm.render(pickle.loads(pickle.dumps(scene)), size=size, samples=2)
        assert same(picture, rm.render(scene, size=size, samples=2))
        assert_as_the_command(picture, "sail.obj", "--size={}x{}".format(*size), "--samples=2")
    scene.add("dark", blocks.point_light(power=0))
    assert not rm.render(scene, size=(8, 8), samples=1).rgb.any()
    del scene["dark"]
    scene.complete()
    assert {"framing_camera", "studio"} <= set(scene)


def test_an_edited_scene_has_the_bits_of_a_fresh_one(room):
    room["sky"].color = blocks.clouds()
    rings = [
        room.add(f"ring{n}", blocks.node(object=blocks.torus(radius=n / 2 + 1))) for n in range(5)
    ]
    for step, ring in enumerate(rings * 2):
        ring.transform.rotate = (10 * step + 5, 0, 0)
        room["sky"].rotation = 7 * step
        picture = rm.render(room, samples=3)
    room.save("edited.toml")
    assert_as_the_command(picture, "edited.toml", "--samples=3")


def test_a_texture_that_is_written_again_is_read_again(room):
    room["ball"].material.surface = blocks.image(path="paint.ppm")
    for step, color in enumerate(([255, 0, 0], [0, 255, 0])):
        Path("paint.ppm").write_bytes(b"P6 1 1 255\n" + bytes(color))
        os.utime("paint.ppm", (step, step))
        assert (255 * rm.render(room).rgb[12, 16]).tolist() == color


def test_a_picture_does_not_replace_a_file_of_its_scene(room):
    rm.render(room).save("paint.png")
    room["paint"].color = blocks.image(path="paint.png")
    with pytest.raises(ValueError, match="it is an input"):
        pickle.loads(pickle.dumps(rm.render(room))).save("paint.png")


def test_steps_and_progress_end_in_the_same_picture(room, capsys):
    job, fractions = rm.Render(room, samples=40, threads=3), []
    room["key"].power = 0
    pictures = list(job)
    room["key"].power = 500
    assert len(pictures) > 2 and pictures[0].samples.max() < 40 == pictures[-1].samples.min()
    assert same(pictures[-1], rm.render(room, samples=40, threads=1, progress=fractions.append))
    assert fractions == sorted(fractions) and fractions[0] < fractions[-1] == job.progress == 1
    assert capsys.readouterr().err == ""
    rm.render(room, progress=True)
    assert capsys.readouterr().err.endswith("100%\n")


@pytest.mark.parametrize("region", [None, (8, 4, 30, 20)])
def test_the_camera_is_opencvs(room, region):
    room["eye"].transform = blocks.transform(translate=(2, 1, 5), look_at=(0.3, 0, 0), scale=2)
    room["eye"].object.shift = (0.1, 0.05)
    picture = rm.render(room, size=(48, 30), samples=1, passes="position,object_id", region=region)
    rows, columns = np.nonzero(picture.mask("ball"))
    points = np.c_[picture["position"][rows, columns], np.ones(len(rows))]
    x, y, z = picture.intrinsics @ (picture.world_to_camera @ points.T)[:3]
    assert len(rows) > 50 and z.min() > 0
    np.testing.assert_allclose([x / z, y / z], [columns, rows], atol=0.01)
    np.testing.assert_allclose(picture.pose[:3, 3], (2, 1, 5), atol=1e-4)
    assert np.linalg.det(picture.pose) == pytest.approx(1) and picture.intrinsics[1, 1] > 0


def test_a_warning_comes_once_for_a_scene(room):
    Path("sail.obj").write_text("mtllib gone.mtl\n" + SAIL)
    room.add("sail", blocks.node(object=blocks.model(path="sail.obj")))
    with pytest.warns(rm.SceneWarning, match="gone.mtl") as told:
        for power in (1, 2):
            room["key"].power = power
            rm.render(room)
    assert len(told) == 1


@pytest.mark.skipif("RAYMASON_OIDN" not in os.environ, reason="needs Open Image Denoise")
def test_denoising_is_the_commands(room):
    picture = rm.render(room, denoise=True, passes=["direct"])
    assert_as_the_command(picture, "room.toml", "--denoise", "--pass=direct")
    assert not np.array_equal(picture.rgb, picture["noisy"])


def test_the_manuals_code_runs():
    page = (ROOT / "docs/python.md").read_text()
    Path("manual.py").write_text("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    run(sys.executable, "-W", "error", "manual.py")
    assert Path("a.png").exists()


def test_the_code_in_the_manual_of_release_0_2_runs():
    run(sys.executable, "-W", "error", RELEASED / "manual.py")
    assert Path("a.png").exists()


def test_a_scene_that_release_0_2_pickled_opens_whole():
    scene = pickle.loads((RELEASED / "scene.pickle").read_bytes())
    assert scene["key"].power == 500 and scene["sheet"].object.positions.shape == (3, 3)
    assert rm.render(scene, size=(16, 12), samples=1, passes="object_id").mask("sheet").any()


@pytest.mark.parametrize("source", [ROOT / "examples/python", RELEASED])
def test_the_example_makes_a_data_set(source):
    run(sys.executable, source / "data_set.py", "set", "--count", "3")
    for number in range(3):
        record = np.load(f"set/{number:05}.npz")
        masks = [record[name] for name in record if name.startswith("mask_")]
        assert len(masks) == 3 and 0 < np.sum(masks, axis=0).max() == 1
        assert (record["depth"][np.any(masks, axis=0)] > 0).all() and record["pose"].shape == (4, 4)


def test_the_command_names_itself_and_not_python():
    run(COMMAND, "farm", "openjd", "room.toml", "-o", "a.exr", "--job-folder", "job")
    assert any(str(COMMAND) in path.read_text() for path in Path("job").iterdir())
    assert "--nonsense" in run(COMMAND, "--nonsense", status=2).stderr
