"""The scene's `settings`. What Raymason has no setting of its own for is as Cycles has it."""

from typing import Any

from .context import Context

BOUNCES = tuple(f"{kind}_bounces" for kind in ("diffuse", "glossy", "transmission", "volume"))


def picture_size(scene: Any) -> tuple[int, int]:
    render = scene.render
    width, height = (
        max(it * render.resolution_percentage // 100, 1)
        for it in (render.resolution_x, render.resolution_y)
    )
    return width, height


def border(scene: Any) -> tuple[int, int, int, int]:
    """The part that is rendered: x, y, width and height, from the top left."""
    render, (width, height) = scene.render, picture_size(scene)
    if not render.use_border:
        return 0, 0, width, height
    left, right = (int(it * width) for it in (render.border_min_x, render.border_max_x))
    bottom, top = (int(it * height) for it in (render.border_min_y, render.border_max_y))
    return left, height - top, right - left, top - bottom


def _filter(context: Context) -> Any:
    make, cycles = context.factory.make, context.scene.cycles
    if cycles.pixel_filter_type == "GAUSSIAN":
        return make("gaussian", stddev=cycles.filter_width / 4)
    return (
        make("box")
        if cycles.pixel_filter_type == "BOX"
        else make("blackman_harris", radius=cycles.filter_width)
    )


def _bounces(cycles: Any) -> dict[str, int | None]:
    """A limit that the total comes to first is left out, since counting takes time."""
    limits = {name: getattr(cycles, name) for name in BOUNCES}
    return {name: it if it < cycles.max_bounces else None for name, it in limits.items()}


def _report_lacking(context: Context) -> None:
    cycles = context.scene.cycles
    lacking = {
        "the direct clamp is left out": cycles.sample_clamp_direct > 0,
        "Fast GI is left out": cycles.use_fast_gi,
        "paths still find the caustics that are turned off": not (
            cycles.caustics_reflective and cycles.caustics_refractive
        ),
    }
    for message in filter(lacking.get, lacking):
        context.warn(context.scene, message)


def settings(context: Context) -> dict[str, Any]:
    scene, (width, height) = context.scene, context.view.size
    cycles, own, is_transparent = scene.cycles, scene.raymason, scene.render.film_transparent
    samples = (
        own.preview_samples
        if context.is_viewport
        else context.depsgraph.view_layer.samples or own.samples
    )
    _report_lacking(context)
    x, y, columns, rows = border(scene)
    is_cropped = scene.render.use_border and not context.is_viewport
    return {
        "width": width,
        "height": height,
        "crop": [x / width, y / height, (x + columns) / width, (y + rows) / height]
        if is_cropped
        else None,
        "samples": samples,
        "seed": (own.seed + own.use_animated_seed * scene.frame_current * 7919) % 2**31,
        # No bounce at all is direct light, which is a path of two segments.
        "max_depth": cycles.max_bounces + 2,
        **_bounces(cycles),
        "clamp_indirect": cycles.sample_clamp_indirect or None,
        "blur_glossy": cycles.blur_glossy,
        "filter": _filter(context),
        "transparent": is_transparent,
        "transparent_glass": is_transparent and cycles.film_transparent_glass,
        "transparent_roughness": cycles.film_transparent_roughness,
    }
