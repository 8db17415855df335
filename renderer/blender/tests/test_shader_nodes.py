"""Each node that gives a shader, against Cycles' picture of it."""

import pytest
from studio import material, node, showing

ORANGE, BLUE = (0.9, 0.4, 0.1), (0.1, 0.3, 0.8)
CHECKS = node("TexChecker", Scale=3)["Fac"]
MATTE, CLEAR = node("BsdfDiffuse", Color=ORANGE), node("BsdfTransparent")


def principled(name, **settings):
    return node("BsdfPrincipled", label=name, **{"Base_Color": ORANGE} | settings)


def by_ray(output):
    return node(
        "MixShader",
        label=output,
        _0=node("LightPath")[output],
        _1=MATTE,
        _2=node("BsdfDiffuse", Color=BLUE),
    )


SURFACES = [
    MATTE,
    node("BsdfDiffuse", label="rough", Color=ORANGE, Roughness=0.8),
    *(
        node("BsdfAnisotropic", distribution=it, Color=ORANGE, Roughness=0.6)
        for it in ("GGX", "BECKMANN", "MULTI_GGX")
    ),
    *(
        node(
            "BsdfAnisotropic",
            label="brushed",
            distribution="GGX",
            Roughness=0.4,
            Anisotropy=it,
            Rotation=0.1,
        )
        for it in (-0.6, 0.6)
    ),
    *(
        node("BsdfMetallic", fresnel_type=it, Roughness=0.4, Anisotropy=0.7)
        for it in ("F82", "PHYSICAL_CONDUCTOR")
    ),
    node("BsdfGlass", Color=(1, 0.9, 0.7), Roughness=0.2),
    node("BsdfRefraction", Color=(1, 0.9, 0.7), Roughness=0.2),
    node("BsdfTranslucent", Color=ORANGE),
    node("BsdfTransparent", Color=ORANGE),
    node("BsdfSheen", Roughness=0.5),
    *(
        node("BsdfToon", component=it, Color=ORANGE, Size=0.4, Smooth=0.2)
        for it in ("DIFFUSE", "GLOSSY")
    ),
    *(
        node("SubsurfaceScattering", falloff=it, Color=ORANGE, Scale=0.2)
        for it in ("BURLEY", "RANDOM_WALK", "RANDOM_WALK_SKIN")
    ),
    node("Emission", Color=ORANGE, Strength=CHECKS),
    node("MixShader", _0=CHECKS, _1=MATTE, _2=CLEAR),
    node("MixShader", label="half empty", _0=0.5, _1=MATTE),
    node("AddShader", _0=MATTE, _1=node("BsdfAnisotropic", Color=BLUE)),
    node("MixShader", label="no shadow", _0=node("LightPath")["Is_Shadow_Ray"], _1=MATTE, _2=CLEAR),
    by_ray("Is_Camera_Ray"),
    principled("plain"),
    principled(
        "single", distribution="GGX", Roughness=0.9, Specular_IOR_Level=1.0, Specular_Tint=BLUE
    ),
    principled("metal", Metallic=1, Roughness=0.6, Specular_Tint=BLUE),
    principled("brushed", Metallic=0.7, Anisotropic=0.9, Anisotropic_Rotation=0.2),
    principled("glass", Transmission_Weight=1, Roughness=0.3),
    principled(
        "coat", Coat_Weight=1, Coat_Tint=(0.7, 0.9, 1), Coat_Roughness=0.2, Emission_Strength=0.3
    ),
    principled("sheen", Sheen_Weight=1),
    principled("skin", Subsurface_Weight=1, Subsurface_Scale=0.2),
    principled("film", Base_Color=(0.1,) * 3, Thin_Film_Thickness=400, Roughness=0.3),
    principled("holes", Alpha=CHECKS, Emission_Strength=1),
    principled("bumpy", Normal=node("Bump", Height=node("TexNoise", Scale=8), Distance=0.1)),
    node(
        "BsdfDiffuse",
        label="bumpy",
        Normal=node("Bump", Height=node("TexNoise", Scale=8), Distance=0.5),
    ),
    node("TexChecker", Scale=2),
    showing(node("AmbientOcclusion")["AO"]),
]


@pytest.mark.parametrize("surface", SURFACES, ids=repr)
def test_surface(studio, surface):
    studio.light()
    studio.floor()
    studio.ball(surface)
    # Cycles refracts what goes under a surface, and Raymason spreads it.
    studio.assert_same_light(0.04 if "Subsurface" in str(surface.settings) + surface.kind else 0.02)


@pytest.mark.parametrize("output", ["Diffuse", "Glossy", "Reflection", "Transmission"])
def test_last_bounce(studio, output):
    studio.floor()
    studio.lamp("POINT", (0, -1, 1), energy=200)
    # It turns photons off, as Cycles finds no caustic of a point.
    studio.scene.cycles.blur_glossy = 1e-6
    studio.shape("cube", by_ray(f"Is_{output}_Ray"), location=(0, 0, 2.2), scale=(2, 2, 0.1))
    studio.ball(node("BsdfAnisotropic", Roughness=0), location=(-0.6, 0, 0), scale=(0.5,) * 3)
    studio.ball(node("BsdfGlass", IOR=2), location=(0.6, 0, 0), scale=(0.5,) * 3)
    studio.assert_same_light(0.05, samples=256)


def test_bevel(studio):
    studio.shape("cube", showing(node("Bevel", samples=16, Radius=0.2)), scale=(0.7,) * 3)
    studio.assert_same_light()


CLOUD = node("Math", operation="MULTIPLY", _0=node("TexGradient"), _1=3)
VOLUMES = [
    node("VolumeAbsorption", Color=ORANGE, Density=2),
    node("VolumeScatter", Color=ORANGE, Density=2, Anisotropy=0.5),
    node(
        "VolumePrincipled",
        Color=BLUE,
        Density=CLOUD,
        Absorption_Color=ORANGE,
        Emission_Strength=0.1,
    ),
    node("VolumePrincipled", label="hot", Blackbody_Intensity=1, Temperature=1500),
    node("VolumeCoefficients", Absorption_Coefficients=BLUE, Emission_Coefficients=(0.1, 0, 0)),
    node(
        "MixShader",
        _0=node("TexGradient"),
        _1=node("Emission", Color=BLUE),
        _2=node("VolumeScatter"),
    ),
    node("AddShader", _0=node("VolumeAbsorption", Color=BLUE), _1=node("VolumeScatter")),
]


@pytest.mark.parametrize("volume", VOLUMES, ids=repr)
def test_volume(studio, volume):
    studio.light()
    studio.floor()
    studio.shape("cube", material(Volume=volume), scale=(0.7,) * 3)
    studio.assert_same_light()


@pytest.mark.parametrize("method", ["BUMP", "DISPLACEMENT", "BOTH"])
@pytest.mark.parametrize("is_adaptive", [False, True])
def test_displacement(studio, method, is_adaptive):
    height = node("TexNoise", Vector=node("TexCoord")["Object"], Scale=2, Detail=1)
    paint = material(
        showing(node("NewGeometry")["Normal"]),
        Displacement=node("Displacement", Height=height, Scale=0.5),
    )
    paint.displacement_method, studio.scene.cycles.feature_set = method, "EXPERIMENTAL"
    cube = studio.shape("cube", paint, smooth=True, scale=(1.1, 1.1, 1.1))
    cube.modifiers.new("Round", "SUBSURF").render_levels = 2 if is_adaptive else 4
    cube.cycles.use_adaptive_subdivision = is_adaptive
    studio.assert_same_light(samples=16)


def test_vector_displacement(studio):
    offset = node(
        "VectorDisplacement",
        Vector=node("TexNoise", Scale=4, Detail=0)["Color"],
        Midlevel=0.5,
        Scale=0.8,
    )
    paint = material(showing(node("TexCoord")["Generated"]), Displacement=offset)
    paint.displacement_method = "DISPLACEMENT"
    studio.ball(paint, scale=(0.8,) * 3)
    studio.assert_same_light(samples=16)
