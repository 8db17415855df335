//! Surfaces that rays pass by.
//!
//! Direct light must obey the visibility of shadow rays, even the part that MIS leaves to scattered
//! rays. So at a surface that only one of the two meets, the lights along the rest of the scattered
//! ray are added at once, each with a shadow ray of its own.

use scene_core::Color;

use super::context::Context;
use super::emitted::Emitted;
use super::interaction::{Flight, SurfaceInteraction};
use super::path::{PathState, PreviousVertex};
use super::shadow::{ShadowEnd, ShadowRay};
use crate::lighting::ray;
use crate::world::lift;

impl<'a> Context<'a> {
    /// Whether the surface is hidden from the ray. If a shadow ray might find otherwise, this adds all
    /// the direct light that the flight has yet to meet.
    pub(super) fn passes_by(
        &self,
        flight: &mut Flight,
        interaction: &SurfaceInteraction<'a>,
        (path, previous): (&PathState, Option<&PreviousVertex>),
        add: &mut dyn FnMut(Emitted),
    ) -> bool {
        let lighting = &self.material(interaction.surface.holder).lighting;
        self.meet_for_catcher(lighting.is_hidden_from(ray::UNSHADOWED));
        let is_hidden = lighting.is_hidden_from(path.history.ray);
        let casts_none = lighting.is_hidden_from(path.history.as_type(ray::SHADOW));
        if (lighting.is_shadow_linked || is_hidden != casts_none)
            && previous.is_some()
            && flight.seeks_lights
        {
            self.lights_from(*flight, *interaction, (path, previous), add);
            flight.seeks_lights = false;
        }
        is_hidden
    }

    /// Adds the lights along a `flight`, from that of the surface at `interaction` on.
    fn lights_from(
        &self,
        mut flight: Flight,
        mut interaction: SurfaceInteraction<'a>,
        (path, previous): (&PathState, Option<&PreviousVertex>),
        add: &mut dyn FnMut(Emitted),
    ) {
        self.meet_for_catcher(true);
        let (start, first, media_from) = (flight.ray, flight.first, interaction.segment_length);
        let mut add_behind_shadows = |emitted: Emitted, end: ShadowEnd| {
            let shadow = ShadowRay::towards(start.origin, start.direction, end, path.time());
            let shadow = ShadowRay { media_from, ..shadow }
                .linked_to(&self.material(emitted.holder).lighting);
            add(Emitted { light: emitted.light * self.transmittance(&shadow, path), ..emitted });
        };
        loop {
            let (surface, holder) = (&interaction.surface, interaction.surface.holder);
            let material = self.material(holder);
            if !material.traits.emission().is_black() && self.is_lit_by(holder, path) {
                let light = self.with_scratch(|scratch| {
                    self.shade(&interaction, path, scratch);
                    self.weighted_emission(&interaction, &scratch.lobes, path, previous)
                });
                let side = if interaction.is_front { 1.0 } else { -1.0 };
                let end = ShadowEnd::At(lift(surface.point, surface.geometric_normal * side));
                if light != Color::BLACK {
                    add_behind_shadows(
                        Emitted { holder, light, distance: interaction.distance },
                        end,
                    );
                }
            }
            if self.stops_all_light(holder, path.history.ray) || !flight.skip(&interaction) {
                return;
            }
            self.rays.update(|rays| rays + 1);
            let hit = self.world().intersect(&flight.segment(path.time()));
            let next = hit.map(|hit| self.interaction(&flight, &hit, path));
            self.block_emission(&flight, next.as_ref(), (path, previous), &mut |emitted| {
                add_behind_shadows(emitted, ShadowEnd::At(first.at(emitted.distance)));
            });
            match next {
                Some(next) => interaction = next,
                None if path.history.sees_background => return,
                None => {
                    return self.infinite_emission(
                        &first,
                        None,
                        (path, previous),
                        &mut |emitted| {
                            add_behind_shadows(emitted, ShadowEnd::Infinity);
                        },
                    );
                }
            }
        }
    }
}
