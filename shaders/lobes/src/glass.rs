//! A boundary that reflects and transmits: one face of a body, or both faces of a pane.
//!
//! Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces". A rough pane
//! transmits the mirror image of its reflection, as glTF's thin-walled materials do.

use scene_core::lobe::raw;
use scene_core::{Color, Vec2, Vec3};

use crate::distribution::Distribution;
use crate::frame::{reflect, refract};
use crate::interface::Interface;
use crate::outcome::{Choice, Eval};
use crate::reflectance::unit;

const FLIP: Vec3 = Vec3::new(1.0, 1.0, -1.0);
/// Polished glass reflects with at least this probability, so any eight stratified samples find a
/// light's reflection. Nothing else finds it, and it far outshines what lies behind.
const LEAST_MIRROR_CHANCE: f32 = 0.125;

#[derive(Clone, Copy, Debug)]
pub struct Glass {
    pub interface: Interface,
    reflection: Color,
    transmission: Color,
    is_thin: bool,
    pub albedo: Color,
}

impl Glass {
    pub fn new(glass: &raw::Glass, normal: Vec3, view: Vec3, is_thin: bool) -> Self {
        let mut interface = Interface::new(normal, view, &glass.facets, &glass.fresnel);
        if !is_thin && (interface.reflectance.ior - 1.0).abs() < 2e-3 {
            // Facets that bend nothing cannot be seen.
            interface.distribution = Distribution::new(Vec2::ZERO, false);
        }
        let (reflection, transmission) = (unit(glass.reflection), unit(glass.transmission));
        let mut made = Self { interface, reflection, transmission, is_thin, albedo: Color::BLACK };
        let [reflected, transmitted] = made.polished_albedos();
        made.albedo = reflected + transmitted;
        if interface.distribution.is_smooth() {
            return made;
        }
        // Tilted facets send light both ways, whatever the mean surface would do.
        made.albedo = made.albedo.lerp((reflection + transmission) * 0.5, 0.02);
        if glass.facets.multiple_scattering {
            let shares = interface.shares();
            let kept = if is_thin {
                Color::grey(shares.mirrored())
            } else {
                let (reflected, transmitted) = interface.split(&shares);
                reflected + transmitted
            };
            let gain = kept.map(|kept| kept.max(0.05).recip());
            made.reflection *= gain;
            made.transmission *= gain;
        }
        made
    }

    /// Leaves a polished boundary only its reflection, and gives the share that it transmitted.
    pub fn take_transmission(&mut self) -> Color {
        let [reflected, transmitted] = self.polished_albedos();
        (self.albedo, self.transmission) = (reflected, Color::BLACK);
        transmitted
    }

    /// The shares of its albedo that a polished boundary reflects and transmits.
    #[inline]
    pub fn polished_albedos(&self) -> [Color; 2] {
        self.facet_albedos(self.interface.view.z)
    }

    /// What a facet that is seen at this `cosine` reflects and transmits.
    #[inline]
    fn facet_albedos(&self, cosine: f32) -> [Color; 2] {
        let face = self.interface.reflectance.at(cosine);
        // The sum over all the bounces between a pane's two faces.
        let fresnel = if self.is_thin { 2.0 * face / (1.0 + face) } else { face };
        [fresnel * self.reflection, (1.0 - fresnel) * self.transmission]
    }

    /// What a facet reflects and transmits, each with the chance that sampling goes that way.
    #[inline]
    fn ways(&self, cosine: f32) -> [Eval; 2] {
        let [reflected, transmitted] = self.facet_albedos(cosine);
        let mut chance = reflected.average() / (reflected + transmitted).average().max(1e-20);
        if self.interface.distribution.is_smooth() && chance > 1e-3 {
            chance = chance.max(LEAST_MIRROR_CHANCE);
        }
        let spread = self.eta() * self.eta();
        [
            Eval { value: reflected, pdf: chance },
            Eval { value: transmitted / spread, pdf: 1.0 - chance },
        ]
    }

    /// The relative index of refraction that transmitted light crosses.
    #[inline]
    pub fn eta(&self) -> f32 {
        if self.is_thin { 1.0 } else { self.interface.reflectance.ior }
    }

    pub fn eval(&self, light: Vec3) -> Eval {
        let light = self.interface.frame.local(light);
        let passes = light.z < 0.0;
        let facet = match (passes, self.is_thin) {
            (false, _) => self.interface.reflecting(light),
            (true, true) => self.interface.reflecting(light * FLIP),
            (true, false) => self.interface.refracting(light),
        };
        facet.map_or_else(Eval::default, |facet| {
            let way = self.ways(facet.cosine)[usize::from(passes)];
            Eval { value: way.value * (facet.pdf * facet.masking), pdf: way.pdf * facet.pdf }
        })
    }

    pub fn sample(&self, choice: f32, random: Vec2) -> Option<Choice> {
        let (view, facet) = (self.interface.view, self.interface.sample_facet(random));
        let ways = self.ways(view.dot(facet).clamp(0.0, 1.0));
        let passes = choice >= ways[0].pdf;
        let light = match (passes, self.is_thin) {
            (false, _) => reflect(view, facet),
            (true, true) => reflect(view, facet) * FLIP,
            (true, false) => refract(view, facet, self.eta())?,
        };
        (passes == (light.z < 0.0)).then(|| Choice {
            direction: self.interface.frame.world(light),
            eta: if passes { self.eta() } else { 1.0 },
            delta: self.interface.distribution.is_smooth().then_some(ways[usize::from(passes)]),
        })
    }
}
