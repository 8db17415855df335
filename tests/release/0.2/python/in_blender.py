import bpy

scene = bpy.context.scene
scene.render.engine = "RAYMASON"
scene.raymason.samples = 16
scene.render.filepath = "//cube.png"
bpy.ops.render.render(write_still=True)
