//! The physics of a light: its samples against its hits, its pdf and its extent.

use std::cell::RefCell;

use lobes::check::{Random, chi_square};
use scene_core::prelude::*;
use scene_core::{Instance, LightKind};

use crate::random_point::RandomPoint;

const SITES: usize = 3;
const SAMPLES: usize = 12_000;
/// Rounding may move a sample across the light's edge, or into the next texel.
const MOST_DISAGREEMENTS: usize = SAMPLES / 50;

pub fn check(block: &Instance, seed: u64) -> Result<()> {
    let Some(light) = block.role::<dyn Light>() else { return Ok(()) };
    let mut random = Random::new(seed);
    for _ in 0..SITES {
        let (site, to_world) = (RandomPoint::new(&mut random), crate::draw::placement(&mut random));
        let flaw =
            site.shade(block, |state| Ok(flaw_at(&*light, &LightQuery::new(state, &to_world))))?;
        if let Some(flaw) = flaw.flatten() {
            let from = to_world.inverse().unwrap_or_default().point(site.head.point).to_vec();
            return Err(Error::invalid(format!("{flaw}, seen from {from} in its own space")));
        }
    }
    Ok(())
}

fn flaw_at(light: &dyn Light, query: &LightQuery) -> Option<String> {
    let extent = light.extent(query.to_world());
    let lit = |sample: ShadeResult<Option<LightSample>>| {
        sample.ok().flatten().filter(|sample| !sample.radiance().is_black())
    };
    let (flaw, mut disagreements) = (RefCell::new(None), 0);
    let note = |text: Option<&'static str>| {
        _ = flaw.replace_with(|first: &mut Option<&str>| first.or(text))
    };
    let sample = |random: &mut Random| {
        let sample = lit(light.sample(query, random.pair()))?;
        note(flaw_of(&sample, &extent, query.point()));
        let hit = lit(light.hit(query, sample.direction()));
        if sample.is_delta() {
            return None;
        }
        disagreements += usize::from(!hit.is_some_and(|hit| agree(&sample, &hit)));
        Some(sample.direction())
    };
    let pdf = |direction| {
        let Some(hit) = lit(light.hit(query, direction)) else { return 0.0 };
        note(
            (extent.kind() == LightKind::Point)
                .then_some("a ray meets it, so its extent cannot be a point"),
        );
        hit.pdf()
    };
    let fit = chi_square(SAMPLES, sample, pdf);
    note(
        (disagreements > MOST_DISAGREEMENTS)
            .then_some("`hit` does not give the radiance, distance and pdf that `sample` does"),
    );
    note((!radiances_agree(light, query)).then_some("`radiances` does not give what `hit` does"));
    flaw.into_inner().map(String::from).or(fit.err().map(|mismatch| mismatch.to_string()))
}

fn radiances_agree(light: &dyn Light, query: &LightQuery) -> bool {
    const COUNT: usize = 100;
    let (mut random, mut radiances) = (Random::new(0), [Color::BLACK; COUNT]);
    let directions: [_; COUNT] = std::array::from_fn(|_| random.direction());
    if !light.radiances(query, &directions, &mut radiances) {
        return true;
    }
    let differs = |&(direction, radiance): &(Vec3, Color)| {
        let hit = light.hit(query, direction).ok().flatten();
        let expected = hit.map_or(Color::BLACK, |hit| hit.radiance());
        (radiance - expected).map(f32::abs).max_channel() > 0.02 * expected.max_channel() + 1e-6
    };
    directions.into_iter().zip(radiances).filter(differs).count() <= COUNT / 50
}

fn agree(sample: &LightSample, hit: &LightSample) -> bool {
    let near = |a: f32, b: f32| a == b || (a - b).abs() <= 0.02 * a.abs().min(b.abs());
    near(sample.pdf(), hit.pdf())
        && near(sample.distance(), hit.distance())
        && near(sample.radiance().average(), hit.radiance().average())
}

/// A renderer skips a light for points outside its extent, so any light there would be lost.
fn flaw_of(sample: &LightSample, extent: &LightExtent, lit_point: Point) -> Option<&'static str> {
    let is_sound = sample.radiance().is_finite() && sample.radiance().min_channel() >= 0.0;
    if !(is_sound && sample.pdf() > 0.0 && sample.pdf().is_finite() && sample.distance() > 0.0) {
        return Some("a sample's radiance, pdf or distance is NaN, negative or infinite");
    }
    if !sample.direction().is_normalized() {
        return Some("a sample's direction is not a unit vector");
    }
    if extent.strength().max_channel() <= 0.0 {
        return Some("it gives light, but its extent has no strength");
    }
    if !matches!(extent.kind(), LightKind::Point | LightKind::Area) {
        return None;
    }
    let source = (lit_point + sample.direction() * sample.distance()).to_vec();
    let nearest = source.max(extent.bounds().min.to_vec()).min(extent.bounds().max.to_vec());
    if !source.is_finite() || source.distance(nearest) > 1e-3 * (1.0 + sample.distance()) {
        return Some("it gives light from outside the bounds of its extent");
    }
    let is_outside_cone = extent.axis().angle_between(-sample.direction())
        > extent.spread() + extent.falloff() + 2e-3;
    is_outside_cone.then_some("it shines outside the cone of its extent")
}
