"""Cycles' limits on the bounces of each kind, which it sets by default."""

import pytest
from studio import blocks, change, material, node


def room(studio):
    studio.shape("cube", node("BsdfDiffuse", Color=(0.9,) * 3), scale=(5, 5, 3))
    studio.lamp("POINT", (2, -2, 2), energy=100, shadow_soft_size=0.3)


def mirrors(studio):
    studio.light()
    metal = node("BsdfAnisotropic", Roughness=0.3)
    studio.shape("plane", metal, location=(0, 0, -1), scale=(6, 6, 1))
    studio.ball(metal)


def plastic_room(studio):
    studio.shape("cube", node("BsdfPrincipled", Specular_IOR_Level=1), scale=(5, 5, 3))
    studio.lamp("POINT", (2, -2, 2), energy=100, shadow_soft_size=0.3)


def glass(studio):
    studio.light()
    studio.floor()
    studio.ball(node("BsdfGlass"))


def cloud(studio):
    studio.light()
    studio.ball(material(Volume=node("VolumeScatter", Density=3)))


@pytest.mark.parametrize(
    ("scene", "kind", "most"),
    [
        (room, "diffuse", 0),
        (room, "diffuse", 4),
        (plastic_room, "diffuse", 1),
        (mirrors, "glossy", 0),
        (glass, "transmission", 1),
        (cloud, "volume", 0),
        (cloud, "volume", 2),
    ],
)
def test_a_limit_takes_what_it_takes_in_cycles(studio, scene, kind, most):
    scene(studio)
    unlimited = studio.render()
    setattr(studio.scene.cycles, f"{kind}_bounces", most)
    studio.assert_same_light(0.025, samples=128)
    assert (blocks(studio.render(), 8) < 0.85 * blocks(unlimited, 8)).any()


def test_what_is_lacking_is_reported(studio):
    studio.light().data.cycles.max_bounces = 1
    change(studio.scene.cycles, sample_clamp_direct=1, use_fast_gi=True, caustics_reflective=False)
    studio.render()
    for words in ("limit on bounces", "direct clamp", "Fast GI", "caustics"):
        assert any(words in it for it in studio.warnings), studio.warnings
