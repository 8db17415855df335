"""with_mitsuba.py SCENE.xml FOLDER SAMPLES SEED...: writes SEED.exr and SEED.seconds."""

import sys
import time
from pathlib import Path

import mitsuba as mi


def main(source: str, folder: str, samples: str, *seeds: str) -> None:
    mi.set_variant("llvm_ad_rgb")
    scene = mi.load_file(source)
    own = scene.sensors()[0]
    width, height = own.film().size()
    # The scene's own camera, with Mitsuba's best sampler and the box filter that the others have.
    film = {"type": "hdrfilm", "width": width, "height": height, "rfilter": {"type": "box"}}
    lens = mi.traverse(own)
    names = {"x_fov": "fov", "aperture_radius": "aperture_radius", "near_clip": "near_clip"}
    if "aperture_radius" in lens:
        names["focus_distance"] = "focus_distance"
    kind = {"ThinLensCamera": "thinlens", "OrthographicCamera": "orthographic"}
    sensor = mi.load_dict(
        {
            "type": kind.get(own.class_name(), "perspective"),
            "to_world": mi.ScalarTransform4f(own.world_transform().matrix.numpy().reshape(4, 4)),
            "film": film,
            "sampler": {"type": "multijitter", "sample_count": int(samples)},
            **{name: mi.Float(lens[key])[0] for key, name in names.items() if key in lens},
        }
    )
    # The first render compiles the kernel.
    for seed in ("0", *seeds):
        start = time.perf_counter()
        picture = mi.Bitmap(mi.render(scene, sensor=sensor, seed=int(seed)))
        Path(folder, f"{seed}.seconds").write_text(str(time.perf_counter() - start))
        picture.write(str(Path(folder, f"{seed}.exr")))


if __name__ == "__main__":
    main(*sys.argv[1:])
