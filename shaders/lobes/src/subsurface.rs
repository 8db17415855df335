//! The light that goes under a surface. A renderer that does not follow it takes it for diffuse.

use scene_core::lobe::Lobes;
use scene_core::lobe::raw::Model;
use scene_core::{Color, Vec3};

use crate::bxdf::Bxdf;
use crate::custom::Faults;
use crate::layers::Layers;
use crate::reflectance::unit;

/// All the subsurface lobes of a point as one.
#[derive(Clone, Copy, Debug)]
pub struct Subsurface {
    /// What the layers above let through.
    pub weight: Color,
    /// That of a thick body.
    pub color: Color,
    /// The mean free path.
    pub radius: Color,
    /// Its share of all that the point scatters.
    pub share: f32,
}

impl Subsurface {
    /// That of `lobes` as seen from `view`, unless it scatters nothing.
    pub fn of(lobes: &Lobes, view: Vec3, horizon: Option<Vec3>) -> Option<Self> {
        let (mut bxdf, mut total) = (Bxdf::UNUSED, 0.0);
        let [mut weight, mut scattered, mut radii] = [Color::BLACK; 3];
        Layers::walk(lobes.entries(), view, |layers, entry, is_layer| {
            bxdf.prepare(entry, view, horizon, is_layer, &Faults::new(None));
            if is_layer {
                layers.cover(entry, &bxdf);
            }
            let reaching = layers.weight(entry);
            total += (reaching * bxdf.albedo).average();
            if let Model::Subsurface { color, radius } = *entry.lobe.model() {
                weight += reaching;
                scattered += reaching * unit(color);
                radii += reaching * radius.map(|it| it.max(0.0));
            }
        });
        let mean = |sum: Color| sum.zip(weight, |sum, weight| sum / weight.max(f32::MIN_POSITIVE));
        let share = scattered.average() / total;
        (share > 0.0).then(|| Self { weight, color: mean(scattered), radius: mean(radii), share })
    }
}
