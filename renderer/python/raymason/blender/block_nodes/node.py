"""The node of one block type: its sockets, its buttons and its block."""

from itertools import groupby
from typing import Any, ClassVar

import bpy
from bpy.props import IntProperty, StringProperty

from ..._block import Block
from ..._classes import Table
from ..._errors import Error
from ..nodes.tree import Place, Use
from ..settings import property_group
from .fields import Field, fields_of, has_effect, values_of, walk
from .properties import constant_kind, declare, element_of, identifier, stored_as, takes_link

SOCKETS = {"float": "NodeSocketFloat", "color": "NodeSocketColor", "vector": "NodeSocketVector"}
ROLES = {"Shader<Color>": "color", "Shader<Vec3>": "vector", "Shader<f32>": "float"}
COLORS = {
    "color": (0.78, 0.78, 0.16, 1),
    "vector": (0.39, 0.39, 0.78, 1),
    "vector2": (0.39, 0.39, 0.78, 1),
}
RESULT = "result"


class ParamSocket(bpy.types.NodeSocket):
    """It shows a property of its node, since a socket's own value has no range or help."""

    bl_idname = "RaymasonSocket"
    bl_label = "Raymason Input"

    def _field(self, node: Any) -> tuple[Field, list[Field]] | None:
        fields = walk(node.fields()) if isinstance(node, BlockNode) else ()
        return next((it for it in fields if it[0].socket_id == self.identifier), None)

    def draw(self, context: Any, layout: Any, node: Any, text: str) -> None:
        if self.is_linked or (found := self._field(node)) is None:
            layout.label(text=text)
        else:
            node.draw_value(layout, *found)

    def draw_color(self, context: Any, node: Any) -> tuple[float, ...]:
        found = self._field(node)
        return COLORS.get(found and constant_kind(found[0].param) or "", (0.63, 0.63, 0.63, 1))


class RAYMASON_OT_edit_list(bpy.types.Operator):
    """Add an item, or take this one out"""

    bl_idname = "node.raymason_edit_list"
    bl_label = "Edit List"
    bl_options = {"UNDO", "INTERNAL"}
    __annotations__ = {"path": StringProperty(), "index": IntProperty(default=-1)}

    def execute(self, context: Any) -> set[str]:
        if self.index < 0:
            context.node.add_item(self.path)
        else:
            context.node.remove_item(self.path, self.index)
        return {"FINISHED"}


class BlockNode(bpy.types.Node):
    table: ClassVar[Table]

    @classmethod
    def poll(cls, tree: Any) -> bool:
        return bool(tree.bl_idname == "ShaderNodeTree")

    def fields(self) -> list[Field]:
        return fields_of(self, self.table["params"])

    def init(self, context: Any) -> None:
        self.block_version, self.width = self.table["version"], 200
        self.add_sockets()

    def socket_of(self, field: Field) -> Any:
        return next((it for it in self.inputs if it.identifier == field.socket_id), None)

    def add_sockets(self) -> None:
        """Those of a variant that is not chosen are only put away, so that their links last."""
        in_use = {field.path for field, _ in walk(self.fields())}
        for field, _ in walk(self.fields(), of_any_variant=True):
            if takes_link(field.param):
                kind = (
                    ParamSocket.bl_idname
                    if field.param["kind"].startswith("input")
                    else "NodeSocketShader"
                )
                socket = self.socket_of(field) or self.inputs.new(
                    kind, field.param["label"], identifier=field.socket_id
                )
                socket.enabled = field.path in in_use
        roles, outputs = self.table["roles"], self.table["outputs"]
        own = next(
            (SOCKETS[kind] for role, kind in ROLES.items() if role in roles), "NodeSocketShader"
        )
        wanted = [(RESULT, "Result", own)] if roles or not outputs else []
        wanted += [
            (
                identifier(f"output_{it['name']}"),
                it["name"].replace("_", " ").title(),
                SOCKETS[it["kind"]],
            )
            for it in outputs
        ]
        for name, label, kind in wanted:
            if all(it.identifier != name for it in self.outputs):
                self.outputs.new(kind, label, identifier=name)

    def _list(self, path: str) -> Field:
        return next(field for field, _ in walk(self.fields()) if field.path == path)

    def add_item(self, path: str) -> Any:
        """Adds one to a list or a map, and gives it."""
        items = self._list(path).stored
        serial = max((it.serial + 1 for it in items), default=0)
        items.add().serial = serial
        self.add_sockets()
        self.id_data.update_tag()
        return items[-1]

    def remove_item(self, path: str, index: int) -> None:
        field = self._list(path)
        for inner, _ in walk([field.inner()[index]], of_any_variant=True):
            if socket := self.socket_of(inner):
                self.inputs.remove(socket)
        field.stored.remove(index)
        self.id_data.update_tag()

    def draw_value(self, layout: Any, field: Field, siblings: list[Field]) -> None:
        row = layout.row(align=True)
        row.active = has_effect(
            field, siblings, lambda it: bool((socket := self.socket_of(it)) and socket.is_linked)
        )
        if field.param["optional"]:
            row.prop(field.holder, stored_as(field.param, "given"), text="")
        is_simple = element_of(field.param) is None and field.param["params"] is None
        if field.is_given and is_simple and constant_kind(field.param) is not None:
            row.column().prop(field.holder, field.name)
        else:
            row.label(text=field.param["label"])
        if field.is_given and element_of(field.param) is not None:
            row.operator(RAYMASON_OT_edit_list.bl_idname, text="", icon="ADD").path = field.path

    def _draw_fields(
        self, layout: Any, fields: list[Field], siblings: list[Field], with_inputs: bool
    ) -> None:
        for field in fields:
            if (
                with_inputs
                or not field.param["kind"].startswith("input")
                or not takes_link(field.param)
            ):
                self.draw_value(layout, field, siblings)
            inner = field.inner() if field.is_given else []
            if element_of(field.param) is None:
                self._draw_fields(layout, inner, inner, with_inputs)
                continue
            for index, item in enumerate(inner):
                row = layout.box().row()
                column = row.column()
                if not field.param["list"] and constant_kind(field.param) == "map":
                    column.prop(item.holder, "key")
                self._draw_fields(column, [item], [], with_inputs)
                remove = row.operator(RAYMASON_OT_edit_list.bl_idname, text="", icon="X")
                remove.path, remove.index = field.path, index

    def _draw(self, layout: Any, with_inputs: bool) -> None:
        layout.context_pointer_set("node", self)
        fields = self.fields()
        for group, run in groupby(fields, lambda it: it.param["group"]):
            shown = [it for it in run if with_inputs or not takes_link(it.param)]
            column = layout.box() if group and shown else layout
            if group and shown:
                column.label(text=group)
            self._draw_fields(column, shown, fields, with_inputs)

    def draw_buttons(self, context: Any, layout: Any) -> None:
        self._draw(layout, with_inputs=False)

    def draw_buttons_ext(self, context: Any, layout: Any) -> None:
        self._draw(layout, with_inputs=True)

    def to_block(self, place: Place, output: Any) -> Any:
        walker, table = place.walker, self.table
        if (
            "Surface" in table["roles"]
            and walker.use is not Use.SURFACE
            and output.type == "SHADER"
        ):
            return None
        if self.block_version != table["version"]:
            place.warn(
                f"was made with version {self.block_version} of its type, "
                f"which is now at {table['version']}: check its values"
            )

        def linked(field: Field) -> Any:
            socket = self.socket_of(field)
            value = socket and walker.given(socket, place.groups, as_it_is=True)
            if (
                value is None
                or isinstance(value, Block)
                or constant_kind(field.param) in ("color", None)
            ):
                return value
            # A block converts what another gives it, but takes a constant only of its own kind.
            return walker.factory.make("cycles_mix", factor=0.0, a=value)

        # A block may read the first UV map, and any attribute whose name it is given.
        names = (
            it.stored
            for it, _ in walk(self.fields())
            if it.param["kind"] == "string" and not it.param["list"]
        )
        walker.needs |= {"uv", *names}
        try:
            values = values_of(self.fields(), linked)
            block = walker.factory.make(table["name"], **values)
        except Error as error:
            place.warn(f"is left out: {error}")
            return None
        named = (
            it["name"]
            for it in table["outputs"]
            if identifier(f"output_{it['name']}") == output.identifier
        )
        return (
            block
            if (name := next(named, None)) is None
            else walker.factory.make("named_output", of=block, output=name)
        )


def _reshape(holder: Any, context: Any) -> None:
    for node in holder.id_data.nodes:
        if isinstance(node, BlockNode):
            node.add_sockets()


def classes_of(table: Table) -> list[Any]:
    """Its property groups, and last its node."""
    name, classes = identifier(f"RaymasonNode_{table['name']}"), list[Any]()
    properties = declare(name, table["params"], classes, _reshape) | {
        "block_version": IntProperty(options={"HIDDEN"})
    }
    label = table["name"].replace("_", " ").title()
    members = {"bl_idname": name, "bl_label": label, "bl_description": table["doc"], "table": table}
    return [*classes, property_group(name, properties, BlockNode, **members)]
