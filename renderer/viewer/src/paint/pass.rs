//! The passes that can be shown in place of the picture, and the colours that stand for their numbers.

use std::collections::BTreeSet;

use raytracer::{Layer, Picture};
use scene_core::view::RenderView;
use scene_core::{Color, Vec3};
use xxhash_rust::xxh3::xxh3_64;

use crate::host::Display;

/// Motion of so many pixels is at the end of the range.
const FASTEST: f32 = 16.0;

/// The built-in ones, the light groups, and those that the scene's blocks write.
pub fn passes_of(view: &RenderView) -> Vec<Layer> {
    use Layer::*;
    let of_data = [Alpha, Holdout, Albedo, Normal, Depth, Position, Uv, Motion, ObjectId];
    let of_light = [Emission, Direct, Indirect, Diffuse, Specular, Transmission, Volume];
    let groups = view.light_groups().iter().map(|group| Layer::light_group(group));
    let other = (groups.len() > 0).then(|| Layer::light_group(Layer::OTHER_LIGHT));
    let written: BTreeSet<_> =
        view.snapshot().blocks().flat_map(|it| it.factory().passes()).collect();
    let written = written.into_iter().map(|name| Shader(name.clone()));
    of_data.into_iter().chain(of_light).chain(groups).chain(other).chain(written).collect()
}

/// The layer to ask a render for.
pub fn request_for(pass: &Layer) -> Layer {
    if matches!(pass, Layer::Light(_)) { Layer::LightGroups } else { pass.clone() }
}

/// Turns the pixels of one picture into bytes.
pub struct Colors<'a> {
    pass: Option<&'a Layer>,
    values: &'a [f32],
    channels: usize,
    /// The median size of the numbers, for those that have no usual range.
    typical: f32,
}

impl<'a> Colors<'a> {
    pub fn of(picture: &'a Picture, pass: Option<&'a Layer>) -> Self {
        let (values, channels) = match pass {
            Some(pass) => (picture.layer(pass).unwrap_or_default(), pass.channels().len()),
            None => (picture.rgba().as_flattened(), 4),
        };
        let has_any_range = matches!(pass, Some(Layer::Depth | Layer::Position));
        let sizes = values.iter().take_while(|_| has_any_range).map(|value| value.abs());
        let mut sizes: Vec<_> = sizes.filter(|size| size.is_normal()).collect();
        let middle = sizes.len() / 2;
        let typical =
            (!sizes.is_empty()).then(|| *sizes.select_nth_unstable_by(middle, f32::total_cmp).1);
        Self { pass, values, channels, typical: typical.unwrap_or(1.0) }
    }

    /// Of the pixel at `index`, which lies at `x`, `y`. Only light goes through `gain` and `display`.
    pub fn bytes(&self, index: usize, (x, y): (u32, u32), gain: f32, display: &Display) -> [u8; 3] {
        let values = self.values.get(index * self.channels..).unwrap_or_default();
        let channel = |at| values.get(at).copied().filter(|_| at < self.channels).unwrap_or(0.0);
        let value = Vec3::from([0, 1, 2].map(channel));
        let signal = match self.pass.filter(|pass| !pass.is_light()) {
            None => return display((value * gain).to_array(), x, y),
            Some(Layer::Motion) => (value / FASTEST / 2.0 + 0.5).with_z(0.5),
            Some(_) if value == Vec3::ZERO => value,
            Some(Layer::Alpha | Layer::Holdout) => Vec3::splat(value.x),
            Some(Layer::Depth) => Vec3::splat(self.typical / (self.typical + value.x)),
            Some(Layer::Position) => value / (value.abs() + self.typical) / 2.0 + 0.5,
            Some(Layer::Normal) => value / 2.0 + 0.5,
            Some(Layer::Uv) => value.fract_gl(),
            Some(Layer::ObjectId) => {
                let [r, g, b, ..] = xxh3_64(&value.x.to_le_bytes()).to_le_bytes();
                return [r, g, b].map(|byte| 64 + byte / 4 * 3);
            }
            Some(_) => value.map(|linear| Color::encode_srgb(linear.clamp(0.0, 1.0))),
        };
        signal.to_array().map(|signal| (signal * 255.0).round() as u8)
    }
}
