"""The rules for image and environment textures."""

import hashlib
import os
import re
from typing import Any

import bpy
import numpy as np

from ..._block import Block
from ..._errors import Error
from ..factory import Factory
from .inputs import position, uv
from .tree import Place, Rule
from .values import coordinates

# What Cycles shows where a picture is missing.
MISSING = (1.0, 0.0, 1.0)
WRAPS = {"REPEAT": "repeat", "MIRROR": "mirror", "EXTEND": "clamp", "CLIP": "clamp"}
FILTERS = {"Closest": "nearest", "Cubic": "cubic"}
COLOR_SPACES = {"sRGB": "srgb", "Linear Rec.709": "linear"}


def file_of(data: Any) -> str:
    return os.path.normpath(str(bpy.path.abspath(data.filepath, library=data.library)))


def _frame_file(place: Place) -> str:
    path, user = file_of(place.node.image), place.node.image_user
    count = max(user.frame_duration, 1)
    frame = place.walker.context.scene.frame_current - user.frame_start
    frame = (
        (frame % count if user.use_cyclic else min(max(frame, -1), count - 1))
        + 1
        + user.frame_offset
    )
    folder, name = os.path.split(path)
    stem, ending = os.path.splitext(name)
    return os.path.join(
        folder, re.sub(r"\d+(?=\D*$)", lambda it: f"{frame:0{len(it[0])}}", stem) + ending
    )


def _from_pixels(place: Place, channel: str) -> dict[str, Any]:
    """A PFM file, which like Blender has its rows from the bottom."""
    image = place.node.image
    (width, height), has_alpha = image.size, image.channels == 4
    pixels = np.empty((width * height, image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    if channel == "alpha":
        kind, values = "Pf", pixels[:, 3] if has_alpha else np.ones(len(pixels))
    else:
        kind, values = ("PF", pixels[:, :3]) if image.channels >= 3 else ("Pf", pixels[:, 0])
    head = f"{kind}\n{width} {height}\n-1\n".encode()
    # Blender keeps floats linear, and bytes as they are.
    space = {"color_space": "linear"} if image.is_float or channel == "alpha" else {}
    return {
        "path": _spilled(place, head + values.astype("<f4").tobytes(), ".pfm"),
        "channel": "rgb",
    } | space


def _spilled(place: Place, contents: bytes, ending: str) -> str:
    """A file for the texture cache to read, named for its contents."""
    folder = place.walker.context.folder
    path = folder / (hashlib.sha1(contents, usedforsecurity=False).hexdigest() + ending)
    if not path.exists():
        folder.mkdir(exist_ok=True)
        path.write_bytes(contents)
    return str(path)


def _sources(place: Place, channel: str) -> dict[int, dict[str, Any]]:
    """The file of each UDIM tile, or of 0 for a picture that is one block."""
    image = place.node.image
    ending = os.path.splitext(image.filepath)[1].lower()
    ending = ending if ending[1:].isalnum() else ""
    if image.source == "TILED":
        if image.is_dirty or any(tile.is_generated_tile for tile in image.tiles):
            place.warn("shows only the tiles that are saved or packed")
        if image.packed_files:
            return {
                it.tile_number: {"path": _spilled(place, it.packed_file.data, ending)}
                for it in image.packed_files
            }
        names = {
            it.number: f"u{(it.number - 1001) % 10 + 1}_v{(it.number - 1001) // 10 + 1}"
            for it in image.tiles
        }
        files = {
            number: file_of(image).replace("<UDIM>", str(number)).replace("<UVTILE>", name)
            for number, name in names.items()
        }
        return {number: {"path": path} for number, path in files.items() if _is_readable(path)}
    is_converted = (
        not image.colorspace_settings.is_data and image.colorspace_settings.name not in COLOR_SPACES
    )
    if (
        image.source in ("GENERATED", "MOVIE")
        or image.is_dirty
        or (is_converted and image.is_float)
    ):
        if image.source == "MOVIE":
            place.warn("shows only one frame of its movie")
        return {0: _from_pixels(place, channel)} if image.size[0] else {}
    if is_converted:
        place.warn(f"reads the colour space {image.colorspace_settings.name} as sRGB")
    path = _frame_file(place) if image.source == "SEQUENCE" else file_of(image)
    if image.packed_file is not None:
        path = _spilled(place, image.packed_file.data, ending)
    if _is_readable(path):
        return {0: {"path": path}}
    # Blender knows more formats.
    return {0: _from_pixels(place, channel)} if os.path.isfile(path) and image.size[0] else {}


def _is_readable(path: str) -> bool:
    scratch = Factory()
    try:
        scratch.check(scratch.make("image", path=path))
    except Error:
        return False
    return True


def _opacity(place: Place, channel: str) -> dict[str, Any]:
    """In Cycles a colour is multiplied by its alpha, unless that is used too."""
    image = place.node.image
    if channel == "alpha" or image.colorspace_settings.is_data:
        return {}
    is_opacity = image.alpha_mode in ("STRAIGHT", "PREMUL")
    is_used = any(it.name == "Alpha" and it.is_linked for it in place.node.outputs)
    if image.filepath.lower().endswith(".exr"):
        return {"color_space": "color", "divide_by_alpha": is_opacity and is_used}
    return {"channel": "premultiplied"} if is_opacity and not is_used else {}


def pictures(place: Place, channel: str, wrap: str) -> dict[int, Block]:
    image = place.node.image
    sources = _sources(place, channel) if image is not None else {}
    if image is not None and not sources:
        place.warn(f"cannot read {file_of(image)}")
    if not sources:
        return {}
    space = image.colorspace_settings
    values = {
        "color_space": "linear" if space.is_data else COLOR_SPACES.get(space.name, "srgb"),
        "filter": FILTERS.get(place.node.interpolation),
        "channel": channel,
    } | _opacity(place, channel)
    wraps = dict.fromkeys(("wrap_u", "wrap_v"), "clamp" if image.source == "TILED" else wrap)
    return {
        number: place.factory.make("image", **values | wraps | source)
        for number, source in sources.items()
    }


def _laid_out(place: Place, channel: str) -> Any:
    node, missing = place.node, MISSING if channel == "rgb" else 1.0
    tiles = pictures(place, channel, WRAPS[node.extension])
    vector, picture = coordinates(place, uv), tiles.pop(0, missing)
    is_plain = node.projection == "FLAT" and node.extension != "CLIP" and vector is uv(place)
    if not tiles and (is_plain or picture is missing):
        return picture
    listed = [{"number": number, "picture": tile} for number, tile in tiles.items()]
    return place.block(
        "cycles_image_texture",
        picture=picture,
        tiles=listed,
        vector=vector,
        clip=node.extension == "CLIP",
    )


def image_texture(place: Place, output: str) -> Any:
    image = place.node.image
    if output == "alpha":
        return (
            1.0 if image is not None and image.alpha_mode == "NONE" else _laid_out(place, "alpha")
        )
    return _laid_out(place, "rgb")


def environment_texture(place: Place, output: str) -> Any:
    picture = pictures(place, "rgb", "repeat").get(0)
    if picture is None:
        return MISSING
    return place.block(
        "cycles_environment_texture", picture=picture, vector=coordinates(place, position)
    )


RULES: dict[str, Rule] = {"TexImage": image_texture, "TexEnvironment": environment_texture}
