//! MTL materials as `principled` surfaces.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use scene_core::Color;

use super::library::{Definition, Map};
use crate::recipe::{Ingredient, Recipe};
use crate::report::Report;

/// MTL gives a bump no unit, so white is taken to stand this much of the model's size above black.
const BUMP_HEIGHT: f32 = 0.002;

pub(super) struct Translation<'a> {
    pub definition: &'a Definition,
    /// The OBJ file, beside which textures are also looked for.
    pub obj: &'a Path,
    /// The diagonal of the model.
    pub size: f32,
    pub is_painted: bool,
    pub report: &'a mut Report,
    /// Whether each picture that has been looked at is a normal map.
    pub normal_maps: &'a mut HashMap<PathBuf, bool>,
}

impl Translation<'_> {
    pub fn recipe(mut self) -> Recipe {
        let model = self.number("illum").unwrap_or(2.0) as u32;
        let is_glass = matches!(model, 6 | 7);
        // Exporters write any colour beside a texture, often black, so the texture stands alone.
        let mut color = match is_glass {
            true => self.color("tf").or(self.color("kt")).unwrap_or(Color::WHITE).into(),
            false => self.either("kd", "map_kd", "auto").unwrap_or(0.8.into()),
        };
        if self.is_painted {
            color = color.times(Recipe::vertex_colors());
        }
        let surface = Recipe::new("principled")
            .with("base_color", color)
            .with_some("roughness", self.roughness())
            .with_some("ior", self.number("ni").filter(|&ior| ior > 1.0).map(|ior| ior.min(10.0)))
            .with_some("emission_color", self.emission())
            .with_some("normal", self.normal())
            .with_some("metallic", self.either("pm", "map_pm", "linear"))
            .with_some("sheen_color", self.either("ps", "map_ps", "linear"))
            .with_some("coat", self.fraction("pc"))
            .with_some("coat_roughness", self.fraction("pcr"))
            .with_some("anisotropy", self.fraction("aniso"))
            .with_some("anisotropy_rotation", self.number("anisor").map(|turns| 360.0 * turns));
        let surface = match is_glass {
            true => surface.with("transmission", 1.0),
            false => self.with_highlight(surface, model).with_some("opacity", self.opacity()),
        };
        Recipe::material(surface).at(self.definition.place())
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
    fn either(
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

    /// Phong's exponent has the highlight of microfacets with `alpha^2 = 2 / (exponent + 2)`.
    fn roughness(&mut self) -> Option<Ingredient> {
        self.either("pr", "map_pr", "linear").or_else(|| {
            let exponent = self.number("ns")?.max(0.0);
            let exponent = self
                .image("map_ns", "linear")
                .map_or(exponent.into(), |map| Ingredient::from(map).times(exponent));
            Some(
                Ingredient::from(2.0).math("divide", exponent.math("add", 2.0)).math("power", 0.25),
            )
        })
    }

    fn with_highlight(&mut self, surface: Recipe, model: u32) -> Recipe {
        if ["pr", "pm"].iter().any(|keyword| self.number(keyword).is_some()) {
            return surface;
        }
        // A mirror reflects `Ks` head-on. Otherwise one half stands for the usual 4%.
        let gain = if matches!(model, 3 | 5 | 8) { 25.0 } else { 2.0 };
        match self.either("ks", "map_ks", "auto").filter(|_| model >= 2) {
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
        // Exporters disagree on whether `Tr 1` is clear or solid, and nobody models the invisible.
        let from_transparency =
            self.fraction("tr").filter(|&clear| clear < 1.0).map(|clear| 1.0 - clear);
        let constant = self.fraction("d").or(from_transparency).filter(|&opacity| opacity < 1.0);
        let Some(image) = self.image("map_d", "linear") else { return constant.map(Into::into) };
        let maps = &self.definition.maps;
        let alpha = image.clone().with("channel", "alpha");
        let mask = match (&maps["map_d"], maps.get("map_kd")) {
            (Map { channel: Some(_), .. }, _) => image.into(),
            (mask, Some(color)) if mask.name == color.name => alpha.into(),
            // A mask of its own is in its greys or in its alpha, and the other is all ones.
            _ => Ingredient::from(image).times(alpha),
        };
        Some(mask.times(constant.filter(|&opacity| opacity > 0.0).unwrap_or(1.0)))
    }

    fn normal(&mut self) -> Option<Recipe> {
        let keyword = ["norm", "bump"]
            .into_iter()
            .find(|keyword| self.definition.maps.contains_key(keyword))?;
        let map = &self.definition.maps[keyword];
        let (image, strength) = (self.image(keyword, "linear")?, map.bump.unwrap_or(1.0));
        let path = self.find(map)?;
        Some(
            if keyword == "norm"
                || *self.normal_maps.entry(path).or_insert_with_key(|path| is_normal_map(path))
            {
                Recipe::new("normal_map").with("color", image).with("strength", strength)
            } else {
                Recipe::new("bump")
                    .with("height", image)
                    .with("strength", strength * BUMP_HEIGHT * self.size)
            },
        )
    }
}

/// Blender and others write normal maps as `bump`. Their mean colour, a pale blue, gives them away.
/// A picture that cannot be read is left for its `image` block to report.
fn is_normal_map(path: &Path) -> bool {
    let reader = image::ImageReader::open(path).and_then(image::ImageReader::with_guessed_format);
    reader.ok().and_then(|reader| reader.decode().ok()).is_some_and(|picture| {
        let [r, g, b] = picture.thumbnail_exact(1, 1).into_rgb8().get_pixel(0, 0).0;
        b > 160 && b.saturating_sub(r.max(g)) > 24
    })
}
