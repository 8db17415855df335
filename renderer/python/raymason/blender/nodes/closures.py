"""The rules for nodes that give a shader: BSDFs, volumes, emission and their blends."""

import math
from dataclasses import replace
from typing import Any

from ..._block import Block
from ..factory import triple
from .tree import Medium, Place, Rule, Unsupported, Use, as_named, emission


def only_for(use: Use, rule: Rule) -> Rule:
    """As in Cycles, a closure does nothing where it does not belong."""
    return lambda place, output: rule(place, output) if place.walker.use is use else None


def standard(type_name: str) -> Rule:
    return lambda place, _: place.block(type_name)


def brushed(place: Place, output: str) -> Any:
    node = place.node
    if place["Anisotropic" if node.type == "BSDF_PRINCIPLED" else "Anisotropy"] != 0:
        place.walker.needs.add("generated")
    if node.distribution == "ASHIKHMIN_SHIRLEY":
        place.warn("has Beckmann's distribution in place of Ashikhmin and Shirley's")
        return as_named(place, output, distribution="beckmann")
    return as_named(place, output)


def sheen(place: Place, output: str) -> Any:
    if place.node.distribution != "MICROFIBER":
        place.warn("has the distribution Microfiber in place of Ashikhmin's")
    return as_named(place, output)


def fixed(place: Place, name: str) -> float:
    """A socket whose parameter takes no shader."""
    value = place[name]
    if isinstance(value, Block):
        place.warn(f"takes no link into {name}")
        value = place.socket(name).default_value
    return float(value)


def principled_hair(place: Place, output: str) -> Block:
    factory, node = place.factory, place.node
    if node.model == "HUANG":
        place.warn("has Chiang's model in place of Huang's")
    random = place["Random"]
    if not place.is_linked("Random"):
        place.walker.needs.add("curve:random")
        random = factory.make("attribute", name="curve:random", fallback=0.0)

    def varied(name: str, by: str) -> Any:
        spread = factory.product(factory.sum(random, -0.5), place[by], 2.0)
        return place.walker.number(factory.product(place[name], factory.sum(1.0, spread)), False)

    color = {
        "ABSORPTION": lambda: {"absorption": place["Absorption Coefficient"]},
        "COLOR": lambda: {"color": place["Color"]},
        "MELANIN": lambda: {
            "melanin": varied("Melanin", "Random Color"),
            "redness": place["Melanin Redness"],
        },
    }[node.parametrization]()
    if place["Coat"] != 0 or (node.parametrization == "MELANIN" and place["Tint"] != (1, 1, 1)):
        place.warn("does without Coat and Tint")
    return factory.make(
        "hair_surface",
        roughness=varied("Roughness", "Random Roughness"),
        radial_roughness=varied("Radial Roughness", "Random Roughness"),
        ior=fixed(place, "IOR"),
        tilt=math.degrees(fixed(place, "Offset")),
        **color,
    )


def holdout(place: Place, output: str) -> None:
    link = (
        place.walker.link_to(place.node.id_data.get_output_node("CYCLES").inputs[0])
        if not place.groups
        else None
    )
    if link is None or link.from_node != place.node:
        raise Unsupported("as a part of a surface")
    place.walker.needs.add("holdout")


def blend(place: Place, a: Any, b: Any, shares: tuple[Any, Any]) -> Any:
    """Of two colours or two media, either of which may be missing."""
    factory = place.factory

    def weighted(a: Any, b: Any) -> Any:
        return factory.sum(factory.product(a, shares[0]), factory.product(b, shares[1]))

    if place.walker.use is not Use.VOLUME:
        return weighted(0.0 if a is None else a, 0.0 if b is None else b)
    if isinstance(a, Block) or isinstance(b, Block):
        raise Unsupported("for a Raymason medium")
    a, b = a or Medium(), b or Medium()
    scattering = [it for it in (a, b) if triple(it.scattering) != (0, 0, 0)]
    if len({it.anisotropy for it in scattering}) > 1:
        place.warn("gives its volumes their mean anisotropy")
    return Medium(
        weighted(a.absorption, b.absorption),
        weighted(a.scattering, b.scattering),
        weighted(a.emission, b.emission),
        sum(it.anisotropy for it in scattering) / max(len(scattering), 1),
    )


def mix_shader(place: Place, output: str) -> Any:
    amount = place.walker.value(place.socket(0), place.groups, place.walker.use is Use.SURFACE)
    if not isinstance(amount, Block) and not 0 < amount < 1:
        return place[2 if amount >= 1 else 1]
    if place.walker.use is Use.SURFACE:
        return place.factory.make("mix_surface", a=place[1], b=place[2], amount=amount)
    if isinstance(amount, Block):
        amount = place.factory.make("cycles_clamp", value=amount)
    return blend(place, place[1], place[2], (place.factory.complement(amount), amount))


def add_shader(place: Place, output: str) -> Any:
    if place.walker.use is Use.SURFACE:
        return place.factory.make("cycles_add_shader", a=place[0], b=place[1])
    return blend(place, place[0], place[1], (1.0, 1.0))


def scattering(place: Place, coefficients: Any) -> Medium:
    phase = getattr(place.node, "phase", "HENYEY_GREENSTEIN")
    if phase != "HENYEY_GREENSTEIN":
        place.warn("has Henyey and Greenstein's phase function in place of its own")
    has_anisotropy = place.socket("Anisotropy").enabled
    anisotropy = (
        fixed(place, "Anisotropy") if has_anisotropy else 0.0 if phase == "RAYLEIGH" else 0.9
    )
    return Medium(scattering=coefficients, anisotropy=anisotropy)


def principled_volume(place: Place, output: str) -> Medium:
    factory, color, density = place.factory, place["Color"], place["Density"]
    tint = factory.math("power", place["Absorption Color"], 0.5)
    kept = [factory.math("maximum", factory.complement(it), 0.0) for it in (color, tint)]
    glow = factory.product(place["Emission Color"], place["Emission Strength"])
    if (heat := place["Blackbody Intensity"]) != 0:
        # Stefan and Boltzmann's law, in Cycles' units.
        power = factory.product(
            factory.math("power", place["Temperature"], 4.0), heat, 5.670373e-14 / math.pi
        )
        hue = factory.make("cycles_blackbody", temperature=place["Temperature"])
        glow = factory.sum(glow, factory.product(power, hue, place["Blackbody Tint"]))
    medium = scattering(place, factory.product(color, density))
    return replace(medium, absorption=factory.product(*kept, density), emission=glow)


def coefficients(place: Place, output: str) -> Medium:
    medium = scattering(place, place["Scatter Coefficients"])
    return replace(
        medium, absorption=place["Absorption Coefficients"], emission=place["Emission Coefficients"]
    )


SURFACES: dict[str, Rule] = {
    "BsdfPrincipled": brushed,
    "BsdfAnisotropic": brushed,
    "BsdfMetallic": brushed,
    "BsdfDiffuse": lambda place, _: place.block(
        "cycles_diffuse_bsdf" if place.is_linked("Normal") else "diffuse"
    ),
    "BsdfSheen": sheen,
    "BsdfTranslucent": standard("translucent"),
    "BsdfTransparent": standard("transparent"),
    "BsdfRefraction": lambda place, _: place.block("cycles_glass_bsdf", reflects=False),
    "BsdfHairPrincipled": principled_hair,
    "Holdout": holdout,
} | dict.fromkeys(("BsdfGlass", "BsdfToon", "SubsurfaceScattering"), as_named)

VOLUMES: dict[str, Rule] = {
    "VolumeAbsorption": lambda place, _: Medium(
        place.factory.product(place.factory.complement(place["Color"]), place["Density"])
    ),
    "VolumeScatter": lambda place, _: scattering(
        place, place.factory.product(place["Color"], place["Density"])
    ),
    "VolumePrincipled": principled_volume,
    "VolumeCoefficients": coefficients,
}

RULES: dict[str, Rule] = {
    "Emission": lambda place, _: emission(place.walker, place["Color"], place["Strength"]),
    "Background": only_for(
        Use.WORLD, lambda place, _: emission(place.walker, place["Color"], place["Strength"])
    ),
    "MixShader": mix_shader,
    "AddShader": add_shader,
    **{kind: only_for(Use.SURFACE, rule) for kind, rule in SURFACES.items()},
    **{kind: only_for(Use.VOLUME, rule) for kind, rule in VOLUMES.items()},
}
