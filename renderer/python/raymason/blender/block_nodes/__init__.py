"""Raymason's own block types as nodes of the shader editor, made from their regist tables."""

from typing import Any

import bpy

from ..._classes import Table
from ..tables import all_tables
from . import node

# The roles that a material, a world or a lamp has a use for.
USES = {"Shader<f32>", "Shader<Color>", "Shader<Vec3>", "Surface", "Medium", "Light", "Texture"}
# No block in a shader can hold one of these.
STRANGERS = {"Camera", "Duplicator", "Filter", "Controller", "Geometry"}

_classes: list[Any] = []
_types: dict[str, Any] = {}


def _is_offered(table: Table) -> bool:
    """Blender has the nodes of Cycles already, and its own objects, cameras and animation."""
    if table["origin"] in ("nodes", "scene_core", "objects", "importers"):
        return False
    roles = set(table["roles"])
    return bool(roles & USES or table["outputs"] or not roles & STRANGERS)


class RAYMASON_MT_add_node(bpy.types.Menu):
    bl_label = "Raymason"

    def draw(self, context: Any) -> None:
        row = self.layout.row()
        for category in sorted({it.table["category"] for it in _types.values()}):
            column = row.column()
            column.label(text=category.replace("_", " ").title())
            for each in (it for it in _types.values() if it.table["category"] == category):
                operator = column.operator("node.add_node", text=each.bl_label)
                operator.type, operator.use_transform = each.bl_idname, True


def _menu_entry(menu: Any, context: Any) -> None:
    if context.engine == "RAYMASON":
        menu.layout.separator()
        menu.layout.menu(RAYMASON_MT_add_node.__name__)


@bpy.app.handlers.persistent
def _add_missing_sockets(*_: Any) -> None:
    """A newer plugin may have more parameters than the one that a file was saved with."""
    owners = (*bpy.data.materials, *bpy.data.worlds, *bpy.data.lights)
    for tree in (*bpy.data.node_groups, *(it.node_tree for it in owners if it.node_tree)):
        for each in tree.nodes:
            if isinstance(each, node.BlockNode):
                each.add_sockets()


def _register(classes: list[Any]) -> None:
    for each in classes:
        bpy.utils.register_class(each)
        _classes.append(each)


def add_new_types() -> None:
    for name, table in all_tables().items():
        if name not in _types and _is_offered(table):
            classes = node.classes_of(table)
            _register(classes)
            _types[name] = classes[-1]
    # While Blender starts, an add-on may not look at the file.
    if hasattr(bpy.data, "materials"):
        _add_missing_sockets()


def register() -> None:
    _register([node.ParamSocket, node.RAYMASON_OT_edit_list, RAYMASON_MT_add_node])
    add_new_types()
    bpy.types.NODE_MT_shader_node_add_all.append(_menu_entry)
    bpy.app.handlers.load_post.append(_add_missing_sockets)


def unregister() -> None:
    bpy.app.handlers.load_post.remove(_add_missing_sockets)
    bpy.types.NODE_MT_shader_node_add_all.remove(_menu_entry)
    _types.clear()
    while _classes:
        bpy.utils.unregister_class(_classes.pop())
