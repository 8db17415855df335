//! The bottom layer of the Principled BSDF: a blend of metal, glass and glossy diffuse.

use scene_core::prelude::*;

use crate::safe::Safe;
use crate::surfaces::diffuse::diffuse_lobe;
use crate::surfaces::facets::{Grain, Roughness, disney_stretch};
use crate::surfaces::glass::relative_ior;
use crate::surfaces::subsurface::Method;

#[derive(Configurable)]
pub struct Base {
    /// The colour of the paint, the metal or the glass.
    #[param(default = 0.8, min = 0.0, max = 1.0)]
    base_color: Input<Color>,
    /// How much of it is metal.
    #[param(min = 0.0, max = 1.0)]
    metallic: Input<f32>,
    #[param(flatten)]
    roughness: Roughness,
    /// The index of refraction of what is not metal.
    #[param(default = 1.5, min = 0.25, max = 50.0, soft_min = 1.0, soft_max = 4.0, label = "IOR")]
    ior: Input<f32>,
    /// Makes the paint look flatter, as clay does.
    #[param(min = 0.0, max = 1.0, group = "Diffuse")]
    diffuse_roughness: Input<f32>,
    /// How much of the paint's light goes under the surface.
    #[param(min = 0.0, max = 1.0, group = "Subsurface")]
    subsurface_weight: Input<f32>,
    /// What `subsurface_radius` means.
    #[param(group = "Subsurface", condition = subsurface_weight > 0)]
    subsurface_method: Method,
    /// How far red, green and blue go there.
    #[param(default = Color::new(1.0, 0.2, 0.1), min = 0.0, group = "Subsurface", condition = subsurface_weight > 0)]
    subsurface_radius: Input<Color>,
    /// Multiplies that.
    #[param(default = 0.05, min = 0.0, unit = "m", group = "Subsurface", condition = subsurface_weight > 0)]
    subsurface_scale: Input<f32>,
    /// Scales the paint's gloss where it is seen head on. A half leaves it as `ior` has it.
    #[param(
        default = 0.5,
        min = 0.0,
        soft_max = 1.0,
        label = "Specular IOR level",
        group = "Specular"
    )]
    specular_ior_level: Input<f32>,
    /// Tints that gloss, and the metal near its edge.
    #[param(default = 1.0, min = 0.0, soft_max = 1.0, group = "Specular")]
    specular_tint: Input<Color>,
    /// How much rougher it is along the tangent.
    #[param(min = 0.0, max = 1.0, group = "Specular")]
    anisotropic: Input<f32>,
    #[param(flatten, group = "Specular", condition = anisotropic > 0)]
    grain: Grain,
    /// How much of what is not metal is glass.
    #[param(min = 0.0, max = 1.0, group = "Transmission")]
    transmission_weight: Input<f32>,
    /// Of an iridescent film on what is not metal.
    #[param(min = 0.0, soft_max = 1500.0, unit = "nm", group = "Thin film")]
    thin_film_thickness: Input<f32>,
    /// The film's index of refraction.
    #[param(default = 1.33, min = 1.0, max = 50.0, soft_max = 4.0, label = "Thin film IOR", group = "Thin film", condition = thin_film_thickness > 0)]
    thin_film_ior: Input<f32>,
}

impl Base {
    pub fn refracts(&self) -> bool {
        self.transmission_weight.constant() != Some(0.0)
    }

    pub fn is_uniform(&self) -> bool {
        self.anisotropic.constant() == Some(0.0) && self.subsurface_weight.constant() == Some(0.0)
    }

    pub fn scatter(&self, state: &State, normal: Vec3, lobes: &mut Lobes) -> ShadeResult<()> {
        let (color, tint) = (
            self.base_color.eval(state)?.saturated(),
            self.specular_tint.eval(state)?.non_negative(),
        );
        let (alpha, stretch) =
            (self.roughness.alpha(state)?, disney_stretch(self.anisotropic.eval(state)?));
        let facets =
            self.grain.facets(state, normal, self.roughness.distribution, alpha, stretch)?;
        let metal = self.metallic.eval(state)?.saturated();
        if metal > 0.0 {
            lobes.add(Lobe::reflection(
                normal,
                Color::grey(metal),
                facets,
                Fresnel::metal(color, tint),
            ));
        }
        if metal == 1.0 {
            return Ok(());
        }
        let (ior, clear) = (
            self.ior.eval(state)?.clamp(0.25, 50.0),
            self.transmission_weight.eval(state)?.saturated(),
        );
        let (thickness, film_ior) =
            (self.thin_film_thickness.eval(state)?, self.thin_film_ior.eval(state)?);
        let fresnel = |ior, film_ior| {
            Fresnel::tinted_dielectric(ior, tint, 1.0).with_film(
                (thickness > 0.1).into(),
                thickness,
                film_ior,
            )
        };
        if clear > 0.0 {
            let fresnel = fresnel(
                relative_ior(state, ior),
                if state.is_front() { film_ior } else { film_ior / ior },
            );
            // Light crosses a body's surface twice, so each crossing takes the root of the colour.
            let glass = Lobe::glass(
                normal,
                Color::WHITE,
                color.map(f32::sqrt),
                self.roughness.distribution.facets(alpha),
                fresnel,
            );
            lobes.add(glass.scaled((1.0 - metal) * clear));
        }
        if clear == 1.0 {
            return Ok(());
        }
        let ior = ior_for_level(ior, self.specular_ior_level.eval(state)?);
        let gloss = Lobe::reflection(
            normal,
            Color::grey((ior != 1.0 || thickness > 0.1).into()),
            facets,
            fresnel(ior, film_ior),
        );
        lobes.scaled((1.0 - metal) * (1.0 - clear), |lobes| {
            lobes.layered(gloss, |lobes| self.scatter_paint(state, normal, color, lobes))
        })
    }

    fn scatter_paint(
        &self,
        state: &State,
        normal: Vec3,
        color: Color,
        lobes: &mut Lobes,
    ) -> ShadeResult<()> {
        let under = self.subsurface_weight.eval(state)?.saturated();
        lobes.add(
            diffuse_lobe(state, normal, color, self.diffuse_roughness.eval(state)?.saturated())
                .scaled(1.0 - under),
        );
        if under > 0.0 {
            let radius = self.subsurface_radius.eval(state)? * self.subsurface_scale.eval(state)?;
            lobes.add(self.subsurface_method.lobe(normal, color, radius).scaled(under));
        }
        Ok(())
    }
}

/// The index that reflects twice `level` as much as `ior` does, head on.
#[inline]
fn ior_for_level(ior: f32, level: f32) -> f32 {
    if level == 0.5 {
        return ior;
    }
    let amplitude = ((ior - 1.0) / (ior + 1.0) * (2.0 * level.max(0.0)).sqrt()).clamp(-0.96, 0.96);
    (1.0 + amplitude) / (1.0 - amplitude)
}
