//! From what samples saw to the film's layers.

use scene_core::{Color, Vec2};

use super::layout::Layout;
use super::motion::Motion;
use super::names::{Ids, object_id};
use crate::cryptomatte::{self, Ranks};
use crate::integrator::{Context, PixelHit, SampleResults};
use crate::layer::Layer;

#[derive(Clone, Copy)]
pub(super) struct LayerWriter<'a> {
    pub layout: &'a Layout,
    pub ids: &'a Ids,
    pub motion: Option<&'a Motion>,
}

fn ranks(values: &mut [f32]) -> &mut Ranks {
    &mut bytemuck::cast_slice_mut(values)[0]
}

#[inline(always)]
fn add(sums: &mut [f32], values: &[f32], sign: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * sign);
}

#[inline(always)]
fn sign_of(results: &SampleResults, path: usize) -> f32 {
    if results.get(path).is_negative { -1.0 } else { 1.0 }
}

impl LayerWriter<'_> {
    /// Adds what a `path` saw to the `sums` of its pixel.
    #[inline(always)]
    pub fn add_path(
        &self,
        context: &Context,
        results: &SampleResults,
        path: usize,
        sums: &mut [f32],
    ) {
        let (result, sign) = (results.get(path), sign_of(results, path));
        let (light, scale) = context.clamped(result.light);
        let (Color { r, g, b }, mut coverage) = (light[0] + light[1] + light[2], result.coverage);
        // Light blocks have no surface, but on a transparent film one in view needs alpha.
        if self.layout.is_transparent && coverage == 0.0 {
            coverage = light[0].max_channel().min(1.0);
        }
        add(&mut sums[..4], &[r, g, b, coverage], sign);
        for slot in &self.layout.slots {
            let sums = &mut sums[slot.channels.clone()];
            let value = match (&slot.layer, slot.light_pass.zip(scale)) {
                (_, Some((pass, scale))) => {
                    let [direct, indirect] = results.light_pass(path, pass);
                    direct + indirect * scale
                }
                (Layer::Alpha, _) => Color::grey(coverage),
                (Layer::Holdout, _) => Color::grey(result.held_out),
                (Layer::Albedo, _) => result.albedo,
                (Layer::Normal, _) => result.normal.to_array().into(),
                (Layer::Emission, _) => light[0],
                (Layer::Direct, _) => light[1],
                (Layer::Indirect, _) => light[2],
                (Layer::Shader(_), _) => results.shader_value(path, slot.shader),
                (Layer::ShadowCatcher, _) => {
                    add(sums, bytemuck::cast_slice(&[results.caught(path)]), sign);
                    continue;
                }
                _ => continue,
            };
            add(sums, &value.to_array(), sign);
        }
        if let Some(channel) = self.layout.sign {
            sums[channel] += sign;
        }
    }

    /// Adds the ids that cover each path to the `sums` of its pixel, whose place among them is `pixel_of` it.
    pub fn add_covers(
        &self,
        context: &Context,
        results: &SampleResults,
        sums: &mut [f32],
        pixel_of: impl Fn(usize) -> usize,
    ) {
        for slot in self.layout.slots.iter().filter(|slot| slot.layer.is_cryptomatte()) {
            for cover in &results.covers {
                let holder = context.setup.contents.view.holder(cover.holder as usize);
                let (path, id) = (cover.sample as usize, self.ids.of(&slot.layer, holder));
                let sums =
                    &mut sums[pixel_of(path) * self.layout.channels..][slot.channels.clone()];
                cryptomatte::add(ranks(sums), id, cover.share * sign_of(results, path));
            }
        }
    }

    /// Moves the layers of a `pixel` a share `blend` of the way to `sums` times `scale`.
    #[inline(always)]
    pub fn blend(&self, pixel: &mut [f32], sums: &mut [f32], scale: f32, blend: f32) {
        for slot in self.layout.slots.iter().filter(|slot| slot.layer.is_averaged()) {
            let (means, sums) =
                (&mut pixel[slot.channels.clone()], &mut sums[slot.channels.clone()]);
            match slot.layer.is_cryptomatte() {
                true => cryptomatte::blend(ranks(means), 1.0 - blend, ranks(sums), scale * blend),
                false => blend_in(means, sums, scale, blend),
            }
        }
        if let Some(sign) = self.layout.sign {
            blend_in(&mut pixel[sign..], &sums[sign..], scale, blend);
        }
    }

    /// Fills the layers that come from the `hit` of one ray through the centre of a `pixel`.
    pub fn fill_central(
        &self,
        context: &Context,
        (pixel, hit): ((u32, u32), Option<&PixelHit>),
        values: &mut [f32],
    ) {
        for slot in self.layout.slots.iter().filter(|slot| !slot.layer.is_averaged()) {
            let found: &[f32] = match (&slot.layer, hit) {
                (Layer::Motion, _) => {
                    let motion = self.motion.and_then(|motion| motion.at(context, pixel, hit));
                    &motion.unwrap_or(Vec2::ZERO).to_array()
                }
                (Layer::Depth, Some(hit)) => &[hit.depth],
                (Layer::Position, Some(hit)) => &hit.surface().point.to_array(),
                (Layer::Uv, Some(hit)) => &hit.surface().uv.to_array(),
                (Layer::ObjectId, Some(hit)) => {
                    &[object_id(context.setup.contents.view.holder(hit.holder as usize))]
                }
                _ => continue,
            };
            values[slot.channels.clone()].copy_from_slice(found);
        }
    }
}

/// Moves `means` a share `blend` of the way to `sums` times `scale`.
#[inline(always)]
pub(super) fn blend_in(means: &mut [f32], sums: &[f32], scale: f32, blend: f32) {
    means.iter_mut().zip(sums).for_each(|(mean, sum)| *mean += (sum * scale - *mean) * blend);
}
