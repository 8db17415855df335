//! From the means of a pixel's samples to the pixel that is shown.
//!
//! The film holds a shadow catcher as an ordinary surface. Here it is replaced by the least alpha
//! that gives the same colour over a background that looks like the unshadowed catcher. That is not
//! linear, so it must come after all samples have been merged.

use scene_core::Color;

use crate::layer::Layer;

/// Two lights that differ by less than this share differ only by rounding.
const ROUNDING: f32 = 1e-5;

/// One finished pixel.
#[derive(Clone, Copy)]
pub struct Composite {
    /// Its colour, premultiplied, and its alpha.
    pub rgba: [f32; 4],
    /// The share of the samples' light that is left.
    kept: Color,
    /// The background that shows through catchers.
    backdrop: Color,
}

fn color_at(values: &[f32], first: usize) -> Color {
    Color::new(values[first], values[first + 1], values[first + 2])
}

impl Composite {
    /// From the mean `rgba`, and the channels of [`Layer::ShadowCatcher`] or none.
    #[inline]
    pub fn new(rgba: [f32; 4], catcher: &[f32], is_transparent: bool) -> Self {
        let (mut light, mut alpha) = (color_at(&rgba, 0), rgba[3]);
        let (mut kept, mut backdrop) = (Color::WHITE, Color::BLACK);
        if let [.., coverage] = *catcher
            && coverage > 0.0
        {
            let [with, without, behind] = [0, 3, 6].map(|first| color_at(catcher, first));
            // A channel that the lamps hardly have must not make the whole catcher opaque.
            let least = (0.01 * without.max_channel()).max(f32::MIN_POSITIVE);
            let change =
                with.zip(without, |with, without| (with - without).abs() / without.max(least));
            let opacity = Some(change.max_channel().min(1.0)).filter(|&it| it > ROUNDING);
            let passed = 1.0 - opacity.unwrap_or(0.0);
            let rest =
                |all: f32, taken: f32| if all - taken > ROUNDING * all { all - taken } else { 0.0 };
            kept =
                light.zip(
                    without * passed,
                    |all, taken| if all > 0.0 { rest(all, taken) / all } else { 0.0 },
                );
            (alpha, backdrop) = (rest(alpha, coverage * passed), behind * passed);
            light = light * kept + backdrop;
        }
        // Colour with no alpha would be lost in any program that un-premultiplies.
        if is_transparent && alpha <= 0.0 {
            alpha = light.max_channel();
            if alpha <= 0.0 {
                (light, kept) = (Color::BLACK, Color::BLACK);
            }
        }
        Self { rgba: [light.r, light.g, light.b, alpha.clamp(0.0, 1.0)], kept, backdrop }
    }

    /// What becomes of the `mean` of one `channel` of a `layer`.
    #[inline]
    pub fn apply(&self, layer: &Layer, channel: usize, mean: f32) -> f32 {
        let has_backdrop = match layer {
            Layer::Alpha => return self.rgba[3],
            Layer::Light(name) => name.strip_prefix("light_") == Some(Layer::OTHER_LIGHT),
            _ if layer.is_light() => *layer == Layer::Emission,
            _ => return mean,
        };
        let backdrop = if has_backdrop { self.backdrop.to_array()[channel] } else { 0.0 };
        mean * self.kept.to_array()[channel] + backdrop
    }
}
