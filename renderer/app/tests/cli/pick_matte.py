"""Has Blender's compositor write the matte of one name: pick_matte.py IN LAYER NAME OUT."""

import sys
from pathlib import Path

import bpy


def pick(source: Path, layer: str, name: str, output: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.use_nodes = True
    tree = scene.node_tree
    tree.nodes.clear()

    image = bpy.data.images.load(str(source))
    node = tree.nodes.new("CompositorNodeCryptomatteV2")
    node.source = "IMAGE"
    node.image = image
    node.layer_name = layer
    node.matte_id = name
    tree.links.new(node.outputs["Matte"], tree.nodes.new("CompositorNodeComposite").inputs["Image"])

    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = 64, 48
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.image_settings.color_depth = "32"
    scene.render.filepath = str(output)
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    pick(Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3], Path(sys.argv[4]).resolve())
