"""Volume objects, whose grids come from OpenVDB files."""

import os
import uuid
from typing import Any

import bpy
import numpy as np

from .._block import Block
from .context import Context
from .factory import Factory
from .materials import has_nodes, output_of
from .nodes import Use, Walker
from .nodes.tree import Medium

DEFAULT = Medium(absorption=0.5, scattering=0.5)


def _file(context: Context, volume: Any, is_modified: bool) -> str | None:
    if volume.filepath and not is_modified:
        volume.grids.load()
        path = bpy.path.abspath(
            volume.grids.frame_filepath or volume.filepath, library=volume.library
        )
        if os.path.isfile(path):
            return str(path)
        context.warn(volume, f"cannot find {path}")
        return None
    context.folder.mkdir(exist_ok=True)
    path = str(context.folder / f"{uuid.uuid4()}.vdb")
    return path if volume.grids and volume.grids.save(path) else None


def medium(context: Context, holder: Any, material: Any) -> Block | None:
    """The grid of densities, times the coefficients of the material."""
    path = _file(context, holder.data, bool(holder.modifiers))
    if path is None:
        return None
    scratch, closure, node = Factory(), DEFAULT, None
    if material is not None and has_nodes(material):
        walker = Walker(context, scratch, material, Use.VOLUME)
        closure, node = output_of(walker, "Volume"), walker.met.get("VolumePrincipled")
    if not isinstance(closure, Medium):
        return None
    found = {
        name: scratch.evaluate(getattr(closure, name))
        for name in ("absorption", "scattering", "emission")
    }
    if not all(is_constant for _, is_constant in found.values()):
        context.warn(
            material,
            f'on the volume "{holder.name}" only the grid varies, so its textures are left out',
        )
    # A density is for a unit of the object's own space, unless the volume says otherwise.
    gain = (
        1.0
        if holder.data.render.space == "WORLD"
        else np.sqrt(3) / max(holder.matrix_world.to_scale().length, 1e-9)
    )
    values: dict[str, Any] = {name: tuple(gain * color) for name, (color, _) in found.items()}
    names = {grid.name for grid in holder.data.grids}
    density = node.inputs["Density Attribute"].default_value if node else "density"
    values |= {"density_grid": density if density in names else None, "fire": 0.0}
    if node is not None and node.inputs["Blackbody Intensity"].default_value > 0:
        context.warn(
            material,
            f'the fire of the volume "{holder.name}" follows its density, and not its temperature',
        )
    return context.factory.make("grid_medium", path=path, anisotropy=closure.anisotropy, **values)
