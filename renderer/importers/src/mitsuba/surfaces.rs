//! BSDFs as surfaces and materials.

use scene_core::{BlockId, Color, Result};

use super::context::{Context, Side, Use};
use super::optics::{AIR, BK7, CONDUCTORS, DIELECTRICS, POLYPROPYLENE};
use super::textures::Meaning;
use super::tree::Object;
use super::values::Property;
use crate::recipe::{Ingredient, Recipe};

const BSDFS: &str = "blendbsdf, bumpmap, conductor, dielectric, difftrans, diffuse, hair, mask, normalmap, \
    null, plastic, principled, principledthin, roughconductor, roughdielectric, roughdiffuse, roughplastic, \
    thindielectric, twosided";

/// Whether this BSDF is black from behind, unless a `twosided` holds it.
fn is_one_sided(bsdf: &Object) -> bool {
    match bsdf.kind.trim_start_matches("rough") {
        "diffuse" | "conductor" | "plastic" => true,
        "principled" => bsdf.entry("spec_trans").is_none_or(|entry| match entry.value {
            Property::Number(share) => share == 0.0,
            Property::Color(share) => share.is_black(),
            Property::Spectrum(share) => share.reflected.is_black(),
            _ => false,
        }),
        _ => false,
    }
}

fn tilts_normals(bsdf: &Object) -> bool {
    matches!(bsdf.kind.as_str(), "bumpmap" | "bump" | "normalmap")
}

impl Context<'_> {
    /// Has a `material` take normals and indices of refraction as Mitsuba does.
    fn as_in_mitsuba(&self, material: Recipe, bsdf: Option<&Object>) -> Recipe {
        let refracts = |held: &Object| {
            matches!(held.kind.trim_start_matches("rough"), "dielectric" | "principled")
                && !is_one_sided(held)
        };
        let is_glass = bsdf.is_some_and(|bsdf| self.tree.holds(bsdf, refracts));
        material.with("fit_normals", false).with_some(
            "nested",
            (is_glass && !crate::first_release::is_imitated()).then_some(false),
        )
    }

    fn with_surface(&mut self, material: Recipe, bsdf: &Object) -> Result<Recipe> {
        let side = if is_one_sided(bsdf) { Side::Both } else { Side::Own };
        let material = material.with("surface", self.surface(bsdf, side)?);
        let material = material.with_some("two_sided", is_one_sided(bsdf).then_some(false));
        Ok(self.as_in_mitsuba(material, Some(bsdf)).at(bsdf.place.clone()))
    }

    /// The material of `shape`, which is its own if the shape gives off light or has `media`.
    pub fn material_of(&mut self, shape: &Object, media: Option<Recipe>) -> Result<BlockId> {
        let bsdf = self.tree.child(shape, "bsdf")?;
        let Some(emitter) = self.tree.child(shape, "emitter")? else {
            let name = bsdf.and_then(|bsdf| bsdf.id.as_deref()).unwrap_or_default();
            return match (bsdf, media) {
                (Some(bsdf), Some(media)) if bsdf.kind == "null" => {
                    self.builder.add_material(name, media)
                }
                (Some(bsdf), Some(media)) => {
                    let recipe = self.with_surface(media, bsdf)?;
                    self.builder.add_material(name, recipe)
                }
                (Some(bsdf), None) => self.once(bsdf, Use::Material, |this| {
                    let recipe = this.with_surface(Recipe::new("material"), bsdf)?;
                    this.builder.add_material(name, recipe)
                }),
                // In version 0.6 a shape with a medium and no BSDF has no surface.
                (None, Some(media)) => self.builder.add_material(name, media),
                (None, None) => self.once(self.tree.scene(), Use::Material, |this| {
                    let grey = Recipe::material(Recipe::new("diffuse").with("color", 0.5));
                    let grey = this.as_in_mitsuba(grey, None).with("two_sided", false);
                    this.builder.add_material("default_material", grey)
                }),
            };
        };
        if emitter.kind != "area" {
            return Err(emitter.unsupported("area, within a shape"));
        }
        emitter.ignore(&["sampling_weight"]);
        let emission = Recipe::new("emission")
            .with("color", self.light(emitter, "radiance")?)
            .with_some("base", bsdf.map(|bsdf| self.surface(bsdf, Side::Own)).transpose()?);
        let emission = self.fitted(emitter, emission)?;
        let name = emitter.id.as_deref().unwrap_or("emitter");
        let material = media.unwrap_or_else(|| Recipe::new("material")).with("surface", emission);
        self.builder
            .add_material(name, self.as_in_mitsuba(material, bsdf).at(emitter.place.clone()))
    }

    fn surface(&mut self, bsdf: &Object, side: Side) -> Result<BlockId> {
        let is_same_behind = || !self.tree.holds(bsdf, tilts_normals);
        let side = if side == Side::Back && is_same_behind() { Side::Both } else { side };
        self.once(bsdf, Use::Surface(side), |this| {
            let nested = this.tree.children(bsdf, "bsdf");
            let recipe = match (bsdf.kind.as_str(), &nested[..]) {
                ("twosided", &([(_, front)] | [(_, front), _])) => {
                    let back = nested[nested.len() - 1].1;
                    let (front, back) =
                        (this.surface(front, Side::Both)?, this.surface(back, Side::Back)?);
                    if front == back {
                        return Ok(front);
                    }
                    Recipe::new("two_sided").with("front", front).with("back", back)
                }
                _ if side == Side::Own && is_one_sided(bsdf) => Recipe::new("two_sided")
                    .with("front", this.surface(bsdf, Side::Both)?)
                    .with("back", Color::BLACK),
                _ => this.wrapper(bsdf, side)?,
            };
            let recipe = this.fitted(bsdf, recipe)?;
            this.builder.share(None, recipe)
        })
    }

    /// A BSDF that may be made of others.
    fn wrapper(&mut self, bsdf: &Object, side: Side) -> Result<Recipe> {
        let nested = self.tree.children(bsdf, "bsdf").into_iter();
        let nested: Vec<_> =
            nested.map(|(_, inner)| self.surface(inner, side)).collect::<Result<_>>()?;
        Ok(match (bsdf.kind.as_str(), &nested[..]) {
            ("blendbsdf", &[a, b]) => Recipe::new("mix_surface")
                .with("a", a)
                .with("b", b)
                .with("amount", self.amount(bsdf, "weight", 0.5)?),
            ("mask", &[surface]) => Recipe::new("mask")
                .with("surface", surface)
                .with("opacity", self.amount(bsdf, "opacity", 0.5)?),
            ("bumpmap" | "bump" | "normalmap", &[surface]) => Recipe::new("with_normal")
                .with("surface", surface)
                .with("normal", self.normal(bsdf, side)?),
            ("twosided" | "blendbsdf", _) => return Err(bsdf.lacks("two <bsdf>s")),
            ("mask" | "bumpmap" | "bump" | "normalmap", _) => return Err(bsdf.lacks("one <bsdf>")),
            _ => self.plain(bsdf)?,
        })
    }

    fn normal(&mut self, bsdf: &Object, side: Side) -> Result<Recipe> {
        let texture = match self.tree.children(bsdf, "texture")[..] {
            [(texture, _)] => Some(texture),
            _ => bsdf.entry("normalmap").or(bsdf.entry("texture")),
        };
        let texture = texture.ok_or_else(|| bsdf.lacks("one <texture>"))?;
        let texture = self.value(texture, Meaning::Reflected)?;
        bsdf.ignore(&["flip_invalid_normals", "use_shadowing_function"]);
        let sign = if side == Side::Back { -1.0 } else { 1.0 };
        let recipe = match bsdf.kind.as_str() {
            "normalmap" => Recipe::new("normal_map").with("color", texture).with("strength", sign),
            _ => Recipe::new("bump")
                .with("height", texture)
                .with("strength", sign * bsdf.number("scale")?.unwrap_or(1.0)),
        };
        self.fitted(bsdf, recipe)
    }

    fn plain(&mut self, bsdf: &Object) -> Result<Recipe> {
        let glass = |this: &mut Self, kind| -> Result<Recipe> {
            Ok(Recipe::new(kind)
                .with("ior", relative_ior(bsdf, BK7)?)
                .with("reflection", this.input(bsdf, "specular_reflectance", 1.0)?)
                .with("transmission", this.input(bsdf, "specular_transmittance", 1.0)?))
        };
        let recipe = match bsdf.kind.as_str() {
            "diffuse" | "roughdiffuse" => {
                let old_name = bsdf.entry("diffuse_reflectance").map(|entry| entry.name.as_str());
                let color = self.input(bsdf, old_name.unwrap_or("reflectance"), 0.5)?;
                let alpha = (bsdf.kind != "diffuse")
                    .then(|| self.amount(bsdf, "alpha", 0.2))
                    .transpose()?;
                return Ok(Recipe::new("diffuse")
                    .with("color", color)
                    .with_some("roughness", alpha));
            }
            "difftrans" => {
                Recipe::new("translucent").with("color", self.input(bsdf, "transmittance", 0.5)?)
            }
            "null" => Recipe::new("transparent"),
            "hair" => self.hair(bsdf)?,
            "conductor" | "roughconductor" => self.conductor(bsdf)?,
            "dielectric" | "roughdielectric" => glass(self, "dielectric")?,
            "thindielectric" => glass(self, "thin_glass")?,
            "plastic" | "roughplastic" => Recipe::new("coated_diffuse")
                .with("color", self.input(bsdf, "diffuse_reflectance", 0.5)?)
                .with("specular", self.input(bsdf, "specular_reflectance", 1.0)?)
                .with("ior", relative_ior(bsdf, POLYPROPYLENE)?)
                .with("nonlinear", bsdf.is("nonlinear")?),
            "principled" | "principledthin" => self.principled(bsdf)?,
            _ => return Err(bsdf.unsupported(BSDFS)),
        };
        if bsdf.kind.starts_with("rough") { self.roughened(bsdf, recipe) } else { Ok(recipe) }
    }

    fn roughened(&mut self, bsdf: &Object, recipe: Recipe) -> Result<Recipe> {
        // Version 0.6 matches the width of its Phong distribution to Beckmann's.
        let distributions = [("beckmann", "beckmann"), ("ggx", "ggx"), ("phong", "beckmann")];
        bsdf.ignore(&["sample_visible"]);
        let recipe = recipe.with(
            "distribution",
            bsdf.choice("distribution", &distributions)?.unwrap_or("beckmann"),
        );
        let mut roughness = |name| -> Result<Ingredient> {
            let alpha = self.amount(bsdf, name, 0.1)?;
            let alpha = match alpha.constant() {
                Some(_) => alpha,
                None => {
                    Recipe::new("channel").with("input", alpha).with("channel", "luminance").into()
                }
            };
            Ok(alpha.math("power", 0.5))
        };
        let recipe = recipe.with("multiple_scattering", false);
        if bsdf.kind == "roughplastic" {
            return Ok(recipe.with("roughness", roughness("alpha")?));
        }
        Ok(match bsdf.entry("alpha_u") {
            Some(_) => recipe
                .with("roughness", roughness("alpha_u")?)
                .with("roughness_v", roughness("alpha_v")?),
            None => recipe.with("roughness", roughness("alpha")?),
        })
    }

    fn conductor(&mut self, bsdf: &Object) -> Result<Recipe> {
        let recipe =
            Recipe::new("conductor").with("color", self.input(bsdf, "specular_reflectance", 1.0)?);
        let named =
            bsdf.choice("material", CONDUCTORS)?.flatten().map(|pair| pair.map(Color::from));
        let eta = self.color(bsdf, "eta")?.or(named.map(|[eta, _]| eta));
        let k = self.color(bsdf, "k")?.or(named.map(|[_, k]| k));
        let outside = ior(bsdf, "ext_eta", 1.0)?;
        let (eta, k) = (eta.unwrap_or(Color::BLACK), k.unwrap_or(Color::WHITE));
        Ok(if eta.is_black() {
            recipe.with("fresnel", false)
        } else {
            recipe.with("eta", eta / outside).with("k", k / outside)
        })
    }

    fn hair(&mut self, bsdf: &Object) -> Result<Recipe> {
        const PIGMENTS: [(&str, f32, Color); 2] = [
            ("eumelanin", 1.3, Color::new(0.419, 0.697, 1.37)),
            ("pheomelanin", 0.2, Color::new(0.187, 0.4, 1.05)),
        ];
        const AMBER: f32 = 1.55;
        let number = |name, default| bsdf.number(name).map(|given| given.unwrap_or(default));
        let absorption = match bsdf.has("sigma_a") {
            true => self.input(bsdf, "sigma_a", 0.0)?.times(number("scale", 1.0)?),
            false => {
                let pigments = PIGMENTS
                    .iter()
                    .map(|&(name, default, color)| Ok(color * number(name, default)?));
                pigments.sum::<Result<Color>>()?.into()
            }
        };
        let mut straight = self.tree.all("shape").filter(|shape| shape.kind == "linearcurve");
        let has_no_tangent =
            straight.any(|shape| self.tree.holds(shape, |held| held.index == bsdf.index));
        Ok(Recipe::new("hair_surface")
            .with_some("tangent", has_no_tangent.then(|| Recipe::new("mitsuba_tangent")))
            .with("absorption", absorption)
            .with("roughness", number("longitudinal_roughness", 0.3)?)
            .with("radial_roughness", number("azimuthal_roughness", 0.3)?)
            // Mitsuba moves the highlight the other way.
            .with("tilt", -number("scale_tilt", 2.0)?)
            .with("ior", relative_ior(bsdf, AMBER)?))
    }

    fn principled(&mut self, bsdf: &Object) -> Result<Recipe> {
        self.warn(
            bsdf,
            "is rendered with Raymason's `principled`, which is close to it but not the same",
        );
        let from_specular = |specular: f32| 2.0 / (1.0 - (0.08 * specular).sqrt()) - 1.0;
        let eta = bsdf.has("eta").then(|| self.amount(bsdf, "eta", 1.5)).transpose()?;
        let ior = eta.or(bsdf.number("specular")?.map(|specular| from_specular(specular).into()));
        let recipe = Recipe::new("principled")
            .with_some("ior", ior)
            .with("base_color", self.input(bsdf, "base_color", 0.5)?)
            .with("roughness", self.amount(bsdf, "roughness", 0.5)?)
            .with("anisotropy", self.amount(bsdf, "anisotropic", 0.0)?)
            .with("transmission", self.amount(bsdf, "spec_trans", 0.0)?)
            // Disney's sheen and coat are this much weaker than a physical layer's.
            .with("sheen_color", self.amount(bsdf, "sheen", 0.0)?.times(0.1));
        if bsdf.kind == "principledthin" {
            return Ok(recipe
                .with("thin_walled", true)
                .with("diffuse_transmission", self.amount(bsdf, "diff_trans", 0.0)?.times(0.5))
                .with("diffuse_transmission_color", self.input(bsdf, "base_color", 0.5)?));
        }
        let gloss = self.amount(bsdf, "clearcoat_gloss", 0.0)?;
        Ok(recipe
            .with("metallic", self.amount(bsdf, "metallic", 0.0)?)
            .with("coat", self.amount(bsdf, "clearcoat", 0.0)?.times(0.25))
            .with("coat_roughness", gloss.times(-0.099).math("add", 0.1).math("power", 0.5)))
    }
}

fn relative_ior(bsdf: &Object, inside: f32) -> Result<f32> {
    Ok(ior(bsdf, "int_ior", inside)? / ior(bsdf, "ext_ior", AIR)?)
}

/// An index of refraction, as a number or as the name of a material.
fn ior(bsdf: &Object, name: &str, default: f32) -> Result<f32> {
    let given = match bsdf.entry(name).map(|entry| &entry.value) {
        Some(Property::Text(_)) => bsdf.choice(name, DIELECTRICS)?,
        _ => bsdf.number(name)?,
    };
    Ok(given.unwrap_or(default))
}
