"""Blender's render passes, from those of a picture."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _native
from .._picture import Picture
from .attributes import Array

# What Blender's depth is where there is nothing.
FAR = 1e10
OWN_LIGHT_PASSES = (
    "emission",
    "direct",
    "indirect",
    "diffuse",
    "specular",
    "transmission",
    "volume",
)
LACKING = (
    *(
        f"{lobe}_{part}"
        for lobe in ("diffuse", "glossy", "transmission")
        for part in ("direct", "indirect", "color")
    ),
    *("emit", "environment", "ambient_occlusion", "vector", "material_index", "cryptomatte_asset"),
)


@dataclass(frozen=True)
class Pass:
    name: str
    channels: str
    kind: str
    # The picture's passes that it is made from.
    sources: tuple[str, ...]
    read: Callable[[Picture], Array]


def _plain(name: str, channels: str, kind: str, source: str, gain: float = 1.0) -> Pass:
    return Pass(name, channels, kind, (source,), lambda picture: picture[source] * gain)


def for_alpha(scene: Any) -> tuple[str, ...]:
    """The passes that `with_alpha` needs."""
    return () if scene.render.film_transparent else ("holdout",)


def with_alpha(picture: Picture) -> Array:
    """Opaque film has holes only at holdouts, but a picture's alpha says where its shapes are."""
    if "holdout" not in picture:
        return picture.rgba
    return np.dstack([picture.rgb, (1 - picture["holdout"]).clip(0, 1)])


def exposed(rgba: Array, scene: Any) -> Array:
    return rgba * np.array([scene.cycles.film_exposure] * 3 + [1], np.float32)


def _mist(picture: Picture, scene: Any) -> Array:
    mist = scene.world.mist_settings
    distance = np.linalg.norm(
        picture["position"] - np.array(scene.camera.matrix_world.translation), axis=2
    )
    share = ((distance - mist.start) / max(mist.depth, 1e-9)).clip(0, 1)
    share **= {"QUADRATIC": 2, "LINEAR": 1, "INVERSE_QUADRATIC": 0.5}[mist.falloff]
    return np.where(picture["depth"] > 0, share, 1)


def _object_index(picture: Picture, objects: dict[str, Any]) -> Array:
    def index(name: str | None) -> int:
        found = name and (objects.get(name) or objects.get(name.partition("[")[0]))
        return found.pass_index if found else 0

    ids, places = np.unique(picture["object_id"], return_inverse=True)
    indices = np.array([index(picture.names.get(it)) for it in ids.tolist()])
    return np.asarray(indices[places]).reshape(picture["object_id"].shape)


def _shadow_catcher(picture: Picture) -> Array:
    if "shadow_catcher" not in picture:
        return np.ones_like(picture.rgb)
    shadowed, bare = picture["shadow_catcher"][..., :3], picture["shadow_catcher"][..., 3:6]
    return np.asarray(np.divide(shadowed, bare, out=np.ones_like(bare), where=bare > 0))


def _light_group(number: int, name: str, gain: float) -> Pass:
    def read(picture: Picture) -> Array:
        return (
            picture[f"light_{number}"] * gain if f"light_{number}" in picture else picture.rgb * 0
        )

    return Pass(f"Combined_{name}", "RGB", "COLOR", ("light_groups",), read)


def _cryptomatte(kind: str, pair: int) -> Pass:
    def read(picture: Picture) -> Array:
        return picture[kind][..., 4 * pair : 4 * pair + 4]

    return Pass(f"{kind}{pair:02}", "rgba", "COLOR", ("cryptomatte",), read)


def passes_of(scene: Any, layer: Any, objects: dict[str, Any]) -> Iterator[Pass]:
    gain = scene.cycles.film_exposure
    yield Pass(
        "Combined", "RGBA", "COLOR", for_alpha(scene), lambda it: exposed(with_alpha(it), scene)
    )
    if layer.use_pass_z:
        yield Pass(
            "Depth",
            "Z",
            "VALUE",
            ("depth",),
            lambda it: np.where(it["depth"] > 0, it["depth"], FAR),
        )
    if layer.use_pass_mist and scene.world:
        yield Pass("Mist", "Z", "VALUE", ("depth", "position"), lambda it: _mist(it, scene))
    if layer.use_pass_position:
        yield _plain("Position", "XYZ", "VECTOR", "position")
    if layer.use_pass_normal:
        yield _plain("Normal", "XYZ", "VECTOR", "normal")
    if layer.use_pass_uv:
        yield Pass(
            "UV",
            "UVA",
            "VECTOR",
            ("uv", "depth"),
            lambda it: np.dstack([it["uv"], it["depth"] > 0]),
        )
    if layer.use_pass_object_index:
        yield Pass("IndexOB", "X", "VALUE", ("object_id",), lambda it: _object_index(it, objects))
    if layer.cycles.use_pass_shadow_catcher:
        yield Pass("Shadow Catcher", "RGB", "COLOR", (), _shadow_catcher)
    if layer.cycles.denoising_store_passes:
        yield _plain("Denoising Normal", "XYZ", "VECTOR", "normal")
        yield _plain("Denoising Albedo", "RGB", "COLOR", "albedo")
    for kind in ("Object", "Material"):
        if getattr(layer, f"use_pass_cryptomatte_{kind.lower()}"):
            pairs = min((layer.pass_cryptomatte_depth + 1) // 2, 3)
            yield from (_cryptomatte(f"Crypto{kind}", pair) for pair in range(pairs))
    yield from (_light_group(number, it.name, gain) for number, it in enumerate(layer.lightgroups))
    for name in OWN_LIGHT_PASSES:
        if getattr(layer.raymason, f"use_pass_{name}"):
            yield _plain(name.title(), "RGB", "COLOR", name, gain)


def lacking(layer: Any) -> list[str]:
    """The passes that are asked for and cannot be given."""
    return [name.replace("_", " ") for name in LACKING if getattr(layer, f"use_pass_{name}")]


def manifests(picture: Picture, layer: Any) -> dict[str, str]:
    """The metadata by which a compositor finds a matte from its name."""
    found: dict[str, str] = {}
    for kind, entries in picture._parts["manifests"]:
        if kind.startswith("Crypto"):
            name = f"{layer.name}.{kind}"
            prefix = f"cryptomatte/{_native.cryptomatte_key(name)}/"
            manifest = json.dumps({it: f"{bits:08x}" for bits, it in entries})
            values = {
                "name": name,
                "hash": "MurmurHash3_32",
                "conversion": "uint32_to_float32",
                "manifest": manifest,
            }
            found |= {prefix + key: value for key, value in values.items()}
    return found
