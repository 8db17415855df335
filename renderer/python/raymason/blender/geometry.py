"""What one object shows: its shapes or its lamp, with their materials."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._block import Block
from . import attributes, lights, materials, meshes, strands, volumes
from .context import Context, identity
from .copies import Key
from .materials import Shading
from .motion import Motion


@dataclass
class Part:
    block: Block
    # Each with the name that it would like, if it has one.
    materials: list[tuple[str | None, Block]] = field(default_factory=list)
    needs: set[str] = field(default_factory=set)
    stretch: Any = None


class Geometry:
    """Translates the first copy of a thing."""

    def __init__(self, context: Context, motion: Motion, key: Key, copy: Any) -> None:
        self._context, self._motion, self._key, self._copy = context, motion, key, copy
        self._factory, self._object = context.factory, copy.object

    def parts(self) -> list[Part]:
        placed = self._object
        if placed.type == "LIGHT":
            light, stretch = lights.translate(self._context, placed)
            return [] if light is None else [Part(light, stretch=stretch)]
        if placed.type == "GREASEPENCIL":
            self._context.warn(placed, "Grease Pencil is not drawn")
        fluids = (it.domain_settings for it in placed.modifiers if it.type == "FLUID")
        if any(it and it.domain_type == "GAS" for it in fluids):
            self._context.warn(placed, "smoke is not drawn; open its cache as a volume object")
            return []
        # A curve, a text or a metaball comes once more, as a mesh.
        own = {
            "MESH": self._mesh,
            "CURVES": self._strands,
            "POINTCLOUD": self._strands,
            "VOLUME": self._volume,
        }
        parts = [own[placed.type]()] if self._copy.show_self and placed.type in own else []
        if self._copy.show_particles and placed.type == "MESH":
            parts += [self._hair(it) for it in placed.modifiers if it.type == "PARTICLE_SYSTEM"]
        return [it for it in parts if it is not None]

    def _slots(self) -> list[Any]:
        override = self._context.depsgraph.view_layer_eval.material_override
        return [override or slot.material for slot in self._object.material_slots] or [override]

    def _shading(self, material: Any) -> tuple[Shading, tuple[str | None, Block]]:
        context, factory = self._context, self._factory

        def made(*space: Any) -> tuple[Shading, Block]:
            key = ("material", material and material.name_full, *space)

            def work() -> tuple[Shading, Block]:
                shading = materials.translate(context, material, *space)
                return shading, factory.keep(key, "material", **shading.values)

            return factory.result(
                key, lambda it: context.has_changed(material) or "view" in it[0].needs, work
            )

        shading, block = made()
        if "texture space" in shading.needs:
            shading, block = made(attributes.texture_space(self._object.data))
        return shading, (material and material.name_full, block)

    def _shape(self, key: Hashable, needs: set[str], work: Any) -> Any:
        """What `work` gives, unless the object's shape is as it was."""
        owners = self._object, self._object.data, self._copy.parent

        def is_stale(known: tuple[set[str], Any]) -> bool:
            return not needs <= known[0] or self._context.has_changed(*owners)

        return self._factory.result(key, is_stale, lambda: (needs, work()))[1]

    def _mesh(self) -> Part | None:
        placed, factory = self._object, self._factory
        shadings, named = zip(*map(self._shading, self._slots()), strict=True)
        needs = set[str]().union(*(it.needs for it in shadings)) - {""}
        needs |= {"uv"} if self._context.depsgraph.view_layer.use_pass_uv else set()
        wanted = {it for it in needs if not it.startswith("object:")}
        original = placed.original
        is_plain = original.type == "MESH" and not original.modifiers and self._key[2] == 0
        is_plain = is_plain and not original.is_modified(self._context.depsgraph.scene, "RENDER")
        # Objects that share a mesh share its block, if they ask the same of it.
        key = (identity(placed.data), frozenset(wanted), len(named)) if is_plain else self._key

        def work() -> Any:
            mesh = placed.to_mesh() if placed.data.is_editmode else placed.data
            return meshes.translate(factory, key, mesh, wanted, len(named))

        found = self._shape((key, len(named)), wanted, work)
        if found is None:
            return None
        block, sources = found
        dicing = self._dicing()
        if dicing or any(it.displacement for it in shadings):
            displacements = [it.displacement or {} for it in shadings]
            matrix = np.array(self._copy.matrix_world)
            block = factory.keep(
                self._key,
                "diced_mesh",
                mesh=block,
                to_world=matrix,
                displacements=displacements,
                **dicing,
            )
        elif self._motion.poses and (placed.modifiers or placed.data.shape_keys):
            block = self._motion.deformed(
                factory, self._key, block, meshes.positions_of(placed.data), sources
            )
        return Part(block, list(named), needs)

    def _dicing(self) -> dict[str, Any]:
        placed, context, cycles = self._object, self._context, self._context.scene.cycles
        last = placed.modifiers[-1] if placed.modifiers else None
        is_asked = cycles.feature_set == "EXPERIMENTAL" and placed.cycles.use_adaptive_subdivision
        if not (is_asked and last and last.type == "SUBSURF"):
            return {}
        is_shown, levels = (
            (last.show_viewport, last.levels)
            if context.is_viewport
            else (last.show_render, last.render_levels)
        )
        if not is_shown:
            return {}
        view, rate = (
            context.dicing_view,
            cycles.preview_dicing_rate if context.is_viewport else cycles.dicing_rate,
        )
        is_framed = view.lens["projection"] in ("perspective", "orthographic")
        camera = {
            "to_camera": view.to_camera,
            "edge_length": max(rate * placed.cycles.dicing_rate, 0.1)
            * 2
            * abs(view.lens["reach"][0])
            / view.size[0],
            "orthographic": view.lens["projection"] == "orthographic",
            "reach": tuple(np.abs(view.lens["center"]) + view.lens["reach"]) if is_framed else None,
            "offscreen_scale": cycles.offscreen_dicing_scale,
            # Blender has made the first few already.
            "max_subdivisions": max(cycles.max_subdivisions - levels, 0),
        }
        return {"camera": camera, "smooth": last.subdivision_type == "CATMULL_CLARK"}

    def _with_one_material(self, key: Hashable, slot: int, work: Any) -> Part | None:
        slots = self._slots()
        shading, named = self._shading(slots[min(slot, len(slots) - 1)])
        block = self._shape(key, shading.needs, lambda: work(shading.needs))
        return block and Part(block, [named], shading.needs)

    def _strands(self) -> Part | None:
        translate = strands.curves if self._object.type == "CURVES" else strands.points
        return self._with_one_material(
            self._key,
            0,
            lambda needs: translate(self._context, self._key, self._object.data, needs),
        )

    def _hair(self, modifier: Any) -> Part | None:
        settings, key = modifier.particle_system.settings, (self._key, modifier.name)
        is_shown = modifier.show_viewport if self._context.is_viewport else modifier.show_render
        if not (is_shown and settings.type == "HAIR" and settings.render_type == "PATH"):
            return None
        return self._with_one_material(
            key,
            settings.material - 1,
            lambda needs: strands.particle_hair(self._context, key, self._object, modifier, needs),
        )

    def _volume(self) -> Part | None:
        context, material = self._context, self._slots()[0]
        owners = material, self._object, self._object.data, self._copy.parent
        medium = self._factory.result(
            self._key,
            lambda _: context.has_changed(*owners),
            lambda: volumes.medium(context, self._object, material),
        )
        if medium is None:
            return None
        filled = self._factory.keep(self._key, "material", interior=medium)
        return Part(
            self._factory.make("medium_box", medium=medium),
            [(material and material.name_full, filled)],
        )
