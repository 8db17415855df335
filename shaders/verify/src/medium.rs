//! The physics of a medium: its coefficients against what it says of them, and its phase function.

use lobes::check::Random;
use scene_core::Instance;
use scene_core::prelude::*;

use crate::random_point::RandomPoint;

const SITES: usize = 400;
const COSINES: usize = 200;

pub fn check(block: &Instance, seed: u64) -> Result<()> {
    let Some(medium) = block.role::<dyn Medium>() else { return Ok(()) };
    let (mut random, mut first) = (Random::new(seed), None);
    for at in 0..SITES {
        let mut site = RandomPoint::new(&mut random);
        let bounds = site
            .shade(block, |_| Ok(medium.bounds()))?
            .flatten()
            .filter(|it| at % 2 == 0 && !it.is_empty());
        if let Some(bounds) = bounds {
            site.head.point =
                bounds.min + bounds.size() * (1.2 * random.pair().extend(random.number()) - 0.1);
        }
        let (point, reach) = (site.head.point, random.pair().extend(random.number()).powf(4.0));
        let flaw = site.shade(block, |state| {
            let found = medium.coefficients(state, point)?;
            let region = Bounds { min: point - reach, max: point + reach };
            let differs = medium.is_homogeneous() && *first.get_or_insert(found) != found;
            let flaw = flaw_of(&*medium, &found, point, region);
            Ok(flaw.or(differs
                .then_some("`is_homogeneous` says `true`, but it changes from point to point")))
        })?;
        if let Some(flaw) = flaw.flatten() {
            return Err(Error::invalid(format!("{flaw}, at the point {}", point.to_vec())));
        }
    }
    let cosines = (0..=COSINES).map(|step| 2.0 * step as f32 / COSINES as f32 - 1.0);
    let phases = RandomPoint::new(&mut random)
        .shade(block, |_| Ok(Vec::from_iter(cosines.map(|it| medium.phase(it)))))?;
    let phases = phases.unwrap_or_default();
    let is_sound =
        phases.iter().all(|phase| phase.is_some_and(|it| (0.0..f32::INFINITY).contains(&it)));
    match phases.iter().all(Option::is_none) || is_sound && phases.iter().any(|&it| it > Some(0.0))
    {
        true => Ok(()),
        false => Err(Error::invalid(
            "`phase` must be finite and not negative at every cosine, and not all zero",
        )),
    }
}

fn flaw_of(
    medium: &dyn Medium,
    found: &Coefficients,
    point: Point,
    region: Bounds,
) -> Option<&'static str> {
    let colors = |it: &Coefficients| [it.absorption, it.scattering, it.emission];
    let exceeds = |most: Coefficients| {
        let is_unlit = most.emission.is_black() && !found.emission.is_black();
        is_unlit || (most.extinction() * 1.001 - found.extinction()).min_channel() < 0.0
    };
    if colors(found).iter().any(|color| color.min_channel() < 0.0) {
        Some("a coefficient is negative")
    } else if found.anisotropy.abs() > 1.0 {
        Some("its anisotropy is not between -1 and 1")
    } else if medium.majorant(region).is_some_and(exceeds) {
        Some("it is denser or brighter than its `majorant`")
    } else {
        let is_outside = medium.bounds().is_some_and(|bounds| bounds.including(point) != bounds);
        (is_outside && colors(found) != [Color::BLACK; 3])
            .then_some("it is not empty outside its `bounds`")
    }
}
