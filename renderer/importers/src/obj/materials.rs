//! MTL materials as `principled` surfaces.

use std::path::{Path, PathBuf};

use scene_core::__private::udim;
use scene_core::Color;

use super::library::{Definition, Map};
use super::pictures::Pictures;
use crate::recipe::{Ingredient, Recipe};
use crate::report::Report;

/// MTL gives a bump no unit, so white is taken to stand this much of the model's size above black.
const BUMP_HEIGHT: f32 = 0.002;

pub(super) struct Converter<'a> {
    pub definition: &'a Definition,
    /// The OBJ file, beside which textures are also looked for.
    pub obj: &'a Path,
    /// The diagonal of the model.
    pub size: f32,
    pub has_vertex_colors: bool,
    pub report: &'a mut Report,
    pub pictures: &'a mut Pictures,
}

impl Converter<'_> {
    pub fn recipe(mut self) -> Recipe {
        let model = self.number("illum").unwrap_or(2.0) as u32;
        let is_from_blender = self.definition.is_from_blender;
        // Blender writes `illum` 6 and 7 for a metal with alpha, not for glass.
        let is_glass = matches!(model, 6 | 7) && !is_from_blender;
        // Exporters write any colour beside a texture, often black, so the texture stands alone.
        let mut color = match is_glass {
            true => self.color("tf").or(self.color("kt")).unwrap_or(Color::WHITE).into(),
            false => self.map_or_constant("kd", "map_kd", "auto").unwrap_or(0.8.into()),
        };
        if self.has_vertex_colors {
            color = color.times(Recipe::vertex_colors());
        }
        let surface = Recipe::new("principled")
            .with("base_color", color)
            .with_some("roughness", self.roughness())
            .with_some("ior", self.ior())
            .with_some("emission_color", self.emission())
            .with_some("normal", self.normal())
            .with_some("metallic", self.metallic(model))
            .with_some("sheen_color", self.map_or_constant("ps", "map_ps", "linear"))
            .with_some("coat", self.coat())
            .with_some("coat_roughness", self.fraction("pcr"))
            .with_some("anisotropy", self.fraction("aniso"))
            .with_some("anisotropy_rotation", self.number("anisor").map(|turns| 360.0 * turns));
        let surface = match is_glass {
            true => surface.with("transmission", 1.0),
            false => self
                .with_highlight(surface, model)
                .with_some("transmission", self.transmission())
                .with_some("opacity", self.opacity()),
        };
        Recipe::material(surface).at(self.definition.place())
    }

    fn has(&self, keyword: &str) -> bool {
        self.definition.numbers.contains_key(keyword) || self.definition.maps.contains_key(keyword)
    }

    /// Whether it has the statements of the physically based extension.
    fn is_physical(&self) -> bool {
        ["pr", "pm", "map_pr", "map_pm"].iter().any(|keyword| self.has(keyword))
    }

    fn color(&self, keyword: &str) -> Option<Color> {
        self.definition
            .numbers
            .get(keyword)
            .map(|color| color.map(|channel| channel.clamp(0.0, 1.0)))
    }

    fn number(&self, keyword: &str) -> Option<f32> {
        self.definition.numbers.get(keyword).map(|color| color.r)
    }

    fn fraction(&self, keyword: &str) -> Option<f32> {
        self.color(keyword).map(|color| color.r)
    }

    fn find(&mut self, map: &Map) -> Option<PathBuf> {
        let found = map.find(&self.definition.file, self.obj);
        found.inspect_err(|error| self.report.missing_texture(error)).ok()
    }

    fn image(&mut self, keyword: &str, color_space: &'static str) -> Option<Recipe> {
        let map = self.definition.maps.get(keyword)?;
        let wrap = map.is_clamped.then_some("clamp");
        let recipe = Recipe::new("image")
            .with("path", self.find(map)?)
            .with("color_space", map.color_space.unwrap_or(color_space))
            .with_some("channel", map.channel)
            .with_some("uv_offset", map.offset)
            .with_some("uv_scale", map.scale)
            .with_some("wrap_u", wrap)
            .with_some("wrap_v", wrap)
            .with_some("offset", map.base_and_gain.map(|pair| pair.x))
            .with_some("factor", map.base_and_gain.map(|pair| pair.y));
        Some(recipe.at(map.mark.place(&self.definition.file)))
    }

    /// The texture, or else the constant.
    fn map_or_constant(
        &mut self,
        constant: &str,
        map: &str,
        color_space: &'static str,
    ) -> Option<Ingredient> {
        let constant = if color_space == "linear" {
            self.fraction(constant).map(Into::into)
        } else {
            self.color(constant).map(Into::into)
        };
        self.image(map, color_space).map(Into::into).or(constant)
    }

    fn roughness(&mut self) -> Option<Ingredient> {
        if let Some(roughness) = self.map_or_constant("pr", "map_pr", "linear") {
            return Some(roughness);
        }
        let exponent = self.number("ns").map(|exponent| exponent.max(0.0));
        let map = self.image("map_ns", "linear").map(Ingredient::from);
        let Some(exponent) = exponent.filter(|_| !self.definition.is_from_blender) else {
            // With no exponent to multiply, the picture is the roughness itself.
            return map.or(exponent.map(|it| (1.0 - (it / 1000.0).min(1.0).sqrt()).into()));
        };
        // Phong's exponent has the highlight of microfacets with `alpha^2 = 2 / (exponent + 2)`.
        let exponent = map.map_or(exponent.into(), |map| map.times(exponent));
        Some(Ingredient::from(2.0).math("divide", exponent.math("add", 2.0)).math("power", 0.25))
    }

    /// Programs other than Blender write `Ni` 1 or 0 for any opaque material. That would remove its
    /// highlight, so it is ignored.
    fn ior(&self) -> Option<f32> {
        let ior = self.number("ni").filter(|&ior| ior > 1.0 || self.definition.is_from_blender);
        ior.map(|ior| ior.clamp(1.0, 10.0))
    }

    fn metallic(&mut self, model: u32) -> Option<Ingredient> {
        let given = self.map_or_constant("pm", "map_pm", "linear");
        if given.is_some() || !self.definition.is_from_blender {
            return given;
        }
        let constant =
            (3..=8).contains(&model).then(|| self.color("ka").map_or(1.0, Color::average));
        self.image("map_refl", "linear").map(Into::into).or(constant.map(Into::into))
    }

    /// Blender writes four times the weight of its coat.
    fn coat(&self) -> Option<f32> {
        let whole = if self.definition.is_from_blender { 4.0 } else { 1.0 };
        self.number("pc").map(|coat| (coat / whole).clamp(0.0, 1.0))
    }

    /// In the physically based form `Tf` is the share of glass. Beside `Ns` or `Tr` it is a filter
    /// colour, which 3ds Max and Maya write as white for what is opaque.
    fn transmission(&self) -> Option<f32> {
        let is_share = self.is_physical() && !self.has("ns") && !self.has("tr");
        self.color("tf").filter(|_| is_share || self.definition.is_from_blender).map(Color::average)
    }

    fn with_highlight(&mut self, surface: Recipe, model: u32) -> Recipe {
        let is_from_blender = self.definition.is_from_blender;
        if self.is_physical() && !is_from_blender {
            return surface;
        }
        let color = match is_from_blender {
            true => {
                let map =
                    self.image("map_ks", "linear").map(|map| map.with("channel", "luminance"));
                map.map(Into::into).or(self.color("ks").map(|level| level.average().into()))
            }
            false => self.map_or_constant("ks", "map_ks", "auto").filter(|_| model >= 2),
        };
        // A mirror reflects `Ks` head-on. Otherwise one half stands for the usual 4%.
        let gain = if matches!(model, 3 | 5 | 8) && !is_from_blender { 25.0 } else { 2.0 };
        match color {
            Some(color) if color.constant() != Some(Color::BLACK) => {
                surface.with("specular_color", color.times(gain))
            }
            _ => surface.with("specular", 0.0),
        }
    }

    fn emission(&mut self) -> Option<Ingredient> {
        let color =
            self.definition.numbers.get("ke").map(|color| color.map(|channel| channel.max(0.0)));
        let color = color.filter(|color| !color.is_black());
        let textured = self
            .image("map_ke", "auto")
            .map(|map| Ingredient::from(map).times(color.unwrap_or(Color::WHITE)));
        textured.or(color.map(Into::into))
    }

    fn opacity(&mut self) -> Option<Ingredient> {
        // Exporters disagree on whether `Tr 1` is clear or solid, and a wholly invisible material
        // is unlikely, so it is taken for solid.
        let from_transparency =
            self.fraction("tr").filter(|&clear| clear < 1.0).map(|clear| 1.0 - clear);
        let constant = self.fraction("d").or(from_transparency).filter(|&opacity| opacity < 1.0);
        let Some(image) = self.image("map_d", "linear") else { return constant.map(Into::into) };
        let (definition, obj) = (self.definition, self.obj);
        let file = |keyword| {
            let found = definition.maps.get(keyword)?.find(&definition.file, obj).ok()?;
            udim::files(&found).first()?.canonicalize().ok()
        };
        let is_alpha = definition.maps["map_d"].channel.is_none()
            && (file("map_d") == file("map_kd") || self.pictures.content(file("map_d")?).has_holes);
        let mask = Ingredient::from(image.with_some("channel", is_alpha.then_some("alpha")));
        Some(mask.times(constant.filter(|&opacity| opacity > 0.0).unwrap_or(1.0)))
    }

    fn normal(&mut self) -> Option<Recipe> {
        let keyword = ["norm", "bump"]
            .into_iter()
            .find(|keyword| self.definition.maps.contains_key(keyword))?;
        let map = &self.definition.maps[keyword];
        let (image, strength) = (self.image(keyword, "linear")?, map.bump.unwrap_or(1.0));
        let path = udim::files(&self.find(map)?).into_iter().next()?;
        // Exporters write normal maps as `bump`, and today's Blender writes nothing else.
        let is_normal_map = keyword == "norm" || {
            let content = self.pictures.content(path);
            content.is_pale_blue() || (self.definition.is_from_blender && !content.is_grey())
        };
        Some(match is_normal_map {
            true if self.definition.is_from_blender && (0.0..1.0).contains(&strength) => {
                // Blender weakens a map by moving all three channels towards a flat one.
                let flat = Color::new(0.5, 0.5, 1.0) * (1.0 - strength);
                let weakened = image.with("factor", strength).with("offset", flat);
                Recipe::new("normal_map").with("color", weakened)
            }
            true => Recipe::new("normal_map").with("color", image).with("strength", strength),
            false => Recipe::new("bump")
                .with("height", image)
                .with("strength", strength * BUMP_HEIGHT * self.size),
        })
    }
}
