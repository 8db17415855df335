import numpy as np
import raymason as rm
from raymason import blocks

points = np.array([[-2, -1, 0], [0, -1, -1], [-1, 2, 0]])
faces = np.array([[0, 1, 2]])

scene = rm.open("room.toml")                 # any file that `render` takes; or rm.Scene()
scene["key"].power = 500
scene.add("sheet", blocks.node(
    object=blocks.tri_mesh(positions=points, indices=faces),
    material=blocks.material(surface=blocks.principled(base_color=blocks.marble()))))
picture = rm.render(scene, size=(320, 240), samples=16, seed=1, passes=["depth", "object_id"])
picture.rgb, picture["depth"], picture.names[int(picture["object_id"][10, 10])]
picture.save("a.png")

ball = scene["ball"]
ball.transform.translate = np.array([0.5, 0, 0])     # a transform or a material is made as it is asked for
ball.material.surface = blocks.conductor(roughness=blocks.voronoi().distance)    # a named output
del ball.material.surface.roughness                  # back to its default
ball.children.append(blocks.point_light(position=(0, 2, 0)))
ball.hidden_from = ["shadow"]

job = rm.Render(scene, size=(64, 48), samples=32, passes=["object_id"])
for picture in job:                          # or: while job.step(): job.picture()
    print(f"{job.progress:.0%}", picture.rgb.mean())

try:
    scene["key"].powr = 100
except AttributeError as error:
    assert "did you mean `power`?" in str(error)
