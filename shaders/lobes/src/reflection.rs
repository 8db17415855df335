//! Glossy and mirror reflection.
//!
//! Light that meets several facets is put back as in Turquin 2019, "Practical Multiple Scattering
//! Compensation for Microfacet Models".

use scene_core::{Color, Vec2, Vec3};

use crate::frame::reflect;
use crate::interface::Interface;
use crate::outcome::{Choice, Eval};

#[derive(Clone, Copy, Debug)]
pub struct Reflection {
    pub interface: Interface,
    pub gain: Color,
    pub albedo: Color,
}

impl Reflection {
    /// The albedo is only a guess unless the lobe `is_layer`.
    #[inline]
    pub fn new(interface: Interface, multiple_scattering: bool, is_layer: bool) -> Self {
        let guess = || interface.reflectance.at(interface.view.z);
        if interface.distribution.is_smooth() || !(multiple_scattering || is_layer) {
            return Self { interface, gain: Color::WHITE, albedo: guess() };
        }
        let shares = interface.shares();
        let mut gain = Color::WHITE;
        if multiple_scattering {
            gain += interface.reflectance.bare(1.0) * (shares.mirrored().recip() - 1.0);
        }
        let once = if is_layer { interface.split(&shares).0 } else { guess() * shares.mirrored() };
        Self { interface, gain, albedo: once * gain }
    }

    #[inline]
    pub fn eval(&self, light: Vec3) -> Eval {
        let Some(facet) = self.interface.reflecting(self.interface.frame.local(light)) else {
            return Eval::default();
        };
        let fresnel = self.interface.reflectance.at(facet.cosine);
        Eval { value: fresnel * self.gain * (facet.pdf * facet.masking), pdf: facet.pdf }
    }

    #[inline]
    pub fn sample(&self, random: Vec2) -> Option<Choice> {
        let light = reflect(self.interface.view, self.interface.sample_facet(random));
        let is_delta = self.interface.distribution.is_smooth();
        (light.z > 0.0).then(|| Choice {
            direction: self.interface.frame.world(light),
            eta: 1.0,
            delta: is_delta.then_some(Eval { value: self.albedo, pdf: 1.0 }),
        })
    }
}
