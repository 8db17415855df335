"""Hair curves, particle hair and point clouds."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from .._block import Block
from . import attributes
from .attributes import Array, hashed, read, unit
from .context import Context
from .meshes import positions_of


def _curve_info(points: Array, radii: Array, counts: Array) -> dict[str, Array]:
    firsts = np.cumsum(counts) - counts
    steps = np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1)
    steps[firsts] = 0
    travelled = np.cumsum(steps, dtype=float)
    travelled -= travelled[firsts].repeat(counts)
    lengths = travelled[firsts + counts - 1].repeat(counts)
    return {
        "curve:is_strand": np.ones(len(points)),
        "curve:intercept": travelled / lengths.clip(1e-30),
        "curve:length": lengths,
        "curve:thickness": 2 * radii,
        "curve:random": unit(hashed(np.arange(len(counts)), 0)).repeat(counts),
    }


def _curves(
    context: Context, key: Hashable, needs: set[str], counts: Array, values: dict[str, Array]
) -> Block | None:
    """`values` has the points, their radii and their attributes."""
    is_long = counts >= 2
    if not is_long.any():
        return None
    if any(need.startswith("curve:") for need in needs):
        info = _curve_info(values["position"], values["radius"], counts)
        values |= {name: it for name, it in info.items() if name in needs}
    values = {name: it[is_long.repeat(counts)] for name, it in values.items()}
    return context.factory.keep(
        key,
        "curves",
        points=values["position"],
        radii=values["radius"].clip(0),
        counts=counts[is_long].astype(np.uint32),
        basis="catmull_rom",
        steps=min(2**context.scene.cycles_curves.subdivisions, 16),
        uvs=values.pop("uv", None),
        tables=attributes.tables(
            context.factory, key, {name: it for name, it in values.items() if name in needs}
        ),
    )


def _radii(data: Any, count: int, default: float) -> Array:
    found = attributes.find(data, "radius")
    return found[1] if found and found[0] == "POINT" else np.full(count, default, np.float32)


def curves(context: Context, key: Hashable, data: Any, needs: set[str]) -> Block | None:
    if not data.curves:
        return None
    points, counts = positions_of(data), np.diff(read(data.curve_offset_data, "value", 1, np.int32))
    values = {"position": points, "radius": _radii(data, len(points), 0.005)}
    for need in needs - values.keys():
        if found := attributes.find(data, "surface_uv_coordinate" if need == "uv" else need):
            values[need] = found[1].repeat(counts, 0) if found[0] == "CURVE" else found[1]
    return _curves(context, key, needs, counts, values)


def particle_hair(
    context: Context, key: Hashable, emitter: Any, modifier: Any, needs: set[str]
) -> Block | None:
    """Blender gives this old kind of hair only a point at a time."""
    system, settings = modifier.particle_system, modifier.particle_system.settings
    count = 2 ** (settings.display_step if context.is_viewport else settings.render_step) + 1
    parents, children = len(system.particles), len(system.child_particles)
    numbers = range(
        parents if children and not settings.use_parent_particles else 0, parents + children
    )
    points = np.array(
        [
            [system.co_hair(emitter, particle_no=it, step=step) for step in range(count)]
            for it in numbers
        ],
        np.float32,
    )
    points = points.reshape(-1, count, 3)
    # A strand that is cut short has zeros for the rest.
    is_real = points.any(axis=2) | (np.arange(count) == 0)
    to_object = np.array(emitter.matrix_world.inverted_safe(), np.float32)
    points = points @ to_object[:3, :3].T + to_object[:3, 3]
    steps = np.linalg.norm(np.diff(points, axis=1, prepend=points[:, :1]), axis=2) * is_real
    left = (1 - steps.cumsum(axis=1) / steps.sum(axis=1, keepdims=True).clip(1e-30)).clip(0)
    power = 1 + settings.shape if settings.shape < 0 else 1 / max(1 - settings.shape, 1e-3)
    radii = settings.tip_radius + (settings.root_radius - settings.tip_radius) * left**power
    radii = radii * settings.radius_scale / 2 * ((left > 1e-6) | (not settings.use_close_tip))
    values, counts = {"position": points[is_real], "radius": radii[is_real]}, is_real.sum(axis=1)
    if "uv" in needs and emitter.data.uv_layers:
        layer = next((at for at, it in enumerate(emitter.data.uv_layers) if it.active_render), 0)
        roots = [
            system.uv_on_emitter(
                modifier,
                particle=system.particles[min(it, parents - 1)],
                particle_no=it,
                uv_no=layer,
            )
            for it in numbers
        ]
        values["uv"] = np.array(roots, np.float32).reshape(-1, 2).repeat(counts, 0)
    return _curves(context, key, needs, counts, values)


def points(context: Context, key: Hashable, data: Any, needs: set[str]) -> Block | None:
    positions, factory = positions_of(data), context.factory
    radii = _radii(data, len(positions), 0.01)
    values = {need: it[1] for need in needs if (it := attributes.find(data, need))}
    if "point:random" in needs:
        values["point:random"] = unit(hashed(np.arange(len(radii)), 0))
    if not len(positions):
        return None
    return factory.keep(
        key,
        "instances",
        object=factory.make("sphere"),
        positions=positions,
        scales=radii.clip(0)[:, None].repeat(3, 1),
        tables=attributes.tables(factory, key, values),
    )
