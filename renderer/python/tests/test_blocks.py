import copy
import inspect
import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import COMMAND, ROOT, plugin, run, same

import raymason as rm
from raymason import blocks

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]


def test_each_type_of_the_command_has_a_class():
    # The crates' own sources say which types there must be, whatever the linker kept.
    sources = [*ROOT.glob("shaders/*/src/**/*.rs"), *ROOT.glob("renderer/importers/src/**/*.rs")]
    lines = [line for path in sources for line in path.read_text().splitlines()]
    declared = {line.split('"')[1] for line in lines if line.startswith('#[block(name = "')}
    listed = run(sys.executable, "-c", "from raymason import blocks; print(*dir(blocks))")
    types = json.loads(run(COMMAND, "info", "--json").stdout)["types"]
    assert listed.stdout.split() == sorted(it["name"] for it in types)
    assert len(declared) > 70 and declared <= set(listed.stdout.split())


def test_the_stub_is_current():
    stub, stored = run(sys.executable, "-m", "raymason.stubs").stdout, "raymason/blocks.pyi"
    if os.environ.get("RAYMASON_UPDATE"):
        (ROOT / "renderer/python" / stored).write_text(stub)
    else:
        assert (Path(rm.__file__).parents[1] / stored).read_text() == stub


def test_a_class_has_docs_a_signature_and_defaults():
    assert "radius (float" in blocks.sphere_light.__doc__
    assert inspect.signature(blocks.mix).parameters["amount"].default == blocks.mix().amount == 0.5
    assert "with_" in inspect.signature(blocks.model).parameters
    assert blocks.diffuse(color=[0.1, 0.2, 0.3]).color == (0.1, 0.2, 0.3)


@pytest.mark.parametrize(
    ("mistake", "kind", "words"),
    [
        (lambda room: room["key"].powr, AttributeError, "did you mean `power`"),
        (lambda room: setattr(room["key"], "powr", 1), AttributeError, "did you mean `power`"),
        (lambda room: blocks.sphere(radus=1), TypeError, "did you mean `radius`"),
        (lambda room: blocks.marbel, AttributeError, "did you mean `marble`"),
        (lambda room: room["bal"], KeyError, "did you mean `ball`"),
        (lambda room: setattr(room["key"], "power", -1), ValueError, "at least 0"),
        (lambda room: setattr(room["key"], "power", float("nan")), ValueError, "finite"),
        (lambda room: setattr(room["key"], "power", 10**400), ValueError, "too large"),
        (lambda room: setattr(room["key"], "power", [1, 2]), TypeError, "expected a number"),
        (lambda room: blocks.sphere(radius=object()), TypeError, "radius"),
        (lambda room: blocks.sphere(1), TypeError, "keyword"),
        (lambda room: blocks.node(material=blocks.cube()), TypeError, "Material"),
        (lambda room: room.add("ball", blocks.node()), ValueError, "already"),
        (lambda room: room.add("a", "cube"), TypeError, "expected a block"),
        (lambda room: blocks.tri_mesh(positions=np.zeros((3, 2))), ValueError, "(N, 3)"),
        (lambda room: blocks.tri_mesh(positions=[[0, 0, 0], [1]]), ValueError, "one length"),
        (lambda room: blocks.tri_mesh(positions=np.zeros((3, 3), complex)), TypeError, "complex"),
        (lambda room: blocks.tri_mesh(indices=np.zeros((3, 4), int)), ValueError, "(N, 3)"),
        (lambda room: blocks.tri_mesh(indices=[0, 1, -1]), ValueError, "found -1"),
        (lambda room: blocks.tri_mesh(indices=[0, 1, 1.5]), ValueError, "found 1.5"),
        (lambda room: rm.open("nothing.toml"), FileNotFoundError, "nothing.toml"),
        (lambda room: rm.open(Path("nothing.obj")), FileNotFoundError, "nothing.obj"),
        (lambda room: rm.open(3), TypeError, "a path"),
        (lambda room: rm.load_plugin("nothing.so"), FileNotFoundError, "nothing.so"),
        (lambda room: rm.render(room, environment="no.hdr"), FileNotFoundError, "no.hdr"),
        (lambda room: rm.render(room, size=(0, 4)), ValueError, "size"),
        (lambda room: rm.render(room, size=(70000, 4)), ValueError, "65536"),
        (lambda room: rm.render(room, samples=1.5), TypeError, "samples"),
        (lambda room: rm.render(room, sample=1), TypeError, "did you mean `samples`"),
        (lambda room: rm.render(room, passes=["dept"]), ValueError, "dept"),
        (lambda room: rm.render(room, samples=1)["depth"], KeyError, "passes"),
        (lambda room: rm.render(room, samples=1).save("a.gif"), ValueError, ".png"),
        (lambda room: rm.render(room, samples=1).save("no/a.png"), FileNotFoundError, "no"),
    ],
)
def test_an_error_is_ours_and_pythons(room, mistake, kind, words):
    with pytest.raises(kind) as caught:
        mistake(room)
    assert isinstance(caught.value, rm.Error) and words in str(caught.value)


@pytest.mark.parametrize("dtype", ["f2", ">f8", "i1", "u8", "?", np.longdouble])
def test_an_array_may_have_any_type_and_order(dtype):
    points = np.asfortranarray(np.array(TRIANGLE[::-1], dtype))[::-1]
    mesh = blocks.tri_mesh(positions=points, indices=np.array([[0, 1, 1]], dtype))
    points[:] = 0
    assert mesh.positions.tolist() == TRIANGLE and mesh.indices.tolist() == [[0, 1, 1]]
    assert not mesh.positions.flags.writeable


def test_numpy_gives_numbers_vectors_and_matrices():
    ball, shift = blocks.sphere(radius=np.int8(2), center=np.ones(3, "f2")), np.eye(4)
    shift[:3, 3] = 1, 2, 3
    assert (ball.radius, ball.center) == (2, (1, 1, 1))
    assert blocks.transform(matrix=shift).matrix.tolist() == shift.tolist()


def test_a_block_joins_its_scene_once_and_then_edits_it(room):
    paint = blocks.material(surface=blocks.diffuse(color="tiles"))
    one, other = (
        room.add(name, blocks.node(object=blocks.cube(), material=paint)) for name in "ab"
    )
    assert one is room["a"] and one.material is other.material is paint
    assert paint.surface.color is room["tiles"] and room.name_of(one) == "a"
    paint.surface.color = "#ff0000"
    assert room["b"].material.surface.color == (1, 0, 0)
    del paint.surface.color
    assert paint.surface.color == blocks.diffuse().color

    elsewhere = rm.Scene().add("a", one)
    elsewhere.material.surface.color = 0
    assert elsewhere is not one and paint.surface.color != (0, 0, 0)


def test_a_block_that_was_replaced_can_come_back(room):
    before, old = rm.render(room), room["ball"].material
    room["ball"].material = blocks.material()
    assert not same(rm.render(room), before) and old.surface is room["paint"]
    room["ball"].material = old
    key = room["key"]
    del room["key"]
    assert "key" not in room and key.power == 500
    room.add("key", key)
    assert same(rm.render(room), before)


def test_a_refused_edit_leaves_nothing_behind(room):
    before, lamp = rm.render(room), blocks.point_light(position=(0, 3, 3), power=900)
    with pytest.raises(ValueError, match="nowhere"):
        room.add("rig", blocks.node(children=[lamp, "nowhere"]))
    loop = blocks.mix()
    loop.a = blocks.mix(a=loop)
    with pytest.raises(ValueError, match="itself"):
        room["paint"].color = loop
    assert same(rm.render(room), before)
    room.add("lamp", lamp)
    assert not same(rm.render(room), before)


@pytest.mark.parametrize("is_in_scene", [False, True])
def test_parts_are_edited_in_place(is_in_scene):
    rm.load_plugin(plugin("stack"))
    rm.load_plugin(plugin("outside"))
    cells, child, scene = blocks.voronoi(), blocks.node(), rm.Scene()
    stack = blocks.stack(layers=[{"color": cells.color}], response={"type": "power"})
    aged, node = blocks.aged(), blocks.node(children=[child], light_linking={"include": ["a"]})
    for name, block in {"stack": stack, "aged": aged, "node": node}.items():
        if is_in_scene:
            scene.add(name, block)

    stack.layers.append({"color": 0.5, "weight": 2})
    stack.layers[0].weight = 3
    stack.layers.reverse()
    assert [layer.weight for layer in stack.layers] == [2, 3]
    assert (stack.layers[-1].color.of, stack.layers[-1].color.output) == (cells, "color")
    assert stack.layers.pop(0) == {"color": (0.5, 0.5, 0.5), "weight": 2} and len(stack.layers) == 1
    with pytest.raises(IndexError):
        stack.layers[1]
    with pytest.raises(AttributeError, match="did you mean `weight`"):
        stack.layers[0].wieght = 1

    assert stack.response == {"type": "power", "exponent": 2}
    stack.response.exponent = 3
    assert (stack.response.type, stack.response.exponent) == ("power", 3)
    stack.response = "linear"
    assert stack.response == "linear"

    aged.stops["a.b"] = {"after": 1}
    aged.stops["a.b"].after = 0.1
    assert dict(aged.stops) == {"a.b": {"after": 0.1}}
    del aged.stops["a.b"]
    assert not aged.stops

    node.children.append(blocks.node())
    node.transform.translate = np.arange(3)
    node.light_linking.include.append("b")
    twin = copy.copy(node)
    assert len(twin.children) == 2 and twin.children[0] is child
    assert twin.transform.translate == (0, 1, 2) and twin.light_linking.include == ["a", "b"]


def test_a_blocks_failure_is_a_warning_and_its_panic_an_error(room, capfd):
    rm.load_plugin(plugin("outside"))
    room["paint"].color = blocks.unwell()
    with pytest.warns(rm.SceneWarning, match="lost its table") as told:
        rm.render(room)
    assert told[0].filename == __file__
    for way in ("panics", "panics_in_init"):
        room["paint"].color.way = way
        with pytest.raises(rm.Error, match="on purpose"):
            rm.render(room)
    assert capfd.readouterr().err == ""
