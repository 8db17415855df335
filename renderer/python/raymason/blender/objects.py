"""Objects as nodes: where they are, which rays meet them, and which lamps reach them."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._block import Block
from .._errors import Error
from . import attributes
from .context import Context
from .copies import Copies, Key
from .geometry import Geometry, Part
from .motion import Motion, times, transform

RAYS = ("camera", "shadow", "diffuse", "glossy", "transmission", "volume_scatter")


@dataclass
class Thing:
    parts: list[Part]
    # The object, and its instancer if it has one.
    owners: list[Any]
    lighting: dict[str, Any]
    attributes: dict[str, Any]
    # Those that geometry nodes gave its instancer's instances, and the `id` of each.
    of_instances: dict[str, Any]


def _lighting(context: Context, owners: list[Any], parts: list[Part]) -> dict[str, Any]:
    layer = context.depsgraph.view_layer
    hidden = {ray for ray in RAYS if not all(getattr(it, f"visible_{ray}") for it in owners)}
    is_holdout = any(it.is_holdout for it in owners) or owners[-1].holdout_get(view_layer=layer)
    is_holdout |= any("holdout" in part.needs and len(part.materials) == 1 for part in parts)
    if not is_holdout and owners[-1].indirect_only_get(view_layer=layer):
        hidden.add("camera")
    is_lamp = not any(part.materials for part in parts)
    return {
        "hidden_from": sorted(
            ray.removesuffix("_scatter") for ray in hidden - ({"shadow"} if is_lamp else set())
        ),
        "holdout": is_holdout and not is_lamp or None,
        "shadow_catcher": not (is_holdout or is_lamp)
        and any(it.is_shadow_catcher for it in owners)
        or None,
        "light_group": light_group(
            context, next((it.lightgroup for it in owners if it.lightgroup), "")
        ),
    }


def light_group(context: Context, name: str) -> str | None:
    """Its number, since a name in Blender may have any letters."""
    number = context.depsgraph.view_layer.lightgroups.find(name) if name else -1
    return None if number < 0 else str(number)


def _visit(context: Context, motion: Motion, key: Key, copy: Any) -> Thing | None:
    placed = copy.object
    if context.space is not None and not (copy.parent or placed).visible_in_viewport_get(
        context.space
    ):
        return None
    try:
        parts = Geometry(context, motion, key, copy).parts()
    except Error as error:
        context.warn(placed, f"it is left out: {error}")
        return None
    if not parts:
        return None
    owners = [it.original for it in (copy.instance_object or placed, copy.parent) if it is not None]
    needs = {need for part in parts for need in part.needs if need.startswith("object:")}
    evaluated = [placed, *([copy.parent] if copy.is_instance else [])]
    values = {need: attributes.of_object(need, *evaluated) for need in needs}
    values = {name: it for name, it in values.items() if it is not None}
    stored = attributes.of_instances(copy.parent, needs) if copy.is_instance and needs else {}
    return Thing(parts, owners, _lighting(context, owners, parts), values, stored)


def _of_copies(
    copies: Copies[Any], rows: list[int], needs: set[str], stored: dict[str, Any]
) -> dict[str, Any]:
    columns: dict[str, Callable[[], Any]] = {
        "object:random": lambda: attributes.unit(copies.random_ids[rows]),
        "object:instancer_generated": lambda: copies.column("orco", 3)[rows] * 0.5 + 0.5,
        "object:instancer_uv": lambda: copies.column("uv", 2)[rows],
    }
    found = {name: column() for name, column in columns.items() if name in needs}
    if wanted := needs & stored.keys():
        # The outermost of nested instances comes last.
        ids, order = copies.ids[rows], np.argsort(stored["id"])
        outermost = ids[np.arange(len(ids)), (ids != np.iinfo(np.int32).max).sum(axis=1) - 1]
        places = order[
            np.searchsorted(stored["id"], outermost, sorter=order).clip(0, len(order) - 1)
        ]
        found |= {name: stored[name][places] for name in wanted}
    return found


def _linked(
    collection: Any, names: dict[Any, list[str]], nothing: str
) -> dict[str, list[str]] | None:
    """`nothing` names a node without a shape, since an empty list would include all."""
    if collection is None:
        return None
    found: dict[str, list[str]] = {}
    entries = [
        ([it], entry)
        for it, entry in zip(collection.objects, collection.collection_objects, strict=True)
    ]
    entries += [
        (it.all_objects, entry)
        for it, entry in zip(collection.children, collection.collection_children, strict=True)
    ]
    for members, entry in entries:
        state = entry.light_linking.link_state.lower()
        found.setdefault(state, [nothing] if state == "include" else []).extend(
            name for it in members for name in names[it]
        )
    excluded = sorted(set(found.get("exclude", [])))
    return {"include": sorted(set(found.get("include", [])) - set(excluded)), "exclude": excluded}


def _placing(
    context: Context, key: Any, part: Part, matrices: Any, per_copy: dict[str, Any]
) -> dict[str, Any]:
    factory, (steps, count) = context.factory, matrices.shape[:2]
    matrices = matrices if part.stretch is None else matrices @ part.stretch
    if count == 1 and not per_copy:
        return {"object": part.block, "transform": transform(factory, key, matrices[:, 0])}
    instances = factory.keep(
        key,
        "instances",
        object=part.block,
        matrices=matrices.reshape(-1, 16),
        times=times(steps) if steps > 1 else None,
        tables=attributes.tables(factory, key, per_copy),
    )
    return {"object": instances}


def translate(context: Context, motion: Motion, camera: str) -> dict[str, Any]:
    """Adds all objects to the scene, and gives the object behind the name of each node."""
    factory = context.factory
    copies = Copies(context.depsgraph, lambda key, copy: _visit(context, motion, key, copy))
    nodes, names = [], defaultdict[Any, list[str]](list)
    for key, (thing, rows) in copies.things.items():
        for number, part in enumerate(thing.parts if thing else []):
            assert thing is not None
            name = factory.free_name("/".join(dict.fromkeys(filter(None, key[:2]))))
            nodes.append((name, key, number, thing, part, rows))
            for owner in thing.owners:
                names[owner].append(name)
    materials: dict[Block, str | None] = {}
    for name, key, number, thing, part, rows in nodes:
        per_copy = _of_copies(copies, rows, part.needs, thing.of_instances) if key[0] else {}
        values = _placing(
            context, ("node", key, number), part, motion.matrices(key, copies, rows), per_copy
        )
        slots = [block for _, block in part.materials]
        values |= {"material": slots[0]} if len(slots) == 1 else {"materials": slots or None}
        links = [it.light_linking for it in thing.owners]
        for param, kind in (("light_linking", "receiver"), ("shadow_linking", "blocker")):
            collection = next(
                filter(None, (getattr(it, f"{kind}_collection") for it in links)), None
            )
            values[param] = _linked(collection, names, camera)
        node = factory.keep(
            (key, number), "node", attributes=thing.attributes or None, **values, **thing.lighting
        )
        factory.add(name, node)
        materials |= {block: wish for wish, block in part.materials}
    for block, wish in materials.items():
        if wish is not None:
            factory.add(factory.free_name(wish), block)
    return {name: thing.owners[0] for name, _, _, thing, _, _ in nodes}
