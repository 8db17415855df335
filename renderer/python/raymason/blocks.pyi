# Written by `python -m raymason.stubs`.
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias

from numpy.typing import ArrayLike, NDArray

from ._block import Block

_Numbers: TypeAlias = ArrayLike
_Path: TypeAlias = str | PathLike[str]
_Table: TypeAlias = Mapping[str, Any]

def __getattr__(name: str) -> type[Block]: ...

class attribute(Block):
    """The geometry's vertex colours, or any other attribute.

    Args:
        name (string; default 'color'): The attribute's name.
        channel (choice; 'rgb', 'red', 'green', 'blue', 'alpha', 'luminance',
            'premultiplied'; default 'rgb'): Which part of it to take.
        fallback (input<color>; default [1.0, 1.0, 1.0]): The result on geometry that has no
            such attribute.
    """
    name: Any
    channel: Any
    fallback: Any
    def __init__(
        self,
        *,
        name: str = ...,
        channel: Literal["rgb", "red", "green", "blue", "alpha", "luminance", "premultiplied"] = ...,
        fallback: _Numbers | str | Block = ...,
    ) -> None: ...

class bevel(Block):
    """A normal that rounds the sharp edges of an object, for the `normal` of a surface.

    Args:
        radius (input<float>; m; min 0; default 0.05): How far from an edge the rounding
            reaches.
        samples (int; min 1; max 256; default 4): How many rays it traces each time that it
            is evaluated.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space, as from
            a `normal_map` or a `bump`. Zero means the surface's own.
    """
    radius: Any
    samples: Any
    normal: Any
    def __init__(
        self,
        *,
        radius: float | str | Block = ...,
        samples: int | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class blackman_harris(Block):
    """The four-term Blackman-Harris window: smooth, and sharper than `gaussian`.

    Args:
        radius (float; pixels; min 0.01; max 64; default 1.5): How far it reaches from the
            pixel's centre.
    """
    radius: Any
    def __init__(
        self,
        *,
        radius: float | Block = ...,
    ) -> None: ...

class block_vector(Block):
    """A list of blocks, such as the children of a node.

    Args:
        items (list of ref<Any>): The blocks, in order.
    """
    items: Any
    def __init__(
        self,
        *,
        items: Sequence[str | Block] | NDArray[Any] = ...,
    ) -> None: ...

class box(Block):
    """Counts all within a square alike. It is sharp, and leaves steps on thin bright lines.

    Args:
        radius (float; pixels; min 0.01; max 64; default 0.5): How far it reaches from the
            pixel's centre.
    """
    radius: Any
    def __init__(
        self,
        *,
        radius: float | Block = ...,
    ) -> None: ...

class bump(Block):
    """The normal that a surface would have if a height moved it outwards.

    Args:
        height (input<float>; default 0.0): The height, which is read as data. It is
            evaluated three to five times.
        strength (input<float>; default 1.0): How far a height of 1 moves the surface, in
            scene units.
        uv_set (string; default ''): The texture coordinates that `height` gets as its
            first. Name a set here, not in `height`.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space, as from
            a `normal_map` or a `bump`. Zero means the surface's own.
    """
    height: Any
    strength: Any
    uv_set: Any
    normal: Any
    def __init__(
        self,
        *,
        height: float | str | Block = ...,
        strength: float | str | Block = ...,
        uv_set: str = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class channel(Block):
    """Takes one number from a colour or a vector.

    Args:
        input (input<color>; default [0.0, 0.0, 0.0]): The colour or vector.
        channel (choice; 'red', 'green', 'blue', 'luminance'; default 'red'): The number to
            take.
    """
    input: Any
    channel: Any
    def __init__(
        self,
        *,
        input: _Numbers | str | Block = ...,
        channel: Literal["red", "green", "blue", "luminance"] = ...,
    ) -> None: ...

class checker(Block):
    """A chequerboard, with two squares each way in the unit square.

    Args:
        color0 (input<color>; default [0.8, 0.8, 0.8]): The colour of the square at the
            origin.
        color1 (input<color>; default [0.2, 0.2, 0.2]): The colour of its neighbours.
        uv_set (string; default ''): The name of the texture coordinates. Empty means the
            geometry's first.
        uv_scale (vector2; default [1.0, 1.0]): How many times the pattern fits in the unit
            square, each way.
        uv_rotate (float; degrees; default 0.0): Turns the coordinates anticlockwise, after
            they are scaled.
        uv_offset (vector2; default [0.0, 0.0]): Added to the coordinates last.
        uv_matrix (list of float): Six numbers `a` to `f` that first make `a u + b v + c` of
            u, and `d u + e v + f` of v.
    """
    color0: Any
    color1: Any
    uv_set: Any
    uv_scale: Any
    uv_rotate: Any
    uv_offset: Any
    uv_matrix: Any
    def __init__(
        self,
        *,
        color0: _Numbers | str | Block = ...,
        color1: _Numbers | str | Block = ...,
        uv_set: str = ...,
        uv_scale: _Numbers | Block = ...,
        uv_rotate: float | Block = ...,
        uv_offset: _Numbers | Block = ...,
        uv_matrix: Sequence[float | Block] | NDArray[Any] = ...,
    ) -> None: ...

class clouds(Block):
    """Soft clouds on a clear ground.

    Args:
        color0 (input<color>; default [0.08, 0.22, 0.7]): The colour between the clouds.
        color1 (input<color>; default [1.0, 1.0, 1.0]): The colour of the clouds.
        cover (input<float>; min 0; max 1; default 0.5): About how much they cover.
        softness (float; min 0.01; max 1; default 0.5): How gradual their edges are.
        octaves (int; min 1; max 12; default 5): How many layers of detail there are.
        space (choice; 'object', 'world', 'uv'; default 'object'): The coordinates that the
            pattern is laid out in.
        scale (vector; default [2.0, 2.0, 2.0]): How many features fit in a unit, along each
            axis.
        seed (int; min 0; default 0): Each number gives another pattern of the same kind.
    """
    color0: Any
    color1: Any
    cover: Any
    softness: Any
    octaves: Any
    space: Any
    scale: Any
    seed: Any
    def __init__(
        self,
        *,
        color0: _Numbers | str | Block = ...,
        color1: _Numbers | str | Block = ...,
        cover: float | str | Block = ...,
        softness: float | Block = ...,
        octaves: int | Block = ...,
        space: Literal["object", "world", "uv"] = ...,
        scale: _Numbers | Block = ...,
        seed: int | Block = ...,
    ) -> None: ...

class coated_diffuse(Block):
    """Plastic, paint or varnished wood: a matte base under a clear coat.

    Args:
        color (input<color>; min 0; max 1; default [0.5, 0.5, 0.5]): The share of light that
            the base reflects.
        specular (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]): Tints what the coat
            reflects.
        ior (input<float>; min 1; max 4; default 1.5): The coat's index of refraction.
        nonlinear (bool; default False): Whether each bounce inside the coat deepens the
            colour, as varnish really does.
        roughness (input<float>; min 0; max 1; default 0.0): From 0 for a polished coat to 1
            for a matte one. Its square is the distribution's alpha.
        distribution (choice; 'ggx', 'beckmann'; default 'ggx'): How the coat's slopes are
            spread.
        multiple_scattering (bool; default True): Whether light that bounces between the
            bumps is kept. Without it, rough is darker.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space, as from
            a `normal_map` or a `bump`. Zero means the surface's own.
    """
    color: Any
    specular: Any
    ior: Any
    nonlinear: Any
    roughness: Any
    distribution: Any
    multiple_scattering: Any
    normal: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        specular: _Numbers | str | Block = ...,
        ior: float | str | Block = ...,
        nonlinear: bool | Block = ...,
        roughness: float | str | Block = ...,
        distribution: Literal["ggx", "beckmann"] = ...,
        multiple_scattering: bool | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class conductor(Block):
    """A metal or a mirror.

    Args:
        color (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]): The colour when seen
            head on. With `eta` and `k`, or without `fresnel`, a tint at all angles.
        eta (color; min 0; max 1000): The measured index of refraction. It goes with `k`.
        k (color; min 0; max 1000): The measured extinction coefficient. It goes with `eta`.
        fresnel (bool; default True): Whether it reflects more towards its edge, as real
            metals do.
        roughness (input<float>; min 0; max 1; default 0.0): From 0 for polished to 1 for
            matte. Its square is the distribution's alpha.
        roughness_v (input<float>; min 0; max 1): The roughness along v, for a brushed look.
            Then `roughness` is that along u.
        distribution (choice; 'ggx', 'beckmann'; default 'ggx'): How the slopes are spread.
        multiple_scattering (bool; default True): Whether light that bounces between the
            bumps is kept. Without it, rough is darker.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space, as from
            a `normal_map` or a `bump`. Zero means the surface's own.
    """
    color: Any
    eta: Any
    k: Any
    fresnel: Any
    roughness: Any
    roughness_v: Any
    distribution: Any
    multiple_scattering: Any
    normal: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        eta: _Numbers | str | Block | None = ...,
        k: _Numbers | str | Block | None = ...,
        fresnel: bool | Block = ...,
        roughness: float | str | Block = ...,
        roughness_v: float | str | Block | None = ...,
        distribution: Literal["ggx", "beckmann"] = ...,
        multiple_scattering: bool | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class coordinates(Block):
    """Where the shading point is, or which way it faces.

    Args:
        kind (choice; 'uv', 'position', 'object_position', 'normal', 'view'; default 'uv'):
            The vector to give.
        uv_set (string; default ''): For `uv`, the name of the texture coordinates. Empty
            means the geometry's first.
    """
    kind: Any
    uv_set: Any
    def __init__(
        self,
        *,
        kind: Literal["uv", "position", "object_position", "normal", "view"] = ...,
        uv_set: str = ...,
    ) -> None: ...

class cube(Block):
    """A box. Each side shows the whole of a texture.

    Args:
        size (vector; m; min 0; default [2.0, 2.0, 2.0]): Width, height and depth.
        flip_normals (bool; default False): Swaps front and back.
    """
    size: Any
    flip_normals: Any
    def __init__(
        self,
        *,
        size: _Numbers | Block = ...,
        flip_normals: bool | Block = ...,
    ) -> None: ...

class curves(Block):
    """Round wires or hairs through given points.

    Args:
        points (array<point>): The points of all curves, one curve after another.
        counts (array<index>): How many points each curve has. Left out, all are one curve.
        radius (float; m; min 0; default 0.01): Half the thickness, unless `radii` is given.
        radii (array<float>; m): Half the thickness at each point.
        uvs (array<vector2>): The texture coordinates of each point.
        tables (list of ref<DataTable>): Further attributes, with a value for each point.
        basis (choice; 'linear', 'catmull_rom', 'bspline'; default 'linear'): How a curve
            follows its points.
        steps (int; min 1; max 256; default 4): Into how many straight pieces a smooth curve
            is cut between two points.
    """
    points: Any
    counts: Any
    radius: Any
    radii: Any
    uvs: Any
    tables: Any
    basis: Any
    steps: Any
    def __init__(
        self,
        *,
        points: _Numbers = ...,
        counts: _Numbers = ...,
        radius: float | Block = ...,
        radii: _Numbers = ...,
        uvs: _Numbers = ...,
        tables: Sequence[str | Block] | NDArray[Any] = ...,
        basis: Literal["linear", "catmull_rom", "bspline"] = ...,
        steps: int | Block = ...,
    ) -> None: ...

class cycles_add_shader(Block):
    """The sum of two surfaces. Unlike any other surface it can give back more light than it
    gets.

    Args:
        a (surface; default [0.0, 0.0, 0.0]): One surface.
        b (surface; default [0.0, 0.0, 0.0]): The other.
    """
    a: Any
    b: Any
    def __init__(
        self,
        *,
        a: _Numbers | str | Block = ...,
        b: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_blackbody(Block):
    """The colour of a hot body, with a luminance of about 1.

    Args:
        temperature (input<float>; K; default 1500.0): Its colour changes from 800 to
            12,000.
    """
    temperature: Any
    def __init__(
        self,
        *,
        temperature: float | str | Block = ...,
    ) -> None: ...

class cycles_brick_texture(Block):
    """Rows of bricks in the XY plane.

    Args:
        output (choice; 'color', 'fac'; default 'color'): Which result it gives. The number
            is 1 in the mortar.
        vector (input<vector>): Where it is read. Left out, at the generated coordinates.
        color1 (input<color>; default [0.8, 0.8, 0.8]): Each brick is a random blend of this
            and the next.
        color2 (input<color>; default [0.2, 0.2, 0.2]): The other colour of bricks.
        mortar (input<color>; default [0.0, 0.0, 0.0]): The colour between them.
        scale (input<float>; default 5.0): Multiplies the coordinates.
        mortar_size (input<float>; default 0.02): Half the width of a joint.
        mortar_smooth (input<float>; default 0.1): The share of a joint over which it fades
            in.
        bias (input<float>; default 0.0): Towards the first colour at -1, and the second at
            1.
        brick_width (input<float>; default 0.5): The length of a brick.
        row_height (input<float>; default 0.25): Its height.
        offset (float; default 0.5): How far some rows are shifted, in bricks.
        offset_frequency (int; min 1; max 99; default 2): One row in so many is shifted.
        squash (float; default 1.0): Multiplies the width of the bricks in some rows.
        squash_frequency (int; min 1; max 99; default 2): One row in so many is squashed.
    """
    output: Any
    vector: Any
    color1: Any
    color2: Any
    mortar: Any
    scale: Any
    mortar_size: Any
    mortar_smooth: Any
    bias: Any
    brick_width: Any
    row_height: Any
    offset: Any
    offset_frequency: Any
    squash: Any
    squash_frequency: Any
    def __init__(
        self,
        *,
        output: Literal["color", "fac"] = ...,
        vector: _Numbers | str | Block | None = ...,
        color1: _Numbers | str | Block = ...,
        color2: _Numbers | str | Block = ...,
        mortar: _Numbers | str | Block = ...,
        scale: float | str | Block = ...,
        mortar_size: float | str | Block = ...,
        mortar_smooth: float | str | Block = ...,
        bias: float | str | Block = ...,
        brick_width: float | str | Block = ...,
        row_height: float | str | Block = ...,
        offset: float | Block = ...,
        offset_frequency: int | Block = ...,
        squash: float | Block = ...,
        squash_frequency: int | Block = ...,
    ) -> None: ...

class cycles_brightness_contrast(Block):
    """Adds to a colour, and stretches it about a half.

    Args:
        color (input<color>; default [1.0, 1.0, 1.0]): The colour.
        brightness (input<float>; default 0.0): What is added.
        contrast (input<float>; default 0.0): How much it is stretched. At -1 it is flat.
    """
    color: Any
    brightness: Any
    contrast: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        brightness: float | str | Block = ...,
        contrast: float | str | Block = ...,
    ) -> None: ...

class cycles_bump(Block):
    """The normal that a height gives, by Mikkelsen's "Bump Mapping Unparametrized Surfaces on
    the GPU" (2010).

    The slope is taken over a part of a pixel, so fine bumps flatten with distance.

    Args:
        strength (input<float>; default 1.0): How much of the change is made.
        distance (input<float>; m; default 0.001): How far a height of 1 is.
        filter_width (float; pixels; min 0.001; default 0.1): The width over which the slope
            is taken.
        height (input<float>; default 1.0): The height, which is evaluated three times.
        invert (bool; default False): Whether it digs in.
        undisplaced (bool; default False): Whether it is measured where the point was before
            a `diced_mesh` displaced it.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space. Zero
            means the surface's own.
    """
    strength: Any
    distance: Any
    filter_width: Any
    height: Any
    invert: Any
    undisplaced: Any
    normal: Any
    def __init__(
        self,
        *,
        strength: float | str | Block = ...,
        distance: float | str | Block = ...,
        filter_width: float | Block = ...,
        height: float | str | Block = ...,
        invert: bool | Block = ...,
        undisplaced: bool | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_camera(Block):
    """Blender's camera, as a window on a film behind a thin lens.

    Args:
        projection (choice; 'perspective', 'orthographic', 'equirectangular',
            'fisheye_equidistant', 'fisheye_equisolid'; default 'perspective'): What a place
            on the film stands for.
        center (vector2; default [0.0, 0.0]): The middle of the picture on the film.
        reach (vector2; default [0.36, 0.27]): From there to its right edge, and to its top.
        fisheye_fov (float; degrees; min 0; max 3600; default 180.0): The angle across a
            fisheye's circle.
        near (float; m; default 0.0): Nothing nearer than this is seen.
        far (float; m): Nothing farther than this is seen.
        aperture (float; m; min 0; default 0.0): The radius of the lens. At 0 everything is
            sharp.
        focus_distance (float; m; min 1e-05; default 5.0): How far away what is sharp lies.
        blades (int; min 0; max 100; default 0): How many sides the lens has. With fewer
            than three it is round.
        blade_rotation (float; degrees; default 0.0): Turns those.
        aperture_ratio (float; min 0.01; max 100; default 1.0): The lens's height over its
            width.
    """
    projection: Any
    center: Any
    reach: Any
    fisheye_fov: Any
    near: Any
    far: Any
    aperture: Any
    focus_distance: Any
    blades: Any
    blade_rotation: Any
    aperture_ratio: Any
    def __init__(
        self,
        *,
        projection: Literal["perspective", "orthographic", "equirectangular", "fisheye_equidistant", "fisheye_equisolid"] = ...,
        center: _Numbers | Block = ...,
        reach: _Numbers | Block = ...,
        fisheye_fov: float | Block = ...,
        near: float | Block = ...,
        far: float | Block | None = ...,
        aperture: float | Block = ...,
        focus_distance: float | Block = ...,
        blades: int | Block = ...,
        blade_rotation: float | Block = ...,
        aperture_ratio: float | Block = ...,
    ) -> None: ...

class cycles_checker_texture(Block):
    """Cubes of two colours.

    Args:
        output (choice; 'color', 'fac'; default 'color'): Which result it gives. The number
            is 1 for the first colour.
        vector (input<vector>): Where it is read. Left out, at the generated coordinates.
        color1 (input<color>; default [0.8, 0.8, 0.8]): The first colour.
        color2 (input<color>; default [0.2, 0.2, 0.2]): The second.
        scale (input<float>; default 5.0): Multiplies the coordinates.
    """
    output: Any
    vector: Any
    color1: Any
    color2: Any
    scale: Any
    def __init__(
        self,
        *,
        output: Literal["color", "fac"] = ...,
        vector: _Numbers | str | Block | None = ...,
        color1: _Numbers | str | Block = ...,
        color2: _Numbers | str | Block = ...,
        scale: float | str | Block = ...,
    ) -> None: ...

class cycles_clamp(Block):
    """Holds a number within a range.

    Args:
        clamp_type (choice; 'minmax', 'range'; default 'minmax'): What happens if `min` is
            above `max`.
        value (input<float>; default 1.0): The number.
        min (input<float>; default 0.0): The least result.
        max (input<float>; default 1.0): The most.
    """
    clamp_type: Any
    value: Any
    min: Any
    max: Any
    def __init__(
        self,
        *,
        clamp_type: Literal["minmax", "range"] = ...,
        value: float | str | Block = ...,
        min: float | str | Block = ...,
        max: float | str | Block = ...,
    ) -> None: ...

class cycles_color_ramp(Block):
    """Turns a number from 0 to 1 into a colour from a table.

    Args:
        fac (input<float>; default 0.5): The number.
        table (array<color>; default [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]): The colours, at even
            steps.
        interpolate (bool; default True): Whether they blend.
    """
    fac: Any
    table: Any
    interpolate: Any
    def __init__(
        self,
        *,
        fac: float | str | Block = ...,
        table: _Numbers = ...,
        interpolate: bool | Block = ...,
    ) -> None: ...

class cycles_combine_color(Block):
    """A colour from three numbers.

    Args:
        mode (choice; 'rgb', 'hsv', 'hsl'; default 'rgb'): What the three numbers mean.
        red (input<float>; default 0.0): Or hue.
        green (input<float>; default 0.0): Or saturation.
        blue (input<float>; default 0.0): Or value or lightness.
    """
    mode: Any
    red: Any
    green: Any
    blue: Any
    def __init__(
        self,
        *,
        mode: Literal["rgb", "hsv", "hsl"] = ...,
        red: float | str | Block = ...,
        green: float | str | Block = ...,
        blue: float | str | Block = ...,
    ) -> None: ...

class cycles_combine_xyz(Block):
    """A vector from three numbers.

    Args:
        x (input<float>; default 0.0): The first.
        y (input<float>; default 0.0): The second.
        z (input<float>; default 0.0): The third.
    """
    x: Any
    y: Any
    z: Any
    def __init__(
        self,
        *,
        x: float | str | Block = ...,
        y: float | str | Block = ...,
        z: float | str | Block = ...,
    ) -> None: ...

class cycles_curves(Block):
    """Sends each channel of a colour or a vector, or a number, through a curve.

    Args:
        fac (input<float>; default 1.0): How much of the change is made.
        color (input<color>; default [1.0, 1.0, 1.0]): What goes in.
        table (array<color>; default [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]): What comes out, at
            even steps over `range`.
        range (vector2; default [0.0, 1.0]): What goes in for the first entry, and for the
            last.
        extrapolate (bool; default True): Whether the curves go on straight beyond that, and
            do not level off.
    """
    fac: Any
    color: Any
    table: Any
    range: Any
    extrapolate: Any
    def __init__(
        self,
        *,
        fac: float | str | Block = ...,
        color: _Numbers | str | Block = ...,
        table: _Numbers = ...,
        range: _Numbers | Block = ...,
        extrapolate: bool | Block = ...,
    ) -> None: ...

class cycles_diffuse_bsdf(Block):
    """A matte surface, which bumps darken. Without any it is the same as `diffuse`.

    Args:
        color (input<color>; min 0; max 1; default [0.8, 0.8, 0.8]): The share of light that
            is reflected.
        roughness (input<float>; min 0; max 1; default 0.0): Makes it look flatter, as clay
            does.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space. Zero
            means the surface's own.
    """
    color: Any
    roughness: Any
    normal: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        roughness: float | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_displacement(Block):
    """An offset along the normal.

    Args:
        space (choice; 'object', 'world'; default 'object'): What the height is measured in.
        height (input<float>; default 0.0): The height.
        midlevel (input<float>; default 0.5): The height that moves nothing.
        scale (input<float>; default 0.01): How far a height of 1 is.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space. Zero
            means the surface's own.
    """
    space: Any
    height: Any
    midlevel: Any
    scale: Any
    normal: Any
    def __init__(
        self,
        *,
        space: Literal["object", "world"] = ...,
        height: float | str | Block = ...,
        midlevel: float | str | Block = ...,
        scale: float | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_environment_texture(Block):
    """A panorama in a direction, with Z up.

    Args:
        picture (input<color>; default [0.0, 0.0, 0.0]): An `image`.
        vector (input<vector>): The direction. Left out, the position in the world, which
            for an `environment_light` is the direction.
        projection (choice; 'equirectangular', 'mirror_ball'; default 'equirectangular'):
            How the picture is laid out.
    """
    picture: Any
    vector: Any
    projection: Any
    def __init__(
        self,
        *,
        picture: _Numbers | str | Block = ...,
        vector: _Numbers | str | Block | None = ...,
        projection: Literal["equirectangular", "mirror_ball"] = ...,
    ) -> None: ...

class cycles_fresnel(Block):
    """The share of light that glass reflects, from outside or from within.

    Args:
        ior (input<float>; default 1.5): The index of refraction.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space. Zero
            means the surface's own.
    """
    ior: Any
    normal: Any
    def __init__(
        self,
        *,
        ior: float | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_gabor_texture(Block):
    """Patches of stripes that interleave.

    Args:
        vector (input<vector>): Where it is read. Left out, at the generated coordinates.
        gabor_type (choice; '2d', '3d'; default '2d'): Which coordinates it varies with.
        scale (input<float>; default 5.0): Multiplies the coordinates.
        frequency (input<float>; default 2.0): How many stripes fit in a cell.
        anisotropy (input<float>; min 0; max 1; default 1.0): At 1 all stripes run one way,
            and at 0 any way.
        orientation_2d (input<float>; radians; default 0.7853982): The way across the
            stripes.
        orientation_3d (input<vector>; default [1.4142135, 1.4142135, 0.0]): The way across
            the stripes.

    Outputs:
        value (float): The noise, from about 0 to 1.
        phase (float): Its phase, from 0 to 1.
        intensity (float): Its strength, without the stripes.
    """
    vector: Any
    gabor_type: Any
    scale: Any
    frequency: Any
    anisotropy: Any
    orientation_2d: Any
    orientation_3d: Any
    value: Any
    phase: Any
    intensity: Any
    def __init__(
        self,
        *,
        vector: _Numbers | str | Block | None = ...,
        gabor_type: Literal["2d", "3d"] = ...,
        scale: float | str | Block = ...,
        frequency: float | str | Block = ...,
        anisotropy: float | str | Block = ...,
        orientation_2d: float | str | Block = ...,
        orientation_3d: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_gamma(Block):
    """Raises each positive channel to a power.

    Args:
        color (input<color>; default [1.0, 1.0, 1.0]): The colour.
        gamma (input<float>; default 1.0): The power.
    """
    color: Any
    gamma: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        gamma: float | str | Block = ...,
    ) -> None: ...

class cycles_geometry(Block):
    """The surface at the shading point.

    Args:
        output (choice; 'position', 'normal', 'tangent', 'true_normal', 'incoming',
            'parametric', 'backfacing', 'location'; default 'position'): The fact that it
            gives.
    """
    output: Any
    def __init__(
        self,
        *,
        output: Literal["position", "normal", "tangent", "true_normal", "incoming", "parametric", "backfacing", "location"] = ...,
    ) -> None: ...

class cycles_glass_bsdf(Block):
    """Glass, or only the light that it refracts.

    Args:
        color (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]): Tints what is reflected
            and what is refracted.
        distribution (choice; 'multi_ggx', 'ggx', 'beckmann'; default 'multi_ggx'): How the
            slopes are spread.
        roughness (input<float>; min 0; max 1; default 0.5): From 0 for polished to 1 for
            matte.
        ior (input<float>; min 0.1; max 10; default 1.5): The index of refraction.
        reflects (bool; default True): Whether it reflects. If not, it refracts all the
            light that can be, as the Refraction BSDF does.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space. Zero
            means the surface's own.
    """
    color: Any
    distribution: Any
    roughness: Any
    ior: Any
    reflects: Any
    normal: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        distribution: Literal["multi_ggx", "ggx", "beckmann"] = ...,
        roughness: float | str | Block = ...,
        ior: float | str | Block = ...,
        reflects: bool | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_glossy_bsdf(Block):
    """A reflection that is as strong from every angle.

    Args:
        color (input<color>; min 0; max 1; default [0.8, 0.8, 0.8]): The share of light that
            is reflected.
        distribution (choice; 'multi_ggx', 'ggx', 'beckmann'; default 'multi_ggx'): How the
            slopes are spread.
        roughness (input<float>; min 0; max 1; default 0.5): From 0 for polished to 1 for
            matte.
        anisotropy (input<float>; min -1; max 1; default 0.0): Smooths it along the tangent
            if positive, and across it if negative.
        rotation (input<float>; turns; default 0.0): Turns the tangent about the normal.
        tangent (input<vector>; default [0.0, 0.0, 0.0]): In world space. Zero means round
            the object's Z axis.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space. Zero
            means the surface's own.
    """
    color: Any
    distribution: Any
    roughness: Any
    anisotropy: Any
    rotation: Any
    tangent: Any
    normal: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        distribution: Literal["multi_ggx", "ggx", "beckmann"] = ...,
        roughness: float | str | Block = ...,
        anisotropy: float | str | Block = ...,
        rotation: float | str | Block = ...,
        tangent: _Numbers | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_gradient_texture(Block):
    """A slope from 0 to 1.

    Args:
        vector (input<vector>): Where it is read. Left out, at the generated coordinates.
        gradient_type (choice; 'linear', 'quadratic', 'easing', 'diagonal', 'spherical',
            'quadratic_sphere', 'radial'; default 'linear'): How it runs.
    """
    vector: Any
    gradient_type: Any
    def __init__(
        self,
        *,
        vector: _Numbers | str | Block | None = ...,
        gradient_type: Literal["linear", "quadratic", "easing", "diagonal", "spherical", "quadratic_sphere", "radial"] = ...,
    ) -> None: ...

class cycles_hue_saturation_value(Block):
    """Shifts the hue of a colour, and scales its saturation and value.

    Args:
        hue (input<float>; default 0.5): In turns. A half changes nothing.
        saturation (input<float>; default 1.0): Multiplies the saturation.
        value (input<float>; default 1.0): Multiplies the value.
        fac (input<float>; default 1.0): How much of the change is made.
        color (input<color>; default [0.8, 0.8, 0.8]): The colour.
    """
    hue: Any
    saturation: Any
    value: Any
    fac: Any
    color: Any
    def __init__(
        self,
        *,
        hue: float | str | Block = ...,
        saturation: float | str | Block = ...,
        value: float | str | Block = ...,
        fac: float | str | Block = ...,
        color: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_image_texture(Block):
    """A picture at any coordinates.

    Args:
        picture (input<color>; default [0.0, 0.0, 0.0]): An `image`. With `tiles`, the
            colour where there is none.
        tiles (list of struct): The pictures of a UDIM set that has no files of its own.
        vector (input<vector>): Where it is read. Left out, at the generated coordinates.
        projection (choice; 'flat', 'box', 'sphere', 'tube'; default 'flat'): How the vector
            becomes a place in the picture.
        projection_blend (float; min 0; max 1; default 0.0): How far the sides of a box
            blend.
        clip (bool; default False): Whether it is black beyond the unit square.
    """
    picture: Any
    tiles: Any
    vector: Any
    projection: Any
    projection_blend: Any
    clip: Any
    def __init__(
        self,
        *,
        picture: _Numbers | str | Block = ...,
        tiles: Sequence[_Table] | NDArray[Any] = ...,
        vector: _Numbers | str | Block | None = ...,
        projection: Literal["flat", "box", "sphere", "tube"] = ...,
        projection_blend: float | Block = ...,
        clip: bool | Block = ...,
    ) -> None: ...

class cycles_invert_color(Block):
    """Takes a colour from white.

    Args:
        fac (input<float>; default 1.0): How much of the change is made.
        color (input<color>; default [0.0, 0.0, 0.0]): The colour.
    """
    fac: Any
    color: Any
    def __init__(
        self,
        *,
        fac: float | str | Block = ...,
        color: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_lamp(Block):
    """Blender's point and spot lamps. A spot shines down -Z. From afar its intensity is `color
    * power / 4 pi`.

    Args:
        color (color; min 0; default [1.0, 1.0, 1.0]): The colour of the light.
        power (float; W; min 0; default 100.0): Multiplies `color` to give the power in each
            channel, as if it shone all round.
        radius (float; m; min 0; default 0.0): Its radius in the world, which softens
            shadows.
        soft_falloff (bool; default True): Whether it is a disc that faces each point, and
            not a ball, which leaves an edge where it cuts a wall.
        spot_size (float; degrees; min 0.1; max 180): The angle across its beam, which its
            node's scale stretches. Left out, it shines all round.
        spot_blend (float; min 0; max 1; default 0.15): The share of the beam over which it
            fades.
        shadow (bool; default True): Whether things in the way stop its light.
    """
    color: Any
    power: Any
    radius: Any
    soft_falloff: Any
    spot_size: Any
    spot_blend: Any
    shadow: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        power: float | Block = ...,
        radius: float | Block = ...,
        soft_falloff: bool | Block = ...,
        spot_size: float | Block | None = ...,
        spot_blend: float | Block = ...,
        shadow: bool | Block = ...,
    ) -> None: ...

class cycles_last_bounce(Block):
    """1 if the ray's last bounce was of one kind. All paths of the scene then keep a history,
    which takes time.

    Args:
        output (choice; 'diffuse', 'glossy', 'reflection', 'transmission', 'volume_scatter';
            default 'diffuse'): The kind.
    """
    output: Any
    def __init__(
        self,
        *,
        output: Literal["diffuse", "glossy", "reflection", "transmission", "volume_scatter"] = ...,
    ) -> None: ...

class cycles_layer_weight(Block):
    """A weight that rises towards an object's edge.

    Args:
        output (choice; 'fresnel', 'facing'; default 'fresnel'): How it rises.
        blend (input<float>; default 0.5): How far in it reaches.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space. Zero
            means the surface's own.
    """
    output: Any
    blend: Any
    normal: Any
    def __init__(
        self,
        *,
        output: Literal["fresnel", "facing"] = ...,
        blend: float | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_light_path(Block):
    """Which ray has come to the shading point.

    Args:
        output (choice; 'is_camera_ray', 'is_shadow_ray', 'ray_length', 'ray_depth'; default
            'is_camera_ray'): The fact that it gives.
    """
    output: Any
    def __init__(
        self,
        *,
        output: Literal["is_camera_ray", "is_shadow_ray", "ray_length", "ray_depth"] = ...,
    ) -> None: ...

class cycles_magic_texture(Block):
    """Sines of sines, in bright colours.

    Args:
        output (choice; 'color', 'fac'; default 'color'): Which result it gives. The number
            is the mean of the channels.
        vector (input<vector>): Where it is read. Left out, at the generated coordinates.
        turbulence_depth (int; min 0; max 10; default 2): How often the channels are
            stirred.
        scale (input<float>; default 5.0): Multiplies the coordinates.
        distortion (input<float>; default 1.0): How strongly they are stirred.
    """
    output: Any
    vector: Any
    turbulence_depth: Any
    scale: Any
    distortion: Any
    def __init__(
        self,
        *,
        output: Literal["color", "fac"] = ...,
        vector: _Numbers | str | Block | None = ...,
        turbulence_depth: int | Block = ...,
        scale: float | str | Block = ...,
        distortion: float | str | Block = ...,
    ) -> None: ...

class cycles_map_range(Block):
    """Takes each channel from one range to another.

    Args:
        interpolation_type (choice; 'linear', 'stepped', 'smoothstep', 'smootherstep';
            default 'linear'): How it gets from one end to the other.
        clamp (bool; default True): Whether the result stays within its range.
        value (input<color>; default [1.0, 1.0, 1.0]): A number or a vector.
        from_min (input<color>; default [0.0, 0.0, 0.0]): The value that gives `to_min`.
        from_max (input<color>; default [1.0, 1.0, 1.0]): The value that gives `to_max`.
        to_min (input<color>; default [0.0, 0.0, 0.0]): One end of the result.
        to_max (input<color>; default [1.0, 1.0, 1.0]): The other.
        steps (input<color>; default [4.0, 4.0, 4.0]): How many steps lead there.
    """
    interpolation_type: Any
    clamp: Any
    value: Any
    from_min: Any
    from_max: Any
    to_min: Any
    to_max: Any
    steps: Any
    def __init__(
        self,
        *,
        interpolation_type: Literal["linear", "stepped", "smoothstep", "smootherstep"] = ...,
        clamp: bool | Block = ...,
        value: _Numbers | str | Block = ...,
        from_min: _Numbers | str | Block = ...,
        from_max: _Numbers | str | Block = ...,
        to_min: _Numbers | str | Block = ...,
        to_max: _Numbers | str | Block = ...,
        steps: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_mapping(Block):
    """Scales, turns and moves a vector.

    Args:
        vector_type (choice; 'point', 'texture', 'vector', 'normal'; default 'point'): What
            the vector stands for.
        vector (input<vector>; default [0.0, 0.0, 0.0]): The vector.
        location (input<vector>; default [0.0, 0.0, 0.0]): How far it moves.
        rotation (input<vector>; radians; default [0.0, 0.0, 0.0]): About X, then Y, then Z.
        scale (input<vector>; default [1.0, 1.0, 1.0]): Along each axis.
    """
    vector_type: Any
    vector: Any
    location: Any
    rotation: Any
    scale: Any
    def __init__(
        self,
        *,
        vector_type: Literal["point", "texture", "vector", "normal"] = ...,
        vector: _Numbers | str | Block = ...,
        location: _Numbers | str | Block = ...,
        rotation: _Numbers | str | Block = ...,
        scale: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_math(Block):
    """Arithmetic on numbers.

    Args:
        operation (choice; 'add', 'subtract', 'multiply', 'divide', 'multiply_add', 'power',
            'logarithm', 'sqrt', 'inverse_sqrt', 'absolute', 'exponent', 'minimum',
            'maximum', 'less_than', 'greater_than', 'sign', 'compare', 'smooth_min',
            'smooth_max', 'round', 'floor', 'ceil', 'trunc', 'fract', 'modulo',
            'floored_modulo', 'wrap', 'snap', 'pingpong', 'sine', 'cosine', 'tangent',
            'arcsine', 'arccosine', 'arctangent', 'arctan2', 'sinh', 'cosh', 'tanh',
            'radians', 'degrees'; default 'add'): What is done.
        a (input<float>; default 0.5): The first number.
        b (input<float>; default 0.5): The second, if the operation takes one.
        c (input<float>; default 0.5): The third, likewise.
        use_clamp (bool; default False): Whether the result is held between 0 and 1.
    """
    operation: Any
    a: Any
    b: Any
    c: Any
    use_clamp: Any
    def __init__(
        self,
        *,
        operation: Literal["add", "subtract", "multiply", "divide", "multiply_add", "power", "logarithm", "sqrt", "inverse_sqrt", "absolute", "exponent", "minimum", "maximum", "less_than", "greater_than", "sign", "compare", "smooth_min", "smooth_max", "round", "floor", "ceil", "trunc", "fract", "modulo", "floored_modulo", "wrap", "snap", "pingpong", "sine", "cosine", "tangent", "arcsine", "arccosine", "arctangent", "arctan2", "sinh", "cosh", "tanh", "radians", "degrees"] = ...,
        a: float | str | Block = ...,
        b: float | str | Block = ...,
        c: float | str | Block = ...,
        use_clamp: bool | Block = ...,
    ) -> None: ...

class cycles_metallic_bsdf(Block):
    """A metal.

    Args:
        fresnel_type (choice; 'f82', 'physical_conductor'; default 'f82'): How its colour is
            given.
        base_color (input<color>; min 0; max 1; default [0.617, 0.577, 0.54]): The colour
            when seen head on.
        edge_tint (input<color>; min 0; max 1; default [0.695, 0.726, 0.77]): Tints it near
            the edge.
        ior (input<color>; min 0; max 100; default [2.757, 2.513, 2.231]): The index of
            refraction.
        extinction (input<color>; min 0; max 100; default [3.867, 3.404, 3.009]): The
            extinction coefficient.
        distribution (choice; 'multi_ggx', 'ggx', 'beckmann'; default 'multi_ggx'): How the
            slopes are spread.
        roughness (input<float>; min 0; max 1; default 0.5): From 0 for polished to 1 for
            matte.
        anisotropy (input<float>; min 0; max 1; default 0.0): How much rougher it is along
            the tangent.
        rotation (input<float>; turns; default 0.0): Turns the tangent about the normal.
        tangent (input<vector>; default [0.0, 0.0, 0.0]): In world space. Zero means round
            the object's Z axis.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space. Zero
            means the surface's own.
    """
    fresnel_type: Any
    base_color: Any
    edge_tint: Any
    ior: Any
    extinction: Any
    distribution: Any
    roughness: Any
    anisotropy: Any
    rotation: Any
    tangent: Any
    normal: Any
    def __init__(
        self,
        *,
        fresnel_type: Literal["f82", "physical_conductor"] = ...,
        base_color: _Numbers | str | Block = ...,
        edge_tint: _Numbers | str | Block = ...,
        ior: _Numbers | str | Block = ...,
        extinction: _Numbers | str | Block = ...,
        distribution: Literal["multi_ggx", "ggx", "beckmann"] = ...,
        roughness: float | str | Block = ...,
        anisotropy: float | str | Block = ...,
        rotation: float | str | Block = ...,
        tangent: _Numbers | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_mix(Block):
    """Lays one colour, or number, over another. One that does not show is not evaluated.

    Args:
        blend_type (choice; 'mix', 'darken', 'multiply', 'burn', 'lighten', 'screen',
            'dodge', 'add', 'overlay', 'soft_light', 'linear_light', 'difference',
            'exclusion', 'subtract', 'divide', 'hue', 'saturation', 'color', 'value';
            default 'mix'): How `b` is laid over `a`.
        factor (input<float>; default 0.5): How much of the effect there is.
        a (input<color>; default [0.5, 0.5, 0.5]): What lies beneath.
        b (input<color>; default [0.5, 0.5, 0.5]): What lies on top.
        clamp_factor (bool; default True): Whether `factor` is held between 0 and 1.
        clamp_result (bool; default False): Whether the result is.
    """
    blend_type: Any
    factor: Any
    a: Any
    b: Any
    clamp_factor: Any
    clamp_result: Any
    def __init__(
        self,
        *,
        blend_type: Literal["mix", "darken", "multiply", "burn", "lighten", "screen", "dodge", "add", "overlay", "soft_light", "linear_light", "difference", "exclusion", "subtract", "divide", "hue", "saturation", "color", "value"] = ...,
        factor: float | str | Block = ...,
        a: _Numbers | str | Block = ...,
        b: _Numbers | str | Block = ...,
        clamp_factor: bool | Block = ...,
        clamp_result: bool | Block = ...,
    ) -> None: ...

class cycles_mix_vector(Block):
    """Blends two vectors, axis by axis.

    Args:
        factor (input<vector>; default [0.5, 0.5, 0.5]): The share of `b`.
        a (input<vector>; default [0.0, 0.0, 0.0]): The vector where `factor` is 0.
        b (input<vector>; default [0.0, 0.0, 0.0]): The vector where it is 1.
        clamp_factor (bool; default True): Whether `factor` is held between 0 and 1.
    """
    factor: Any
    a: Any
    b: Any
    clamp_factor: Any
    def __init__(
        self,
        *,
        factor: _Numbers | str | Block = ...,
        a: _Numbers | str | Block = ...,
        b: _Numbers | str | Block = ...,
        clamp_factor: bool | Block = ...,
    ) -> None: ...

class cycles_noise_texture(Block):
    """Fractal Perlin noise.

    Args:
        output (choice; 'color', 'fac'; default 'fac'): Which result it gives. A colour
            takes longer.
        dimensions (choice; '3d', '1d', '2d', '4d'; default '3d'): Which coordinates it
            varies with.
        vector (input<vector>): Where it is read. Left out, at the generated coordinates.
        w (input<float>; default 0.0): The first coordinate in one dimension, and the fourth
            in four.
        noise_type (choice; 'fbm', 'multifractal', 'ridged_multifractal',
            'hybrid_multifractal', 'hetero_terrain'; default 'fbm'): How its layers are put
            together.
        normalize (bool; default True): Whether it runs from 0 to 1, and not from about -1
            to 1.
        scale (input<float>; default 5.0): Multiplies the coordinates.
        detail (input<float>; min 0; max 15; default 2.0): How many layers follow the first.
        roughness (input<float>; min 0; default 0.5): The strength of each layer over the
            last.
        lacunarity (input<float>; default 2.0): The frequency of each layer over the last.
        offset (input<float>; default 0.0): Added to each layer.
        gain (input<float>; default 1.0): How much a layer lets the next one show.
        distortion (input<float>; default 0.0): How far more noise moves the coordinates.
    """
    output: Any
    dimensions: Any
    vector: Any
    w: Any
    noise_type: Any
    normalize: Any
    scale: Any
    detail: Any
    roughness: Any
    lacunarity: Any
    offset: Any
    gain: Any
    distortion: Any
    def __init__(
        self,
        *,
        output: Literal["color", "fac"] = ...,
        dimensions: Literal["3d", "1d", "2d", "4d"] = ...,
        vector: _Numbers | str | Block | None = ...,
        w: float | str | Block = ...,
        noise_type: Literal["fbm", "multifractal", "ridged_multifractal", "hybrid_multifractal", "hetero_terrain"] = ...,
        normalize: bool | Block = ...,
        scale: float | str | Block = ...,
        detail: float | str | Block = ...,
        roughness: float | str | Block = ...,
        lacunarity: float | str | Block = ...,
        offset: float | str | Block = ...,
        gain: float | str | Block = ...,
        distortion: float | str | Block = ...,
    ) -> None: ...

class cycles_normal_map(Block):
    """The normal that a colour stands for.

    Args:
        space (choice; 'tangent', 'object', 'world', 'blender_object', 'blender_world';
            default 'tangent'): The space that it is in.
        uv_map (string; default ''): The texture coordinates whose tangents are used. Empty
            means the geometry's first.
        strength (input<float>; default 1.0): How much of the change is made.
        color (input<color>; default [0.5, 0.5, 1.0]): Each axis from -1 to 1, as a channel
            from 0 to 1.
    """
    space: Any
    uv_map: Any
    strength: Any
    color: Any
    def __init__(
        self,
        *,
        space: Literal["tangent", "object", "world", "blender_object", "blender_world"] = ...,
        uv_map: str = ...,
        strength: float | str | Block = ...,
        color: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_principled_bsdf(Block):
    """The Principled BSDF of Blender 4.5.

    Args:
        base_color (input<color>; min 0; max 1; default [0.8, 0.8, 0.8]): The colour of the
            paint, the metal or the glass.
        metallic (input<float>; min 0; max 1; default 0.0): How much of it is metal.
        distribution (choice; 'multi_ggx', 'ggx', 'beckmann'; default 'multi_ggx'): How the
            slopes are spread.
        roughness (input<float>; min 0; max 1; default 0.5): From 0 for polished to 1 for
            matte.
        ior (input<float>; min 0.25; max 50; default 1.5): The index of refraction of what
            is not metal.
        diffuse_roughness (input<float>; min 0; max 1; default 0.0): Makes the paint look
            flatter, as clay does.
        subsurface_weight (input<float>; min 0; max 1; default 0.0): How much of the paint's
            light goes under the surface.
        subsurface_method (choice; 'random_walk', 'random_walk_skin'; default
            'random_walk'): What `subsurface_radius` means.
        subsurface_radius (input<color>; min 0; default [1.0, 0.2, 0.1]): How far red, green
            and blue go there.
        subsurface_scale (input<float>; m; min 0; default 0.05): Multiplies that.
        specular_ior_level (input<float>; min 0; default 0.5): Scales the paint's gloss
            where it is seen head on. A half leaves it as `ior` has it.
        specular_tint (input<color>; min 0; default [1.0, 1.0, 1.0]): Tints that gloss, and
            the metal near its edge.
        anisotropic (input<float>; min 0; max 1; default 0.0): How much rougher it is along
            the tangent.
        rotation (input<float>; turns; default 0.0): Turns the tangent about the normal.
        tangent (input<vector>; default [0.0, 0.0, 0.0]): In world space. Zero means round
            the object's Z axis.
        transmission_weight (input<float>; min 0; max 1; default 0.0): How much of what is
            not metal is glass.
        thin_film_thickness (input<float>; nm; min 0; default 0.0): Of an iridescent film on
            what is not metal.
        thin_film_ior (input<float>; min 1; max 50; default 1.33): The film's index of
            refraction.
        alpha (input<float>; min 0; max 1; default 1.0): 1 where the surface is solid, and 0
            where there is a hole.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space. Zero
            means the surface's own.
        coat_weight (input<float>; min 0; max 1; default 0.0): How much of it has a coat of
            lacquer.
        coat_roughness (input<float>; min 0; max 1; default 0.03): From 0 for a polished
            coat to 1 for a matte one.
        coat_ior (input<float>; min 1; max 50; default 1.5): The coat's index of refraction.
        coat_tint (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]): Tints what is seen
            through the coat, and more so towards the edge.
        coat_normal (input<vector>; default [0.0, 0.0, 0.0]): The coat's normal in world
            space. Zero means the surface's own.
        sheen_weight (input<float>; min 0; max 1; default 0.0): How much fuzz or dust lies
            on it.
        sheen_roughness (input<float>; min 0; max 1; default 0.5): How far the sheen spreads
            from the edges.
        sheen_tint (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]): Its colour.
        emission_color (input<color>; min 0; default [1.0, 1.0, 1.0]): The colour of the
            light that both sides give off, from beneath the coat.
        emission_strength (input<float>; min 0; default 0.0): Multiplies `emission_color` to
            give the radiance.
    """
    base_color: Any
    metallic: Any
    distribution: Any
    roughness: Any
    ior: Any
    diffuse_roughness: Any
    subsurface_weight: Any
    subsurface_method: Any
    subsurface_radius: Any
    subsurface_scale: Any
    specular_ior_level: Any
    specular_tint: Any
    anisotropic: Any
    rotation: Any
    tangent: Any
    transmission_weight: Any
    thin_film_thickness: Any
    thin_film_ior: Any
    alpha: Any
    normal: Any
    coat_weight: Any
    coat_roughness: Any
    coat_ior: Any
    coat_tint: Any
    coat_normal: Any
    sheen_weight: Any
    sheen_roughness: Any
    sheen_tint: Any
    emission_color: Any
    emission_strength: Any
    def __init__(
        self,
        *,
        base_color: _Numbers | str | Block = ...,
        metallic: float | str | Block = ...,
        distribution: Literal["multi_ggx", "ggx", "beckmann"] = ...,
        roughness: float | str | Block = ...,
        ior: float | str | Block = ...,
        diffuse_roughness: float | str | Block = ...,
        subsurface_weight: float | str | Block = ...,
        subsurface_method: Literal["random_walk", "random_walk_skin"] = ...,
        subsurface_radius: _Numbers | str | Block = ...,
        subsurface_scale: float | str | Block = ...,
        specular_ior_level: float | str | Block = ...,
        specular_tint: _Numbers | str | Block = ...,
        anisotropic: float | str | Block = ...,
        rotation: float | str | Block = ...,
        tangent: _Numbers | str | Block = ...,
        transmission_weight: float | str | Block = ...,
        thin_film_thickness: float | str | Block = ...,
        thin_film_ior: float | str | Block = ...,
        alpha: float | str | Block = ...,
        normal: _Numbers | str | Block = ...,
        coat_weight: float | str | Block = ...,
        coat_roughness: float | str | Block = ...,
        coat_ior: float | str | Block = ...,
        coat_tint: _Numbers | str | Block = ...,
        coat_normal: _Numbers | str | Block = ...,
        sheen_weight: float | str | Block = ...,
        sheen_roughness: float | str | Block = ...,
        sheen_tint: _Numbers | str | Block = ...,
        emission_color: _Numbers | str | Block = ...,
        emission_strength: float | str | Block = ...,
    ) -> None: ...

class cycles_separate_color(Block):
    """Takes one number from a colour or a vector.

    Args:
        output (choice; 'red', 'green', 'blue'; default 'red'): The number to take.
        mode (choice; 'rgb', 'hsv', 'hsl'; default 'rgb'): What the three numbers mean.
        color (input<color>; default [0.8, 0.8, 0.8]): The colour or vector.
    """
    output: Any
    mode: Any
    color: Any
    def __init__(
        self,
        *,
        output: Literal["red", "green", "blue"] = ...,
        mode: Literal["rgb", "hsv", "hsl"] = ...,
        color: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_sheen_bsdf(Block):
    """The glow at the edge of cloth or dust.

    Args:
        color (input<color>; min 0; max 1; default [0.8, 0.8, 0.8]): Its colour.
        roughness (input<float>; min 0; max 1; default 0.5): How far it spreads from the
            edges.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space. Zero
            means the surface's own.
    """
    color: Any
    roughness: Any
    normal: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        roughness: float | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_sky_texture(Block):
    """Nishita's clear sky, with Z up.

    Args:
        output (choice; 'color', 'sun'; default 'color'): Which result it gives.
        vector (input<vector>): Where it is read. Left out, at the generated coordinates.
        sun_elevation (float; radians; default 0.2617994): The sun's height above the
            horizon.
        sun_rotation (float; radians; default 0.0): The sun's bearing, from +Y towards +X.
        altitude (float; m; min 0; max 60000; default 0.0): The viewer's height above the
            sea.
        air_density (float; min 0; max 10; default 1.0): How much air there is, which makes
            the sky blue.
        dust_density (float; min 0; max 10; default 1.0): How much dust there is, which
            makes a glow round the sun.
        ozone_density (float; min 0; max 10; default 1.0): How much ozone there is, which
            deepens the blue at dusk.
    """
    output: Any
    vector: Any
    sun_elevation: Any
    sun_rotation: Any
    altitude: Any
    air_density: Any
    dust_density: Any
    ozone_density: Any
    def __init__(
        self,
        *,
        output: Literal["color", "sun"] = ...,
        vector: _Numbers | str | Block | None = ...,
        sun_elevation: float | Block = ...,
        sun_rotation: float | Block = ...,
        altitude: float | Block = ...,
        air_density: float | Block = ...,
        dust_density: float | Block = ...,
        ozone_density: float | Block = ...,
    ) -> None: ...

class cycles_subsurface_scattering(Block):
    """Light that goes under the surface and comes out nearby.

    Args:
        falloff (choice; 'random_walk', 'random_walk_skin'; default 'random_walk'): What
            `radius` means.
        color (input<color>; min 0; max 1; default [0.8, 0.8, 0.8]): The colour of a thick
            body.
        scale (input<float>; m; min 0; default 0.05): Multiplies `radius`.
        radius (input<color>; min 0; default [1.0, 0.2, 0.1]): How far red, green and blue
            go.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space. Zero
            means the surface's own.
    """
    falloff: Any
    color: Any
    scale: Any
    radius: Any
    normal: Any
    def __init__(
        self,
        *,
        falloff: Literal["random_walk", "random_walk_skin"] = ...,
        color: _Numbers | str | Block = ...,
        scale: float | str | Block = ...,
        radius: _Numbers | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_tangent(Block):
    """A direction in the surface, for brushed metal.

    Args:
        direction_type (choice; 'radial', 'uv_map'; default 'radial'): What it follows.
        axis (choice; 'x', 'y', 'z'; default 'z'): The axis that it goes round.
        uv_map (string; default ''): The texture coordinates. Empty means the geometry's
            first.
    """
    direction_type: Any
    axis: Any
    uv_map: Any
    def __init__(
        self,
        *,
        direction_type: Literal["radial", "uv_map"] = ...,
        axis: Literal["x", "y", "z"] = ...,
        uv_map: str = ...,
    ) -> None: ...

class cycles_texture_coordinate(Block):
    """Where the shading point is.

    Args:
        output (choice; 'generated', 'normal', 'uv', 'object', 'camera', 'reflection';
            default 'generated'): The coordinates that it gives.
        to_object (transform): From the world to another object's space, in place of that of
            the one which is being shaded.
    """
    output: Any
    to_object: Any
    def __init__(
        self,
        *,
        output: Literal["generated", "normal", "uv", "object", "camera", "reflection"] = ...,
        to_object: _Numbers | None = ...,
    ) -> None: ...

class cycles_toon_bsdf(Block):
    """Reflects evenly what comes from within a cone, which gives flat patches of light.

    Args:
        component (choice; 'diffuse', 'glossy'; default 'diffuse'): What the cone lies
            about.
        color (input<color>; min 0; max 1; default [0.8, 0.8, 0.8]): The share of light that
            is reflected.
        size (input<float>; min 0; max 1; default 0.5): The cone's angle from its axis, in
            right angles.
        smooth (input<float>; min 0; max 1; default 0.0): The further angle over which it
            fades.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space. Zero
            means the surface's own.
    """
    component: Any
    color: Any
    size: Any
    smooth: Any
    normal: Any
    def __init__(
        self,
        *,
        component: Literal["diffuse", "glossy"] = ...,
        color: _Numbers | str | Block = ...,
        size: float | str | Block = ...,
        smooth: float | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_vector_displacement(Block):
    """An offset in any direction.

    Args:
        space (choice; 'tangent', 'object', 'world'; default 'tangent'): The space that it
            is in.
        vector (input<color>; default [0.0, 0.0, 0.0]): The offset.
        midlevel (input<float>; default 0.0): What moves nothing, on each axis.
        scale (input<float>; default 0.01): How far an offset of 1 is.
    """
    space: Any
    vector: Any
    midlevel: Any
    scale: Any
    def __init__(
        self,
        *,
        space: Literal["tangent", "object", "world"] = ...,
        vector: _Numbers | str | Block = ...,
        midlevel: float | str | Block = ...,
        scale: float | str | Block = ...,
    ) -> None: ...

class cycles_vector_math(Block):
    """Arithmetic on vectors.

    Args:
        operation (choice; 'add', 'subtract', 'multiply', 'divide', 'multiply_add',
            'cross_product', 'project', 'reflect', 'refract', 'faceforward', 'dot_product',
            'distance', 'length', 'scale', 'normalize', 'absolute', 'power', 'sign',
            'minimum', 'maximum', 'floor', 'ceil', 'fraction', 'modulo', 'wrap', 'snap',
            'sine', 'cosine', 'tangent'; default 'add'): What is done.
        a (input<vector>; default [0.0, 0.0, 0.0]): The first vector.
        b (input<vector>; default [0.0, 0.0, 0.0]): The second, if the operation takes one.
        c (input<vector>; default [0.0, 0.0, 0.0]): The third, likewise.
        scale (input<float>; default 1.0): The number that the operation takes.
    """
    operation: Any
    a: Any
    b: Any
    c: Any
    scale: Any
    def __init__(
        self,
        *,
        operation: Literal["add", "subtract", "multiply", "divide", "multiply_add", "cross_product", "project", "reflect", "refract", "faceforward", "dot_product", "distance", "length", "scale", "normalize", "absolute", "power", "sign", "minimum", "maximum", "floor", "ceil", "fraction", "modulo", "wrap", "snap", "sine", "cosine", "tangent"] = ...,
        a: _Numbers | str | Block = ...,
        b: _Numbers | str | Block = ...,
        c: _Numbers | str | Block = ...,
        scale: float | str | Block = ...,
    ) -> None: ...

class cycles_vector_rotate(Block):
    """Turns a vector about a point.

    Args:
        rotation_type (choice; 'axis_angle', 'x_axis', 'y_axis', 'z_axis', 'euler_xyz';
            default 'axis_angle'): What it is turned about.
        invert (bool; default False): Whether it is turned back.
        vector (input<vector>; default [0.0, 0.0, 0.0]): The vector.
        center (input<vector>; default [0.0, 0.0, 0.0]): The point that stays.
        axis (input<vector>; default [0.0, 0.0, 1.0]): The direction that stays.
        angle (input<float>; radians; default 0.0): How far it turns.
        rotation (input<vector>; radians; default [0.0, 0.0, 0.0]): How far it turns about
            each axis.
    """
    rotation_type: Any
    invert: Any
    vector: Any
    center: Any
    axis: Any
    angle: Any
    rotation: Any
    def __init__(
        self,
        *,
        rotation_type: Literal["axis_angle", "x_axis", "y_axis", "z_axis", "euler_xyz"] = ...,
        invert: bool | Block = ...,
        vector: _Numbers | str | Block = ...,
        center: _Numbers | str | Block = ...,
        axis: _Numbers | str | Block = ...,
        angle: float | str | Block = ...,
        rotation: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_vector_transform(Block):
    """Takes a vector from one space to another.

    Args:
        vector_type (choice; 'vector', 'point', 'normal'; default 'vector'): What the vector
            stands for.
        convert_from (choice; 'world', 'object', 'camera'; default 'world'): The space that
            it is in.
        convert_to (choice; 'world', 'object', 'camera'; default 'object'): The space that
            it is wanted in.
        vector (input<vector>; default [0.5, 0.5, 0.5]): The vector.
    """
    vector_type: Any
    convert_from: Any
    convert_to: Any
    vector: Any
    def __init__(
        self,
        *,
        vector_type: Literal["vector", "point", "normal"] = ...,
        convert_from: Literal["world", "object", "camera"] = ...,
        convert_to: Literal["world", "object", "camera"] = ...,
        vector: _Numbers | str | Block = ...,
    ) -> None: ...

class cycles_voronoi_texture(Block):
    """Cells round scattered points, in layers.

    Args:
        dimensions (choice; '3d', '1d', '2d', '4d'; default '3d'): Which coordinates it
            varies with.
        vector (input<vector>): Where it is read. Left out, at the generated coordinates.
        w (input<float>; default 0.0): The first coordinate in one dimension, and the fourth
            in four.
        feature (choice; 'f1', 'f2', 'smooth_f1', 'distance_to_edge', 'n_sphere_radius';
            default 'f1'): What is measured.
        metric (choice; 'euclidean', 'manhattan', 'chebychev', 'minkowski'; default
            'euclidean'): How distance is measured.
        normalize (bool; default False): Whether distances and colours are brought to about
            0 to 1.
        scale (input<float>; default 5.0): Multiplies the coordinates.
        detail (input<float>; min 0; max 15; default 0.0): How many layers follow the first.
        roughness (input<float>; min 0; max 1; default 0.5): The strength of each layer over
            the last.
        lacunarity (input<float>; default 2.0): The frequency of each layer over the last.
        smoothness (input<float>; min 0; max 1; default 1.0): How widely points blend.
        exponent (input<float>; default 0.5): 1 is Manhattan's distance, and 2 is Euclid's.
        randomness (input<float>; min 0; max 1; default 1.0): How far the points stray from
            a grid.

    Outputs:
        distance (float): To the feature.
        color (color): A random colour for each cell.
        position (vector): Of the point.
        w (float): The point's `w`.
        radius (float): Of the ball.
    """
    dimensions: Any
    vector: Any
    w: Any
    feature: Any
    metric: Any
    normalize: Any
    scale: Any
    detail: Any
    roughness: Any
    lacunarity: Any
    smoothness: Any
    exponent: Any
    randomness: Any
    distance: Any
    color: Any
    position: Any
    radius: Any
    def __init__(
        self,
        *,
        dimensions: Literal["3d", "1d", "2d", "4d"] = ...,
        vector: _Numbers | str | Block | None = ...,
        w: float | str | Block = ...,
        feature: Literal["f1", "f2", "smooth_f1", "distance_to_edge", "n_sphere_radius"] = ...,
        metric: Literal["euclidean", "manhattan", "chebychev", "minkowski"] = ...,
        normalize: bool | Block = ...,
        scale: float | str | Block = ...,
        detail: float | str | Block = ...,
        roughness: float | str | Block = ...,
        lacunarity: float | str | Block = ...,
        smoothness: float | str | Block = ...,
        exponent: float | str | Block = ...,
        randomness: float | str | Block = ...,
    ) -> None: ...

class cycles_wave_texture(Block):
    """Bands or rings, which noise can distort.

    Args:
        vector (input<vector>): Where it is read. Left out, at the generated coordinates.
        wave_type (choice; 'bands', 'rings'; default 'bands'): The shape of its crests.
        bands_direction (choice; 'x', 'y', 'z', 'all'; default 'x'): What the bands cross.
        rings_direction (choice; 'x', 'y', 'z', 'all'; default 'x'): What the rings go
            round.
        wave_profile (choice; 'sin', 'saw', 'tri'; default 'sin'): The shape of one wave.
        scale (input<float>; default 5.0): Multiplies the coordinates.
        distortion (input<float>; radians; default 0.0): How far noise shifts the phase.
        detail (input<float>; min 0; max 15; default 2.0): How many layers of that noise
            follow the first.
        detail_scale (input<float>; default 1.0): Multiplies the coordinates of the noise.
        detail_roughness (input<float>; min 0; default 0.5): The strength of each layer over
            the last.
        phase_offset (input<float>; radians; default 0.0): Added to the phase.
    """
    vector: Any
    wave_type: Any
    bands_direction: Any
    rings_direction: Any
    wave_profile: Any
    scale: Any
    distortion: Any
    detail: Any
    detail_scale: Any
    detail_roughness: Any
    phase_offset: Any
    def __init__(
        self,
        *,
        vector: _Numbers | str | Block | None = ...,
        wave_type: Literal["bands", "rings"] = ...,
        bands_direction: Literal["x", "y", "z", "all"] = ...,
        rings_direction: Literal["x", "y", "z", "all"] = ...,
        wave_profile: Literal["sin", "saw", "tri"] = ...,
        scale: float | str | Block = ...,
        distortion: float | str | Block = ...,
        detail: float | str | Block = ...,
        detail_scale: float | str | Block = ...,
        detail_roughness: float | str | Block = ...,
        phase_offset: float | str | Block = ...,
    ) -> None: ...

class cycles_wavelength(Block):
    """The colour of light of one wavelength.

    Args:
        wavelength (input<float>; nm; default 500.0): It is black outside 380 to 780.
    """
    wavelength: Any
    def __init__(
        self,
        *,
        wavelength: float | str | Block = ...,
    ) -> None: ...

class cycles_white_noise_texture(Block):
    """Another random value for each coordinate, however near.

    Args:
        output (choice; 'color', 'fac'; default 'fac'): Which result it gives.
        dimensions (choice; '3d', '1d', '2d', '4d'; default '3d'): Which coordinates it
            varies with.
        vector (input<vector>): Where it is read. Left out, at the generated coordinates.
        w (input<float>; default 0.0): The first coordinate in one dimension, and the fourth
            in four.
    """
    output: Any
    dimensions: Any
    vector: Any
    w: Any
    def __init__(
        self,
        *,
        output: Literal["color", "fac"] = ...,
        dimensions: Literal["3d", "1d", "2d", "4d"] = ...,
        vector: _Numbers | str | Block | None = ...,
        w: float | str | Block = ...,
    ) -> None: ...

class cycles_wireframe(Block):
    """1 near the edges of each triangle, and 0 elsewhere.

    Args:
        size (input<float>; default 0.01): The width of a line.
        use_pixel_size (bool; default False): Whether that is in pixels, and not in metres.
    """
    size: Any
    use_pixel_size: Any
    def __init__(
        self,
        *,
        size: float | str | Block = ...,
        use_pixel_size: bool | Block = ...,
    ) -> None: ...

class cylinder(Block):
    """A cylinder along the Y axis.

    Args:
        radius (float; m; min 0; default 1.0): The distance from the axis to the wall.
        height (float; m; min 0; default 2.0): The distance from end to end.
        caps (bool; default True): Closes the ends.
        segments (int; min 3; max 4096; default 128): How many flat pieces make the wall.
        flip_normals (bool; default False): Swaps front and back.
    """
    radius: Any
    height: Any
    caps: Any
    segments: Any
    flip_normals: Any
    def __init__(
        self,
        *,
        radius: float | Block = ...,
        height: float | Block = ...,
        caps: bool | Block = ...,
        segments: int | Block = ...,
        flip_normals: bool | Block = ...,
    ) -> None: ...

class data_table(Block):
    """A named attribute with one value for each vertex, or each copy of a duplicator. Exactly
    one of the arrays is given.

    Args:
        name (string; default ''): The name that shaders ask for: `color` for vertex
            colours, `uv1` for a second UV set.
        floats (array<float>): Numbers.
        uvs (array<vector2>): Texture coordinates.
        vectors (array<vector>): Vectors.
        colors (array<color>): Colours.
    """
    name: Any
    floats: Any
    uvs: Any
    vectors: Any
    colors: Any
    def __init__(
        self,
        *,
        name: str = ...,
        floats: _Numbers | None = ...,
        uvs: _Numbers | None = ...,
        vectors: _Numbers | None = ...,
        colors: _Numbers | None = ...,
    ) -> None: ...

class diced_mesh(Block):
    """A mesh that is cut as finely as a camera needs it, and displaced in any direction.

    Vertices in one place count as one, so seams do not tear. Its shaders see the world, the
    texture coordinates with their tangents, and all attributes.

    Args:
        mesh (ref<Geometry>; required): The mesh. One without normals stays flat-shaded.
        to_world (transform; default [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0,
            0.0, 0.0, 0.0, 0.0, 1.0]): From the mesh's space to the world.
        camera (struct): The camera that it is cut for. Left out, it is only displaced.
        smooth (bool; default False): Whether new vertices follow the curve that the faces
            suggest, and do not stay on them.
        displacements (list of struct): How the faces of each material index move. The last
            holds for those that follow.
    """
    mesh: Any
    to_world: Any
    camera: Any
    smooth: Any
    displacements: Any
    def __init__(
        self,
        *,
        mesh: str | Block = ...,
        to_world: _Numbers = ...,
        camera: _Table | None = ...,
        smooth: bool | Block = ...,
        displacements: Sequence[_Table] | NDArray[Any] = ...,
    ) -> None: ...

class dielectric(Block):
    """The surface of a closed body of glass, water or crystal.

    Args:
        ior (input<float>; min 0.1; max 10; default 1.5): The index of refraction: 1.33 for
            water, 2.42 for diamond.
        reflection (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]): Tints what is
            reflected.
        transmission (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]): Tints light each
            time that it crosses the surface.
        absorption_color (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]): What is left
            of white light after `absorption_distance` inside the body.
        absorption_distance (float; m; min 1e-06; default 1.0): The distance after which
            white light has become `absorption_color`.
        dispersion (float; min 0; max 20; default 0.0): How far it splits light into
            colours: 20 over Abbe's number, so 0.36 for diamond and water.
        roughness (input<float>; min 0; max 1; default 0.0): From 0 for polished to 1 for
            matte. Its square is the distribution's alpha.
        roughness_v (input<float>; min 0; max 1): The roughness along v, for a brushed look.
            Then `roughness` is that along u.
        distribution (choice; 'ggx', 'beckmann'; default 'ggx'): How the slopes are spread.
        multiple_scattering (bool; default True): Whether light that bounces between the
            bumps is kept. Without it, rough is darker.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space, as from
            a `normal_map` or a `bump`. Zero means the surface's own.
    """
    ior: Any
    reflection: Any
    transmission: Any
    absorption_color: Any
    absorption_distance: Any
    dispersion: Any
    roughness: Any
    roughness_v: Any
    distribution: Any
    multiple_scattering: Any
    normal: Any
    def __init__(
        self,
        *,
        ior: float | str | Block = ...,
        reflection: _Numbers | str | Block = ...,
        transmission: _Numbers | str | Block = ...,
        absorption_color: _Numbers | str | Block = ...,
        absorption_distance: float | Block = ...,
        dispersion: float | Block = ...,
        roughness: float | str | Block = ...,
        roughness_v: float | str | Block | None = ...,
        distribution: Literal["ggx", "beckmann"] = ...,
        multiple_scattering: bool | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class diffuse(Block):
    """A matte surface.

    Args:
        color (input<color>; min 0; max 1; default [0.8, 0.8, 0.8]): The share of light that
            is reflected.
        roughness (input<float>; min 0; max 1; default 0.0): Makes it look flatter, as clay
            or the moon does.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space, as from
            a `normal_map` or a `bump`. Zero means the surface's own.
    """
    color: Any
    roughness: Any
    normal: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        roughness: float | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class disc_light(Block):
    """A round light in the XY plane of its node, which shines down -Z.

    Args:
        radius (float; m; min 0.0001; default 0.5): Its radius.
        color (color; min 0; default [1.0, 1.0, 1.0]): The colour of the light.
        temperature (float; K; min 800; max 100000): If given, `color` is multiplied by that
            of a black body this hot, whose luminance is 1.
        power (float; W; min 0; default 100.0): Multiplies `color` to give the power in each
            channel.
        shadow (bool; default True): Whether things in the way stop its light.
        ies (path): An IES file that shares the power out by direction. Its nadir is -Z, or
            the way that a spot shines, and its 0° plane has +X.
        spread (float; degrees; min 0.1; max 180; default 180.0): The angle across its beam,
            as a grid in front of it would give. The power stays the same.
    """
    radius: Any
    color: Any
    temperature: Any
    power: Any
    shadow: Any
    ies: Any
    spread: Any
    def __init__(
        self,
        *,
        radius: float | Block = ...,
        color: _Numbers | str | Block = ...,
        temperature: float | Block | None = ...,
        power: float | Block = ...,
        shadow: bool | Block = ...,
        ies: _Path | None = ...,
        spread: float | Block = ...,
    ) -> None: ...

class disk(Block):
    """A disk in the XY plane that faces +Z, textured as the square around it.

    Args:
        radius (float; m; min 0; default 1.0): The distance from the centre to the rim.
        segments (int; min 3; max 4096; default 128): How many straight pieces make the rim.
        flip_normals (bool; default False): Swaps front and back.
    """
    radius: Any
    segments: Any
    flip_normals: Any
    def __init__(
        self,
        *,
        radius: float | Block = ...,
        segments: int | Block = ...,
        flip_normals: bool | Block = ...,
    ) -> None: ...

class emission(Block):
    """Makes geometry a light.

    Args:
        color (input<color>; min 0; default [1.0, 1.0, 1.0]): The colour of the light.
        strength (input<float>; min 0; default 1.0): Multiplies `color` to give the
            radiance.
        two_sided (bool; default False): Whether the back shines as well as the front.
        base (surface): A surface that the light is added to.
    """
    color: Any
    strength: Any
    two_sided: Any
    base: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        strength: float | str | Block = ...,
        two_sided: bool | Block = ...,
        base: _Numbers | str | Block | None = ...,
    ) -> None: ...

class environment_light(Block):
    """Light from all round, infinitely far away.

    Args:
        color (input<color>; min 0; default [1.0, 1.0, 1.0]): The radiance. A shader gets
            the direction as its position, and UVs of longitude and latitude, so the middle
            of an `image` lies along -Z and its top along +Y.
        temperature (float; K; min 800; max 100000): If given, `color` is multiplied by that
            of a black body this hot, whose luminance is 1.
        intensity (float; min 0; default 1.0): Multiplies `color`.
        rotation (float; degrees; default 0.0): Turns it about Y.
        background (input<color>; min 0): If given, what the camera sees in its place. It
            lights nothing.
        shadow (bool; default True): Whether things in the way stop its light.
    """
    color: Any
    temperature: Any
    intensity: Any
    rotation: Any
    background: Any
    shadow: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        temperature: float | Block | None = ...,
        intensity: float | Block = ...,
        rotation: float | Block = ...,
        background: _Numbers | str | Block | None = ...,
        shadow: bool | Block = ...,
    ) -> None: ...

class fractal(Block):
    """Layers of ever finer noise.

    Args:
        color0 (input<color>; default [0.0, 0.0, 0.0]): The colour of the lows.
        color1 (input<color>; default [1.0, 1.0, 1.0]): The colour of the highs.
        style (choice; 'smooth', 'turbulent', 'ridged'; default 'smooth'): The shape of each
            layer.
        octaves (int; min 1; max 12; default 5): How many layers there are.
        gain (float; min 0; max 1; default 0.5): The strength of each layer over the last.
        lacunarity (float; min 1; max 4; default 2.0): The frequency of each layer over the
            last.
        space (choice; 'object', 'world', 'uv'; default 'object'): The coordinates that the
            pattern is laid out in.
        scale (vector; default [2.0, 2.0, 2.0]): How many features fit in a unit, along each
            axis.
        seed (int; min 0; default 0): Each number gives another pattern of the same kind.
    """
    color0: Any
    color1: Any
    style: Any
    octaves: Any
    gain: Any
    lacunarity: Any
    space: Any
    scale: Any
    seed: Any
    def __init__(
        self,
        *,
        color0: _Numbers | str | Block = ...,
        color1: _Numbers | str | Block = ...,
        style: Literal["smooth", "turbulent", "ridged"] = ...,
        octaves: int | Block = ...,
        gain: float | Block = ...,
        lacunarity: float | Block = ...,
        space: Literal["object", "world", "uv"] = ...,
        scale: _Numbers | Block = ...,
        seed: int | Block = ...,
    ) -> None: ...

class fresnel(Block):
    """The share of light that a clear coat would reflect: little head on, and all at the edge.

    Args:
        ior (input<float>; min 0.1; max 10; default 1.5): The coat's index of refraction.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space, as from
            a `normal_map` or a `bump`. Zero means the surface's own.
    """
    ior: Any
    normal: Any
    def __init__(
        self,
        *,
        ior: float | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class gaussian(Block):
    """A soft bell, lowered so that it ends at four standard deviations.

    Args:
        stddev (float; pixels; min 0.01; max 16; default 0.5): The standard deviation.
    """
    stddev: Any
    def __init__(
        self,
        *,
        stddev: float | Block = ...,
    ) -> None: ...

class grid_medium(Block):
    """Smoke, cloud or fire from an OpenVDB file, or from a Mitsuba `.vol`, which fills the
    unit cube.

    Args:
        path (path; default ''): The file.
        density_grid (string): The name of the grid of densities. If left out it is
            "density", or else the first that is no temperature.
        absorption (color; min 0; max 1e+09; default [0.0, 0.0, 0.0]): How much of each
            colour is lost in a metre where the density is 1, as a rate.
        scattering (color; min 0; max 1e+09; default [1.0, 1.0, 1.0]): How much of each
            colour is turned there, as a rate.
        emission (color; min 0; max 1e+09; default [0.0, 0.0, 0.0]): The radiance that each
            metre adds there.
        anisotropy (float; min -0.99; max 0.99; default 0.0): Positive scatters forwards, as
            mist and clouds do, and negative backwards.
        phase (list of float; min 0): A phase function on any scale, at even steps of the
            cosine from backwards to forwards.
        matrix (transform; default [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0,
            0.0, 0.0, 0.0, 0.0, 1.0]): From the file's space to that of the object.
        temperature_grid (string): The name of the grid of temperatures. If left out it is
            "temperature", if the file has that.
        temperature_scale (float; K; min 0; max 100000): The temperature that a value of 1
            stands for. If left out it is 1 for a grid that goes over 100, and else 2000.
        fire (float; min 0; max 1e+09; default 1.0): Multiplies the glow of a black body. At
            1, each metre at 2700 K adds a radiance of about 1.
    """
    path: Any
    density_grid: Any
    absorption: Any
    scattering: Any
    emission: Any
    anisotropy: Any
    phase: Any
    matrix: Any
    temperature_grid: Any
    temperature_scale: Any
    fire: Any
    def __init__(
        self,
        *,
        path: _Path = ...,
        density_grid: str | None = ...,
        absorption: _Numbers | str | Block = ...,
        scattering: _Numbers | str | Block = ...,
        emission: _Numbers | str | Block = ...,
        anisotropy: float | Block = ...,
        phase: Sequence[float | Block] | NDArray[Any] = ...,
        matrix: _Numbers = ...,
        temperature_grid: str | None = ...,
        temperature_scale: float | Block | None = ...,
        fire: float | Block = ...,
    ) -> None: ...

class group(Block):
    """Several objects as one. Each node that holds the group shows all of them.

    Args:
        items (list of ref<Any>): Nodes, geometry, lights or duplicators.
    """
    items: Any
    def __init__(
        self,
        *,
        items: Sequence[str | Block] | NDArray[Any] = ...,
    ) -> None: ...

class hair(Block):
    """Hair or grass that grows from a surface, and stays rooted while that deforms.

    A strand has the texture coordinates of its root. The attribute `along` runs from 0
    there to 1 at the tip, and `strand` is a random number from 0 to 1 for each.

    Args:
        surface (ref<Geometry>; required): The skin, which is not itself shown.
        count (int; min 0; default 10000): How many strands there are.
        length (input<float>; m; min 0; default 0.2): The length of a strand.
        radius (float; m; min 0; default 0.002): Half the thickness at the root.
        tip_radius (float; m; min 0; default 0.0005): Half the thickness at the tip.
        segments (int; min 1; max 256; default 4): How many straight pieces make a strand.
        gravity (vector; default [0.0, 0.0, 0.0]): Which way strands bend. At length 1 it
            turns a tip by about 45 degrees.
        frizz (float; min 0; default 0.2): How far strands stray at random.
        seed (int; min 0; default 0): Chooses other strands.
    """
    surface: Any
    count: Any
    length: Any
    radius: Any
    tip_radius: Any
    segments: Any
    gravity: Any
    frizz: Any
    seed: Any
    def __init__(
        self,
        *,
        surface: str | Block = ...,
        count: int | Block = ...,
        length: float | str | Block = ...,
        radius: float | Block = ...,
        tip_radius: float | Block = ...,
        segments: int | Block = ...,
        gravity: _Numbers | Block = ...,
        frizz: float | Block = ...,
        seed: int | Block = ...,
    ) -> None: ...

class hair_surface(Block):
    """Hair or fur, for curves: a clear fibre with pigment, after Chiang et al. 2016.

    Args:
        melanin (input<float>; min 0; max 1; default 0.8): How much pigment it has: 0 is
            white, 0.25 blond, 0.75 brown and 1 black.
        redness (input<float>; min 0; max 1; default 0.3): How much of that is the red
            pigment.
        color (input<color>; min 0; max 1): About the colour of a thick lock of it, in place
            of the pigments.
        absorption (input<color>; min 0): The absorption for each radius that light goes
            within it, in place of either.
        roughness (input<float>; min 0; max 1; default 0.3): How far highlights spread along
            the fibre.
        radial_roughness (input<float>; min 0; max 1; default 0.3): How far light spreads
            around the fibre.
        ior (float; min 1; max 4; default 1.55): The index of refraction.
        tilt (float; degrees; min -15; max 15; default 2.0): The angle of its scales, which
            moves the white highlight towards the root.
        tangent (input<vector>; default [0.0, 0.0, 0.0]): The way from root to tip, in world
            space. Zero means along the curve, or along u on a mesh.
    """
    melanin: Any
    redness: Any
    color: Any
    absorption: Any
    roughness: Any
    radial_roughness: Any
    ior: Any
    tilt: Any
    tangent: Any
    def __init__(
        self,
        *,
        melanin: float | str | Block = ...,
        redness: float | str | Block = ...,
        color: _Numbers | str | Block | None = ...,
        absorption: _Numbers | str | Block | None = ...,
        roughness: float | str | Block = ...,
        radial_roughness: float | str | Block = ...,
        ior: float | Block = ...,
        tilt: float | Block = ...,
        tangent: _Numbers | str | Block = ...,
    ) -> None: ...

class homogeneous_medium(Block):
    """A medium that is the same everywhere: haze, murky water, milk or wax.

    Args:
        absorption (color; min 0; max 1e+09; default [0.0, 0.0, 0.0]): How much of each
            colour is lost in a metre, as a rate: 1 leaves 37%.
        scattering (color; min 0; max 1e+09; default [0.0, 0.0, 0.0]): How much of each
            colour is turned in a metre, as such a rate.
        emission (color; min 0; max 1e+09; default [0.0, 0.0, 0.0]): The radiance that each
            metre adds.
        anisotropy (float; min -0.99; max 0.99; default 0.0): Positive scatters forwards, as
            mist and clouds do, and negative backwards.
        phase (list of float; min 0): A phase function on any scale, at even steps of the
            cosine from backwards to forwards.
    """
    absorption: Any
    scattering: Any
    emission: Any
    anisotropy: Any
    phase: Any
    def __init__(
        self,
        *,
        absorption: _Numbers | str | Block = ...,
        scattering: _Numbers | str | Block = ...,
        emission: _Numbers | str | Block = ...,
        anisotropy: float | Block = ...,
        phase: Sequence[float | Block] | NDArray[Any] = ...,
    ) -> None: ...

class image(Block):
    """A PNG, JPEG, TGA, BMP, TIFF, `.tx`, WebP, PPM, PFM, Radiance HDR or OpenEXR picture,
    whose bottom left corner is at UV 0, 0.

    Args:
        path (path): The file. `<UDIM>` in its name stands for the number of each tile of a
            set: 1001, 1002 and so on.
        data (array<byte>): The contents of a file, in place of `path`.
        color_space (choice; 'auto', 'srgb', 'linear', 'color'; default 'auto'): What the
            picture's numbers mean. Alpha is always linear.
        divide_by_alpha (bool; default True): Whether colours that the file keeps multiplied
            by alpha, as an EXR does, are divided by it, so that they are those of a PNG.
            Data never is, nor the picture of an `environment_light`.
        missing (color; default [0.0, 0.0, 0.0]): The colour where a UDIM set has no tile.
            Its alpha is 1.
        wrap_u (choice; 'repeat', 'clamp', 'mirror'; default 'repeat'): What lies beyond the
            left and right edges.
        wrap_v (choice; 'repeat', 'clamp', 'mirror'; default 'repeat'): What lies beyond the
            top and bottom edges.
        centered_rows (bool; default False): Whether V runs from the middle of the bottom
            row to that of the top row, and not from edge to edge. Mitsuba reads a panorama
            so.
        filter (choice; 'auto', 'mipmap', 'bilinear', 'nearest', 'cubic'; default 'auto'):
            How texels are blended.
        channel (choice; 'rgb', 'red', 'green', 'blue', 'alpha', 'luminance',
            'premultiplied'; default 'rgb'): Which part of the picture to take.
        factor (color; default [1.0, 1.0, 1.0]): Multiplies the result.
        offset (color; default [0.0, 0.0, 0.0]): Added to the result, after `factor`.
        uv_set (string; default ''): The name of the texture coordinates. Empty means the
            geometry's first.
        uv_scale (vector2; default [1.0, 1.0]): How many times the pattern fits in the unit
            square, each way.
        uv_rotate (float; degrees; default 0.0): Turns the coordinates anticlockwise, after
            they are scaled.
        uv_offset (vector2; default [0.0, 0.0]): Added to the coordinates last.
        uv_matrix (list of float): Six numbers `a` to `f` that first make `a u + b v + c` of
            u, and `d u + e v + f` of v.

    Outputs:
        color (color): The colour, which is not multiplied by alpha.
        alpha (float): How much is covered: 1 in a picture that has no alpha.
    """
    path: Any
    data: Any
    color_space: Any
    divide_by_alpha: Any
    missing: Any
    wrap_u: Any
    wrap_v: Any
    centered_rows: Any
    filter: Any
    channel: Any
    factor: Any
    offset: Any
    uv_set: Any
    uv_scale: Any
    uv_rotate: Any
    uv_offset: Any
    uv_matrix: Any
    color: Any
    alpha: Any
    def __init__(
        self,
        *,
        path: _Path | None = ...,
        data: _Numbers = ...,
        color_space: Literal["auto", "srgb", "linear", "color"] = ...,
        divide_by_alpha: bool | Block = ...,
        missing: _Numbers | str | Block = ...,
        wrap_u: Literal["repeat", "clamp", "mirror"] = ...,
        wrap_v: Literal["repeat", "clamp", "mirror"] = ...,
        centered_rows: bool | Block = ...,
        filter: Literal["auto", "mipmap", "bilinear", "nearest", "cubic"] = ...,
        channel: Literal["rgb", "red", "green", "blue", "alpha", "luminance", "premultiplied"] = ...,
        factor: _Numbers | str | Block = ...,
        offset: _Numbers | str | Block = ...,
        uv_set: str = ...,
        uv_scale: _Numbers | Block = ...,
        uv_rotate: float | Block = ...,
        uv_offset: _Numbers | Block = ...,
        uv_matrix: Sequence[float | Block] | NDArray[Any] = ...,
    ) -> None: ...

class instances(Block):
    """Places an object once for each entry of some arrays. An array that is left out changes
    nothing.

    Args:
        object (ref<Any>; required): What is placed: a node, geometry, light or duplicator.
        positions (array<point>): Where each copy stands.
        rotations (array<float>): How each copy is turned: a quaternion (x, y, z, w) for
            each, in a row.
        scales (array<vector>): How each copy is stretched.
        matrices (array<float>): A 4x4 matrix for each copy, row by row, which places it
            after the arrays above have.
        times (list of double; s): If given, `matrices` has those of all copies at each of
            these times in turn.
        tables (list of ref<DataTable>): Attributes with a value for each copy, which
            shaders read by name.
    """
    object: Any
    positions: Any
    rotations: Any
    scales: Any
    matrices: Any
    times: Any
    tables: Any
    def __init__(
        self,
        *,
        object: str | Block = ...,
        positions: _Numbers = ...,
        rotations: _Numbers = ...,
        scales: _Numbers = ...,
        matrices: _Numbers = ...,
        times: Sequence[float | Block] | NDArray[Any] = ...,
        tables: Sequence[str | Block] | NDArray[Any] = ...,
    ) -> None: ...

class keyframes(Block):
    """Animates a number, switch, colour, vector, point or rotation through values at given
    times.

    Args:
        times (list of double; s): The time of each key, in rising order. Two keys at one
            time make a jump.
        values (list of channels): The value at each key, of one to four numbers.
        interpolation (choice; 'step', 'linear', 'cubic'; default 'linear'): How the value
            goes from one key to the next.
        in_tangents (list of channels): For cubic keys, the change per second on arriving at
            each. Left out, it is that of `out_tangents`, or else the slope between the
            key's neighbours and zero at both ends.
        out_tangents (list of channels): For cubic keys, the change per second on leaving
            each. Left out, it is as on arriving.
        quaternion (bool; default False): The values are quaternions (x, y, z, w), which
            turn the short way at a steady speed.
        outside (choice; 'hold', 'repeat', 'extend'; default 'hold'): What the value does
            before the first key and after the last.
    """
    times: Any
    values: Any
    interpolation: Any
    in_tangents: Any
    out_tangents: Any
    quaternion: Any
    outside: Any
    def __init__(
        self,
        *,
        times: Sequence[float | Block] | NDArray[Any] = ...,
        values: Sequence[_Numbers | str] | NDArray[Any] = ...,
        interpolation: Literal["step", "linear", "cubic"] = ...,
        in_tangents: Sequence[_Numbers | str] | NDArray[Any] = ...,
        out_tangents: Sequence[_Numbers | str] | NDArray[Any] = ...,
        quaternion: bool | Block = ...,
        outside: Literal["hold", "repeat", "extend"] = ...,
    ) -> None: ...

class lambert(Block):
    """The colour of a matte surface in direct light, with shadows. For bounced light use
    `diffuse`.

    Args:
        color (input<color>; min 0; default [0.8, 0.8, 0.8]): The share of light that is
            reflected.
        ambient (input<color>; min 0; default [0.0, 0.0, 0.0]): The radiance of an even
            light from all round that nothing shadows.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space, as from
            a `normal_map` or a `bump`. Zero means the surface's own.
    """
    color: Any
    ambient: Any
    normal: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        ambient: _Numbers | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class lanczos(Block):
    """A windowed sinc: the sharpest, and it rings the most.

    Args:
        lobes (int; min 1; max 8; default 3): How many lobes it has on each side, each a
            pixel wide.
    """
    lobes: Any
    def __init__(
        self,
        *,
        lobes: int | Block = ...,
    ) -> None: ...

class layer_surface(Block):
    """Lays one surface over another, which gets the light that the top does not reflect.

    Args:
        top (surface; default [0.0, 0.0, 0.0]): The upper surface. Glass is a clear coat
            here, and a hole shows the base.
        base (surface; default [0.0, 0.0, 0.0]): The lower surface. A hole in it goes
            through both.
    """
    top: Any
    base: Any
    def __init__(
        self,
        *,
        top: _Numbers | str | Block = ...,
        base: _Numbers | str | Block = ...,
    ) -> None: ...

class mapping(Block):
    """Evaluates a shader at coordinates that are scaled, then turned, then moved.

    Args:
        input (input<color>; default [0.0, 0.0, 0.0]): The shader.
        space (choice; 'object', 'world', 'uv'; default 'object'): The coordinates to
            change. Use `uv` for an `image` or a `checker`.
        translate (input<vector>; default [0.0, 0.0, 0.0]): Added to the coordinates.
            Connect a pattern to distort them.
        rotate (vector; degrees; default [0.0, 0.0, 0.0]): Turns the coordinates about X,
            then Y, then Z.
        scale (vector; default [1.0, 1.0, 1.0]): Multiplies the coordinates, so a larger
            number gives a finer pattern.
    """
    input: Any
    space: Any
    translate: Any
    rotate: Any
    scale: Any
    def __init__(
        self,
        *,
        input: _Numbers | str | Block = ...,
        space: Literal["object", "world", "uv"] = ...,
        translate: _Numbers | str | Block = ...,
        rotate: _Numbers | Block = ...,
        scale: _Numbers | Block = ...,
    ) -> None: ...

class marble(Block):
    """Stone with veins, which cross the X axis where they are not disturbed.

    Args:
        color0 (input<color>; default [0.9, 0.88, 0.84]): The colour of the stone.
        color1 (input<color>; default [0.06, 0.07, 0.09]): The colour of the veins.
        turbulence (input<float>; min 0; max 20; default 3.0): How much the veins wander.
        sharpness (float; min 0.1; max 50; default 4.0): How thin the veins are.
        octaves (int; min 1; max 12; default 6): How many layers of detail there are.
        space (choice; 'object', 'world', 'uv'; default 'object'): The coordinates that the
            pattern is laid out in.
        scale (vector; default [2.0, 2.0, 2.0]): How many features fit in a unit, along each
            axis.
        seed (int; min 0; default 0): Each number gives another pattern of the same kind.
    """
    color0: Any
    color1: Any
    turbulence: Any
    sharpness: Any
    octaves: Any
    space: Any
    scale: Any
    seed: Any
    def __init__(
        self,
        *,
        color0: _Numbers | str | Block = ...,
        color1: _Numbers | str | Block = ...,
        turbulence: float | str | Block = ...,
        sharpness: float | Block = ...,
        octaves: int | Block = ...,
        space: Literal["object", "world", "uv"] = ...,
        scale: _Numbers | Block = ...,
        seed: int | Block = ...,
    ) -> None: ...

class mask(Block):
    """Cuts holes in a surface, or fades it.

    Args:
        surface (surface; default [0.0, 0.0, 0.0]): The surface.
        opacity (input<float>; min 0; max 1; default 1.0): 1 where the surface is solid, and
            0 where there is a hole.
        cutoff (float; min 0): If given, the surface is wholly solid where `opacity` reaches
            this, and a hole elsewhere.
        cull_back (bool; default False): Whether the camera sees through the back, as a
            game's does. It still casts a shadow.
        camera_only (bool; default False): Whether only the camera sees it, so that it casts
            no shadow and shows in no reflection.
    """
    surface: Any
    opacity: Any
    cutoff: Any
    cull_back: Any
    camera_only: Any
    def __init__(
        self,
        *,
        surface: _Numbers | str | Block = ...,
        opacity: float | str | Block = ...,
        cutoff: float | Block | None = ...,
        cull_back: bool | Block = ...,
        camera_only: bool | Block = ...,
    ) -> None: ...

class material(Block):
    """What the surface of a node's geometry looks like, and what fills it.

    Args:
        surface (surface): A surface, or a colour that shows as it is to every ray.
        interior (ref<Medium>): The medium within a closed shape. With this alone, the shape
            has no surface.
        priority (int; default 0): Where bodies of glass or media overlap, only those with
            the highest priority are there.
        nested (bool; default True): Whether its glass knows the glass around it. Otherwise
            each `ior` is already a ratio, as in Mitsuba.
        two_sided (bool; default True): Whether the back looks like the front. Otherwise it
            is black.
        fit_normals (bool; default True): Whether smooth and mapped normals are fitted to
            the faces, so that no light leaks or is lost. Otherwise they are used as Mitsuba
            uses them.
    """
    surface: Any
    interior: Any
    priority: Any
    nested: Any
    two_sided: Any
    fit_normals: Any
    def __init__(
        self,
        *,
        surface: _Numbers | str | Block | None = ...,
        interior: str | Block | None = ...,
        priority: int | Block = ...,
        nested: bool | Block = ...,
        two_sided: bool | Block = ...,
        fit_normals: bool | Block = ...,
    ) -> None: ...

class math(Block):
    """Arithmetic on numbers, or on colours and vectors channel by channel.

    Args:
        operation (choice; 'add', 'subtract', 'multiply', 'divide', 'power', 'minimum',
            'maximum', 'modulo', 'greater', 'less', 'absolute', 'floor', 'sine'; default
            'add'): What is done.
        a (input<color>; default [0.0, 0.0, 0.0]): The first value.
        b (input<color>; default [0.0, 0.0, 0.0]): The second value.
        clamp (bool; default False): Whether the result is held between 0 and 1.
    """
    operation: Any
    a: Any
    b: Any
    clamp: Any
    def __init__(
        self,
        *,
        operation: Literal["add", "subtract", "multiply", "divide", "power", "minimum", "maximum", "modulo", "greater", "less", "absolute", "floor", "sine"] = ...,
        a: _Numbers | str | Block = ...,
        b: _Numbers | str | Block = ...,
        clamp: bool | Block = ...,
    ) -> None: ...

class medium_box(Block):
    """The box around a medium that has bounds, such as a grid. Give its node that medium as
    `interior`.

    Args:
        medium (ref<Medium>): The medium that it holds.
    """
    medium: Any
    def __init__(
        self,
        *,
        medium: str | Block | None = ...,
    ) -> None: ...

class mesh_file(Block):
    """The mesh in a PLY or OBJ file: all its faces, without their materials.

    Args:
        path (path; default ''): The `.ply` or `.obj` file.
        normals (choice; 'auto', 'smooth', 'flat'; default 'auto'): Where the shading
            normals come from.
        flip_normals (bool; default False): Whether front and back are swapped.
        origin (point; default [0.0, 0.0, 0.0]): The point of the file that becomes the
            origin. One near a mesh in map coordinates keeps the digits that would be lost.
    """
    path: Any
    normals: Any
    flip_normals: Any
    origin: Any
    def __init__(
        self,
        *,
        path: _Path = ...,
        normals: Literal["auto", "smooth", "flat"] = ...,
        flip_normals: bool | Block = ...,
        origin: _Numbers | Block = ...,
    ) -> None: ...

class metered_light(Block):
    """Places a light that is in lux or candela, as a glTF file's are, and leaves its strength
    alone.

    Where it would wash out an 8-bit picture and no exposure is given, one is chosen.

    Args:
        light (ref<Light>): The light.
        duration (double; s; min 0; default 0.0): The scene is metered from time 0 up to
            this, for one exposure that suits all frames.
    """
    light: Any
    duration: Any
    def __init__(
        self,
        *,
        light: str | Block | None = ...,
        duration: float | Block = ...,
    ) -> None: ...

class mitchell(Block):
    """Mitchell and Netravali's cubic, which sharpens and rings a little. `b = 0, c = 0.5` is
    Catmull-Rom.

    Args:
        b (float; min 0; max 1; default 0.33333334): More of it blurs.
        c (float; min 0; max 1; default 0.33333334): More of it rings.
    """
    b: Any
    c: Any
    def __init__(
        self,
        *,
        b: float | Block = ...,
        c: float | Block = ...,
    ) -> None: ...

class mitsuba_tangent(Block):
    """The direction that Mitsuba 3 takes a `linearcurve` to run in. It follows from the normal
    alone, and is right only for strands that hang along Y. Disconnect it to shade hair
    along its curves.
    """
    def __init__(
        self,
    ) -> None: ...

class mix(Block):
    """Blends two colours.

    Args:
        a (input<color>; default [0.0, 0.0, 0.0]): The colour where `amount` is 0.
        b (input<color>; default [1.0, 1.0, 1.0]): The colour where `amount` is 1.
        amount (input<float>; min 0; max 1; default 0.5): The share of `b`.
    """
    a: Any
    b: Any
    amount: Any
    def __init__(
        self,
        *,
        a: _Numbers | str | Block = ...,
        b: _Numbers | str | Block = ...,
        amount: float | str | Block = ...,
    ) -> None: ...

class mix_surface(Block):
    """Blends two surfaces.

    Args:
        a (surface; default [0.0, 0.0, 0.0]): The surface where `amount` is 0.
        b (surface; default [0.0, 0.0, 0.0]): The surface where `amount` is 1.
        amount (input<float>; min 0; max 1; default 0.5): The share of `b`.
    """
    a: Any
    b: Any
    amount: Any
    def __init__(
        self,
        *,
        a: _Numbers | str | Block = ...,
        b: _Numbers | str | Block = ...,
        amount: float | str | Block = ...,
    ) -> None: ...

class mixer(Block):
    """The weighted sum of any number of colours.

    Args:
        input (list of input<color>): The colours.
        inputweight (list of input<float>): A weight for each colour. A colour is not
            evaluated where its weight is 0.
    """
    input: Any
    inputweight: Any
    def __init__(
        self,
        *,
        input: Sequence[_Numbers | str | Block] | NDArray[Any] = ...,
        inputweight: Sequence[float | str | Block] | NDArray[Any] = ...,
    ) -> None: ...

class model(Block):
    """All that a model or scene file shows, with its animation but without its cameras.

    Args:
        path (path; default ''): A glTF, OBJ, PLY, OpenVDB, Mitsuba or scene file.
        replace (list of string): The names of the file's materials that are to be replaced.
        with_ (list of ref<Material>): The material for each name in `replace`.
        others (ref<Material>): One material for all that `replace` does not name.
        overrides (list of string): Changes to the file's blocks, each as
            `BLOCK.PARAM=VALUE`. A name or a path in one is read as if it stood in that
            file.
        lights (bool; default True): Whether the file's lights come with it. Its glowing
            surfaces always do.
        scene (string): Which scene of a glTF file, by name or number.
        animation (string): Which animation of a glTF file, by name or number, or `none`.
        variant (string): Which material variant of a glTF file, by name or number.
    """
    path: Any
    replace: Any
    with_: Any
    others: Any
    overrides: Any
    lights: Any
    scene: Any
    animation: Any
    variant: Any
    def __init__(
        self,
        *,
        path: _Path = ...,
        replace: Sequence[str] | NDArray[Any] = ...,
        with_: Sequence[str | Block] | NDArray[Any] = ...,
        others: str | Block | None = ...,
        overrides: Sequence[str] | NDArray[Any] = ...,
        lights: bool | Block = ...,
        scene: str | None = ...,
        animation: str | None = ...,
        variant: str | None = ...,
    ) -> None: ...

class morph(Block):
    """A mesh plus a weighted sum of offsets, also known as blend shapes.

    Args:
        mesh (ref<Geometry>; required): The mesh at rest.
        targets (list of ref<MorphTarget>): The poses.
        weights (list of float): How much of each pose is added.
    """
    mesh: Any
    targets: Any
    weights: Any
    def __init__(
        self,
        *,
        mesh: str | Block = ...,
        targets: Sequence[str | Block] | NDArray[Any] = ...,
        weights: Sequence[float | Block] | NDArray[Any] = ...,
    ) -> None: ...

class morph_target(Block):
    """How far each vertex moves in one pose of a `morph`, at weight 1.

    Args:
        positions (array<vector>): What is added to each position.
        normals (array<vector>): What is added to each normal, if the mesh has normals. Left
            out, they stay as at rest.
        tangents (array<vector>): What is added to each tangent, if the mesh has tangents.
        uvs (array<vector2>): What is added to the first texture coordinates.
        tables (list of ref<DataTable>): What is added to the mesh's attributes of the same
            names, such as `color` and `uv1`.
    """
    positions: Any
    normals: Any
    tangents: Any
    uvs: Any
    tables: Any
    def __init__(
        self,
        *,
        positions: _Numbers = ...,
        normals: _Numbers = ...,
        tangents: _Numbers = ...,
        uvs: _Numbers = ...,
        tables: Sequence[str | Block] | NDArray[Any] = ...,
    ) -> None: ...

class named_output(Block):
    """One named output of a block. Where a shader fits, `"cells.distance"` is short for one of
    these.

    Args:
        of (ref<Any>; required): The block that has the output.
        output (string; default ''): The name of the output.
    """
    of: Any
    output: Any
    def __init__(
        self,
        *,
        of: str | Block = ...,
        output: str = ...,
    ) -> None: ...

class node(Block):
    """Places an object and other nodes in the scene. A node that nothing holds is at the top
    level.

    Args:
        object (ref<Object>): The geometry, light, camera or duplicator that it places.
        material (ref<Material>): The material of its geometry, and of children that have
            none.
        materials (list of ref<Material>): The material for each of a mesh's
            `material_indices`. A shape that has none takes `material`, or else the first of
            these.
        transform (ref<NodeTransform>): Where it is within its parent.
        children (ref<BlockVector>): The nodes, lights and cameras that move with it. A list
            stands for its items.
        visible (bool; default True): Whether it and its children are rendered.
        layer (int; min 0): The layer that it is on, in place of its parent's. The top level
            is on layer 0.
        attributes (map<channels>; default {}): Values that shaders read by name on its
            object, where the geometry has no such attribute.
        hidden_from (list of choice; 'camera', 'shadow', 'diffuse', 'glossy',
            'transmission', 'volume'): The rays that pass it and its children by, be they
            shapes or lights.
        holdout (bool; default False): Whether the camera sees a hole in its place, with no
            light and no alpha.
        shadow_catcher (bool; default False): Whether the camera sees only the shadows and
            the light that other objects cast on it.
        light_group (string): The pass `light_NAME` gets the light of all that shines in it.
        light_linking.include (list of string): The names of the nodes that are linked. All
            are if this is empty.
        light_linking.exclude (list of string): The names of the nodes that are not linked.
        shadow_linking.include (list of string): The names of the nodes that are linked. All
            are if this is empty.
        shadow_linking.exclude (list of string): The names of the nodes that are not linked.
    """
    object: Any
    material: Any
    materials: Any
    transform: Any
    children: Any
    visible: Any
    layer: Any
    attributes: Any
    hidden_from: Any
    holdout: Any
    shadow_catcher: Any
    light_group: Any
    light_linking: Any
    shadow_linking: Any
    def __init__(
        self,
        *,
        object: str | Block | None = ...,
        material: str | Block | None = ...,
        materials: Sequence[str | Block] | NDArray[Any] = ...,
        transform: str | Block | None = ...,
        children: str | Block | Sequence[Block] | None = ...,
        visible: bool | Block = ...,
        layer: int | Block | None = ...,
        attributes: _Table = ...,
        hidden_from: Sequence[Literal["camera", "shadow", "diffuse", "glossy", "transmission", "volume"]] | NDArray[Any] = ...,
        holdout: bool | Block = ...,
        shadow_catcher: bool | Block = ...,
        light_group: str | None = ...,
        light_linking: _Table = ...,
        shadow_linking: _Table = ...,
    ) -> None: ...

class normal_map(Block):
    """The normal that a tangent-space picture describes: red along u, green along v, blue
    outwards.

    Args:
        color (input<color>; min 0; max 1; default [0.5, 0.5, 1.0]): The picture, which is
            read as data.
        strength (input<float>; default 1.0): Multiplies the slope.
        uv_set (string; default ''): The texture coordinates whose tangents are used. Empty
            means the geometry's first.
        flip_green (bool; default False): Whether green points down the picture, as in maps
            made for DirectX.
    """
    color: Any
    strength: Any
    uv_set: Any
    flip_green: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        strength: float | str | Block = ...,
        uv_set: str = ...,
        flip_green: bool | Block = ...,
    ) -> None: ...

class occlusion(Block):
    """Ambient occlusion: darkens corners and creases by how much of the sky they cannot see.

    Args:
        color (input<color>; default [1.0, 1.0, 1.0]): The colour in the open.
        occluded_color (input<color>; default [0.0, 0.0, 0.0]): The colour where all is
            hidden.
        distance (input<float>; m; min 0; default 1.0): How far away something can be and
            still count.
        samples (int; min 1; max 256; default 4): How many rays it traces each time that it
            is evaluated.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space, as from
            a `normal_map` or a `bump`. Zero means the surface's own.
    """
    color: Any
    occluded_color: Any
    distance: Any
    samples: Any
    normal: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        occluded_color: _Numbers | str | Block = ...,
        distance: float | str | Block = ...,
        samples: int | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class on_vertices(Block):
    """Places an object on each vertex of a mesh. Vertices in one place, as on a seam, get one
    copy.

    Args:
        object (ref<Any>; required): What is placed: a node, geometry, light or duplicator.
        mesh (ref<Geometry>; required): The mesh, which needs no triangles and is not itself
            shown.
        align (bool; default False): Turns each copy's +Y to the vertex's normal.
        scale (float; min 0; default 1.0): The size of each copy.
    """
    object: Any
    mesh: Any
    align: Any
    scale: Any
    def __init__(
        self,
        *,
        object: str | Block = ...,
        mesh: str | Block = ...,
        align: bool | Block = ...,
        scale: float | Block = ...,
    ) -> None: ...

class orthographic_camera(Block):
    """A camera with parallel rays, for which distance does not change size.

    Args:
        size (float; m; min 1e-06; default 2.0): How much the picture spans.
        size_axis (choice; 'vertical', 'horizontal', 'diagonal', 'smaller', 'larger';
            default 'vertical'): The way across the picture along which `size` is measured.
        near (float; m; default 0.0): Nothing nearer than this is seen.
    """
    size: Any
    size_axis: Any
    near: Any
    def __init__(
        self,
        *,
        size: float | Block = ...,
        size_axis: Literal["vertical", "horizontal", "diagonal", "smaller", "larger"] = ...,
        near: float | Block = ...,
    ) -> None: ...

class particles(Block):
    """Copies of an object that are born at a steady rate, fly under gravity, and die.

    A particle's path is a formula in time, so any frame can be rendered alone. An animated
    parameter, emitter or node therefore acts on all living particles, not only on new ones.

    Args:
        object (ref<Any>; required): What is placed: a node, geometry, light or duplicator.
        emitter (ref<Geometry>): The surface on which particles are born. Unset, they are
            born at the origin.
        rate (double; min 0; max 1e+09; default 100.0): How many are born each second.
        start (double; s; default 0.0): When the first is born.
        end (double; s): From when on none is born. Unset, they keep coming.
        life (double; s; min 0; default 1.0): How long each lives.
        velocity (vector; m/s; default [0.0, 0.0, 0.0]): The velocity at birth.
        normal_speed (float; m/s; default 0.0): Speed at birth along the emitter's normal,
            or along +Y if there is no emitter.
        spread (float; m/s; min 0; default 0.0): The most speed that is added at birth in a
            random direction.
        gravity (vector; m/s²; default [0.0, -9.81, 0.0]): The acceleration.
        spin (float; degrees/s; default 0.0): How fast each tumbles about a random axis.
        scale (float; min 0; default 1.0): The size of each.
        seed (int; min 0; default 0): Chooses other paths.
    """
    object: Any
    emitter: Any
    rate: Any
    start: Any
    end: Any
    life: Any
    velocity: Any
    normal_speed: Any
    spread: Any
    gravity: Any
    spin: Any
    scale: Any
    seed: Any
    def __init__(
        self,
        *,
        object: str | Block = ...,
        emitter: str | Block | None = ...,
        rate: float | Block = ...,
        start: float | Block = ...,
        end: float | Block | None = ...,
        life: float | Block = ...,
        velocity: _Numbers | Block = ...,
        normal_speed: float | Block = ...,
        spread: float | Block = ...,
        gravity: _Numbers | Block = ...,
        spin: float | Block = ...,
        scale: float | Block = ...,
        seed: int | Block = ...,
    ) -> None: ...

class perspective_camera(Block):
    """A camera with a pinhole or, for depth of field, a thin lens.

    Args:
        fov (float; degrees; min 0.001; max 179; default 40.0): The field of view.
        fov_axis (choice; 'vertical', 'horizontal', 'diagonal', 'smaller', 'larger'; default
            'vertical'): The way across the picture along which `fov` is measured.
        aperture (float; m; min 0; default 0.0): The radius of the lens. At 0 everything is
            sharp.
        focus_distance (float; m; min 1e-06; default 5.0): How far away the plane that is
            sharp lies.
        shift (vector2; default [0.0, 0.0]): Slides the view right and up without turning
            it, in widths and heights of the picture.
        near (float; m; min 0; default 0.0): Nothing nearer than this plane is seen.
    """
    fov: Any
    fov_axis: Any
    aperture: Any
    focus_distance: Any
    shift: Any
    near: Any
    def __init__(
        self,
        *,
        fov: float | Block = ...,
        fov_axis: Literal["vertical", "horizontal", "diagonal", "smaller", "larger"] = ...,
        aperture: float | Block = ...,
        focus_distance: float | Block = ...,
        shift: _Numbers | Block = ...,
        near: float | Block = ...,
    ) -> None: ...

class point_light(Block):
    """A light with no size that shines all round, with the intensity `color * power / 4 pi`.

    Args:
        position (point; default [0.0, 0.0, 0.0]): Where it is.
        color (color; min 0; default [1.0, 1.0, 1.0]): The colour of the light.
        temperature (float; K; min 800; max 100000): If given, `color` is multiplied by that
            of a black body this hot, whose luminance is 1.
        power (float; W; min 0; default 100.0): Multiplies `color` to give the power in each
            channel.
        shadow (bool; default True): Whether things in the way stop its light.
        ies (path): An IES file that shares the power out by direction. Its nadir is -Z, or
            the way that a spot shines, and its 0° plane has +X.
        range (float; m; min 1e-06): If given, the light fades to nothing at this distance,
            which no real light does.
    """
    position: Any
    color: Any
    temperature: Any
    power: Any
    shadow: Any
    ies: Any
    range: Any
    def __init__(
        self,
        *,
        position: _Numbers | Block = ...,
        color: _Numbers | str | Block = ...,
        temperature: float | Block | None = ...,
        power: float | Block = ...,
        shadow: bool | Block = ...,
        ies: _Path | None = ...,
        range: float | Block | None = ...,
    ) -> None: ...

class principled(Block):
    """One surface for most real materials: metal, plastic, glass, cloth and car paint.

    Args:
        base_color (input<color>; min 0; max 1; default [0.8, 0.8, 0.8]): The colour of the
            paint, the metal or the glass.
        metallic (input<float>; min 0; max 1; default 0.0): How much of the surface is
            metal.
        roughness (input<float>; min 0; max 1; default 0.5): From 0 for polished to 1 for
            matte.
        diffuse_roughness (input<float>; min 0; max 1; default 0.0): Makes the paint look
            flatter, as clay does.
        ior (input<float>; min 1; max 10; default 1.5): The index of refraction of what is
            not metal.
        specular (input<float>; min 0; max 1; default 1.0): Scales the gloss of what is not
            metal.
        specular_color (input<color>; min 0; default [1.0, 1.0, 1.0]): Tints that gloss
            where it is seen head on.
        edge_tint (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]): Tints the metal
            near its edge.
        anisotropy (input<float>; min 0; max 1; default 0.0): How much rougher it is along
            the tangent, as brushed metal is.
        anisotropy_rotation (input<float>; degrees; default 0.0): Turns the rougher
            direction from u towards v.
        anisotropy_map (input<color>; min 0; max 1; default [1.0, 0.5, 1.0]): As glTF's
            texture: red and green give the rougher direction, and blue scales `anisotropy`.
        transmission (input<float>; min 0; max 1; default 0.0): How much of what is not
            metal is glass.
        thin_walled (bool; default False): Whether the glass is a pane, which bends and
            absorbs nothing, and not a closed body.
        absorption_color (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]): What is left
            of white light after `absorption_distance` inside the body.
        absorption_distance (float; m; min 1e-06; default 1.0): The distance after which
            white light has become `absorption_color`.
        dispersion (float; min 0; max 20; default 0.0): How far it splits light into
            colours: 20 over Abbe's number, so 0.36 for diamond and water.
        diffuse_transmission (input<float>; min 0; max 1; default 0.0): How much of the
            paint scatters light through to the other side, as a leaf does.
        diffuse_transmission_color (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]):
            The colour of that light.
        subsurface (input<float>; min 0; max 1; default 0.0): How much of the paint's light
            goes under the surface and comes out nearby, as in skin or wax.
        subsurface_radius (input<color>; min 0; default [1.0, 0.2, 0.1]): How far red, green
            and blue go between bounces there, as multiples of `subsurface_scale`.
        subsurface_scale (input<float>; m; min 0; default 0.005): The mean free path of a
            channel whose radius is 1.
        film (input<float>; min 0; max 1; default 0.0): How much of the surface has an
            iridescent film, as oil on water is.
        film_thickness (input<float>; nm; min 0; default 400.0): The film's thickness, which
            sets its colours.
        film_ior (input<float>; min 1; max 4; default 1.3): The film's index of refraction.
        sheen_color (input<color>; min 0; max 1; default [0.0, 0.0, 0.0]): The colour of a
            soft glow at the edges, as on velvet. Black for none.
        sheen_roughness (input<float>; min 0; max 1; default 0.5): How far the sheen spreads
            from the edges.
        coat (input<float>; min 0; max 1; default 0.0): How much of the surface has a coat
            of lacquer.
        coat_roughness (input<float>; min 0; max 1; default 0.0): From 0 for a polished coat
            to 1 for a matte one.
        coat_ior (input<float>; min 1; max 4; default 1.5): The coat's index of refraction.
        coat_color (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]): Tints all that is
            seen through the coat.
        coat_normal (input<vector>; default [0.0, 0.0, 0.0]): The coat's normal in world
            space. Zero means the surface's own, whatever `normal` is.
        emission_color (input<color>; min 0; default [0.0, 0.0, 0.0]): The colour of the
            light that it gives off, from beneath the coat.
        emission_strength (input<float>; min 0; default 1.0): Multiplies `emission_color` to
            give the radiance.
        emission_two_sided (bool; default True): Whether the back shines as well as the
            front.
        opacity (input<float>; min 0; max 1; default 1.0): 1 where the surface is solid, and
            0 where there is a hole.
        alpha_cutoff (float; min 0): If given, the surface is wholly solid where `opacity`
            reaches this, and a hole elsewhere.
        cull_back (bool; default False): Whether the camera sees through the back, as a
            game's does. It still casts a shadow.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space, as from
            a `normal_map` or a `bump`. Zero means the surface's own.
    """
    base_color: Any
    metallic: Any
    roughness: Any
    diffuse_roughness: Any
    ior: Any
    specular: Any
    specular_color: Any
    edge_tint: Any
    anisotropy: Any
    anisotropy_rotation: Any
    anisotropy_map: Any
    transmission: Any
    thin_walled: Any
    absorption_color: Any
    absorption_distance: Any
    dispersion: Any
    diffuse_transmission: Any
    diffuse_transmission_color: Any
    subsurface: Any
    subsurface_radius: Any
    subsurface_scale: Any
    film: Any
    film_thickness: Any
    film_ior: Any
    sheen_color: Any
    sheen_roughness: Any
    coat: Any
    coat_roughness: Any
    coat_ior: Any
    coat_color: Any
    coat_normal: Any
    emission_color: Any
    emission_strength: Any
    emission_two_sided: Any
    opacity: Any
    alpha_cutoff: Any
    cull_back: Any
    normal: Any
    def __init__(
        self,
        *,
        base_color: _Numbers | str | Block = ...,
        metallic: float | str | Block = ...,
        roughness: float | str | Block = ...,
        diffuse_roughness: float | str | Block = ...,
        ior: float | str | Block = ...,
        specular: float | str | Block = ...,
        specular_color: _Numbers | str | Block = ...,
        edge_tint: _Numbers | str | Block = ...,
        anisotropy: float | str | Block = ...,
        anisotropy_rotation: float | str | Block = ...,
        anisotropy_map: _Numbers | str | Block = ...,
        transmission: float | str | Block = ...,
        thin_walled: bool | Block = ...,
        absorption_color: _Numbers | str | Block = ...,
        absorption_distance: float | Block = ...,
        dispersion: float | Block = ...,
        diffuse_transmission: float | str | Block = ...,
        diffuse_transmission_color: _Numbers | str | Block = ...,
        subsurface: float | str | Block = ...,
        subsurface_radius: _Numbers | str | Block = ...,
        subsurface_scale: float | str | Block = ...,
        film: float | str | Block = ...,
        film_thickness: float | str | Block = ...,
        film_ior: float | str | Block = ...,
        sheen_color: _Numbers | str | Block = ...,
        sheen_roughness: float | str | Block = ...,
        coat: float | str | Block = ...,
        coat_roughness: float | str | Block = ...,
        coat_ior: float | str | Block = ...,
        coat_color: _Numbers | str | Block = ...,
        coat_normal: _Numbers | str | Block = ...,
        emission_color: _Numbers | str | Block = ...,
        emission_strength: float | str | Block = ...,
        emission_two_sided: bool | Block = ...,
        opacity: float | str | Block = ...,
        alpha_cutoff: float | Block | None = ...,
        cull_back: bool | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class ramp(Block):
    """Turns a number into a colour along a gradient.

    Args:
        input (input<float>; default 0.5): The number.
        colors (list of input<color>): The colours. With none, the ramp runs from black to
            white.
        positions (list of float): The number at which each colour lies, in rising order.
            With none, they spread from 0 to 1.
        interpolation (choice; 'linear', 'smooth', 'constant'; default 'linear'): How it
            gets from one colour to the next.
    """
    input: Any
    colors: Any
    positions: Any
    interpolation: Any
    def __init__(
        self,
        *,
        input: float | str | Block = ...,
        colors: Sequence[_Numbers | str | Block] | NDArray[Any] = ...,
        positions: Sequence[float | Block] | NDArray[Any] = ...,
        interpolation: Literal["linear", "smooth", "constant"] = ...,
    ) -> None: ...

class rectangle(Block):
    """A rectangle in the XY plane that faces +Z.

    Args:
        size (vector2; m; min 0; default [2.0, 2.0]): Width and height.
        segments (int; min 1; max 4096; default 1): How many quads lie along each side.
        flip_normals (bool; default False): Swaps front and back.
    """
    size: Any
    segments: Any
    flip_normals: Any
    def __init__(
        self,
        *,
        size: _Numbers | Block = ...,
        segments: int | Block = ...,
        flip_normals: bool | Block = ...,
    ) -> None: ...

class rectangle_light(Block):
    """A softbox or a window in the XY plane of its node, which shines down -Z.

    Args:
        width (float; m; min 0.0001; default 1.0): Its size along X.
        height (float; m; min 0.0001; default 1.0): Its size along Y.
        color (color; min 0; default [1.0, 1.0, 1.0]): The colour of the light.
        temperature (float; K; min 800; max 100000): If given, `color` is multiplied by that
            of a black body this hot, whose luminance is 1.
        power (float; W; min 0; default 100.0): Multiplies `color` to give the power in each
            channel.
        shadow (bool; default True): Whether things in the way stop its light.
        ies (path): An IES file that shares the power out by direction. Its nadir is -Z, or
            the way that a spot shines, and its 0° plane has +X.
        spread (float; degrees; min 0.1; max 180; default 180.0): The angle across its beam,
            as a grid in front of it would give. The power stays the same.
    """
    width: Any
    height: Any
    color: Any
    temperature: Any
    power: Any
    shadow: Any
    ies: Any
    spread: Any
    def __init__(
        self,
        *,
        width: float | Block = ...,
        height: float | Block = ...,
        color: _Numbers | str | Block = ...,
        temperature: float | Block | None = ...,
        power: float | Block = ...,
        shadow: bool | Block = ...,
        ies: _Path | None = ...,
        spread: float | Block = ...,
    ) -> None: ...

class rgb(Block):
    """A colour, or a vector, from three numbers.

    Args:
        red (input<float>; default 0.0): Red, or x.
        green (input<float>; default 0.0): Green, or y.
        blue (input<float>; default 0.0): Blue, or z.
    """
    red: Any
    green: Any
    blue: Any
    def __init__(
        self,
        *,
        red: float | str | Block = ...,
        green: float | str | Block = ...,
        blue: float | str | Block = ...,
    ) -> None: ...

class scatter(Block):
    """Scatters copies of an object over a surface.

    A copy keeps its site when the count or the density changes, and rides on a surface that
    deforms.

    Args:
        object (ref<Any>; required): What is placed: a node, geometry, light or duplicator.
        surface (ref<Geometry>; required): The ground, which is not itself shown.
        count (int; min 0; default 100): How many copies there are if the density is 1
            everywhere.
        density (input<float>; min 0; max 1; default 1.0): The chance that a site keeps its
            copy.
        align (bool; default True): Turns each copy's +Y to the surface's normal.
        spin (bool; default True): Turns each copy by a random angle about its Y axis.
        scale (input<float>; min 0; default 1.0): The mean size of a copy.
        scale_variation (float; min 0; max 1; default 0.0): By what fraction a copy may be
            smaller or larger.
        seed (int; min 0; default 0): Chooses another arrangement.
    """
    object: Any
    surface: Any
    count: Any
    density: Any
    align: Any
    spin: Any
    scale: Any
    scale_variation: Any
    seed: Any
    def __init__(
        self,
        *,
        object: str | Block = ...,
        surface: str | Block = ...,
        count: int | Block = ...,
        density: float | str | Block = ...,
        align: bool | Block = ...,
        spin: bool | Block = ...,
        scale: float | str | Block = ...,
        scale_variation: float | Block = ...,
        seed: int | Block = ...,
    ) -> None: ...

class settings(Block):
    """How a scene is to be rendered. Every scene has one, called `settings`.

    Args:
        width (int; pixels; min 1; max 65536; default 640): The width of the picture.
        height (int; pixels; min 1; max 65536; default 480): The height of the picture.
        samples (int; min 1; max 1.67772e+07; default 64): How many samples each pixel gets.
        seed (int; min 0; default 0): Another seed gives other noise.
        max_depth (int; min 0): The most segments in a path: 1 shows only what glows, and 2
            is direct light. 16,384 if left out.
        camera (ref<Any>): The camera, or the node that holds it. The first camera by name
            if left out.
        medium (ref<Medium>): Fills the box around all shapes, lamps and cameras. Beyond
            that it is clear, so the sun gets in.
        fps (double; min 0.001; max 1e+06; default 24.0): Frames in a second. Frame 1 is at
            time 0.
        shutter (double; frames; min 0; max 100; default 0.0): For how much of a frame the
            shutter is open. At 0 nothing blurs.
        motion_steps (int; min 2; max 65; default 3): How many times within the shutter a
            deforming shape is taken.
        layers (list of int; min 0): The layers that are rendered. All of them if empty.
        filter (ref<Filter>): How a pixel weighs the light around its centre: a filter
            block, or the name of a type of one. `box` if left out.
        crop (list of float; min 0; max 1): The part of the picture that is rendered: its
            left, top, right and bottom, from 0 to 1.
        transparent (bool; default False): Whether the background is left out, for another
            to be put behind the picture.
        transparent_glass (bool; default False): Whether the background is left out behind
            glass too. It is then not bent or tinted.
        transparent_roughness (float; min 0; max 1; default 0.1): Glass that is rougher than
            this still shows the background.
        clamp_indirect (float; min 0): The most indirect light that one sample brings. It
            takes out fireflies, and light with them.
        blur_glossy (float; min 0; default 0.0): Roughens mirrors and glass behind a rough
            bounce, which blurs caustics and their noise.
        diffuse_bounces (int; min 0; max 16384): The most diffuse bounces of light on its
            way to a surface. At 0 there is only direct light.
        glossy_bounces (int; min 0; max 16384): The same for glossy and mirror reflections.
        transmission_bounces (int; min 0; max 16384): The same for passing through glass and
            other surfaces that bend or scatter light.
        volume_bounces (int; min 0; max 16384): The same for scattering in media.
    """
    width: Any
    height: Any
    samples: Any
    seed: Any
    max_depth: Any
    camera: Any
    medium: Any
    fps: Any
    shutter: Any
    motion_steps: Any
    layers: Any
    filter: Any
    crop: Any
    transparent: Any
    transparent_glass: Any
    transparent_roughness: Any
    clamp_indirect: Any
    blur_glossy: Any
    diffuse_bounces: Any
    glossy_bounces: Any
    transmission_bounces: Any
    volume_bounces: Any
    def __init__(
        self,
        *,
        width: int | Block = ...,
        height: int | Block = ...,
        samples: int | Block = ...,
        seed: int | Block = ...,
        max_depth: int | Block | None = ...,
        camera: str | Block | None = ...,
        medium: str | Block | None = ...,
        fps: float | Block = ...,
        shutter: float | Block = ...,
        motion_steps: int | Block = ...,
        layers: Sequence[int | Block] | NDArray[Any] = ...,
        filter: str | Block | None = ...,
        crop: Sequence[float | Block] | NDArray[Any] | None = ...,
        transparent: bool | Block = ...,
        transparent_glass: bool | Block = ...,
        transparent_roughness: float | Block = ...,
        clamp_indirect: float | Block | None = ...,
        blur_glossy: float | Block = ...,
        diffuse_bounces: int | Block | None = ...,
        glossy_bounces: int | Block | None = ...,
        transmission_bounces: int | Block | None = ...,
        volume_bounces: int | Block | None = ...,
    ) -> None: ...

class shaded_medium(Block):
    """A medium whose density and colours are any shaders. Those see a position, and no
    surface.

    Args:
        density (input<float>; min 0; max 1e+09; default 1.0): Multiplies the three that
            follow.
        absorption (input<color>; min 0; max 1e+09; default [0.0, 0.0, 0.0]): How much of
            each colour is lost in a metre, as a rate.
        scattering (input<color>; min 0; max 1e+09; default [1.0, 1.0, 1.0]): How much of
            each colour is turned in a metre, as a rate.
        emission (input<color>; min 0; max 1e+09; default [0.0, 0.0, 0.0]): The radiance
            that each metre adds.
        anisotropy (float; min -0.99; max 0.99; default 0.0): Positive scatters forwards, as
            mist and clouds do, and negative backwards.
        phase (list of float; min 0): A phase function on any scale, at even steps of the
            cosine from backwards to forwards.
    """
    density: Any
    absorption: Any
    scattering: Any
    emission: Any
    anisotropy: Any
    phase: Any
    def __init__(
        self,
        *,
        density: float | str | Block = ...,
        absorption: _Numbers | str | Block = ...,
        scattering: _Numbers | str | Block = ...,
        emission: _Numbers | str | Block = ...,
        anisotropy: float | Block = ...,
        phase: Sequence[float | Block] | NDArray[Any] = ...,
    ) -> None: ...

class show_edges(Block):
    """Draws the edges of each triangle.

    Args:
        thickness (input<float>; min 0; default 0.02): Half the width of a line, in scene
            units.
        edgecolor (input<color>; default [1.0, 1.0, 1.0]): Colour of the lines.
        incolor (input<color>; default [0.0, 0.0, 0.0]): Colour between the lines, and of
            geometry that has no triangles.
    """
    thickness: Any
    edgecolor: Any
    incolor: Any
    def __init__(
        self,
        *,
        thickness: float | str | Block = ...,
        edgecolor: _Numbers | str | Block = ...,
        incolor: _Numbers | str | Block = ...,
    ) -> None: ...

class skin(Block):
    """A mesh that follows a skeleton of nodes, by linear blend skinning.

    The result is in the space in which the top of the skeleton stands. The node that holds
    it cannot be part of the skeleton.

    Args:
        mesh (ref<Geometry>; required): The mesh in its bind pose.
        joints (list of ref<Node>): The nodes that move the vertices.
        skeleton (list of ref<Node>): Nodes above the joints whose transforms count too.
            Left out, the top joints are the top.
        inverse_binds (list of transform): For each joint, from the mesh's space to the
            joint's in the bind pose. Left out, none moves.
        joint_indices (array<index>): The joints of each vertex, as numbers in `joints`,
            equally many for each.
        joint_weights (array<float>; min 0): The weight of each of `joint_indices`. A
            vertex's weights are scaled to add up to 1.
    """
    mesh: Any
    joints: Any
    skeleton: Any
    inverse_binds: Any
    joint_indices: Any
    joint_weights: Any
    def __init__(
        self,
        *,
        mesh: str | Block = ...,
        joints: Sequence[str | Block] | NDArray[Any] = ...,
        skeleton: Sequence[str | Block] | NDArray[Any] = ...,
        inverse_binds: Sequence[_Numbers] | NDArray[Any] = ...,
        joint_indices: _Numbers = ...,
        joint_weights: _Numbers = ...,
    ) -> None: ...

class sphere(Block):
    """A sphere with its poles on the Y axis.

    Args:
        radius (float; m; min 0; default 1.0): The distance from the centre to the surface.
        center (point; default [0.0, 0.0, 0.0]): The middle.
        segments (int; min 3; max 4096): Makes it a mesh, with this many segments around and
            half as many from pole to pole. Unset, the sphere is exact.
        flip_normals (bool; default False): Swaps front and back.
    """
    radius: Any
    center: Any
    segments: Any
    flip_normals: Any
    def __init__(
        self,
        *,
        radius: float | Block = ...,
        center: _Numbers | Block = ...,
        segments: int | Block | None = ...,
        flip_normals: bool | Block = ...,
    ) -> None: ...

class sphere_light(Block):
    """A ball that shines outwards. From afar it is as bright as a point light of the same
    power.

    Args:
        position (point; default [0.0, 0.0, 0.0]): Where its centre is.
        radius (float; m; min 0.0001; default 0.1): Its radius, which softens shadows.
        color (color; min 0; default [1.0, 1.0, 1.0]): The colour of the light.
        temperature (float; K; min 800; max 100000): If given, `color` is multiplied by that
            of a black body this hot, whose luminance is 1.
        power (float; W; min 0; default 100.0): Multiplies `color` to give the power in each
            channel.
        shadow (bool; default True): Whether things in the way stop its light.
        ies (path): An IES file that shares the power out by direction. Its nadir is -Z, or
            the way that a spot shines, and its 0° plane has +X.
    """
    position: Any
    radius: Any
    color: Any
    temperature: Any
    power: Any
    shadow: Any
    ies: Any
    def __init__(
        self,
        *,
        position: _Numbers | Block = ...,
        radius: float | Block = ...,
        color: _Numbers | str | Block = ...,
        temperature: float | Block | None = ...,
        power: float | Block = ...,
        shadow: bool | Block = ...,
        ies: _Path | None = ...,
    ) -> None: ...

class spot_light(Block):
    """A point light that is masked to a cone. Narrowing the cone does not make it brighter.

    Args:
        position (point; default [0.0, 0.0, 0.0]): Where it is.
        color (color; min 0; default [1.0, 1.0, 1.0]): The colour of the light.
        temperature (float; K; min 800; max 100000): If given, `color` is multiplied by that
            of a black body this hot, whose luminance is 1.
        power (float; W; min 0; default 100.0): Multiplies `color` to give the power in each
            channel.
        shadow (bool; default True): Whether things in the way stop its light.
        ies (path): An IES file that shares the power out by direction. Its nadir is -Z, or
            the way that a spot shines, and its 0° plane has +X.
        range (float; m; min 1e-06): If given, the light fades to nothing at this distance,
            which no real light does.
        direction (vector; default [0.0, 0.0, -1.0]): The way that it shines.
        inner_angle (float; degrees; min 0; max 180; default 20.0): The angle from the axis
            at which the beam starts to fade. One past `outer_angle` gives a hard edge.
        outer_angle (float; degrees; min 0; max 180; default 30.0): The angle from the axis
            at which the beam ends.
        falloff (choice; 'smooth', 'linear'; default 'smooth'): How it fades between the
            two.
    """
    position: Any
    color: Any
    temperature: Any
    power: Any
    shadow: Any
    ies: Any
    range: Any
    direction: Any
    inner_angle: Any
    outer_angle: Any
    falloff: Any
    def __init__(
        self,
        *,
        position: _Numbers | Block = ...,
        color: _Numbers | str | Block = ...,
        temperature: float | Block | None = ...,
        power: float | Block = ...,
        shadow: bool | Block = ...,
        ies: _Path | None = ...,
        range: float | Block | None = ...,
        direction: _Numbers | Block = ...,
        inner_angle: float | Block = ...,
        outer_angle: float | Block = ...,
        falloff: Literal["smooth", "linear"] = ...,
    ) -> None: ...

class subdivision(Block):
    """A Catmull-Clark surface over a mesh, which a shader can displace.

    Vertices in one place count as one, so seams neither crease nor tear. Texture
    coordinates and attributes are interpolated linearly. The mesh's normals and tangents
    are not used.

    Args:
        mesh (ref<Geometry>; required): The cage. Its `polygons` say which triangles are
            quads and other polygons.
        levels (int; min 0; max 12; default 2): How often each face is split into four.
        smooth (bool; default True): Rounds the surface off. Without it, faces are only
            split, for displacement.
        displacement (input<float>; default 0.0): How far each vertex moves along its
            normal, in units of `displacement_scale`.
        displacement_scale (float; m; default 1.0): How far a displacement of 1 is.
    """
    mesh: Any
    levels: Any
    smooth: Any
    displacement: Any
    displacement_scale: Any
    def __init__(
        self,
        *,
        mesh: str | Block = ...,
        levels: int | Block = ...,
        smooth: bool | Block = ...,
        displacement: float | str | Block = ...,
        displacement_scale: float | Block = ...,
    ) -> None: ...

class sun_light(Block):
    """A light so far away that it is the same everywhere.

    Args:
        direction (vector; default [0.0, 0.0, -1.0]): The way that the light travels.
        color (color; min 0; default [1.0, 1.0, 1.0]): The colour of the light.
        temperature (float; K; min 800; max 100000): If given, `color` is multiplied by that
            of a black body this hot, whose luminance is 1.
        irradiance (float; W/m^2; min 0; default 3.0): Multiplies `color` to give the
            irradiance on a surface that faces it.
        angle (float; degrees; min 0; max 180; default 0.0): How wide it looks, which
            softens shadows. The real sun is 0.53.
        shadow (bool; default True): Whether things in the way stop its light.
    """
    direction: Any
    color: Any
    temperature: Any
    irradiance: Any
    angle: Any
    shadow: Any
    def __init__(
        self,
        *,
        direction: _Numbers | Block = ...,
        color: _Numbers | str | Block = ...,
        temperature: float | Block | None = ...,
        irradiance: float | Block = ...,
        angle: float | Block = ...,
        shadow: bool | Block = ...,
    ) -> None: ...

class sun_sky(Block):
    """A clear sky with the sun in it, over flat ground.

    Args:
        elevation (float; degrees; min 0; max 90; default 40.0): The sun's height above the
            horizon.
        azimuth (float; degrees; default 135.0): The sun's bearing, from -Z towards +X.
        turbidity (float; min 2; max 10; default 3.0): The haze: 2 for mountain air, 10 for
            a humid summer.
        intensity (float; min 0; default 1.0): Multiplies all the light. At 1, a white card
            in the midday sun is about 1.
        sun_angle (float; degrees; min 0.05; max 45; default 0.53): How wide the sun looks,
            which softens shadows and leaves its power alone.
        ground_color (color; min 0; max 1; default [0.2, 0.2, 0.2]): The share of light that
            the ground reflects.
        shadow (bool; default True): Whether things in the way stop its light.
    """
    elevation: Any
    azimuth: Any
    turbidity: Any
    intensity: Any
    sun_angle: Any
    ground_color: Any
    shadow: Any
    def __init__(
        self,
        *,
        elevation: float | Block = ...,
        azimuth: float | Block = ...,
        turbidity: float | Block = ...,
        intensity: float | Block = ...,
        sun_angle: float | Block = ...,
        ground_color: _Numbers | str | Block = ...,
        shadow: bool | Block = ...,
    ) -> None: ...

class tent(Block):
    """Falls off in a straight line.

    Args:
        radius (float; pixels; min 0.01; max 64; default 1.0): How far it reaches from the
            pixel's centre.
    """
    radius: Any
    def __init__(
        self,
        *,
        radius: float | Block = ...,
    ) -> None: ...

class thin_glass(Block):
    """A pane or a bubble: one surface that stands for both faces. If it is polished, lights
    shine through it without noise.

    Args:
        ior (input<float>; min 0.1; max 10; default 1.5): The index of refraction.
        reflection (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]): Tints what is
            reflected.
        transmission (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]): Tints what gets
            through.
        roughness (input<float>; min 0; max 1; default 0.0): From 0 for polished to 1 for
            frosted.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space, as from
            a `normal_map` or a `bump`. Zero means the surface's own.
    """
    ior: Any
    reflection: Any
    transmission: Any
    roughness: Any
    normal: Any
    def __init__(
        self,
        *,
        ior: float | str | Block = ...,
        reflection: _Numbers | str | Block = ...,
        transmission: _Numbers | str | Block = ...,
        roughness: float | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class toon(Block):
    """Direct light in flat bands, with an inked outline.

    Args:
        color (input<color>; min 0; default [0.8, 0.8, 0.8]): The share of light that is
            reflected.
        ambient (input<color>; min 0; default [0.1, 0.1, 0.1]): The radiance of an even
            light from all round that nothing shadows.
        steps (int; min 1; max 64; default 3): How many bands each light makes.
        outline (input<float>; min 0; max 1; default 0.25): The surface is inked where the
            cosine between its normal and the view is less than this.
        outline_color (input<color>; min 0; default [0.0, 0.0, 0.0]): The colour of the ink.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space, as from
            a `normal_map` or a `bump`. Zero means the surface's own.
    """
    color: Any
    ambient: Any
    steps: Any
    outline: Any
    outline_color: Any
    normal: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        ambient: _Numbers | str | Block = ...,
        steps: int | Block = ...,
        outline: float | str | Block = ...,
        outline_color: _Numbers | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class torus(Block):
    """A ring around the Y axis.

    Args:
        radius (float; m; min 0; default 1.0): The distance from the axis to the middle of
            the tube.
        tube_radius (float; m; min 0; default 0.25): Half the thickness of the tube.
        segments (int; min 5; max 4096; default 64): How many segments go around the axis.
            Half as many go around the tube.
        flip_normals (bool; default False): Swaps front and back.
    """
    radius: Any
    tube_radius: Any
    segments: Any
    flip_normals: Any
    def __init__(
        self,
        *,
        radius: float | Block = ...,
        tube_radius: float | Block = ...,
        segments: int | Block = ...,
        flip_normals: bool | Block = ...,
    ) -> None: ...

class transform(Block):
    """Scales, then turns, then moves a node. Or it is one matrix.

    Args:
        translate (vector; m; default [0.0, 0.0, 0.0]): Where the node's origin goes.
        rotate (vector; degrees): Turns about X, then Y, then Z.
        quaternion (rotation): A rotation as x, y, z and w, in place of `rotate`.
        look_at (point): A point for -Z to face, in place of `rotate`.
        up (vector): The way that +Y leans with `look_at`. Straight up if left out.
        scale (vector; default [1.0, 1.0, 1.0]): Stretches along each axis. One number
            stands for all three.
        matrix (transform): A 4x4 matrix, row by row, in place of all the others.
    """
    translate: Any
    rotate: Any
    quaternion: Any
    look_at: Any
    up: Any
    scale: Any
    matrix: Any
    def __init__(
        self,
        *,
        translate: _Numbers | Block = ...,
        rotate: _Numbers | Block | None = ...,
        quaternion: _Numbers | Block | None = ...,
        look_at: _Numbers | Block | None = ...,
        up: _Numbers | Block | None = ...,
        scale: _Numbers | Block = ...,
        matrix: _Numbers | None = ...,
    ) -> None: ...

class translucent(Block):
    """A thin sheet that glows with the light behind it. Mix it with `diffuse` for paper or a
    leaf.

    Args:
        color (input<color>; min 0; max 1; default [0.8, 0.8, 0.8]): The share of light that
            gets through.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space, as from
            a `normal_map` or a `bump`. Zero means the surface's own.
    """
    color: Any
    normal: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class transparent(Block):
    """Lets light straight through, as a coloured gel does.

    Args:
        color (input<color>; min 0; max 1; default [1.0, 1.0, 1.0]): The share of light that
            gets through.
    """
    color: Any
    def __init__(
        self,
        *,
        color: _Numbers | str | Block = ...,
    ) -> None: ...

class tri_mesh(Block):
    """Triangles over shared vertices. The front is where a triangle's corners run counter-
    clockwise.

    Args:
        positions (array<point>): Where each vertex is.
        indices (array<index>): Three vertices for each triangle. Left out, each three
            positions make one.
        normals (array<vector>): The shading normal of each vertex. Left out, the mesh is
            flat unless it is `smooth`.
        uvs (array<vector2>): The texture coordinates of each vertex.
        tangents (array<vector>): The tangent of each vertex.
        tangent_signs (array<float>): For each vertex, 1 if its bitangent is normal x
            tangent, or else -1. Left out, all are 1.
        polygons (array<index>): For subdivision, the corners of each polygon. One of n
            corners is the next n - 2 triangles.
        material_indices (array<index>): For each triangle or each polygon, the place of its
            material among its node's `materials`.
        tables (list of ref<DataTable>): Further attributes, such as vertex colours and more
            texture coordinates.
        smooth (bool; default False): Computes normals, if none are given.
        flip_normals (bool; default False): Swaps front and back.
    """
    positions: Any
    indices: Any
    normals: Any
    uvs: Any
    tangents: Any
    tangent_signs: Any
    polygons: Any
    material_indices: Any
    tables: Any
    smooth: Any
    flip_normals: Any
    def __init__(
        self,
        *,
        positions: _Numbers = ...,
        indices: _Numbers | None = ...,
        normals: _Numbers = ...,
        uvs: _Numbers = ...,
        tangents: _Numbers = ...,
        tangent_signs: _Numbers = ...,
        polygons: _Numbers = ...,
        material_indices: _Numbers = ...,
        tables: Sequence[str | Block] | NDArray[Any] = ...,
        smooth: bool | Block = ...,
        flip_normals: bool | Block = ...,
    ) -> None: ...

class two_sided(Block):
    """Gives the two sides of a sheet different surfaces.

    Args:
        front (surface; default [0.0, 0.0, 0.0]): What is seen from the front.
        back (surface; default [0.0, 0.0, 0.0]): What is seen from behind. An `emission`
            here needs its `two_sided` switched on.
    """
    front: Any
    back: Any
    def __init__(
        self,
        *,
        front: _Numbers | str | Block = ...,
        back: _Numbers | str | Block = ...,
    ) -> None: ...

class unscaled(Block):
    """Places an object with the position and turn of its node but none of the scale, as glTF
    places a camera.

    Args:
        object (ref<Object>): What is placed.
        transforms (list of ref<NodeTransform>): The transforms whose scale is undone: that
            of its node first, and then those above it.
    """
    object: Any
    transforms: Any
    def __init__(
        self,
        *,
        object: str | Block | None = ...,
        transforms: Sequence[str | Block] | NDArray[Any] = ...,
    ) -> None: ...

class voronoi(Block):
    """Cells round scattered points.

    Args:
        color0 (input<color>; default [0.0, 0.0, 0.0]): The colour where the feature is 0.
        color1 (input<color>; default [1.0, 1.0, 1.0]): The colour where the feature is 1.
        feature (choice; 'distance', 'walls', 'cells'; default 'distance'): What is shown of
            the cells.
        randomness (float; min 0; max 1; default 1.0): How far the points stray from a grid.
        space (choice; 'object', 'world', 'uv'; default 'object'): The coordinates that the
            pattern is laid out in.
        scale (vector; default [2.0, 2.0, 2.0]): How many features fit in a unit, along each
            axis.
        seed (int; min 0; default 0): Each number gives another pattern of the same kind.

    Outputs:
        distance (float): To the nearest point, in cells.
        position (vector): The nearest point, in the pattern's `space`.
        color (color): A random colour for each cell.
    """
    color0: Any
    color1: Any
    feature: Any
    randomness: Any
    space: Any
    scale: Any
    seed: Any
    distance: Any
    position: Any
    color: Any
    def __init__(
        self,
        *,
        color0: _Numbers | str | Block = ...,
        color1: _Numbers | str | Block = ...,
        feature: Literal["distance", "walls", "cells"] = ...,
        randomness: float | Block = ...,
        space: Literal["object", "world", "uv"] = ...,
        scale: _Numbers | Block = ...,
        seed: int | Block = ...,
    ) -> None: ...

class with_normal(Block):
    """Gives any surface, or any shader, another normal.

    Args:
        surface (surface; default [0.0, 0.0, 0.0]): The surface.
        normal (input<vector>; default [0.0, 0.0, 0.0]): The normal in world space, as from
            a `normal_map` or a `bump`. Zero means the surface's own.
    """
    surface: Any
    normal: Any
    def __init__(
        self,
        *,
        surface: _Numbers | str | Block = ...,
        normal: _Numbers | str | Block = ...,
    ) -> None: ...

class wood(Block):
    """Timber, with its rings round the Z axis.

    Args:
        color0 (input<color>; default [0.55, 0.3, 0.12]): The colour of the pale early wood.
        color1 (input<color>; default [0.19, 0.07, 0.02]): The colour of the dark late wood.
        rings (float; min 0; max 1000; default 5.0): How many rings there are in a unit of
            the pattern.
        turbulence (input<float>; min 0; max 10; default 0.3): How much the rings wander.
        grain (input<float>; min 0; max 1; default 0.25): How strong the fine streaks along
            the trunk are.
        space (choice; 'object', 'world', 'uv'; default 'object'): The coordinates that the
            pattern is laid out in.
        scale (vector; default [2.0, 2.0, 2.0]): How many features fit in a unit, along each
            axis.
        seed (int; min 0; default 0): Each number gives another pattern of the same kind.
    """
    color0: Any
    color1: Any
    rings: Any
    turbulence: Any
    grain: Any
    space: Any
    scale: Any
    seed: Any
    def __init__(
        self,
        *,
        color0: _Numbers | str | Block = ...,
        color1: _Numbers | str | Block = ...,
        rings: float | Block = ...,
        turbulence: float | str | Block = ...,
        grain: float | str | Block = ...,
        space: Literal["object", "world", "uv"] = ...,
        scale: _Numbers | Block = ...,
        seed: int | Block = ...,
    ) -> None: ...
