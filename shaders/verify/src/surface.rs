//! The physics of a surface: sampling, energy, and what its traits promise.

use lobes::SurfaceBsdf;
use lobes::check::{Random, check_scattering};
use scene_core::prelude::*;
use scene_core::{Head, Instance};

use crate::random_point::RandomPoint;

const SITES: usize = 3;
const SAMPLES: usize = 12_000;
/// Scattering alone is held to a tighter limit, which allows for its measured noise.
const MOST_ENERGY_WITH_TRANSPARENCY: f32 = 1.05;

pub fn check(block: &Instance, seed: u64) -> Result<()> {
    let Some(surface) = block.role::<dyn Surface>() else { return Ok(()) };
    let (mut random, mut bsdf) = (Random::new(seed), SurfaceBsdf::new());
    for _ in 0..SITES {
        let (site, mut lobes) = (RandomPoint::new(&mut random), Lobes::new());
        let Some(traits) = site
            .shade(block, |state| surface.scatter(state, &mut lobes).map(|()| surface.traits()))?
        else {
            continue;
        };
        let degrees = site.view.angle_between(site.head.normal).to_degrees();
        let side = if site.is_front { "front" } else { "back" };
        let fail = |why: &dyn std::fmt::Display| {
            Error::invalid(format!("{why}, seen from the {side} at {degrees:.0} degrees"))
        };
        if let Some(fault) = lobes.take_fault() {
            return Err(fail(&fault));
        }
        if let Some(broken) = broken_promise(traits, &lobes, site.is_front) {
            return Err(fail(&broken));
        }
        if drops_emission(block, traits, &lobes) {
            let error = fail(
                &"it gives the light of a surface that is connected to it, but its `traits` do not say so",
            );
            return Err(
                error.with_help("pass a port's on, as in `self.a.traits().union(self.b.traits())`")
            );
        }
        if surface.plain_diffuse().is_some_and(|color| !is_plain(&lobes, color, &site)) {
            return Err(fail(&"it is not the one diffuse lobe that `plain_diffuse` says"));
        }
        bsdf.prepare(&lobes, site.view);
        let is_uniform = surface.is_uniform() && block.dependencies().is_empty();
        if is_uniform && !is_as_at_the_origin(&*surface, &lobes, &site) {
            return Err(fail(&"it is not the same everywhere, as `is_uniform` says"));
        }
        let albedo = check_scattering(&bsdf, SAMPLES).map_err(|mismatch| fail(&mismatch))?;
        let energy = (albedo + lobes.transparency()).max_channel();
        if !lobes.transparency().is_black() && energy > MOST_ENERGY_WITH_TRANSPARENCY {
            return Err(fail(&format_args!(
                "it gains energy: it scatters and lets through {energy:.3} of the light"
            )));
        }
    }
    Ok(())
}

/// Whether it emits a connected surface's light without declaring that in its traits. Light
/// sampling would then miss it.
fn drops_emission(block: &Instance, traits: SurfaceTraits, lobes: &Lobes) -> bool {
    let mut connected = block.dependencies().iter().filter_map(Instance::role::<dyn Surface>);
    traits.emission().is_black()
        && !lobes.emitted().is_black()
        && connected.any(|surface| !surface.traits().emission().is_black())
}

fn is_plain(lobes: &Lobes, color: Color, site: &RandomPoint) -> bool {
    let (mut found, mut promised, mut plain) =
        (SurfaceBsdf::new(), SurfaceBsdf::new(), Lobes::new());
    plain.add(Lobe::diffuse(site.head.normal, color));
    found.prepare(lobes, site.view);
    promised.prepare(&plain, site.view);
    let scatters_alike = [site.view, site.head.normal].into_iter().all(|light| {
        let error = found.eval(light).value - promised.eval(light).value;
        error.map(f32::abs).max_channel() < 1e-5
    });
    let rest = lobes.emitted() + lobes.shown() + lobes.transparency();
    scatters_alike && !found.has_delta() && rest.is_black()
}

/// Whether the `lobes` at a site are those at the origin. Seen head on, their tangents do not matter.
fn is_as_at_the_origin(surface: &dyn Surface, lobes: &Lobes, site: &RandomPoint) -> bool {
    let (mut at_origin, head) = (Lobes::new(), Head::new(Point::ORIGIN, Vec3::Z, Vec2::ZERO));
    let has_failed = State::detached(head, |state| surface.scatter(state, &mut at_origin)).is_err();
    let [found, expected] =
        [(lobes, site.head.normal), (&at_origin, Vec3::Z)].map(|(lobes, normal)| {
            let mut bsdf = SurfaceBsdf::new();
            bsdf.prepare(lobes, normal);
            // Rounding moves the peak of a sharp lobe too much to compare it.
            let peak = bsdf.eval(normal).value.map(|value| value.min(10.0));
            bsdf.albedo() + peak + lobes.emitted() + lobes.transparency()
        });
    !has_failed
        && (found - expected).map(f32::abs).max_channel() <= 0.01 * expected.max_channel() + 1e-4
}

fn broken_promise(traits: SurfaceTraits, lobes: &Lobes, is_front: bool) -> Option<&'static str> {
    let promised = if is_front || traits.emits_behind() { traits.emission() } else { Color::BLACK };
    let is_promised = traits.has_constant_emission() && !traits.emission().is_black();
    let error = (lobes.emitted() - promised).map(f32::abs).max_channel();
    if !traits.is_transparent() && !lobes.transparency().is_black() {
        Some(
            "it lets light through, but its `traits` do not say `with_transparency`, nor pass on a port's",
        )
    } else if is_promised && error > 1e-4 * traits.emission().max_channel() {
        Some("it does not emit what `with_constant_emission` says")
    } else {
        None
    }
}
