//! What a renderer reads and changes in the lobes that a surface has added.

use super::model::{Glass, Model};
use super::sink::Lobes;
use crate::math::Color;

#[doc(hidden)]
impl Lobes {
    /// Path regularisation: widens each glossy lobe to at least `alpha`. Thin glass is left alone,
    /// since shadow rays pass straight through it.
    pub fn roughen(&mut self, alpha: f32) {
        for lobe in self.lobes_mut() {
            if let Model::Reflection { facets, .. }
            | Model::UnderCoat { facets, .. }
            | Model::Glass(Glass { facets, .. }) = &mut lobe.model
            {
                facets.alpha = facets.alpha.map(|own| own.max(alpha));
            }
        }
    }

    /// The relative index of refraction of its first glass lobe: the far side's over the viewer's.
    #[inline]
    pub fn glass_ior(&self) -> Option<f32> {
        self.iter().find_map(|lobe| match &lobe.model {
            Model::Glass(glass) => Some(glass.fresnel.ior),
            _ => None,
        })
    }

    /// The absorption and the dispersion of that glass.
    #[inline]
    pub fn glass_interior(&self) -> (Color, f32) {
        let weight = self.interior_weight.max(f32::MIN_POSITIVE);
        (self.absorption / weight, self.dispersion / weight)
    }

    /// Multiplies the index of each body of glass.
    pub fn scale_glass_ior(&mut self, factor: f32) {
        for lobe in self.lobes_mut() {
            if let Model::Glass(glass) = &mut lobe.model {
                glass.fresnel.ior *= factor;
            }
        }
    }

    #[inline]
    pub fn has_subsurface(&self) -> bool {
        self.entries().iter().any(|entry| matches!(entry.lobe.model, Model::Subsurface { .. }))
    }

    /// Zeroes the subsurface lobes, for a renderer that samples them by other means.
    pub fn take_subsurface(&mut self) {
        let is_subsurface = |model: &Model| matches!(model, Model::Subsurface { .. });
        self.lobes_mut()
            .filter(|it| is_subsurface(&it.model))
            .for_each(|it| it.weight = Color::BLACK);
    }
}
