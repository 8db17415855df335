"""Materials: a surface, a volume and a displacement."""

from dataclasses import dataclass, field
from typing import Any

from .._block import Block
from .._errors import Error
from .context import Context
from .factory import Factory, triple
from .nodes import Use, Walker
from .nodes.tree import Medium
from .tables import plays


@dataclass
class Shading:
    """The values of a `material` block, and what it asks of the geometry."""

    values: dict[str, Any]
    needs: set[str] = field(default_factory=set)
    displacement: dict[str, Any] | None = None


def output_of(walker: Walker, name: str, role: str | None = None) -> Any:
    """What the output node of the walker's tree gets. If that cannot be had, a warning says why."""
    output = walker.owner.node_tree.get_output_node("CYCLES")
    try:
        value = output and walker.given(output.inputs[name])
        if isinstance(value, Block) and any(hasattr(it, "to_block") for it in walker.met.values()):
            # A block may refuse its values, which must not cost the whole render.
            trial = Walker(walker.context, Factory(), walker.owner, walker.use, walker.known)
            trial.factory.check(trial.given(output.inputs[name]))
    except (Error, RecursionError) as error:
        cause = error if isinstance(error, Error) else "its chain of nodes is too long"
        walker.warn(f"its {name} is left out: {cause}")
        return None
    if role and isinstance(value, Block) and not plays(value._type, role):
        walker.warn(f"its {name} cannot be a {value._type}")
        return None
    return value


def has_nodes(owner: Any) -> bool:
    return bool(owner.use_nodes and owner.node_tree)


def volume_of(walker: Walker) -> Block | None:
    medium = output_of(walker, "Volume", "Medium")
    if not isinstance(medium, Medium):
        block: Block | None = medium
        return block
    colors = {
        name: triple(getattr(medium, name)) for name in ("absorption", "scattering", "emission")
    }
    return walker.factory.make("shaded_medium", anisotropy=medium.anisotropy, **colors)


def _bumped(walker: Walker, surface: Any, offset: Any, is_displaced: bool) -> Block:
    factory = walker.factory
    height = factory.math("dot_product", offset, factory.make("cycles_geometry", output="normal"))
    normal = factory.make("cycles_bump", height=height, distance=1.0, undisplaced=is_displaced)
    return factory.make("with_normal", surface=surface, normal=normal)


def translate(context: Context, material: Any, texture_space: Any = (1.0, 0.0)) -> Shading:
    """`texture_space` is the scale and offset that give a volume its generated coordinates."""
    factory = context.factory
    if material is None:
        return Shading({"surface": factory.make("cycles_principled_bsdf")})
    if not has_nodes(material):
        return Shading(
            {"surface": factory.make("diffuse", color=tuple(material.diffuse_color)[:3])}
        )
    walker = Walker(context, factory, material, Use.SURFACE)
    surface, offset = output_of(walker, "Surface", "Surface"), output_of(walker, "Displacement")
    inner = Walker(context, factory, material, Use.VOLUME, {("texture space", ""): texture_space})
    interior, method = volume_of(inner), material.displacement_method
    if "generated" in inner.needs:
        walker.needs.add("texture space")
    if (
        any(node.type == "OUTPUT_AOV" for node in material.node_tree.nodes)
        and context.depsgraph.view_layer.aovs
    ):
        walker.warn("the node AOV Output is not supported")
    if surface is not None and isinstance(offset, Block) and method != "DISPLACEMENT":
        surface = _bumped(walker, surface, offset, method == "BOTH")
    if surface is None and interior is None:
        surface = 0.0
    # Cycles' glass does not know the glass around it.
    shading = Shading({"surface": surface, "interior": interior, "nested": False}, walker.needs)
    if offset is not None and method != "BUMP":
        shading.displacement = {"offset": offset, "keeps_normals": method == "BOTH"}
    return shading
