"""The rendered viewport. Its updates are Blender's own, and its window is a stand-in."""

import time
from types import SimpleNamespace
from unittest.mock import MagicMock

import bpy
import gpu
import numpy as np
import pytest
from mathutils import Matrix
from studio import blocks, node

from raymason.blender import meshes
from raymason.blender.viewport import Viewport


class Window:
    def __init__(self, studio):
        self.viewport, self.studio = Viewport(), studio
        depsgraph = bpy.context.evaluated_depsgraph_get()
        view = SimpleNamespace(
            view_perspective="PERSP", view_matrix=studio.camera.matrix_world.inverted()
        )
        view.window_matrix = studio.camera.calc_matrix_camera(depsgraph, x=48, y=48)
        areas = (area for screen in bpy.data.screens for area in screen.areas)
        space = next(it.spaces[0] for it in areas if it.type == "VIEW_3D")
        self.context = SimpleNamespace(
            region=SimpleNamespace(width=48, height=48), region_data=view, space_data=space
        )
        self.update(None, depsgraph)

    def update(self, _, depsgraph):
        if depsgraph.mode == "VIEWPORT":
            self.studio.warnings += self.viewport.update(self.context, depsgraph)

    def finished(self):
        bpy.context.view_layer.update()
        while self.viewport.refiner.is_busy:
            time.sleep(0.005)
        assert self.viewport.refiner.status == "Done" and not self.studio.warnings
        return self.viewport.refiner.pixels[..., :3]


@pytest.fixture
def window(studio):
    studio.key = studio.light()
    studio.floor()
    studio.subject = studio.ball(node("BsdfPrincipled", Base_Color=node("TexChecker")))
    studio.scene.raymason.preview_samples = 16
    made = Window(studio)
    bpy.app.handlers.depsgraph_update_post.append(made.update)
    yield made
    bpy.app.handlers.depsgraph_update_post.remove(made.update)
    made.viewport.refiner.stop()


def assert_as_rendered(window):
    shown, rendered = (blocks(it[..., :3], 8) for it in (window.finished(), window.studio.render()))
    assert np.allclose(shown, rendered, 0.01, 0.001)


def socket(studio, name):
    return studio.subject.active_material.node_tree.nodes["Principled BSDF"].inputs[name]


def reshape(studio):
    studio.subject.data.vertices[0].co.z += 1


# Each with the most values that it may send, and the meshes that it may read again.
EDITS = {
    "move": (lambda it: setattr(it.subject, "location", (1, 0, 0)), 1, []),
    "material": (lambda it: setattr(socket(it, "Metallic"), "default_value", 1), 1, []),
    "lamp": (lambda it: setattr(it.key.data, "energy", 20), 1, []),
    "world": (
        lambda it: setattr(
            it.scene.world.node_tree.nodes["Background"].inputs[1], "default_value", 3
        ),
        1,
        [],
    ),
    "shape": (reshape, 4, ["Sphere"]),
    "add": (lambda it: it.shape("cube", location=(1, 0, 0)), 12, ["Cube"]),
    "delete": (lambda it: bpy.data.objects.remove(it.subject), 2, []),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_sends_only_what_changed(window, name, monkeypatch):
    (edit, most, expected), before = EDITS[name], window.finished()
    count, handed, translate = window.viewport.session.edit_count, set(), meshes.translate
    monkeypatch.setattr(
        meshes, "translate", lambda *given: handed.add(given[2].name) or translate(*given)
    )
    edit(window.studio)
    assert (window.finished() != before).any()
    assert window.viewport.session.edit_count - count <= most and sorted(handed) == expected
    assert_as_rendered(window)


def test_selecting_does_not_start_it_again(window):
    window.finished()
    before = window.viewport.refiner.pixels
    window.studio.key.select_set(True)
    window.finished()
    assert window.viewport.refiner.pixels is before


def test_it_follows_the_view(window):
    window.studio.camera.location.x -= 1
    before = window.finished()
    window.context.region_data.view_matrix = window.studio.camera.matrix_world.inverted()
    window.viewport.follow(window.context, bpy.context.evaluated_depsgraph_get())
    assert (window.finished() != before).any()
    assert_as_rendered(window)


def test_it_refines_until_it_is_closed(window):
    refiner = window.viewport.refiner
    window.studio.scene.raymason.preview_samples = 2**24
    window.studio.scene.update_tag()
    bpy.context.view_layer.update()
    seen = set()
    while len(seen) < 4:
        assert refiner.is_busy
        seen.add(refiner.status)
        time.sleep(0.005)
    window.viewport = Viewport()
    while refiner.is_busy:
        time.sleep(0.005)
    assert refiner.status.startswith("Sample")


def test_it_draws_its_picture(window):
    """An engine that asks for it gets an OpenGL context, which Mesa gives without a window."""
    drawn, expected = [], window.finished()
    depsgraph = bpy.context.evaluated_depsgraph_get()

    class Canvas(bpy.types.RenderEngine):
        bl_idname, bl_label, bl_use_gpu_context = "CANVAS", "Canvas", True

        def render(self, _):
            screen = gpu.types.GPUOffScreen(48, 48, format="RGBA32F")
            with screen.bind():
                frame = gpu.state.active_framebuffer_get()
                frame.clear(color=(0, 0, 0, 0))
                gpu.matrix.load_identity()
                gpu.matrix.load_projection_matrix(
                    Matrix.Translation((-1, -1, 0)) @ Matrix.Scale(2 / 48, 4)
                )
                window.viewport.draw(MagicMock(), window.context, depsgraph)
                drawn.append(np.array(frame.read_color(0, 0, 48, 48, 4, 0, "FLOAT").to_list()))
            screen.free()
            window.viewport = Viewport()

    bpy.app.handlers.depsgraph_update_post.remove(window.update)
    bpy.utils.register_class(Canvas)
    try:
        window.studio.scene.render.engine = "CANVAS"
        bpy.ops.render.render()
    finally:
        bpy.utils.unregister_class(Canvas)
        bpy.app.handlers.depsgraph_update_post.append(window.update)
    assert (
        np.allclose(drawn[0][::-1, :, :3], expected, 0.01, 0.001) and (drawn[0][..., 3] == 1).all()
    )
