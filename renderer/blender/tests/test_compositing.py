"""Visibility, links, mattes, view layers and passes, against Cycles."""

import bpy
import numpy as np
import pytest
from studio import blocks, change, material, node


@pytest.fixture
def ball(studio):
    studio.key, studio.ground = studio.light(), studio.floor()
    studio.ball(
        node("BsdfAnisotropic", Roughness=0.4), location=(-0.9, 0.5, -0.4), scale=(0.6,) * 3
    )
    return studio.ball(
        node("BsdfDiffuse", Color=(0.9, 0.2, 0.1)), location=(0.3, 0, -0.4), scale=(0.6,) * 3
    )


@pytest.mark.parametrize("ray", ["camera", "diffuse", "glossy", "shadow"])
def test_an_object_that_rays_pass_by(studio, ball, ray):
    # What such an object does to a wide light depends on how each renderer samples that.
    studio.scene.world, studio.key.data.type = None, "POINT"
    setattr(ball, f"visible_{ray}", False)
    studio.assert_same_light()


@pytest.mark.parametrize("ray", ["diffuse", "glossy"])
def test_light_that_rays_pass_by(studio, ball, ray):
    setattr(studio.key, f"visible_{ray}", False)
    studio.scene.world.cycles_visibility.glossy = False
    studio.assert_same_light()


@pytest.mark.parametrize("is_transparent", [False, True])
@pytest.mark.parametrize("by", ["object", "node", "collection"])
def test_holdout(studio, ball, by, is_transparent):
    studio.scene.render.film_transparent = is_transparent
    if by == "collection":
        in_collection(studio, ball).holdout = True
    elif by == "node":
        ball.data.materials[0] = material(node("Holdout"))
    else:
        ball.is_holdout = True
    studio.assert_same_light()


def in_collection(studio, member):
    group = bpy.data.collections.new("Group")
    studio.scene.collection.children.link(group)
    studio.scene.collection.objects.unlink(member)
    group.objects.link(member)
    return studio.scene.view_layers[0].layer_collection.children["Group"]


def test_indirect_only(studio, ball):
    in_collection(studio, ball).indirect_only = True
    studio.assert_same_light()


def test_shadow_catcher(studio, ball):
    studio.scene.render.film_transparent = studio.ground.is_shadow_catcher = True
    theirs, ours = (blocks(it, 8) for it in studio.both(64))
    # Ours also has the light that objects throw on it.
    assert abs(ours - theirs)[..., 3].mean() < 0.03
    assert ours[0, 0, 3] < 0.05 < ours[4, 2, 3] < 0.95


def test_transparent_glass(studio):
    studio.light()
    studio.ball(node("BsdfGlass"))
    studio.scene.render.film_transparent = studio.scene.cycles.film_transparent_glass = True
    studio.assert_same_light(0.03)


@pytest.mark.parametrize("state", ["INCLUDE", "EXCLUDE"])
@pytest.mark.parametrize("kind", ["receiver", "blocker"])
def test_linking(studio, ball, kind, state):
    group = bpy.data.collections.new("Linked")
    group.objects.link(ball)
    group.collection_objects[0].light_linking.link_state = state
    setattr(studio.key.light_linking, f"{kind}_collection", group)
    studio.assert_same_light()


def test_material_override(studio, ball):
    studio.scene.view_layers[0].material_override = material(
        node("BsdfDiffuse", Color=(0.2, 0.6, 0.2))
    )
    studio.assert_same_light()


def layered(studio, samples=64):
    """The channels of Cycles, and ours."""
    studio.scene.render.image_settings.file_format = "OPEN_EXR_MULTILAYER"
    found = []
    for engine in ("CYCLES", "RAYMASON"):
        studio.render(engine, samples)
        found.append(studio.channels)
    assert not studio.warnings
    return found


def assert_same_channels(theirs, ours, tolerance, side=8):
    assert {it for it in theirs if "Noisy" not in it} <= ours.keys()
    for name in theirs.keys() & ours.keys():
        a, b = (blocks(it[name][..., None], side) for it in (theirs, ours))
        assert np.mean(abs(a - b) > tolerance * (0.3 + abs(a))) < 0.03, name


def test_data_passes(studio, ball):
    names = ("z", "mist", "position", "normal", "uv", "object_index")
    change(studio.scene.view_layers[0], **{f"use_pass_{it}": True for it in names})
    ball.pass_index, studio.scene.cycles.filter_width, studio.ground.scale = 7, 0.01, (2, 2, 1)
    change(studio.scene.world.mist_settings, start=2, depth=6)
    theirs, ours = layered(studio, 1)
    assert_same_channels(
        {name: it for name, it in theirs.items() if "Combined" not in name}, ours, 0.01, side=1
    )


def test_light_groups(studio, ball):
    for name in ("key", "sky", "unused"):
        studio.scene.view_layers[0].lightgroups.add(name=name)
    studio.key.lightgroup, studio.scene.world.lightgroup = "key", "sky"
    assert_same_channels(*layered(studio), 0.04)


def test_view_layers(studio, ball):
    in_collection(studio, ball).exclude = True
    studio.scene.view_layers.new("All")
    assert_same_channels(*layered(studio), 0.04)


def test_our_own_light_passes_add_up(studio, ball):
    change(
        studio.scene.view_layers[0].raymason,
        use_pass_emission=True,
        use_pass_direct=True,
        use_pass_indirect=True,
    )
    ours = layered(studio, 4)[1]
    total = sum(ours[f"ViewLayer.{it}.R"] for it in ("Emission", "Direct", "Indirect"))
    assert np.allclose(total, ours["ViewLayer.Combined.R"], atol=1e-4)


@pytest.mark.parametrize(("kind", "name"), [("Object", "Ball"), ("Material", "Red")])
def test_the_compositor_picks_a_cryptomatte_by_name(studio, ball, kind, name):
    ball.name, ball.active_material.name = "Ball", "Red"
    setattr(studio.scene.view_layers[0], f"use_pass_cryptomatte_{kind.lower()}", True)
    studio.scene.use_nodes = studio.scene.render.use_compositing = True
    tree = studio.scene.node_tree
    picker = change(
        tree.nodes.new("CompositorNodeCryptomatteV2"), scene=studio.scene, matte_id=name
    )
    tree.links.new(picker.outputs["Matte"], tree.nodes["Composite"].inputs[0])
    studio.assert_same_light()
