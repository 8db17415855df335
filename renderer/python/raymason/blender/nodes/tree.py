"""Follows links through groups, reroutes and muted nodes, and converts between types of socket."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import bpy
import numpy as np

from ..._block import Block
from ..context import Context
from ..factory import Factory, triple
from ..tables import all_tables, params_of, plays

LUMINANCE = (0.2126, 0.7152, 0.0722)
NUMBERS = {"VALUE", "INT", "BOOLEAN"}


class Use(Enum):
    """What the shader sockets of a tree carry."""

    SURFACE = "a surface"
    VOLUME = "a volume"
    WORLD = "the world"
    LAMP = "a lamp"


class Unsupported(Exception):
    """A rule cannot give this output. The message may say which part of the node is at fault."""


@dataclass(frozen=True)
class Place:
    """One node, in one use of its group."""

    walker: Walker
    node: Any
    groups: tuple[Any, ...]

    @property
    def factory(self) -> Factory:
        return self.walker.factory

    def socket(self, name: str | int) -> Any:
        """By its name, or its place among those that are in use."""
        enabled = [it for it in self.node.inputs if it.enabled]
        if isinstance(name, int):
            return enabled[name]
        return next(it for it in (*enabled, *self.node.inputs) if it.name == name)

    def is_linked(self, name: str | int) -> bool:
        return self.walker.link_to(self.socket(name)) is not None

    def __getitem__(self, name: str | int) -> Any:
        return self.walker.value(self.socket(name), self.groups)

    def warn(self, message: str) -> None:
        group = f' in the group "{self.groups[-1].node_tree.name}"' if self.groups else ""
        self.walker.warn(f'the node "{self.node.name}"{group} {message}')

    def block(self, type_name: str, /, **given: Any) -> Block:
        """A block that gets each socket and property of the node which it has a parameter for."""
        params, values = params_of(type_name), {}
        for socket in self.node.inputs:
            param = params.get(snake(socket.name))
            if socket.enabled and param is not None and param["name"] not in given:
                takes_any = param["kind"] == "input<float>"
                values[param["name"]] = self.walker.value(socket, self.groups, takes_any)
        for name, param in params.items():
            rna = self.node.bl_rna.properties.get(name)
            is_own = rna is not None and name not in bpy.types.Node.bl_rna.properties
            if is_own and param["name"] not in values and rna.type != "POINTER":
                value = getattr(self.node, name)
                values[param["name"]] = value.lower() if rna.type == "ENUM" else value
        return self.factory.make(type_name, **values | given)


# Gives the output of this name in snake case: a number, three numbers, a block or a closure.
Rule = Callable[[Place, str], Any]
RULES: dict[str, Rule] = {}


def snake(name: str) -> str:
    return re.sub(r"\W+", "_", name).lower()


def block_name(node: Any) -> str:
    return "cycles_" + snake(node.bl_rna.name)


def as_named(place: Place, output: str, type_name: str | None = None, /, **given: Any) -> Any:
    """The rule for a node that has a block of its name."""
    type_name = type_name or block_name(place.node)
    if type_name not in all_tables():
        raise Unsupported
    if "output" in params_of(type_name):
        given.setdefault("output", output)
    block = place.block(type_name, **given)
    # The first of several outputs is the block's own result, which is quicker to get.
    others = [it["name"] for it in all_tables()[type_name]["outputs"][1:]]
    return (
        place.factory.make("named_output", of=block, output=output) if output in others else block
    )


def constant(socket: Any) -> Any:
    value: Any = getattr(socket, "default_value", None)
    if socket.type in NUMBERS:
        return float(value or 0)
    return (*value, 0.0)[:3] if socket.type in ("RGBA", "VECTOR") else value


@dataclass
class Walker:
    """Translates the tree of a material, a world or a lamp."""

    context: Context
    factory: Factory
    owner: Any
    use: Use
    # Outputs that are known beforehand, by the node's type and the output's name.
    known: dict[tuple[str, str], Any] = field(default_factory=dict)
    # The attributes that its blocks read.
    needs: set[str] = field(default_factory=set)
    # The nodes that were met, of each type.
    met: dict[str, Any] = field(default_factory=dict)
    _links: dict[int, dict[int, Any]] = field(default_factory=dict)
    _outputs: dict[tuple[int, ...], Any] = field(default_factory=dict)

    def warn(self, message: str) -> None:
        self.context.warn(self.owner, message)

    def link_to(self, socket: Any) -> Any:
        # A socket's own `links` searches the whole tree.
        tree = socket.id_data
        if tree.as_pointer() not in self._links:
            usable = (it for it in tree.links if it.is_valid and not it.is_muted)
            self._links[tree.as_pointer()] = {
                it.to_socket.as_pointer(): it for it in usable if it.from_socket.enabled
            }
        return self._links[tree.as_pointer()].get(socket.as_pointer())

    def value(self, socket: Any, groups: tuple[Any, ...] = (), takes_any: bool = False) -> Any:
        """What comes into a socket. What `takes_any` turns a colour into a number itself."""
        given = self.given(socket, groups, takes_any)
        return constant(socket) if given is None else given

    def given(
        self,
        socket: Any,
        groups: tuple[Any, ...] = (),
        takes_any: bool = False,
        as_it_is: bool = False,
    ) -> Any:
        """What a link brings to a socket, if anything."""
        link = self.link_to(socket)
        value = None if link is None else self._output(link.from_node, link.from_socket, groups)
        if value is None or as_it_is:
            return value
        return self._converted(value, link.from_socket.type, socket.type, takes_any)

    def _converted(self, value: Any, source: str, target: str, takes_any: bool = False) -> Any:
        if source == target:
            return value
        if target == "SHADER":
            return emission(self, triple(value))
        if target not in NUMBERS:
            return triple(value)
        if source not in NUMBERS:
            value = self.number(value, source == "RGBA", takes_any and target == "VALUE")
        if target == "VALUE":
            return value
        return self.factory.make("cycles_math", operation="trunc", a=value)

    def number(self, value: Any, is_color: bool, takes_any: bool = False) -> Any:
        weights = LUMINANCE if is_color else (1 / 3,) * 3
        if not isinstance(value, Block):
            return float(np.dot(value, weights))
        if is_color and not plays(value._type, "Shader<Vec3>"):
            # Unlike a dot product, this keeps a grey exact.
            return value if takes_any else self.factory.make("cycles_math", a=value, b=0.0)
        return self.factory.math("dot_product", value, weights)

    def _output(self, node: Any, socket: Any, groups: tuple[Any, ...]) -> Any:
        key = tuple(it.as_pointer() for it in (socket, *groups))
        if key not in self._outputs:
            # A link that leads back here finds nothing.
            self._outputs[key] = None
            self._outputs[key] = self._translate(node, socket, groups)
        return self._outputs[key]

    def _passed_on(self, source: Any, groups: tuple[Any, ...], socket: Any) -> Any:
        if source is None or (source.hide_value and self.link_to(source) is None):
            return None
        value = self.value(source, groups)
        return None if value is None else self._converted(value, source.type, socket.type)

    def _translate(self, node: Any, socket: Any, groups: tuple[Any, ...]) -> Any:
        def namesake(sockets: Any) -> Any:
            return next((it for it in sockets if it.identifier == socket.identifier), None)

        if node.mute or node.type == "REROUTE":
            through = [it.from_socket for it in node.internal_links if it.to_socket == socket]
            source = node.inputs[0] if node.type == "REROUTE" else next(iter(through), None)
            return self._passed_on(
                source if source and self.link_to(source) else None, groups, socket
            )
        if node.type == "GROUP_INPUT":
            return (
                self._passed_on(namesake(groups[-1].inputs), groups[:-1], socket)
                if groups
                else None
            )
        if hasattr(node, "node_tree"):
            inner = node.node_tree.nodes if node.node_tree else []
            ends = [it for it in inner if it.type == "GROUP_OUTPUT" and it.is_active_output]
            return (
                self._passed_on(namesake(ends[0].inputs), (*groups, node), socket) if ends else None
            )
        return self._by_rule(Place(self, node, groups), socket)

    def _by_rule(self, place: Place, socket: Any) -> Any:
        kind, output = place.node.bl_idname.removeprefix("ShaderNode"), snake(socket.name)
        self.met[kind] = place.node
        if (kind, output) in self.known:
            return self.known[kind, output]
        if hasattr(place.node, "to_block"):
            return place.node.to_block(place, socket)
        try:
            return RULES.get(kind, as_named)(place, output)
        except Unsupported as part:
            what = "its type is missing" if kind == "NodeUndefined" else place.node.bl_rna.name
            place.warn(" ".join([f"({what}) is not supported", *part.args]))
            return None


@dataclass(frozen=True)
class Medium:
    """What a volume's closures come to. Each is a colour or a shader, for a metre."""

    absorption: Any = 0.0
    scattering: Any = 0.0
    emission: Any = 0.0
    anisotropy: float = 0.0


def emission(walker: Walker, color: Any, strength: Any = 1.0) -> Any:
    """The closure that gives off light. That of a world or a lamp is just its colour."""
    if walker.use is Use.SURFACE:
        return walker.factory.make("emission", color=color, strength=strength, two_sided=True)
    light = walker.factory.product(color, strength)
    return Medium(emission=light) if walker.use is Use.VOLUME else light
