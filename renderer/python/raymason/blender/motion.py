"""Motion blur. The shutter is open from time 0 to time 1."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from mathutils import Matrix

from .._block import Block
from .attributes import Array
from .cameras import rigid
from .copies import Copies, Key
from .factory import Factory
from .meshes import positions_of

MOST_STEPS = 17


@dataclass
class Pose:
    matrices: Array
    ids: Array
    is_blurred: bool
    positions: Array | None


@dataclass
class Motion:
    """Where things are at even steps of the shutter."""

    poses: list[dict[Key, Pose]] = field(default_factory=list)
    cameras: list[Any] = field(default_factory=list)

    def _pose(self, key: Key, poses: dict[Key, Pose]) -> Pose | None:
        """What is not blurred stays as it is in the middle of the shutter."""
        pose = poses.get(key)
        return (
            pose if pose is None or pose.is_blurred else self.poses[len(self.poses) // 2].get(key)
        )

    def matrices(self, key: Key, copies: Copies[Any], rows: list[int]) -> Array:
        """Of each step and copy, or of one step if none moves. A missing copy stands still."""
        own = copies.matrices[rows]
        steps = np.repeat(own[None], len(self.poses), axis=0)
        for step, poses in zip(steps, self.poses, strict=True):
            if (pose := self._pose(key, poses)) is not None:
                both = np.concatenate([pose.ids, copies.ids[rows]])
                numbers = np.unique(both, axis=0, return_inverse=True)[1].ravel()
                places = np.full(len(both), -1)
                places[numbers[: len(pose.ids)]] = np.arange(len(pose.ids))
                found = places[numbers[len(pose.ids) :]]
                step[found >= 0] = pose.matrices[found[found >= 0]]
        return steps if (steps != own).any() else own[None]

    def deformed(
        self, factory: Factory, key: Key, mesh: Block, rest: Array, sources: Array
    ) -> Block:
        shapes = [pose.positions for poses in self.poses if (pose := self._pose(key, poses))]
        offsets = [it - rest for it in shapes if it is not None and it.shape == rest.shape]
        if len(offsets) < len(self.poses) or not np.any(offsets):
            return mesh
        targets = [
            factory.keep((key, step), "morph_target", positions=it[sources])
            for step, it in enumerate(offsets)
        ]
        weights = [keyframes(factory, it) for it in np.eye(len(offsets))]
        return factory.keep(key, "morph", mesh=mesh, targets=targets, weights=weights)


def _shape(key: Key, copy: Any) -> tuple[bool, Array | None]:
    placed, owner = copy.object, copy.parent or copy.object
    is_blurred = placed.cycles.use_motion_blur and owner.cycles.use_motion_blur
    may_deform = placed.type == "MESH" and (placed.modifiers or placed.data.shape_keys)
    return is_blurred, positions_of(
        placed.data
    ) if may_deform and placed.cycles.use_deform_motion else None


def sample(engine: Any, depsgraph: Any) -> Motion:
    """Has Blender evaluate each step, and then the frame itself again."""
    scene, motion = depsgraph.scene, Motion()
    if not (scene.render.use_motion_blur and depsgraph.view_layer.use_motion_blur):
        return motion
    frame, subframe, shutter = (
        scene.frame_current,
        scene.frame_subframe,
        scene.render.motion_blur_shutter,
    )
    start = (
        frame
        + subframe
        - shutter * {"START": 0, "CENTER": 0.5, "END": 1}[scene.render.motion_blur_position]
    )
    level = max((it.cycles.motion_steps for it in depsgraph.objects), default=1)
    try:
        for time in start + np.linspace(0, shutter, min(2**level + 1, MOST_STEPS)):
            engine.frame_set(int(time // 1), subframe=time % 1)
            copies = Copies(depsgraph, _shape)
            poses = {
                key: Pose(copies.matrices[rows], copies.ids[rows], *shape)
                for key, (shape, rows) in copies.things.items()
            }
            motion.poses.append(poses)
            if (camera := engine.camera_override or scene.camera) and camera.cycles.use_motion_blur:
                motion.cameras.append(rigid(camera.evaluated_get(depsgraph).matrix_world))
    finally:
        engine.frame_set(frame, subframe=subframe)
    return motion


def times(count: int) -> list[float]:
    return [step / (count - 1) for step in range(count)]


def keyframes(factory: Factory, values: Any, **more: Any) -> Block:
    return factory.make(
        "keyframes", times=times(len(values)), values=np.array(values).tolist(), **more
    )


def transform(factory: Factory, key: Hashable, matrices: Any) -> Block:
    """Through a matrix for each step."""
    if (np.array(matrices) == matrices[0]).all():
        return factory.keep(key, "transform", matrix=np.array(matrices[0]))
    places, turns, scales = zip(
        *(Matrix(np.array(it).tolist()).decompose() for it in matrices), strict=True
    )
    return factory.keep(
        key,
        "transform",
        translate=keyframes(factory, places),
        quaternion=keyframes(factory, np.roll(turns, -1, axis=1), quaternion=True),
        scale=keyframes(factory, scales),
    )
