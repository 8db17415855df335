//! The physics of a surface: sampling, energy, and what its traits promise.

use lobes::Scattering;
use lobes::check::{Random, check_scattering};
use scene_core::Instance;
use scene_core::prelude::*;

use crate::site::Site;

const SITES: usize = 3;
const SAMPLES: usize = 12_000;
/// Scattering alone is held to a tighter limit, which allows for its measured noise.
const MOST_ENERGY_WITH_TRANSPARENCY: f32 = 1.05;

pub fn check(block: &Instance, seed: u64) -> Result<()> {
    let Some(surface) = block.role::<dyn Surface>() else { return Ok(()) };
    let (mut random, mut scattering) = (Random::new(seed), Scattering::new());
    for _ in 0..SITES {
        let (site, mut lobes) = (Site::new(&mut random), Lobes::new());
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
        if surface.plain_diffuse().is_some_and(|color| !is_plain(&lobes, color, &site)) {
            return Err(fail(&"it is not the one diffuse lobe that `plain_diffuse` says"));
        }
        scattering.prepare(&lobes, site.view);
        let albedo = check_scattering(&scattering, SAMPLES).map_err(|mismatch| fail(&mismatch))?;
        let energy = (albedo + lobes.transparency()).max_channel();
        if !lobes.transparency().is_black() && energy > MOST_ENERGY_WITH_TRANSPARENCY {
            return Err(fail(&format_args!(
                "it gains energy: it scatters and lets through {energy:.3} of the light"
            )));
        }
    }
    Ok(())
}

fn is_plain(lobes: &Lobes, color: Color, site: &Site) -> bool {
    let (mut found, mut promised, mut plain) = (Scattering::new(), Scattering::new(), Lobes::new());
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

fn broken_promise(traits: SurfaceTraits, lobes: &Lobes, is_front: bool) -> Option<&'static str> {
    let promised = if is_front || traits.emits_behind() { traits.emission() } else { Color::BLACK };
    let is_promised = traits.has_constant_emission() && !traits.emission().is_black();
    let error = (lobes.emitted() - promised).map(f32::abs).max_channel();
    if !traits.is_transparent() && !lobes.transparency().is_black() {
        Some("it lets light through, but its `traits` do not say `with_transparency`")
    } else if is_promised && error > 1e-4 * traits.emission().max_channel() {
        Some("it does not emit what `with_constant_emission` says")
    } else {
        None
    }
}
