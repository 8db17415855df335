"""Raymason's own blocks, and those of plugins, as nodes."""

from unittest.mock import MagicMock

import bpy
import numpy as np
import pytest
from studio import feed, material, node, plugin, run, wire

import raymason.blender
from raymason.blender import block_nodes, panels, tables


@pytest.fixture(autouse=True)
def plugins():
    raymason.blender.load_plugin(plugin("stack"))
    raymason.blender.load_plugin(plugin("outside"))


def own(name, **settings):
    return node(f"RaymasonNode_{name}", **settings)


def stacked(made):
    """Gives (0.25, 0.5, 0) squared and doubled."""
    made.add_item("layers").p_value.p_color = (9, 9, 9)
    made.add_item("layers").p_value.p_color = (0.25, 0, 0)
    made.add_item("layers").p_value.p_weight = 0.5
    feed(made.inputs[2], node("CombineColor", Green=1))
    made.remove_item("layers", 0)
    made.p_response, made.p_exposure = "power", 1


def middle(studio):
    return studio.render(samples=1)[24, 24, :3].tolist()


def test_a_plugin_s_struct_is_a_node(studio):
    paint = studio.ball(node("Emission", Color=own("stack", edit=stacked))).active_material
    assert middle(studio) == [0.125, 0.5, 0] and not studio.warnings
    stack = paint.node_tree.nodes["Stack"]
    stops = stack.bl_rna.properties["p_exposure"]
    assert (stops.hard_min, stops.soft_min, stops.soft_max) == (-20, -4, 4)
    assert stops.description == "Each stop doubles the brightness. In stops"
    assert stack.bl_description == "Adds up layers of colour."


def test_a_file_loses_nothing_while_its_plugin_is_missing(studio):
    studio.ball(node("Emission", Color=own("stack", edit=stacked)))
    studio.render(samples=1)
    bpy.ops.wm.save_as_mainfile(filepath=str(studio.folder / "first.blend"))
    printed = run(
        studio.folder,
        """
        import bpy, raymason.blender
        bpy.ops.wm.open_mainfile(filepath="first.blend")
        bpy.ops.wm.save_as_mainfile(filepath="second.blend")
        raymason.blender.register()
        bpy.ops.wm.open_mainfile(filepath="second.blend")
        raymason.blender.engine.Engine.warn = print
        bpy.ops.render.render()
        bpy.ops.wm.save_as_mainfile(filepath="third.blend")
        """,
    )
    assert 'material "Paint": the node "Stack" (its type is missing)' in printed
    bpy.ops.wm.open_mainfile(filepath=str(studio.folder / "third.blend"))
    studio.scene = bpy.context.scene
    assert middle(studio) == [0.125, 0.5, 0] and not studio.warnings


def test_a_surface_takes_the_nodes_of_cycles(studio):
    studio.light()
    checks = node("TexChecker", Scale=2)
    ball = studio.ball(node("BsdfDiffuse", Color=checks))
    expected = studio.render()
    ball.data.materials[0] = material(own("diffuse", Color=checks))
    assert np.allclose(studio.render(), expected) and not studio.warnings


def test_a_named_output(studio):
    ball = studio.ball(node("Emission", Color=own("voronoi")["Color"]))
    colored = studio.render()
    ball.data.materials[0] = material(node("Emission", Color=own("voronoi")["Distance"]))
    grey = studio.render()
    assert (
        (grey[..., 0] == grey[..., 1]).all()
        and grey[..., 0].any()
        and (colored[..., 0] != colored[..., 1]).any()
    )


def test_a_light_and_a_medium(studio):
    studio.floor()
    wire(studio.lamp("POINT", energy=0).data, Surface=own("point_light", p_color=(1, 0, 0)))
    clear = studio.render()
    studio.ball(material(Volume=own("homogeneous_medium")))
    assert clear[..., 0].any() and not clear[..., 1].any() and not studio.warnings
    assert (studio.render() != clear).any()


def layout_that_checks():
    """Blender draws nothing without a window, so this only looks each property up."""
    layout = MagicMock()
    for name in ("row", "column", "box"):
        getattr(layout, name).return_value = layout
    layout.prop.side_effect = lambda owner, name, **_: getattr(owner, name)
    return layout


def test_every_type_can_be_added_drawn_and_rendered(studio):
    kinds = {
        name
        for name, table in tables.all_tables().items()
        if table["origin"] != "nodes"
        and {"Surface", "Medium", "Shader<Color>"} & set(table["roles"])
    }
    assert kinds - {"named_output"} <= block_nodes._types.keys()
    layout = layout_that_checks()
    for name in block_nodes._types.keys() - {"unwell", "sluggish"}:
        made = own(name)
        tree = studio.shape("plane", material(made, name=name)).active_material.node_tree
        made.made[tree].draw_buttons(None, layout)
        made.made[tree].draw_buttons_ext(None, layout)
        for socket in (it for it in made.made[tree].inputs if it.bl_idname == "RaymasonSocket"):
            socket.draw(None, layout, socket.node, socket.name)
            assert len(socket.draw_color(None, socket.node)) == 4
    assert layout.prop.call_count > 3 * len(kinds)
    studio.render(samples=1)


@pytest.mark.parametrize("panel", panels.CLASSES)
def test_a_panel_shows_properties_that_exist(studio, panel):
    studio.ball()
    studio.scene.cycles.feature_set = "EXPERIMENTAL"
    drawn = panels._Panel()
    drawn.layout = layout_that_checks()
    panel.draw(drawn, bpy.context)
    assert drawn.layout.prop.called
