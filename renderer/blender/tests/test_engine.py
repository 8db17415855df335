"""Rendering as a job: its settings, its end, its errors, animations and exports."""

from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from studio import animate, change, node, read, write

import raymason as rm
import raymason.blender
from raymason.blender import engine, panels

WARN = engine.Engine.warn


@pytest.fixture
def ball(studio):
    studio.light()
    studio.floor()
    return studio.ball(node("BsdfPrincipled"))


def test_the_seed_decides_the_noise(studio, ball):
    first = studio.render()
    assert (studio.render() == first).all()
    studio.scene.raymason.seed = 1
    assert (studio.render() != first).any()


@pytest.mark.parametrize("limit", [{"time_limit": 0.2}, {"noise_threshold": 0.2}], ids=str)
def test_a_limit_ends_an_endless_render(studio, ball, limit):
    change(studio.scene.raymason, **limit)
    assert studio.render(samples=2**24)[..., :3].all()


def test_blender_s_denoiser_cleans(studio, ball):
    clean, noisy = studio.render(samples=256), studio.render(samples=2)
    studio.scene.raymason.use_denoising = True
    assert abs(studio.render(samples=2) - clean).mean() < 0.6 * abs(noisy - clean).mean()


def overhear(monkeypatch, **methods):
    """Blender's own methods cannot be replaced, so the engine gets a stand-in for itself."""
    trace = engine.Engine._trace

    class StandIn(SimpleNamespace):
        warn = WARN

        def __getattr__(self, name):
            return getattr(self.real, name)

    monkeypatch.setattr(
        engine.Engine, "_trace", lambda real, *rest: trace(StandIn(real=real, **methods), *rest)
    )


def test_it_shows_progress_and_stops_on_escape(studio, ball, monkeypatch):
    shares = []
    overhear(monkeypatch, update_progress=shares.append, test_break=lambda: len(shares) > 5)
    assert studio.render(samples=2**24)[..., :3].any()
    assert len(shares) == 6 and shares == sorted(shares) and 0 < shares[-1] < 1


def test_an_error_is_a_report(studio, ball):
    change(studio.camera.data, type="PANO", panorama_type="MIRRORBALL")
    with pytest.raises(
        RuntimeError, match='camera "Camera": the panorama type mirrorball is not supported'
    ):
        studio.render()
    studio.camera.data.type = "PERSP"
    assert studio.render().any()


def test_a_warning_is_in_blender_s_report(studio, ball, monkeypatch):
    reports = []
    overhear(monkeypatch, report=lambda *it: reports.append(it))
    studio.scene.view_layers[0].use_pass_vector = True
    studio.render()
    assert reports == [({"WARNING"}, "Raymason: the pass vector is not supported")]


def test_any_name_will_do(studio):
    for name in ("settings", "#1", "@", "a.b", "a/b", '"\n', "World", "Raymason's camera", "球[0]"):
        studio.ball(node("BsdfDiffuse"), name=name).active_material.name = name
    studio.light()
    assert np.array_equal(studio.render(samples=1)[..., :3], render_exported(studio).rgb)


def state():
    """Every plain property of the scene, its objects and their data."""
    scene = bpy.context.scene
    owners = [
        scene,
        scene.render,
        scene.cycles,
        scene.raymason,
        *bpy.data.objects,
        *bpy.data.materials,
        *bpy.data.meshes,
    ]
    plain = [
        (it, rna.identifier)
        for it in owners
        for rna in it.bl_rna.properties
        if rna.type not in ("POINTER", "COLLECTION")
    ]
    return [np.array(getattr(*it)).tolist() for it in plain], sorted(map(repr, bpy.data.user_map()))


def test_nothing_in_the_file_is_altered(studio, ball):
    animate(ball, "location", (0, 0, 0), (0, 0, 1), (0, 1, 1))
    change(studio.scene.render, use_motion_blur=True, engine="RAYMASON")
    studio.render("CYCLES", 1)
    studio.scene.render.engine = "RAYMASON"
    before = state()
    bpy.ops.render.render()
    bpy.ops.export_scene.raymason(filepath=str(studio.folder / "scene.toml"))
    assert state() == before


def test_an_animation_keeps_what_does_not_change(studio, ball, monkeypatch):
    animate(ball, "location", (0, 0, 0), (0, 0, 0.2), (0.5, 0, 0.4), (1, 0, 0.6))
    animate(
        ball.active_material.node_tree.nodes["Principled BSDF"].inputs["Metallic"],
        "default_value",
        0,
        0.2,
        0.5,
        1,
    )
    box = studio.shape("cube", location=(-1, 0, 0), scale=(0.3,) * 3)
    animate(box.modifiers.new("Twist", "SIMPLE_DEFORM"), "angle", 0, 0, 1, 2)
    change(studio.scene, frame_start=1, frame_end=3).raymason.samples = 4
    change(studio.scene.render, engine="RAYMASON", filepath=str(studio.folder / "frame"))
    counts = []
    monkeypatch.setattr(
        engine.Engine,
        "warn",
        lambda *_: counts.extend(it.edit_count for it in engine.SESSIONS.values()),
    )
    bpy.ops.render.render(animation=True)
    # The ball's place and its surface, and the box's points and triangles.
    assert len(set(counts)) == 3 and np.diff(sorted(set(counts))).max() <= 4
    assert not engine.SESSIONS
    studio.scene.frame_set(3)
    assert np.array_equal(
        read(studio.folder / "frame0003.exr")["R"], studio.render(samples=4)[..., 0]
    )


def test_persistent_data_follows_edits(studio, ball):
    studio.scene.render.use_persistent_data = True
    studio.render()
    ball.data.vertices[0].co.z += 1
    ball.active_material.node_tree.nodes["Principled BSDF"].inputs["Metallic"].default_value = 1
    kept = studio.render()
    studio.scene.render.use_persistent_data = False
    assert np.array_equal(kept, studio.render())


def render_exported(studio):
    (studio.folder / "farm").mkdir()
    assert bpy.ops.export_scene.raymason(filepath=str(studio.folder / "farm" / "scene.toml")) == {
        "FINISHED"
    }
    return rm.render(
        rm.open((studio.folder / "farm").rename(studio.folder / "elsewhere") / "scene.toml")
    )


def test_an_exported_scene_gives_the_same_picture(studio, ball):
    image = bpy.data.images.load(
        write(studio.folder / "paint.png", np.random.default_rng(1).random((4, 4, 3)))
    )
    image.pack()
    studio.shape("cube", node("BsdfDiffuse", Color=node("TexImage", image=image)), scale=(0.7,) * 3)
    assert np.array_equal(studio.render()[..., :3], render_exported(studio).rgb)


def test_an_animation_is_exported_a_frame_to_a_file(studio, ball):
    animate(ball, "location", (0, 0, 0), (0, 0, 1), (0, 0, 2))
    change(studio.scene, frame_start=1, frame_end=2)
    bpy.ops.export_scene.raymason(filepath=str(studio.folder / "shot.toml"), animation=True)
    heights = [
        rm.open(studio.folder / f"shot.000{frame}.toml")["Sphere"].transform.matrix[2][3]
        for frame in (1, 2)
    ]
    assert heights == [1, 2]


def test_it_can_be_turned_off_and_on(studio, ball):
    studio.scene.raymason.seed = 5
    raymason.blender.unregister()
    assert not hasattr(studio.scene, "raymason")
    assert not any("RAYMASON" in it.COMPAT_ENGINES for it in panels.borrowed())
    raymason.blender.register()
    assert studio.scene.raymason.seed == 5
    assert "RAYMASON" in bpy.types.CYCLES_LIGHT_PT_light.COMPAT_ENGINES
    assert studio.render().any()


def test_a_scene_without_light_is_black(studio):
    studio.ball(node("BsdfDiffuse"))
    assert not studio.render()[..., :3].any()


def test_an_empty_scene_shows_its_world(studio):
    studio.world((0.25, 0.5, 1))
    assert np.allclose(studio.render(), (0.25, 0.5, 1, 1))


def test_a_smoke_domain_is_reported_and_is_no_box(studio):
    studio.world()
    studio.shape("cube", node("BsdfDiffuse")).modifiers.new("Smoke", "FLUID").fluid_type = "DOMAIN"
    assert np.allclose(studio.render(), 1)
    assert "smoke is not drawn" in studio.warnings[0]
