"""Meshes, instances, hair, points and volumes, against Cycles."""

import importlib

import bpy
import numpy as np
import pytest
from studio import change, geometry_nodes, material, node, showing

import raymason as rm

NORMALS = showing(node("NewGeometry")["Normal"])
RANDOM = showing(node("ObjectInfo")["Random"])


def glowing(*colors):
    return [node("Emission", Color=it) for it in colors]


def test_materials_by_face(studio):
    cube = studio.shape(
        "cube", *glowing((1, 0, 0), (0, 1, 0)), None, bpy.data.materials.new("No nodes"), material()
    )
    cube.data.polygons.foreach_set("material_index", [0, 9, 2, 3, 4, 1])
    cube.material_slots[1].link = "OBJECT"
    cube.material_slots[1].material = material(*glowing((0, 0, 1)))
    studio.light()
    studio.assert_same_light()


@pytest.mark.parametrize("kind", ["flat", "by angle", "custom", "mirrored"])
def test_normals(studio, kind):
    made = studio.shape(
        "monkey", NORMALS, smooth=kind != "flat", scale=(-1 if kind == "mirrored" else 1, 1, 0.8)
    )
    if kind == "by angle":
        made.data.set_sharp_from_angle(angle=0.6)
    if kind == "custom":
        made.data.normals_split_custom_set_from_vertices(
            [it.co.normalized() * 0.3 + it.normal for it in made.data.vertices]
        )
    studio.assert_same_pixels(0.01)


LAYOUTS = {
    "FLOAT": ("value", 1),
    "FLOAT2": ("vector", 2),
    "FLOAT_VECTOR": ("vector", 3),
    "FLOAT_COLOR": ("color", 4),
    "BYTE_COLOR": ("color", 4),
}


def add_attribute(data, name, kind, domain):
    (key, width), made = LAYOUTS[kind], data.attributes.new(name, kind, domain)
    made.data.foreach_set(key, np.random.default_rng(1).random(len(made.data) * width, np.float32))


@pytest.mark.parametrize("output", ["Vector", "Fac", "Alpha"])
@pytest.mark.parametrize(
    ("kind", "domain"), [*zip(LAYOUTS, ("FACE", "CORNER", "POINT", "POINT", "CORNER"), strict=True)]
)
def test_attribute(studio, kind, domain, output):
    made = studio.shape("monkey", showing(node("Attribute", attribute_name="wear & tear")[output]))
    add_attribute(made.data, "wear & tear", kind, domain)
    studio.assert_same_pixels(0.004)


def test_the_colours_and_the_uv_map_that_render(studio):
    made = studio.shape(
        "monkey", showing(node("VectorMath", _0=node("VertexColor"), _1=node("TexCoord")["UV"]))
    )
    made.data.attributes.new("Unused", "FLOAT_COLOR", "POINT")
    add_attribute(made.data, "Paint", "FLOAT_COLOR", "CORNER")
    add_attribute(made.data, "Second", "FLOAT2", "CORNER")
    made.data.color_attributes.default_color_name = "Paint"
    made.data.uv_layers["Second"].active_render = True
    studio.assert_same_pixels()


def test_an_object_s_property(studio):
    paint = material(showing(node("Attribute", attribute_type="OBJECT", attribute_name="tint")))
    studio.ball(paint, location=(-1, 0, 0))["tint"] = (0.1, 1.0, 2.0)
    studio.ball(paint, location=(1, 0, 0))
    studio.assert_same_pixels()


def test_generated_coordinates_stay_with_a_deformed_mesh(studio):
    made = studio.shape("monkey", showing(node("TexCoord")))
    made.modifiers.new("Twist", "SIMPLE_DEFORM")
    made.modifiers.new("Round", "SUBSURF").render_levels = 1
    studio.assert_same_pixels()


@pytest.mark.parametrize(
    "add", ["object.text_add", "object.metaball_add", "curve.primitive_bezier_circle_add"]
)
def test_what_becomes_a_mesh(studio, add):
    group, name = add.split(".")
    getattr(getattr(bpy.ops, group), name)()
    data = bpy.context.object.data
    data.materials.append(
        material(showing(node("VectorMath", _0=node("TexCoord"), _1=node("NewGeometry")["Normal"])))
    )
    if group == "curve":
        data.bevel_depth = 0.2
    studio.assert_same_pixels()


def test_a_mesh_that_is_being_edited(studio):
    studio.shape("monkey", NORMALS)
    bpy.ops.object.mode_set(mode="EDIT")
    studio.assert_same_pixels()


def test_what_is_empty_flat_or_hidden(studio):
    studio.shape("cube", NORMALS, scale=(0.4,) * 3)
    studio.shape("cube", NORMALS, scale=(0, 0, 0))
    studio.shape("plane", NORMALS, scale=(1, 1, 0))
    studio.ball(NORMALS, hide_render=True)
    studio.shape("circle", NORMALS)
    for kind in (bpy.data.meshes, bpy.data.hair_curves, bpy.data.pointclouds, bpy.data.volumes):
        studio.place(kind.new("Nothing"))
    studio.assert_same_pixels()


def exported(studio):
    bpy.ops.export_scene.raymason(filepath=str(studio.folder / "scene.toml"))
    return (studio.folder / "scene.toml").read_text()


def from_collection(studio, small):
    group = bpy.data.collections.new("Group")
    group.objects.link(small)
    for x in (-1, 1):
        studio.place(
            None,
            (x, 0, 0),
            instance_type="COLLECTION",
            instance_collection=group,
            rotation_euler=(x, 0, 0),
        )


def from_particles(studio, small):
    emitter = studio.shape("plane", show_instancer_for_render=False)
    settings = emitter.modifiers.new("Copies", "PARTICLE_SYSTEM").particle_system.settings
    change(
        settings,
        type="HAIR",
        count=20,
        render_type="OBJECT",
        instance_object=small,
        particle_size=0.2,
        size_random=0.5,
    )


def from_nodes(studio, small):
    info = node("GeometryNodeObjectInfo", Object=small, As_Instance=True)["Geometry"]
    turn = node("GeometryNodeInputPosition")
    geometry_nodes(
        studio.shape("cube"),
        lambda it: node(
            "GeometryNodeInstanceOnPoints",
            Points=it,
            Instance=info,
            Scale=(0.3,) * 3,
            Rotation=turn,
        ),
    )


def from_vertices(studio, small):
    small.parent = studio.shape("cube", instance_type="VERTS", show_instancer_for_render=False)


def linked(studio, small):
    for x in (-1, 1):
        studio.place(small.data, (x, 0, 0), scale=(0.4,) * 3)


@pytest.mark.parametrize(
    "copy", [from_collection, from_particles, from_nodes, from_vertices, linked]
)
def test_instances_stay_instances(studio, copy):
    look = showing(
        node("VectorMath", _0=node("ObjectInfo")["Random"], _1=node("TexCoord")["Object"])
    )
    copy(studio, studio.shape("monkey", look, scale=(0.3,) * 3))
    studio.assert_same_pixels()
    assert exported(studio).count('"tri_mesh"') == 1
    assert rm.render(rm.open(studio.folder / "scene.toml"), samples=1).rgb.any()


def test_an_attribute_of_instances(studio):
    paint = material(showing(node("Attribute", attribute_type="INSTANCER", attribute_name="tint")))

    def copies(mesh):
        placed = node("GeometryNodeInstanceOnPoints", Points=mesh, Instance=mesh, Scale=(0.3,) * 3)
        return node(
            "GeometryNodeStoreNamedAttribute",
            domain="INSTANCE",
            data_type="FLOAT_VECTOR",
            Geometry=placed,
            Name="tint",
            Value=node("GeometryNodeInputPosition"),
        )

    geometry_nodes(studio.shape("cube", paint, scale=(0.7,) * 3), copies)
    studio.assert_same_pixels()


def test_instanced_lamps(studio):
    studio.floor()
    studio.lamp("POINT", (0, 0, 0), energy=10).parent = studio.shape(
        "plane", instance_type="VERTS", show_instancer_for_render=False
    )
    studio.assert_same_light()


def tuft(studio, surface):
    rng, data = np.random.default_rng(1), bpy.data.hair_curves.new("Tuft")
    data.add_curves([5] * 150)
    roots, rise = (
        rng.uniform(-0.7, 0.7, (150, 1, 3)) * (1, 1, 0) - (0, 0, 1),
        np.linspace(0, 1, 5)[:, None],
    )
    data.points.foreach_set(
        "position", (roots + rise * (0, 0, 1.6) + rise**2 * rng.normal(0, 0.3, (150, 1, 3))).ravel()
    )
    data.attributes.new("radius", "FLOAT", "POINT").data.foreach_set(
        "value", np.tile(0.03 - 0.02 * rise[:, 0], 150)
    )
    add_attribute(data, "tint", "FLOAT_COLOR", "CURVE")
    data.materials.append(material(surface))
    studio.scene.cycles_curves.shape = "THICK"
    studio.place(data)


@pytest.mark.parametrize(
    "value",
    [
        *(node("HairInfo")[it] for it in ("Is_Strand", "Intercept", "Length", "Random")),
        node("Attribute", attribute_name="tint"),
    ],
    ids=repr,
)
def test_curves(studio, value):
    tuft(studio, showing(value))
    studio.assert_same_light()


@pytest.mark.parametrize(
    "surface",
    [
        node("BsdfDiffuse"),
        *(
            node("BsdfHairPrincipled", parametrization=it)
            for it in ("COLOR", "MELANIN", "ABSORPTION")
        ),
    ],
    ids=repr,
)
def test_hair(studio, surface):
    tuft(studio, surface)
    studio.light()
    studio.assert_same_light(0.03)


def test_hair_under_limits_on_bounces(studio):
    tuft(studio, node("BsdfHairPrincipled", parametrization="COLOR", Color=(0.9, 0.8, 0.6)))
    studio.light()
    change(studio.scene.cycles, diffuse_bounces=1, glossy_bounces=1, transmission_bounces=3)
    studio.assert_same_light(0.03)


def test_particle_hair(studio):
    ball = studio.ball(
        NORMALS,
        showing(node("VectorMath", _0=node("TexCoord")["UV"], _1=node("HairInfo")["Intercept"])),
        scale=(0.5,) * 3,
        location=(0.2, 0, 0),
    )
    settings = ball.modifiers.new("Fur", "PARTICLE_SYSTEM").particle_system.settings
    change(
        settings,
        type="HAIR",
        count=40,
        hair_length=0.6,
        material=2,
        radius_scale=0.1,
        child_type="SIMPLE",
        rendered_child_count=3,
    )
    studio.scene.cycles_curves.shape = "THICK"
    studio.assert_same_light(0.03)


@pytest.mark.parametrize("output", ["Position", "Radius", "Random"])
def test_points(studio, output):
    paint = material(showing(node("PointInfo")[output]))
    geometry_nodes(
        studio.shape("cube", scale=(0.7,) * 3),
        lambda it: node(
            "GeometryNodeSetMaterial",
            Geometry=node("GeometryNodeMeshToPoints", Mesh=it, Radius=0.4),
            Material=paint,
        ),
    )
    studio.assert_same_pixels()


SMOKE = node("VolumePrincipled", Color=(0.9, 0.5, 0.2), Density=3)


@pytest.mark.parametrize("volume", [None, SMOKE], ids=repr)
def test_a_volume_from_a_file(studio, volume):
    openvdb = importlib.import_module("openvdb")
    grid, places = openvdb.FloatGrid(), np.indices((24, 24, 24)) / 12 - 1
    grid.copyFromArray(
        (2 * (1 - np.linalg.norm(places, axis=0))).clip(0).astype(np.float32), ijk=(-12, -12, -6)
    )
    grid.name, grid.transform = "density", openvdb.createLinearTransform(0.1)
    openvdb.write(str(studio.folder / "puff.vdb"), grids=[grid])
    data = change(bpy.data.volumes.new("Puff"), filepath=str(studio.folder / "puff.vdb"))
    if volume:
        data.materials.append(material(Volume=volume))
    studio.place(data, (0, 0, -0.4), scale=(0.8,) * 3)
    studio.light()
    studio.floor()
    studio.assert_same_light(0.04)


def test_a_volume_from_nodes(studio):
    paint = material(Volume=SMOKE)
    geometry_nodes(
        studio.ball(),
        lambda it: node(
            "GeometryNodeSetMaterial",
            Geometry=node("GeometryNodeMeshToVolume", Mesh=it),
            Material=paint,
        ),
    )
    studio.light()
    studio.floor()
    studio.assert_same_light(0.04)
