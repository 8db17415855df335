"""Lamps and worlds, against Cycles."""

import bpy
import numpy as np
import pytest
from studio import change, node, wire, write

LAMPS = {
    "point": ("POINT", {"energy": 300, "color": (1, 0.6, 0.3)}),
    "soft point": ("POINT", {"energy": 300, "shadow_soft_size": 1.5}),
    "ball": ("POINT", {"energy": 300, "shadow_soft_size": 1.5, "use_soft_falloff": False}),
    "spot": ("SPOT", {"energy": 400, "spot_size": 0.9, "spot_blend": 0.6}),
    "soft spot": ("SPOT", {"energy": 400, "spot_size": 0.7, "shadow_soft_size": 0.5}),
    "sun": ("SUN", {"energy": 2, "angle": 0}),
    "wide sun": ("SUN", {"energy": 2, "angle": 1}),
    "square": ("AREA", {"energy": 100, "size": 2}),
    "rectangle": ("AREA", {"energy": 100, "shape": "RECTANGLE", "size": 3, "size_y": 0.3}),
    "disc": ("AREA", {"energy": 100, "shape": "DISK", "size": 2}),
    "ellipse": ("AREA", {"energy": 100, "shape": "ELLIPSE", "size": 3, "size_y": 1}),
    "spread": ("AREA", {"energy": 40, "size": 1, "spread": 1.0}),
    "warm": (
        "POINT",
        {"energy": 100, "exposure": 1.5, "use_temperature": True, "temperature": 3000},
    ),
    "raw square": ("AREA", {"energy": 30, "size": 2, "normalize": False}),
    "raw point": ("POINT", {"energy": 100, "shadow_soft_size": 0.5, "normalize": False}),
    "raw sun": ("SUN", {"energy": 5, "angle": 0.6, "normalize": False}),
    "no shadow": ("AREA", {"energy": 100, "use_shadow": False}),
}


def still_life(studio):
    studio.floor()
    studio.ball(node("BsdfPrincipled", Metallic=0.5, Roughness=0.35), scale=(0.7,) * 3)


@pytest.mark.parametrize("scale", [(1, 1, 1), (0.5, 1.5, 1.2)], ids=["", "scaled"])
@pytest.mark.parametrize("name", LAMPS)
def test_lamp(studio, name, scale):
    still_life(studio)
    studio.lamp(LAMPS[name][0], **LAMPS[name][1]).scale = scale
    studio.assert_same_light(samples=32)


def test_a_lamp_with_nodes(studio):
    still_life(studio)
    wire(
        studio.lamp("POINT", energy=100).data,
        Surface=node("Emission", Color=node("Blackbody", Temperature=2500), Strength=3),
    )
    studio.assert_same_light()


@pytest.mark.parametrize("kind", ["AREA", "POINT"])
@pytest.mark.parametrize("is_seen", [False, True])
def test_a_lamp_in_view(studio, kind, is_seen):
    studio.floor()
    lamp = studio.lamp(kind, (0.2, 0.5, 0.2), energy=10, shadow_soft_size=0.3)
    change(lamp, visible_camera=is_seen, rotation_euler=(1, 0, 0))
    studio.assert_same_light()


def panorama(studio):
    pixels = np.random.default_rng(1).random((4, 8, 3)).repeat(16, 0).repeat(16, 1) ** 3
    pixels[20:24, 90:96] = 40
    return bpy.data.images.load(write(studio.folder / "sky.exr", pixels))


def turned(**more):
    return node("Mapping", Vector=node("TexCoord"), Rotation=(0.2, 0.4, 1), **more)


WORLDS = {
    "gradient": lambda _: node("TexGradient", gradient_type="EASING"),
    "window": lambda _: node("TexChecker", Vector=node("TexCoord")["Window"], Scale=2.9),
    "panorama": lambda it: node("TexEnvironment", image=panorama(it)),
    "turned": lambda it: node("TexEnvironment", image=panorama(it), Vector=turned()),
    "squashed": lambda it: node(
        "TexEnvironment", image=panorama(it), Vector=turned(Scale=(1, 1, 2))
    ),
    "mirror ball": lambda it: node("TexEnvironment", image=panorama(it), projection="MIRROR_BALL"),
    "backdrop": lambda _: node(
        "MixRGB", Fac=node("LightPath"), Color1=(1, 0.5, 0.2), Color2=(0, 0, 0.5)
    ),
    "sky": lambda _: node("TexSky", sun_disc=False, sun_elevation=0.3, sun_rotation=1),
    "sun and sky": lambda _: node(
        "TexSky", sun_elevation=0.6, sun_rotation=2.5, dust_density=2, sun_intensity=0.3
    ),
}


@pytest.mark.parametrize("name", WORLDS)
def test_world(studio, name):
    studio.floor(scale=(1.5, 1.5, 1))
    studio.ball(node("BsdfPrincipled", Metallic=0.5, Roughness=0.2), scale=(0.7,) * 3)
    change(studio.camera, location=(0, -4, 0), rotation_euler=(1.57, 0, 0)).data.lens = 35
    studio.world(
        Surface=node(
            "Background", Color=WORLDS[name](studio), Strength=0.1 if "sky" in name else 0.8
        )
    )
    studio.assert_same_light(0.03)


def test_a_world_without_nodes(studio):
    still_life(studio)
    studio.scene.world = change(
        bpy.data.worlds.new("Plain"), use_nodes=False, color=(0.2, 0.4, 0.6)
    )
    studio.assert_same_light()


def test_haze(studio):
    still_life(studio)
    studio.world((0, 0, 0), Volume=node("VolumeScatter", Density=0.1))
    studio.lamp("SPOT", energy=500, spot_size=0.8)
    studio.scene.cycles.max_bounces = 4
    studio.assert_same_light(0.03, samples=128)
