//! Textures as `image` blocks.

use std::collections::HashMap;

use scene_core::glam::{Affine2, Vec2};
use scene_core::{Array, ErrorKind, Result};

use super::buffers::{Buffers, Resource, resolve};
use super::document::element;
use super::schema::{Sampler, TextureTransform, TextureUse, uv_set_name};
use crate::recipe::Recipe;
use crate::report::{Report, malformed};

pub(super) struct Textures<'a> {
    pub buffers: &'a Buffers<'a>,
    pub report: &'a mut Report,
    /// A block that reads each image met so far, or `None` if its file is missing.
    images: HashMap<usize, Option<Recipe>>,
}

impl TextureUse {
    pub fn uv_set(&self) -> u32 {
        self.extensions
            .transform
            .as_ref()
            .and_then(|transform| transform.tex_coord)
            .unwrap_or(self.tex_coord)
    }
}

impl<'a> Textures<'a> {
    pub fn new(buffers: &'a Buffers<'a>, report: &'a mut Report) -> Self {
        Self { buffers, report, images: HashMap::new() }
    }

    /// `None`, with a warning, if there is no picture to be had.
    pub fn recipe(&mut self, usage: &TextureUse) -> Result<Option<Recipe>> {
        let (document, index) = (self.buffers.document, usage.index);
        document.within(("textures", &document.root.textures), index, |texture| {
            let Some(source) =
                texture.extensions.webp.as_ref().map(|webp| webp.source).or(texture.source)
            else {
                let message = format!(
                    "textures[{index}] has no image in a supported format, and is left out"
                );
                self.report.warn(message, || document.place("textures", index));
                return Ok(None);
            };
            let Some(image) = self.image(source)? else { return Ok(None) };
            let plain = Sampler::default();
            let sampler = texture
                .sampler
                .map_or(Ok(&plain), |at| element("samplers", &document.root.samplers, at))?;
            Ok(Some(
                image
                    .with_some("wrap_u", wrap(sampler.wrap_s))
                    .with_some("wrap_v", wrap(sampler.wrap_t))
                    .with_some("filter", filter(sampler))
                    .with_some("uv_set", uv_set_name(usage.uv_set()))
                    .with_some("uv_matrix", usage.extensions.transform.as_ref().map(uv_matrix)),
            ))
        })
    }

    fn image(&mut self, index: usize) -> Result<Option<Recipe>> {
        if let Some(known) = self.images.get(&index) {
            return Ok(known.clone());
        }
        let document = self.buffers.document;
        let recipe = document.within(("images", &document.root.images), index, |image| {
            let resource = match (&image.uri, image.buffer_view) {
                (_, Some(view)) => Ok(Resource::Bytes(self.buffers.view(view)?.0.to_vec())),
                (Some(uri), None) => resolve(document, uri),
                (None, None) => Err(malformed("it has neither `uri` nor `bufferView`")),
            };
            let recipe = Recipe::new("image").at(document.place("images", index));
            match resource {
                Ok(Resource::Bytes(bytes)) => Ok(Some(recipe.with("data", Array::from(bytes)))),
                Ok(Resource::File(path)) => Ok(Some(recipe.with("path", path))),
                Err(error) if error.kind() == ErrorKind::Syntax => Err(error),
                Err(error) => {
                    self.report.missing_texture(&document.blame("images", index, error));
                    Ok(None)
                }
            }
        })?;
        self.images.insert(index, recipe.clone());
        Ok(recipe)
    }
}

fn wrap(mode: Option<u32>) -> Option<&'static str> {
    match mode? {
        33071 => Some("clamp"),
        33648 => Some("mirror"),
        _ => None,
    }
}

fn filter(sampler: &Sampler) -> Option<&'static str> {
    const NEAREST: u32 = 9728;
    (sampler.mag_filter == Some(NEAREST)).then_some("nearest")
}

/// The transform works on glTF's coordinates, whose V runs the other way.
fn uv_matrix(transform: &TextureTransform) -> [f32; 6] {
    let flip_v = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    let given = Affine2::from_scale_angle_translation(
        transform.scale.map_or(Vec2::ONE, Vec2::from),
        -transform.rotation.unwrap_or(0.0),
        transform.offset.map_or(Vec2::ZERO, Vec2::from),
    );
    let [a, d, b, e, c, f] = (flip_v * given * flip_v).to_cols_array();
    [a, b, c, d, e, f]
}
