"""Writes grids.vdb with OpenVDB, which bpy 4.5 bundles. `volumes.rs` knows its values."""

import math
from pathlib import Path

import bpy

bpy.utils.expose_bundled_modules()
import openvdb  # noqa: E402


def ramp(name: str, is_half: bool) -> openvdb.FloatGrid:
    grid = openvdb.FloatGrid()
    grid.name, grid.saveFloatAsHalf = name, is_half
    voxels = grid.getAccessor()
    for x in range(-10, 10):
        for y in range(8):
            for z in range(8):
                voxels.setValueOn((x, y, z), 2 + x / 8 + y / 16 + z / 32)
    return grid


turned, tiled = ramp("turned", False), openvdb.FloatGrid(0.25)
turned.transform = openvdb.createLinearTransform(0.5)
turned.transform.preRotate(math.pi / 2, openvdb.Axis.Z)
turned.transform.postTranslate((10, 0, 0))
tiled.name = "tiled"
tiled.fill((0, 0, 0), (127, 127, 135), 3.0)
tiled.fill((200, 0, 0), (203, 3, 3), 5.0, False)
ball = openvdb.createLevelSetSphere(1.5, voxelSize=0.25)
ball.name, ball.saveFloatAsHalf = "ball", True
velocity, heat = openvdb.Vec3SGrid(), ramp("heat", True)
velocity.name = "velocity"
grids = [velocity, ramp("density", True), turned, tiled, ball, heat]
openvdb.write(str(Path(__file__).with_name("grids.vdb")), grids)
