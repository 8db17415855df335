//! Colours and textures.
//!
//! Meshes keep Mitsuba's texture coordinates, whose V runs down a picture, so images are flipped.

use scene_core::{Color, Result, Transform, Vec3};

use super::context::{Context, Use};
use super::spectrum::Spectrum;
use super::tree::{Entry, Object};
use super::uniform;
use super::values::Property;
use crate::recipe::{Ingredient, Recipe};

const TEXTURES: &str = "bitmap, blackbody, checkerboard, d65, irregular, mesh_attribute, rawconstant, \
    regular, rgb, scale, srgb, uniform, vertexcolors";

/// Which colour of a spectrum is meant.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Reflected,
    Emitted,
}

impl Meaning {
    fn of(self, spectrum: Spectrum) -> Color {
        match self {
            Self::Reflected => spectrum.reflected,
            Self::Emitted => spectrum.emitted,
        }
    }
}

impl Context<'_> {
    /// The number, colour or texture that `object` has under `name`.
    pub fn input(&mut self, object: &Object, name: &str, default: f32) -> Result<Ingredient> {
        object.entry(name).map_or(Ok(default.into()), |entry| self.value(entry, Meaning::Reflected))
    }

    /// As [`input`](Self::input), where a number is wanted. Mitsuba then takes the mean of a colour,
    /// and swaps a checkerboard's.
    pub fn amount(&mut self, object: &Object, name: &str, default: f32) -> Result<Ingredient> {
        let texture = object.entry(name).and_then(|entry| self.tree.object(entry));
        let Some(board) = texture.filter(|texture| texture.kind == "checkerboard") else {
            let input = self.input(object, name, default)?;
            let mean = |color: Color| {
                if color == Color::grey(color.r) { color.r } else { color.average() }
            };
            return Ok(input.constant().map_or(input, |color| mean(color).into()));
        };
        self.shared(board, Use::SwappedTexture, |this| {
            checker(board, [this.amount(board, "color1", 0.2)?, this.amount(board, "color0", 0.4)?])
        })
    }

    /// The light that `object` gives off under `name`.
    pub fn light(&mut self, object: &Object, name: &str) -> Result<Ingredient> {
        object.entry(name).map_or(Ok(1.0.into()), |entry| self.value(entry, Meaning::Emitted))
    }

    /// As [`light`](Self::light), where a texture makes no sense.
    pub fn color(&mut self, object: &Object, name: &str) -> Result<Option<Color>> {
        let Some(entry) = object.entry(name) else { return Ok(None) };
        self.value(entry, Meaning::Emitted)?
            .constant()
            .map(Some)
            .ok_or_else(|| entry.expected("a colour"))
    }

    pub fn value(&mut self, entry: &Entry, meaning: Meaning) -> Result<Ingredient> {
        match (&entry.value, self.tree.object(entry)) {
            (Property::Number(number), _) => Ok((*number as f32).into()),
            (Property::Color(color), _) => Ok((*color).into()),
            (Property::Spectrum(spectrum), _) => Ok(meaning.of(*spectrum).into()),
            // To Mitsuba, `<spectrum type=...>` and `<texture>` mean the same.
            (_, Some(object)) if matches!(object.tag.as_str(), "spectrum" | "texture") => {
                let nested = self.tree.children(object, "texture");
                match uniform::spectrum(object)?.filter(|_| nested.is_empty()) {
                    Some(spectrum) => Ok(meaning.of(spectrum).into()),
                    None => self.shared(object, Use::Texture, |this| this.texture(object)),
                }
            }
            _ => Err(entry.expected("a number, a colour or a texture")),
        }
    }

    /// The one block that `object` becomes for this use.
    fn shared(
        &mut self,
        object: &Object,
        purpose: Use,
        recipe: impl FnOnce(&mut Self) -> Result<Recipe>,
    ) -> Result<Ingredient> {
        let block = self.once(object, purpose, |this| {
            let recipe = recipe(this)?.at(object.place.clone());
            this.builder.share(object.id.as_deref(), recipe)
        });
        block.map(Into::into)
    }

    fn texture(&mut self, object: &Object) -> Result<Recipe> {
        Ok(match object.kind.as_str() {
            "bitmap" => self.bitmap(object)?,
            "checkerboard" => checker(
                object,
                [self.input(object, "color0", 0.4)?, self.input(object, "color1", 0.2)?],
            )?,
            "vertexcolors" => Recipe::vertex_colors(),
            "mesh_attribute" => {
                let name = object.text("name")?.ok_or_else(|| object.lacks("a `name`"))?;
                // Only a PLY file's attributes are read by name.
                let attribute = Recipe::new("attribute").with("name", name);
                product(
                    attribute.with("fallback", Recipe::vertex_colors()),
                    object.number("scale")?.unwrap_or(1.0),
                )
            }
            "scale" | "d65" => {
                let scale = self.input(object, "scale", 1.0)?;
                let textures = self.tree.children(object, "texture");
                let nested =
                    textures.iter().map(|(entry, _)| *entry).find(|entry| entry.name != "scale");
                let nested =
                    nested.or(object.entry("value")).ok_or_else(|| object.lacks("a <texture>"))?;
                product(self.value(nested, Meaning::Reflected)?, scale)
            }
            _ => return Err(object.unsupported(TEXTURES)),
        })
    }

    fn bitmap(&mut self, object: &Object) -> Result<Recipe> {
        const WRAPS: [(&str, &str); 3] =
            [("repeat", "repeat"), ("mirror", "mirror"), ("clamp", "clamp")];
        const FILTERS: [(&str, &str); 4] = [
            ("bilinear", "auto"),
            ("nearest", "nearest"),
            ("trilinear", "mipmap"),
            ("ewa", "mipmap"),
        ];
        const CHANNELS: [(&str, &str); 4] =
            [("r", "red"), ("g", "green"), ("b", "blue"), ("a", "alpha")];
        object.ignore(&["accel", "format", "cache", "max_anisotropy"]);
        let wrap = object.choice("wrap_mode", &WRAPS)?;
        let is_linear = object.is("raw")? | (object.number("gamma")? == Some(1.0));
        let turn_over =
            Transform::from_translation(Vec3::Y) * Transform::from_scale(Vec3::new(1.0, -1.0, 1.0));
        Ok(Recipe::new("image")
            .with("path", object.file(self.folders)?)
            .with_some("filter", object.choice("filter_type", &FILTERS)?)
            .with("divide_by_alpha", false)
            .with("uv_matrix", uv_matrix(turn_over * to_uv(object)?))
            .with_some("wrap_u", object.choice("wrap_mode_u", &WRAPS)?.or(wrap))
            .with_some("wrap_v", object.choice("wrap_mode_v", &WRAPS)?.or(wrap))
            .with_some("channel", object.choice("channel", &CHANNELS)?)
            .with("color_space", if is_linear { "linear" } else { "color" }))
    }
}

fn product(a: impl Into<Ingredient>, b: impl Into<Ingredient>) -> Recipe {
    Recipe::new("math").with("operation", "multiply").with("a", a).with("b", b)
}

fn checker(board: &Object, [first, second]: [Ingredient; 2]) -> Result<Recipe> {
    Ok(Recipe::new("checker")
        .with("color0", first)
        .with("color1", second)
        .with("uv_matrix", uv_matrix(to_uv(board)?)))
}

/// `to_uv`, or what versions before 2 have in its place.
fn to_uv(object: &Object) -> Result<Transform> {
    let pair = |[u, v]: [&str; 2], default| -> Result<Vec3> {
        Ok(Vec3::new(
            object.number(u)?.unwrap_or(default),
            object.number(v)?.unwrap_or(default),
            default,
        ))
    };
    let scale = pair(["uscale", "vscale"], object.number("uvscale")?.unwrap_or(1.0))?;
    let old = Transform::from_translation(pair(["uoffset", "voffset"], 0.0)?)
        * Transform::from_scale(scale);
    Ok(object.transform("to_uv")? * old)
}

fn uv_matrix(transform: Transform) -> [f32; 6] {
    let rows = transform.to_rows();
    [0, 1, 3, 4, 5, 7].map(|index| rows[index])
}
