"""Builds small Blender scenes, and renders them with Cycles and with Raymason."""

import importlib
import os
import re
import subprocess
import sys
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

bpy.utils.expose_bundled_modules()
OpenImageIO = importlib.import_module("OpenImageIO")
bmesh = importlib.import_module("bmesh")


@dataclass
class Node:
    """Its settings are properties, and sockets by their name or as `_0`, `_1` and so on."""

    kind: str
    settings: dict
    output: str | int = 0
    made: dict = field(default_factory=dict)

    def __getitem__(self, output):
        return Node(self.kind, self.settings, output, self.made)

    def __repr__(self):
        words = [it for it in self.settings.values() if isinstance(it, str)]
        return "-".join([self.kind, *words, str(self.output)])

    def socket(self, tree):
        if tree not in self.made:
            self.made[tree] = made = tree.nodes.new(
                self.kind if "Node" in self.kind else "ShaderNode" + self.kind
            )
            for name, value in self.settings.items():
                if name == "edit":
                    value(made)
                elif name[0].islower():
                    setattr(made, name, value)
                else:
                    feed(find(made.inputs, int(name[1:]) if name[0] == "_" else name), value)
        return find(self.made[tree].outputs, self.output)


def node(kind, **settings):
    return Node(kind, settings)


def find(sockets, name):
    enabled = [it for it in sockets if it.enabled]
    return (
        enabled[name]
        if isinstance(name, int)
        else next(it for it in enabled if it.name == name.replace("_", " "))
    )


def feed(socket, value):
    if isinstance(value, Node):
        socket.id_data.links.new(value.socket(socket.id_data), socket)
    else:
        socket.default_value = (*value, 1)[:4] if socket.type == "RGBA" else value


def wire(owner, **inputs):
    owner.use_nodes = True
    output = owner.node_tree.get_output_node("ALL")
    for other in [it for it in owner.node_tree.nodes if it != output]:
        owner.node_tree.nodes.remove(other)
    for name, value in inputs.items():
        feed(output.inputs[name], value)
    return owner


def material(surface=None, name="Paint", **more):
    return wire(bpy.data.materials.new(name), **({"Surface": surface} if surface else {}), **more)


def showing(value):
    """A surface that shows values from -2 to 10 as light."""
    held = node("VectorMath", operation="MINIMUM", _0=value, _1=(10,) * 3)
    held = node("VectorMath", operation="MAXIMUM", _0=held, _1=(-2,) * 3)
    return node(
        "Emission",
        Color=node("VectorMath", operation="MULTIPLY_ADD", _0=held, _1=(0.25,) * 3, _2=(0.5,) * 3),
    )


def change(owner, **values):
    for name, value in values.items():
        setattr(owner, name, value)
    return owner


def read(path):
    """Each channel of an EXR, with rows from the top."""
    picture = OpenImageIO.ImageBuf(str(path))
    picture.reset(str(path))
    pixels = picture.get_pixels(OpenImageIO.FLOAT)
    return {name: pixels[..., at] for at, name in enumerate(picture.spec().channelnames)}


def write(path, pixels):
    """Rows from the top."""
    assert OpenImageIO.ImageBuf(np.ascontiguousarray(pixels, np.float32)).write(str(path))
    return str(path)


def geometry_nodes(holder, geometry):
    """Gives an object a modifier. `geometry` makes its result from its input."""
    tree = bpy.data.node_groups.new("Geometry", "GeometryNodeTree")
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    feed(tree.nodes.new("NodeGroupOutput").inputs[0], geometry(node("NodeGroupInput")))
    holder.modifiers.new("Nodes", "NODES").node_group = tree
    return holder


def sort_faces(mesh):
    """Blender gives a sphere's faces in another order each time, which would change the noise."""
    edited = bmesh.new()
    edited.from_mesh(mesh)
    faces = sorted(edited.faces, key=lambda face: sorted(it.index for it in face.verts))
    edited.faces.sort(key={face: at for at, face in enumerate(faces)}.get)
    edited.to_mesh(mesh)


def animate(owner, name, *values):
    """At frames 0, 1, 2 and so on."""
    for frame, value in enumerate(values):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def blocks(pixels, side):
    rows, columns = (it // side for it in pixels.shape[:2])
    return (
        pixels[: rows * side, : columns * side]
        .reshape(rows, side, columns, side, -1)
        .mean(axis=(1, 3))
    )


class Studio:
    """An empty scene with a camera that looks at the origin from the front and above."""

    def __init__(self, folder, name):
        self.name = re.sub(r"\W+", "-", name.removeprefix("test_"))
        self.folder, self.warnings, self.scene, self._count = folder, [], bpy.context.scene, 0
        change(self.scene.render, resolution_x=48, resolution_y=48, use_compositing=False)
        change(
            self.scene.render.image_settings,
            file_format="OPEN_EXR",
            color_mode="RGBA",
            color_depth="32",
        )
        cycles = change(
            self.scene.cycles,
            use_denoising=False,
            use_adaptive_sampling=False,
            blur_glossy=0,
            sample_clamp_indirect=0,
        )
        for kind in ("max", "diffuse", "glossy", "transmission", "volume", "transparent_max"):
            setattr(cycles, f"{kind}_bounces", 32)
        self.scene.raymason.use_denoising = False
        self.camera = self.scene.camera = self.place(
            bpy.data.cameras.new("Camera"), (1, -4, 2), aim=True
        )
        self.camera.data.lens = 60

    def place(self, data, location=(0, 0, 0), aim=False, **values):
        made = change(
            bpy.data.objects.new(data.name if data else "Empty", data), location=location, **values
        )
        if aim:
            made.rotation_euler = Vector(location).to_track_quat("Z", "Y").to_euler()
        self.scene.collection.objects.link(made)
        return made

    def shape(self, kind, *materials, smooth=False, **values):
        getattr(bpy.ops.mesh, f"primitive_{kind}_add")()
        made = change(bpy.context.object, **values)
        if kind == "uv_sphere":
            sort_faces(made.data)
        for it in materials:
            made.data.materials.append(material(it) if isinstance(it, Node) else it)
        if smooth:
            made.data.shade_smooth()
        return made

    def ball(self, *materials, **values):
        return self.shape("uv_sphere", *materials, smooth=True, **values)

    def floor(self, **values):
        return self.shape(
            "plane", node("BsdfDiffuse"), **{"location": (0, 0, -1.01), "scale": (6, 6, 1)} | values
        )

    def lamp(self, kind, location=(2, -2, 3), **values):
        return self.place(change(bpy.data.lights.new("Lamp", kind), **values), location, aim=True)

    def world(self, color=(1, 1, 1), **inputs):
        self.scene.world = wire(
            bpy.data.worlds.new("World"), **{"Surface": node("Background", Color=color)} | inputs
        )
        return self.scene.world

    def light(self):
        self.world((0.2, 0.25, 0.3))
        return self.lamp("AREA", energy=150, size=2.5)

    def render(self, engine="RAYMASON", samples=16):
        self.scene.cycles.samples = self.scene.raymason.samples = samples
        self._count += 1
        path = self.folder / f"{engine}-{self._count}.exr"
        change(self.scene.render, engine=engine, filepath=str(path))
        bpy.ops.render.render(write_still=True)
        self.channels = read(path)
        last = {
            name.split(".")[-1]: it
            for name, it in self.channels.items()
            if name.split(".")[-2:-1] in ([], ["Combined"])
        }
        return np.dstack([last[it] for it in "RGBA"])

    def both(self, samples):
        theirs, ours = self.render("CYCLES", samples), self.render("RAYMASON", samples)
        if keep := os.environ.get("RAYMASON_KEEP_PICTURES"):
            both = np.hstack([theirs, ours])[..., :3].clip(0, 1) ** (1 / 2.2)
            write(Path(keep, f"{self.name}.png"), both)
        assert not self.warnings, self.warnings
        assert theirs[..., :3].any()
        return theirs, ours

    def assert_same_pixels(self, tolerance=2e-3, strays=0.01):
        """At the middle of each pixel. Some `strays` may be on an edge in the pattern."""
        self.scene.cycles.filter_width = 0.01
        theirs, ours = self.both(2)
        share = (abs(ours - theirs) > tolerance * (1 + theirs)).any(axis=2).mean()
        assert share <= strays, (
            f"{share:.1%} of the pixels differ, by {abs(ours - theirs).mean():.4f} in the mean"
        )

    def assert_same_light(self, tolerance=0.02, samples=64):
        """In blocks of pixels, in which most of the noise cancels."""
        theirs, ours = (blocks(it, 8) for it in self.both(samples))
        difference = (abs(ours - theirs) / (theirs + 0.02))[..., :3].mean()
        assert difference < tolerance, f"they differ by {difference:.1%}"
        assert abs(ours - theirs)[..., 3].max() < 3 * tolerance, "alpha differs"


def plugin(name):
    return Path(os.environ["RAYMASON_TEST_PLUGINS"], f"lib{name}_plugin.so")


def run(folder, code):
    """Runs a script in a Blender of its own, and gives what it prints."""
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(folder / "user"), "PWD": str(folder)}
    ran = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout
