//! The bottom layer: a blend of metal, glass and glossy diffuse.

use scene_core::prelude::*;
use scene_core::procedural::lerp;

use crate::inputs::{EvalClamped, tangent_frame};
use crate::surfaces::interior::Interior;
use crate::surfaces::roughness::may_be_polished;

#[derive(Configurable)]
pub struct Base {
    /// The colour of the paint, the metal or the glass.
    #[param(default = 0.8, min = 0.0, max = 1.0)]
    base_color: Input<Color>,
    /// How much of the surface is metal.
    #[param(min = 0.0, max = 1.0)]
    metallic: Input<f32>,
    /// From 0 for polished to 1 for matte.
    #[param(default = 0.5, min = 0.0, max = 1.0)]
    roughness: Input<f32>,
    /// Makes the paint look flatter, as clay does.
    #[param(min = 0.0, max = 1.0, condition = metallic < 1 && transmission < 1)]
    diffuse_roughness: Input<f32>,
    /// The index of refraction of what is not metal.
    #[param(default = 1.5, min = 1.0, max = 10.0, soft_max = 3.0, label = "IOR", condition = metallic < 1)]
    ior: Input<f32>,
    /// Scales the gloss of what is not metal.
    #[param(default = 1.0, min = 0.0, max = 1.0, group = "Specular", condition = metallic < 1)]
    specular: Input<f32>,
    /// Tints that gloss where it is seen head on.
    #[param(default = 1.0, min = 0.0, group = "Specular", soft_max = 1.0, condition = metallic < 1)]
    specular_color: Input<Color>,
    /// Tints the metal near its edge.
    #[param(default = 1.0, min = 0.0, max = 1.0, group = "Specular", condition = metallic > 0)]
    edge_tint: Input<Color>,
    /// How much rougher it is along the tangent, as brushed metal is.
    #[param(min = 0.0, max = 1.0, group = "Anisotropy")]
    anisotropy: Input<f32>,
    /// Turns the rougher direction from u towards v.
    #[param(unit = "degrees", group = "Anisotropy", soft_min = -180.0, soft_max = 180.0, condition = anisotropy > 0, label = "Rotation")]
    anisotropy_rotation: Input<f32>,
    /// As glTF's texture: red and green give the rougher direction, and blue scales `anisotropy`.
    #[param(default = Color::new(1.0, 0.5, 1.0), min = 0.0, max = 1.0, group = "Anisotropy", condition = anisotropy > 0, label = "Map")]
    anisotropy_map: Input<Color>,
    /// How much of what is not metal is glass.
    #[param(min = 0.0, max = 1.0, group = "Transmission", condition = metallic < 1)]
    transmission: Input<f32>,
    /// Whether the glass is a pane, which bends and absorbs nothing, and not a closed body.
    #[param(group = "Transmission", condition = transmission > 0)]
    thin_walled: bool,
    #[param(flatten, group = "Transmission", condition = transmission > 0 && !thin_walled)]
    interior: Interior,
    /// How much of the paint scatters light through to the other side, as a leaf does.
    #[param(min = 0.0, max = 1.0, group = "Transmission", condition = metallic < 1 && transmission < 1, label = "Translucency")]
    diffuse_transmission: Input<f32>,
    /// The colour of that light.
    #[param(default = 1.0, min = 0.0, max = 1.0, group = "Transmission", condition = diffuse_transmission > 0, label = "Translucent color")]
    diffuse_transmission_color: Input<Color>,
    /// How much of the paint's light goes under the surface and comes out nearby, as in skin or wax.
    #[param(min = 0.0, max = 1.0, group = "Subsurface", condition = metallic < 1 && transmission < 1)]
    subsurface: Input<f32>,
    /// How far red, green and blue go between bounces there, as multiples of `subsurface_scale`.
    #[param(default = Color::new(1.0, 0.2, 0.1), min = 0.0, soft_max = 1.0, group = "Subsurface", condition = subsurface > 0, label = "Radius")]
    subsurface_radius: Input<Color>,
    /// The mean free path of a channel whose radius is 1.
    #[param(default = 0.005, min = 0.0, soft_max = 0.1, unit = "m", group = "Subsurface", condition = subsurface > 0, label = "Scale")]
    subsurface_scale: Input<f32>,
    /// How much of the surface has an iridescent film, as oil on water is.
    #[param(min = 0.0, max = 1.0, group = "Thin film")]
    film: Input<f32>,
    /// The film's thickness, which sets its colours.
    #[param(default = 400.0, min = 0.0, unit = "nm", group = "Thin film", soft_max = 1500.0, condition = film > 0)]
    film_thickness: Input<f32>,
    /// The film's index of refraction.
    #[param(default = 1.3, min = 1.0, max = 4.0, label = "Film IOR", group = "Thin film", condition = film > 0)]
    film_ior: Input<f32>,
}

/// How much of a point is of each material. They add up to 1.
#[derive(Clone, Copy)]
pub struct Weights {
    metal: f32,
    glass: f32,
    paint: f32,
    /// Whether the viewer is within a body of the glass.
    pub is_inside: bool,
}

impl Base {
    /// Whether lights may shine straight through it.
    #[inline]
    pub fn may_be_clear_pane(&self) -> bool {
        self.thin_walled
            && self.transmission.constant().is_none_or(|transmission| transmission > 0.0)
            && may_be_polished(&self.roughness)
    }

    #[inline]
    pub fn weights(&self, state: &State) -> ShadeResult<Weights> {
        let metal = self.metallic.eval_clamped(state)?;
        let clear = if metal < 1.0 { self.transmission.eval_clamped(state)? } else { 0.0 };
        let (glass, paint) = ((1.0 - metal) * clear, (1.0 - metal) * (1.0 - clear));
        let is_inside = glass > 0.0 && !self.thin_walled && !state.is_front();
        Ok(Weights { metal, glass, paint, is_inside })
    }

    pub fn scatter(
        &self,
        state: &State,
        normal: Vec3,
        weights: Weights,
        lobes: &mut Lobes,
    ) -> ShadeResult<()> {
        let (color, facets) = (self.base_color.eval_clamped(state)?, self.facets(state)?);
        let (film, thickness, film_ior) = match self.film.eval_clamped(state)? {
            0.0 => (0.0, 0.0, 1.0),
            film => (film, self.film_thickness.eval(state)?, self.film_ior.eval(state)?),
        };
        if weights.metal > 0.0 {
            let fresnel = Fresnel::metal(color, self.edge_tint.eval(state)?);
            let fresnel = fresnel.with_film(film, thickness, film_ior);
            lobes.add(Lobe::reflection(normal, Color::grey(weights.metal), facets, fresnel));
        }
        if weights.metal == 1.0 {
            return Ok(());
        }
        let (ior, specular) = (self.ior.eval(state)?.max(1.0), self.specular.eval_clamped(state)?);
        let tint = self.specular_color.eval(state)?;
        let fresnel = |ior: f32, medium: f32| {
            Fresnel::tinted_dielectric(ior / medium, tint, specular).with_film(
                film,
                thickness,
                film_ior / medium,
            )
        };
        if weights.glass > 0.0 {
            let fresnel = if weights.is_inside { fresnel(1.0, ior) } else { fresnel(ior, 1.0) };
            let glass = if self.thin_walled {
                Lobe::thin_glass(normal, Color::WHITE, color, facets, fresnel)
            } else {
                self.interior.add_to(state, lobes)?;
                // Light crosses a body's surface twice, so each crossing takes the root of the
                // colour.
                Lobe::glass(normal, Color::WHITE, color.map(f32::sqrt), facets, fresnel)
            };
            lobes.add(glass.scaled(weights.glass));
        }
        if weights.paint == 0.0 {
            return Ok(());
        }
        let gloss = Lobe::reflection(
            normal,
            Color::grey(f32::from(specular > 0.0)),
            facets,
            fresnel(ior, 1.0),
        );
        lobes.scaled(weights.paint, |lobes| {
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
        let through = self.diffuse_transmission.eval_clamped(state)?;
        let roughness = self.diffuse_roughness.eval(state)?;
        let under = self.subsurface.eval_clamped(state)?;
        lobes.add(
            Lobe::rough_diffuse(normal, color, roughness).scaled((1.0 - through) * (1.0 - under)),
        );
        if under > 0.0 {
            let radius = self.subsurface_radius.eval(state)? * self.subsurface_scale.eval(state)?;
            lobes.add(Lobe::subsurface(normal, color, radius).scaled((1.0 - through) * under));
        }
        if through > 0.0 {
            lobes.add(Lobe::translucent(
                normal,
                self.diffuse_transmission_color.eval_clamped(state)? * through,
            ));
        }
        Ok(())
    }

    /// Whether no light goes into it.
    pub fn is_opaque(&self) -> bool {
        self.transmission.constant() == Some(0.0) && self.subsurface.constant() == Some(0.0)
    }

    /// `traits`, with those of its glass.
    pub fn traits(&self, traits: SurfaceTraits) -> SurfaceTraits {
        self.interior.traits(traits, !self.thin_walled && self.transmission.constant() != Some(0.0))
    }

    fn facets(&self, state: &State) -> ShadeResult<Microfacets> {
        let alpha = self.roughness.eval_clamped(state)?.powi(2);
        let facets = Microfacets::ggx(alpha).with_multiple_scattering(true);
        let anisotropy = self.anisotropy.eval_clamped(state)?;
        if anisotropy == 0.0 {
            return Ok(facets);
        }
        let map = self.anisotropy_map.eval_clamped(state)?;
        let turn = Vec2::from_angle(self.anisotropy_rotation.eval(state)?.to_radians());
        let direction = turn.rotate(Vec2::new(map.r, map.g) * 2.0 - 1.0);
        let (tangent, bitangent) = tangent_frame(state, "");
        let along = tangent * direction.x + bitangent * direction.y;
        Ok(facets.with_anisotropy(along, lerp(alpha, 1.0, (anisotropy * map.b).powi(2))))
    }
}
