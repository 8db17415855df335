"""Groups, reroutes, muted nodes and what is not supported."""

import bpy
import pytest
from studio import feed, material, node, showing

PLACE = node("TexCoord")["Object"]


def group(name, inputs, output, result):
    tree = bpy.data.node_groups.new(name, "ShaderNodeTree")
    for label, kind in inputs.items():
        tree.interface.new_socket(label, socket_type=f"NodeSocket{kind}")
    tree.interface.new_socket("Result", in_out="OUTPUT", socket_type=f"NodeSocket{output}")
    feed(tree.nodes.new("NodeGroupOutput").inputs[0], result(node("NodeGroupInput")))
    return tree


def test_groups_within_groups(studio):
    inner = group(
        "Inner",
        {"Place": "Vector", "Gain": "Float"},
        "Color",
        lambda it: node("VectorMath", operation="SCALE", _0=it[0], _1=it[1]),
    )

    def twice(given):
        uses = (
            node("Group", node_tree=inner, Place=given, Gain=2.0),
            node("Group", node_tree=inner, Place=(1, 0, 0.5), Gain=given),
        )
        return showing(node("VectorMath", _0=uses[0], _1=node("NodeReroute", _0=uses[1])))

    studio.ball(
        node("Group", node_tree=group("Outer", {"Place": "Vector"}, "Shader", twice), Place=PLACE)
    )
    studio.assert_same_pixels()


@pytest.mark.parametrize("kind", ["Int", "Bool"])
def test_a_group_s_whole_numbers(studio, kind):
    passing = group("Passing", {"Value": kind}, "Float", lambda it: it)
    studio.ball(
        showing(
            node(
                "Group", node_tree=passing, Value=node("Math", operation="MULTIPLY", _0=PLACE, _1=5)
            )
        )
    )
    studio.assert_same_pixels()


def test_a_muted_node_and_a_muted_link(studio):
    muted = node("Invert", mute=True, Color=PLACE)
    paint = material(showing(node("VectorMath", label="Sum", _0=muted, _1=node("TexNoise"))))
    next(it for it in paint.node_tree.links if it.from_node.type == "TEX_NOISE").is_muted = True
    studio.ball(paint)
    studio.assert_same_pixels()


def test_the_output_for_cycles_comes_first(studio):
    paint = material(node("Emission", Color=(1, 0, 0)))
    output = paint.node_tree.nodes.new("ShaderNodeOutputMaterial")
    output.target = "CYCLES"
    feed(output.inputs[0], node("Emission", Color=(0, 1, 0)))
    studio.ball(paint)
    studio.assert_same_pixels()


def test_a_long_chain_that_forks_at_each_node(studio):
    value = PLACE
    for _ in range(60):
        value = node(
            "Mix", data_type="VECTOR", A=value, B=node("VectorMath", operation="SINE", _0=value)
        )
    studio.ball(showing(value))
    studio.assert_same_pixels()


def test_what_is_not_supported_is_named_with_its_material(studio):
    inner = group("Toon", {}, "Color", lambda _: node("ShaderToRGB"))
    studio.ball(material(node("Emission", Color=node("Group", node_tree=inner)), name="Cel"))
    assert studio.render()[24, 24, 3] == 1
    assert studio.warnings == [
        'material "Cel": the node "Shader to RGB" in the group "Toon" '
        "(Shader to RGB) is not supported"
    ]


def test_no_output_of_any_node_stops_a_render(studio):
    kinds = [
        it
        for it in dir(bpy.types)
        if it.startswith("ShaderNode")
        and it not in ("ShaderNodeTree", "ShaderNodeCustomGroup", "ShaderNode")
    ]
    scratch = material().node_tree
    for kind in kinds:
        for at in range(sum(it.enabled for it in scratch.nodes.new(kind).outputs)):
            studio.shape(
                "plane",
                material(
                    node(kind)[at], name=kind, Volume=node(kind)[at], Displacement=node(kind)[at]
                ),
            )
    studio.render(samples=1)
    lacking = {
        it.split('"')[1].split(".")[0].removeprefix("ShaderNode")
        for it in studio.warnings
        if it.endswith(") is not supported")
    }
    assert lacking == {
        "BsdfHair",
        "BsdfRayPortal",
        "EeveeSpecular",
        "ParticleInfo",
        "ShaderToRGB",
        "TexIES",
        "TexPointDensity",
        "UVAlongStroke",
        "Squeeze",
    }
    assert not [it for it in studio.warnings if "left out" in it]
