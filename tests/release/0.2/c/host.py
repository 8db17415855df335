"""Builds a scene by set and push, renders it, and prints the colour of its middle pixel.

python host.py PREFIX/lib/libraymason.so
"""

import sys
from ctypes import CDLL, byref, c_char_p, c_double, c_float, c_int64, c_size_t, c_uint64

SIDE = 15
library = CDLL(sys.argv[1])
library.rm_error_text.restype = c_char_p


def call(name: str, *arguments: object) -> None:
    converted = [each.encode() if isinstance(each, str) else each for each in arguments]
    if getattr(library, f"rm_{name}")(*converted):
        sys.exit(library.rm_error_text().decode())


def handle(name: str, *arguments: object) -> c_uint64:
    result = c_uint64()
    call(name, *arguments, byref(result))
    return result


registry = handle("registry_new")
scene = handle("scene_new", registry)
for setting, number in [("width", SIDE), ("height", SIDE), ("samples", 4)]:
    call("set_int", handle("block_find", scene, "settings"), setting, c_int64(number))

eye = handle("block_create", scene, "node", "eye")
call("set_block", eye, "object", handle("block_create", scene, "perspective_camera", ""))
call("set_float", eye, "object.fov", c_double(10))
call("set_vector", eye, "transform.translate", *map(c_float, (0, 0, 5)))

key = handle("block_create", scene, "point_light", "key")
call("set_point", key, "position", *map(c_float, (0, 0, 10)))
call("set_float", key, "power", c_double(4000))

mix = handle("block_create", scene, "mixer", "mix")
for color, weight in [("#ff0000", 0.5), ("#00ff00", 0.3), ("#0000ff", 0.2)]:
    call("push_string", mix, "input", color)
    call("push_float", mix, "inputweight", c_double(weight))

wall = handle("block_create", scene, "node", "wall")
call("set_block", wall, "object", handle("block_create", scene, "rectangle", ""))
call("set_block", wall, "material.surface", handle("block_create", scene, "diffuse", ""))
call("set_block", wall, "material.surface.color", mix)

rgba = (c_float * (4 * SIDE * SIDE))()
call("render", scene, None, rgba, c_size_t(len(rgba)))
print(*(f"{rgba[4 * (SIDE * SIDE // 2) + channel]:.2f}" for channel in range(3)))
call("scene_free", scene)
call("registry_free", registry)
