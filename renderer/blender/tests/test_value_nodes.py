"""Each node that gives a number, a colour or a vector, against Cycles' picture of it."""

import bpy
import pytest
from studio import change, node, showing

PLACE = node("TexCoord")["Object"]


def mapped(location, rotation, scale):
    return node("Mapping", Vector=PLACE, Location=location, Rotation=rotation, Scale=(scale,) * 3)


A, B, C = (
    mapped((0.1, 0.2, 0.3), (0.3, 0.4, 0), 1.5),
    mapped((0.4, 0.1, 0.6), (0.2, 0.1, 1.3), 0.8),
    mapped((0.2, 0.5, -0.4), (1, 0.6, 2), 0.5),
)
X, Y, Z = (node("SeparateXYZ", Vector=it) for it in (A, B, C))
RED, GREEN = (node("VectorMath", operation="ABSOLUTE", _0=it) for it in (B, C))


def choices(kind, name):
    return [
        it.identifier
        for it in getattr(bpy.types, f"ShaderNode{kind}").bl_rna.properties[name].enum_items
    ]


def maths():
    def operands(*values):
        def edit(made):
            for socket, value in zip(
                (it for it in made.inputs[:3] if it.enabled), values, strict=False
            ):
                made.id_data.links.new(value.socket(made.id_data), socket)

        return edit

    yield from (
        node("Math", operation=it, edit=operands(X, Y, Z)) for it in choices("Math", "operation")
    )
    yield from (
        node("VectorMath", operation=it, edit=operands(A, B, C))
        for it in choices("VectorMath", "operation")
    )
    yield node("VectorMath", operation="REFRACT", _0=A, _1=B, _2=1.3)
    yield node("Math", use_clamp=True, _0=A, _1=node("Invert", Color=RED))
    for kind in choices("MapRange", "interpolation_type"):
        yield node(
            "MapRange", interpolation_type=kind, Value=X, From_Min=0.8, From_Max=-0.5, To_Max=Y
        )
        yield node(
            "MapRange",
            data_type="FLOAT_VECTOR",
            interpolation_type=kind,
            clamp=False,
            Vector=A,
            To_Min=B,
        )
    yield from (node("Clamp", clamp_type=it, Value=X, Min=Y, Max=0.3) for it in ("MINMAX", "RANGE"))
    for kind in choices("Mapping", "vector_type"):
        yield node("Mapping", vector_type=kind, Vector=A, Rotation=B, Scale=(1, 2, 0.5))
    yield node("Mapping", vector_type="TEXTURE", Vector=A, Location=C, Rotation=(1, 2, 3))
    yield from (
        node("VectorRotate", rotation_type=f"{it}_AXIS", Vector=A, Center=C, Angle=Y)
        for it in "XYZ"
    )
    yield node("VectorRotate", Vector=A, Axis=B, Angle=1.0, invert=True)
    yield node("VectorRotate", rotation_type="EULER_XYZ", Vector=A, Rotation=B, invert=True)
    yield from (node("Normal", Normal=A)[it] for it in (0, 1))
    yield node("CombineXYZ", X=X[2], Y=Y[1], Z=RED)


def colors():
    def ramp(interpolation):
        def edit(made):
            made.color_ramp.interpolation = interpolation
            made.color_ramp.elements.new(0.4).color = (1, 0.1, 0.3, 0.2)

        return node("ValToRGB", edit=edit, Fac=X)

    def bend(extend):
        def edit(made):
            made.mapping.extend = extend
            for at, curve in enumerate(made.mapping.curves):
                curve.points.new(0.3 + 0.1 * at, 0.6)
            made.mapping.update()

        return edit

    for blend in choices("Mix", "blend_type"):
        yield node("Mix", data_type="RGBA", blend_type=blend, Factor=X, A=RED, B=GREEN)
    yield node(
        "Mix", data_type="RGBA", clamp_factor=False, clamp_result=True, Factor=X, A=RED, B=GREEN
    )
    yield node(
        "Mix",
        data_type="FLOAT",
        blend_type="ADD",
        Factor=X,
        A=B,
        B=node("Gamma", Color=GREEN, Gamma=2.0),
    )
    yield node("Mix", data_type="VECTOR", Factor=0.3, A=B, B=C)
    yield node("Mix", data_type="VECTOR", factor_mode="NON_UNIFORM", Factor=A, A=B, B=C)
    yield node(
        "MixRGB", blend_type="ADD", use_clamp=True, Fac=X, Color1=RED, Color2=(0.2, 0.4, 0.9)
    )
    for mode in ("RGB", "HSV", "HSL"):
        yield from (node("SeparateColor", mode=mode, Color=RED)[it] for it in range(3))
        yield node(
            "CombineColor", mode=mode, _0=node("Math", operation="FRACT", _0=X), _1=0.7, _2=GREEN
        )
    yield node("CombineRGB", R=node("SeparateHSV", Color=RED)[1], G=node("SeparateRGB", Image=A)[2])
    yield node("HueSaturation", Hue=X, Saturation=1.3, Value=0.8, Fac=0.7, Color=RED)
    yield node("BrightContrast", Color=RED, Bright=0.1, Contrast=X)
    yield node("Invert", Fac=X, Color=RED)
    yield node("RGBToBW", Color=RED)
    yield node(
        "Blackbody", Temperature=node("Math", operation="MULTIPLY_ADD", _0=X, _1=4000, _2=6500)
    )
    yield from (ramp(it) for it in ("LINEAR", "CONSTANT", "B_SPLINE"))
    yield ramp("EASE")["Alpha"]
    yield from (
        node("RGBCurve", edit=bend(it), Fac=0.8, Color=A) for it in ("HORIZONTAL", "EXTRAPOLATED")
    )
    yield node("VectorCurve", edit=bend("EXTRAPOLATED"), Vector=A)
    yield node("FloatCurve", edit=bend("HORIZONTAL"), Value=A)


def textures():
    for count in ("1D", "2D", "3D", "4D"):
        place = ({} if count == "1D" else {"Vector": B}) | (
            {"W": Z} if count in ("1D", "4D") else {}
        )
        yield node(
            "TexNoise", noise_dimensions=count, **place, Scale=2, Detail=2.6, Distortion=0.4
        )["Color"]
        steps = {
            name: node("VectorMath", operation="SNAP", _0=it, _1=(0.25,) * 3)
            for name, it in place.items()
        }
        steps |= {"W": node("Math", operation="FLOOR", _0=X)} if "W" in steps else {}
        yield from (node("TexWhiteNoise", noise_dimensions=count, **steps)[it] for it in (0, 1))
        for feature in ("F1", "F2", "SMOOTH_F1"):
            cells = node(
                "TexVoronoi",
                voronoi_dimensions=count,
                feature=feature,
                normalize=True,
                **place,
                Scale=2,
                Detail=1.4,
            )
            yield from (cells[it] for it in (0, 1, -1))
        yield node(
            "TexVoronoi",
            voronoi_dimensions=count,
            feature="DISTANCE_TO_EDGE",
            normalize=True,
            **place,
            Scale=2,
            Detail=1.5,
        )
        yield node(
            "TexVoronoi",
            voronoi_dimensions=count,
            feature="N_SPHERE_RADIUS",
            **place,
            Scale=2,
            Randomness=0.8,
        )
    for kind in choices("TexNoise", "noise_type"):
        more = {"Offset": 0.6} if kind not in ("FBM", "MULTIFRACTAL") else {}
        yield node(
            "TexNoise",
            noise_type=kind,
            normalize=False,
            Scale=2,
            Detail=2.3,
            Roughness=0.7,
            Lacunarity=1.8,
            **more,
        )
    yield from (
        node("TexVoronoi", distance=it, Vector=B, Scale=2)
        for it in choices("TexVoronoi", "distance")
    )
    for shape, way, profile in zip(
        ("BANDS", "RINGS") * 3, "XYZXYZ", ("SIN", "SAW", "TRI") * 2, strict=True
    ):
        yield node(
            "TexWave",
            wave_type=shape,
            bands_direction=way,
            rings_direction=way,
            wave_profile=profile,
            Vector=C,
            Scale=1,
        )
    yield node(
        "TexWave", bands_direction="DIAGONAL", Vector=C, Scale=1, Distortion=3, Phase_Offset=1
    )
    yield node("TexWave", wave_type="RINGS", rings_direction="SPHERICAL", Vector=C, Scale=1)["Fac"]
    yield from (
        node("TexGradient", gradient_type=it, Vector=B)
        for it in choices("TexGradient", "gradient_type")
    )
    yield from (
        node("TexMagic", turbulence_depth=it, Vector=C, Scale=0.5, Distortion=0.9)
        for it in (0, 2, 10)
    )
    yield node("TexMagic", Scale=1)["Fac"]
    for output in (0, 1):
        yield node("TexChecker", Vector=A, Color1=RED, Scale=1.3)[output]
        yield node(
            "TexBrick",
            squash=0.7,
            squash_frequency=3,
            Vector=A,
            Scale=0.8,
            Mortar_Smooth=1,
            Mortar_Size=0.08,
            Bias=0.1,
        )[output]
    for kind in ("2D", "3D"):
        yield from (
            node("TexGabor", gabor_type=kind, Vector=B, Scale=1, Anisotropy=0.6)[it]
            for it in range(3)
        )
    yield node(
        "TexGradient",
        edit=lambda it: change(it.texture_mapping, rotation=(0, 0, 1), translation=(0.5, 0, 0)),
    )


def inputs():
    yield from (node("TexCoord")[it] for it in range(7))
    yield from (
        node("NewGeometry")[it]
        for it in (
            "Position",
            "Normal",
            "Tangent",
            "True_Normal",
            "Incoming",
            "Parametric",
            "Backfacing",
            "Pointiness",
        )
    )
    yield from (node("CameraData")[it] for it in range(3))
    yield from (node("ObjectInfo")[it] for it in range(6))
    yield node("Fresnel", IOR=1.8)
    yield from (node("LayerWeight", Blend=blend)[it] for it in (0, 1) for blend in (0.3, 0.7))
    yield from (node("LightPath")[it] for it in ("Is_Camera_Ray", "Ray_Length", "Ray_Depth"))
    yield from (node("LightFalloff", Strength=0.1, Smooth=2)[it] for it in range(3))
    yield node("UVMap", uv_map="UVMap")
    yield from (node("Tangent", axis=it) for it in "XYZ")
    yield node("Wireframe", Size=0.03)
    for kind in choices("VectorTransform", "vector_type"):
        yield node(
            "VectorTransform",
            vector_type=kind,
            convert_from="OBJECT",
            convert_to="CAMERA",
            Vector=B,
        )
    yield node("VectorTransform", convert_from="CAMERA", convert_to="WORLD", Vector=B)
    yield from (
        node("NormalMap", space=it, Color=RED, Strength=0.7)
        for it in choices("NormalMap", "space")[1:]
    )
    yield from (node("Displacement", space=it, Height=X, Scale=1) for it in ("OBJECT", "WORLD"))
    yield from (
        node("VectorDisplacement", space=it, Vector=RED, Scale=1) for it in ("OBJECT", "WORLD")
    )


@pytest.mark.parametrize("value", [*maths(), *colors(), *textures()], ids=repr)
def test_on_a_plane(studio, value):
    change(studio.camera, location=(0, 0, 5), rotation_euler=(0, 0, 0))
    change(studio.camera.data, type="ORTHO", ortho_scale=1.97)
    studio.shape("plane", showing(value))
    studio.assert_same_pixels(strays=0.02)


def egg(studio, value):
    placed = {"location": (0.1, 0.2, 0), "rotation_euler": (0.3, 0.2, 0.5), "scale": (1, 0.8, 1.1)}
    made = studio.ball(showing(value), **placed, color=(0.1, 0.5, 0.9, 0.3), pass_index=3)
    made.active_material.pass_index = 2


@pytest.mark.parametrize("value", list(inputs()), ids=repr)
def test_on_an_egg(studio, value):
    egg(studio, value)
    studio.assert_same_pixels()


HEIGHT = node("TexNoise", Scale=3, Detail=0)
NEARLY = [
    node("Wavelength", Wavelength=node("Math", operation="MULTIPLY_ADD", _0=X, _1=120, _2=560)),
    node("Tangent", direction_type="UV_MAP"),
    node("NormalMap", Color=RED, Strength=0.6),
    node("VectorDisplacement", Vector=RED, Scale=1),
    node("Bump", Height=HEIGHT, Distance=0.2),
    node(
        "Bump",
        invert=True,
        Height=node("TexWave", Vector=node("TexCoord")["UV"], Scale=2),
        Distance=0.1,
        Strength=0.6,
    ),
    node(
        "Bump",
        Height=node("TexVoronoi", Vector=PLACE),
        Distance=0.1,
        Filter_Width=1,
        Normal=node("Bump", Height=HEIGHT, Distance=0.1),
    ),
]


@pytest.mark.parametrize("value", NEARLY, ids=repr)
def test_what_rests_on_a_fit_or_a_footprint(studio, value):
    egg(studio, value)
    studio.assert_same_pixels(tolerance=0.02, strays=0.02)
