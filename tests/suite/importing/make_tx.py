"""Has OpenImageIO write tiled pictures in the folder given, and what it reads of each level.

A level is NAME.LEVEL.raw: its width, height and channels, and then its values, all as floats.
"""

import sys
from pathlib import Path

import bpy
import numpy as np

# The name, the size, the channels, the type of the values, the compression and the tiles' side.
PICTURES = [
    ("bytes.tx", (512, 512), 3, "uint8", "zip", 64),
    ("odd.tx", (333, 517), 3, "uint8", "lzw", 32),
    ("alpha.tx", (300, 200), 4, "uint8", "zip", 64),
    ("grey.tx", (260, 130), 1, "uint8", "none", 64),
    ("grey_alpha.tx", (260, 130), 2, "uint16", "zip", 128),
    ("words.tx", (257, 255), 3, "uint16", "zip", 64),
    ("floats.tx", (400, 100), 4, "float", "zip", 64),
    ("halves.exr", (333, 517), 4, "half", "piz", 64),
    ("floats.exr", (256, 128), 3, "float", "zip", 32),
    ("grey.exr", (300, 300), 1, "half", "zips", 64),
]


def write(folder: Path) -> None:
    bpy.utils.expose_bundled_modules()
    import OpenImageIO as oiio

    random = np.random.default_rng(1)
    for name, (width, height), channels, kind, compression, side in PICTURES:
        values = random.random((height, width, channels), np.float32)
        if channels % 2 == 0:
            values[..., :-1] *= values[..., -1:]
        source = oiio.ImageBuf(values)
        source.specmod().alpha_channel = channels - 1 if channels % 2 == 0 else -1
        config = oiio.ImageSpec()
        config.set_format(kind)
        config.attribute("compression", compression)
        config.tile_width = config.tile_height = side
        path = str(folder / name)
        if not oiio.ImageBufAlgo.make_texture(oiio.MakeTxTexture, source, path, config):
            sys.exit(oiio.geterror())
        file = oiio.ImageInput.open(path)
        for level in range(max(width, height).bit_length()):
            read = file.read_image(0, level, 0, channels, oiio.FLOAT)
            rows, columns, count = read.shape
            numbers = np.concatenate([[columns, rows, count], read.ravel()])
            numbers.astype("<f4").tofile(f"{path}.{level}.raw")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
