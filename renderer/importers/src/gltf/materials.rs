//! Materials and the `KHR_materials` extensions as `principled` surfaces.

use scene_core::geometry::Mesh;
use scene_core::{Color, Result};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::outlines;
use super::schema::TextureUse;
use super::textures::Textures;
use crate::recipe::{Ingredient, Recipe};
use crate::report::{malformed, quoted};

/// What the default index of refraction reflects head-on, which `specular_color` multiplies.
const REFLECTANCE: f32 = 0.04;
const GREATEST_IOR: f32 = 10.0;
/// The brightest base colour that may be the ink of a toon outline.
const DARK: f32 = 0.1;

/// A JSON object, or nothing, which is an object with every member left out.
#[derive(Clone, Copy)]
struct Json<'a>(&'a Value);

impl Json<'_> {
    fn get<T: DeserializeOwned>(self, key: &str) -> Result<Option<T>> {
        serde::Deserialize::deserialize(&self.0[key])
            .map_err(|cause| malformed(format!("`{key}`: {cause}")))
    }

    fn number(self, key: &str, default: f32) -> Result<f32> {
        Ok(self.get(key)?.unwrap_or(default))
    }

    fn color(self, key: &str, default: f32) -> Result<Color> {
        Ok(self
            .get::<[f32; 3]>(key)?
            .map_or(Color::grey(default), Color::from)
            .map(|channel| channel.max(0.0)))
    }

    fn unit_color(self, key: &str, default: f32) -> Result<Color> {
        Ok(self.color(key, default)?.map(|channel| channel.min(1.0)))
    }

    /// The extension `KHR_materials_NAME`.
    fn extension(self, name: &str) -> Option<Self> {
        self.0["extensions"].get(format!("KHR_materials_{name}")).map(Json)
    }
}

/// The UV set along which the material needs tangents, if it needs any.
pub(super) fn tangent_set(material: &Value) -> Option<u32> {
    let material = Json(material);
    let set = |json: Json, key| {
        json.get::<TextureUse>(key).ok().flatten().map(|texture| texture.uv_set())
    };
    set(material, "normalTexture")
        .or_else(|| set(material.extension("clearcoat")?, "clearcoatNormalTexture"))
        .or_else(|| {
            material.extension("anisotropy").map(|json| set(json, "anisotropyTexture").unwrap_or(0))
        })
}

/// The material for these `meshes`, which decide whether it has vertex colours or is an outline.
pub(super) fn recipe(
    material: &Value,
    meshes: &[&Mesh],
    textures: &mut Textures,
) -> Result<Recipe> {
    let (material, mut maps) = (Json(material), Maps(textures));
    let metal = Json(&material.0["pbrMetallicRoughness"]);
    let glossy = material.extension("pbrSpecularGlossiness");
    let (base, [factor, texture]) = match glossy {
        Some(glossy) => (glossy, ["diffuseFactor", "diffuseTexture"]),
        None => (metal, ["baseColorFactor", "baseColorTexture"]),
    };
    let [r, g, b, alpha] =
        base.get(factor)?.unwrap_or([1.0f32; 4]).map(|channel| channel.clamp(0.0, 1.0));
    let mut color = maps.color(base, texture, Color::new(r, g, b))?;
    let mut opacity = maps.number(base, texture, "alpha", alpha)?;
    let is_unlit = material.extension("unlit").is_some();
    let is_ink = r.max(g).max(b) <= DARK || (is_unlit && color.constant().is_some());
    if meshes.iter().any(|mesh| mesh.attribute("color").is_some()) {
        color = color.times(Recipe::vertex_colors());
        opacity = opacity.times(Recipe::new("attribute").with("name", "alpha"));
    }
    let (opacity, cutoff) = match material.get::<String>("alphaMode")?.as_deref() {
        None | Some("OPAQUE") => (None, None),
        Some("BLEND") => (Some(opacity), None),
        Some("MASK") => (Some(opacity), Some(material.number("alphaCutoff", 0.5)?)),
        Some(other) => return Err(malformed(format!("{} is not an `alphaMode`", quoted(other)))),
    };

    // Geometry with no material at all is often a scan, whose holes would show from behind.
    // The back of a volume's boundary is where light leaves it.
    let is_culled =
        !material.0.is_null() && material.get("doubleSided")? != Some(true) && !is_solid(material)?;
    let cull_back = is_culled.then_some(true);
    let surface: Ingredient = match material.extension("unlit") {
        Some(_) if opacity.is_none() && !is_culled => color,
        Some(_) => Recipe::new("mask")
            .with("surface", color)
            .with_some("opacity", opacity)
            .with_some("cutoff", cutoff)
            .with_some("cull_back", cull_back)
            .into(),
        None => {
            let recipe = Recipe::new("principled")
                .with("base_color", color)
                .with_some("opacity", opacity)
                .with_some("alpha_cutoff", cutoff)
                .with_some("cull_back", cull_back);
            let recipe = match glossy {
                Some(glossy) => maps.specular_glossiness(recipe, glossy)?,
                None => maps.metallic_roughness(recipe, metal)?,
            };
            maps.layers(recipe, material)?.into()
        }
    };
    if is_culled && is_ink && outlines::are_inside_out(meshes) {
        let outline = Recipe::new("mask").with("surface", surface).with("camera_only", true);
        return Ok(Recipe::material(outline));
    }
    Ok(Recipe::material(surface))
}

fn is_solid(material: Json) -> Result<bool> {
    material
        .extension("volume")
        .map_or(Ok(false), |volume| Ok(volume.number("thicknessFactor", 0.0)? > 0.0))
}

/// Reads the pairs of a factor and a texture that materials are made of.
struct Maps<'a, 'b>(&'a mut Textures<'b>);

impl Maps<'_, '_> {
    fn image(&mut self, json: Json, key: &str, color_space: &str) -> Result<Option<Recipe>> {
        let Some(usage) = json.get::<TextureUse>(key)? else { return Ok(None) };
        Ok(self.0.recipe(&usage)?.map(|image| image.with("color_space", color_space)))
    }

    fn color(&mut self, json: Json, texture: &str, factor: Color) -> Result<Ingredient> {
        let image = self.image(json, texture, "srgb")?;
        Ok(Recipe::scaled(image, factor))
    }

    fn number(
        &mut self,
        json: Json,
        texture: &str,
        channel: &str,
        factor: f32,
    ) -> Result<Ingredient> {
        // Alpha is linear either way, and so can share the decoded picture with its colours.
        let image =
            self.image(json, texture, if channel == "alpha" { "srgb" } else { "linear" })?;
        Ok(Recipe::scaled(image.map(|image| image.with("channel", channel)), factor))
    }

    /// `STEMFactor`, from 0 to 1, times a channel of `STEMTexture`.
    fn fraction(
        &mut self,
        json: Json,
        stem: &str,
        channel: &str,
        default: f32,
    ) -> Result<Ingredient> {
        let factor = json.number(&format!("{stem}Factor"), default)?.clamp(0.0, 1.0);
        self.number(json, &format!("{stem}Texture"), channel, factor)
    }

    /// `STEMFactor`, from 0 to 1, times `STEMTexture`.
    fn tint(&mut self, json: Json, stem: &str, default: f32) -> Result<Ingredient> {
        let factor = json.unit_color(&format!("{stem}Factor"), default)?;
        self.color(json, &format!("{stem}Texture"), factor)
    }

    fn normal(&mut self, json: Json, key: &str) -> Result<Option<Recipe>> {
        let strength = json.get::<TextureUse>(key)?.and_then(|usage| usage.scale);
        let map =
            |image| Recipe::new("normal_map").with("color", image).with_some("strength", strength);
        Ok(self.image(json, key, "linear")?.map(map))
    }

    fn metallic_roughness(&mut self, recipe: Recipe, json: Json) -> Result<Recipe> {
        let mut packed = |factor, channel| {
            self.number(
                json,
                "metallicRoughnessTexture",
                channel,
                json.number(factor, 1.0)?.clamp(0.0, 1.0),
            )
        };
        Ok(recipe
            .with("metallic", packed("metallicFactor", "blue")?)
            .with("roughness", packed("roughnessFactor", "green")?))
    }

    fn specular_glossiness(&mut self, recipe: Recipe, json: Json) -> Result<Recipe> {
        let texture = "specularGlossinessTexture";
        let glossiness = self.number(
            json,
            texture,
            "alpha",
            json.number("glossinessFactor", 1.0)?.clamp(0.0, 1.0),
        )?;
        Ok(recipe
            .with(
                "specular_color",
                self.color(json, texture, json.color("specularFactor", 1.0)? / REFLECTANCE)?,
            )
            .with("roughness", Ingredient::from(1.0).math("subtract", glossiness)))
    }

    fn gloss(&mut self, mut recipe: Recipe, material: Json) -> Result<Recipe> {
        let mut gain = 1.0;
        match material.extension("ior").map(|json| json.number("ior", 1.5)).transpose()? {
            None => {}
            // Converters from specular-glossiness write 0 or 1000, so that the colour alone counts.
            Some(0.0) => gain = REFLECTANCE.recip(),
            Some(ior) if ior > GREATEST_IOR => {
                gain = ((ior - 1.0) / (ior + 1.0)).powi(2) / REFLECTANCE
            }
            Some(ior) => recipe = recipe.with("ior", ior.max(1.0)),
        }
        let Some(json) = material.extension("specular") else {
            return Ok(recipe.with_some("specular_color", (gain != 1.0).then_some(gain)));
        };
        let color = json.color("specularColorFactor", 1.0)? * gain;
        Ok(recipe
            .with("specular", self.fraction(json, "specular", "alpha", 1.0)?)
            .with("specular_color", self.color(json, "specularColorTexture", color)?))
    }

    fn layers(&mut self, mut recipe: Recipe, material: Json) -> Result<Recipe> {
        recipe = recipe.with_some("normal", self.normal(material, "normalTexture")?);
        let emission =
            self.color(material, "emissiveTexture", material.color("emissiveFactor", 0.0)?)?;
        if emission.constant() != Some(Color::BLACK) {
            let strength = material
                .extension("emissive_strength")
                .map(|json| json.number("emissiveStrength", 1.0));
            recipe = recipe
                .with("emission_color", emission)
                .with_some("emission_strength", strength.transpose()?);
        }
        recipe = self.gloss(recipe, material)?;
        if let Some(json) = material.extension("clearcoat") {
            recipe = recipe
                .with("coat", self.fraction(json, "clearcoat", "red", 0.0)?)
                .with("coat_roughness", self.fraction(json, "clearcoatRoughness", "green", 0.0)?)
                .with_some("coat_normal", self.normal(json, "clearcoatNormalTexture")?);
        }
        if let Some(json) = material.extension("sheen") {
            recipe = recipe
                .with("sheen_color", self.tint(json, "sheenColor", 0.0)?)
                .with("sheen_roughness", self.fraction(json, "sheenRoughness", "alpha", 0.0)?);
        }
        if let Some(json) = material.extension("anisotropy") {
            recipe = recipe
                .with("anisotropy", json.number("anisotropyStrength", 0.0)?.clamp(0.0, 1.0))
                .with("anisotropy_rotation", json.number("anisotropyRotation", 0.0)?.to_degrees())
                .with_some("anisotropy_map", self.image(json, "anisotropyTexture", "linear")?);
        }
        if let Some(json) = material.extension("iridescence") {
            let thinnest = json.number("iridescenceThicknessMinimum", 100.0)?;
            let thickest = json.number("iridescenceThicknessMaximum", 400.0)?;
            let above =
                self.number(json, "iridescenceThicknessTexture", "green", thickest - thinnest)?;
            recipe = recipe
                .with("film", self.fraction(json, "iridescence", "red", 0.0)?)
                .with("film_ior", json.number("iridescenceIor", 1.3)?.clamp(1.0, 4.0))
                .with("film_thickness", above.math("add", thinnest));
        }
        self.transmission(recipe, material)
    }

    fn transmission(&mut self, mut recipe: Recipe, material: Json) -> Result<Recipe> {
        if let Some(json) = material.extension("transmission") {
            recipe = recipe
                .with("transmission", self.fraction(json, "transmission", "red", 0.0)?)
                .with("thin_walled", !is_solid(material)?);
        }
        if let Some(json) = material.extension("diffuse_transmission") {
            recipe = recipe
                .with(
                    "diffuse_transmission",
                    self.fraction(json, "diffuseTransmission", "alpha", 0.0)?,
                )
                .with(
                    "diffuse_transmission_color",
                    self.tint(json, "diffuseTransmissionColor", 1.0)?,
                );
        }
        if let Some(json) = material.extension("dispersion") {
            let dispersion = json.get::<f32>("dispersion")?;
            recipe = recipe.with_some("dispersion", dispersion.map(|it| it.clamp(0.0, 20.0)));
        }
        if let Some(json) = material.extension("volume")
            && let Some(distance) =
                json.get::<f32>("attenuationDistance")?.filter(|&far| far > 0.0 && far.is_finite())
        {
            recipe = recipe
                .with("absorption_color", json.unit_color("attenuationColor", 1.0)?)
                .with("absorption_distance", distance.max(1e-6));
        }
        Ok(recipe)
    }
}
