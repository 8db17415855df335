//! Where photons start before any has been traced.
//!
//! They start on what looks large from the camera, and in the beams of spot lights, which could be
//! too narrow to find by chance.

use scene_core::{Ray, Vec3};

use super::casters::Casters;
use super::cells::Footprint;
use super::emission::EmissionGuide;
use crate::contents::Contents;
use crate::lights::LightSampleContext;
use crate::sampling::{Sampler, around, histogram};
use crate::world::RaySegment;

/// So many of the largest casters have stretches of their own.
const MOST_HOLDERS: usize = 192;
/// A stretch is quartered if it has more than this share of the weight, for at most so many rounds.
const LARGEST_SHARE: f32 = 1.0 / 32.0;
const ROUNDS: usize = 16;
const MOST_STRETCHES: usize = 768;
const POINTS: u32 = 4;
const BEAM_RAYS: u32 = 32;
/// Each of them gives weight to so many times its own length of the curve on each side.
const SEED_REACHES: [f64; 2] = [2.0, 16.0];
/// The share of the weight that each group has everywhere.
const EVEN_SHARE: f32 = 0.02;

struct Stretch {
    ends: [f64; 2],
    /// About the solid angle that it fills.
    size: f32,
    /// How the groups of lights share it.
    groups: Vec<f32>,
}

/// Where the ray of a spot light meets a caster.
struct Seed {
    position: f64,
    /// Of the curve, that the ray stands for.
    length: f64,
    group: usize,
}

impl Seed {
    fn around(&self, reach: f64) -> [f64; 2] {
        [-reach, reach].map(|side| (self.position + side * self.length).clamp(0.0, 1.0))
    }
}

fn seeds(contents: &Contents, casters: &Casters) -> Vec<Seed> {
    let (world, mut seeds) = (&contents.world, Vec::new());
    for lamp in contents.lights.tree.lamps() {
        let Some((axis, cosine)) = lamp.beam else { continue };
        let drop = 1.0 - cosine;
        seeds.extend((0..BEAM_RAYS).filter_map(|number| {
            let random = Sampler::new(0, number).pair();
            let ray = Ray::new(lamp.center, around(axis, drop * random.x, random.y));
            let hit = world.intersect(&RaySegment::new(ray, 0.5, f32::INFINITY))?;
            let place = casters.casts(hit.holder).then(|| world.surface(&hit, 0.5).place())?;
            let position = casters.position(world, &place);
            let area = std::f32::consts::TAU * drop * hit.distance.powi(2) / BEAM_RAYS as f32;
            let length = (area / casters.point(world, (position, 0.5), 0.5)?.area).into();
            Some(Seed { position, length, group: lamp.group })
        }));
    }
    seeds
}

/// A guide that sends `count` photons.
pub(crate) fn first_guess(
    contents: &Contents,
    casters: &Casters,
    &Footprint { eye, near, .. }: &Footprint,
    count: u32,
) -> EmissionGuide {
    let (world, tree) = (&contents.world, &contents.lights.tree);
    let seen_size = |area: f32, distance: f32| area / (area + distance * distance + near * near);
    let measure = |ends @ [start, end]: [f64; 2]| {
        let mut stretch = Stretch { ends, size: 0.0, groups: vec![0.0; tree.groups()] };
        for number in 0..POINTS {
            let within = f64::from(Sampler::new(start.to_bits(), number).number());
            let Some(it) = casters.point(world, (start + (end - start) * within, 0.5), 0.5) else {
                continue;
            };
            let point = it.surface.point;
            stretch.size += seen_size(it.area * (end - start) as f32, point.distance(eye));
            let guess = tree.guess_groups(&LightSampleContext { point, normal: Vec3::ZERO });
            for (group, share) in stretch.groups.iter_mut().enumerate() {
                *share += guess.probability(group) / POINTS as f32;
            }
        }
        stretch
    };

    // Cut the curve at the largest casters and around the seeds.
    let sized = casters.parts().map(|(holder, ends)| {
        let bounds = contents.view.holder(holder as usize).bounds();
        (seen_size(bounds.size().length_squared(), bounds.center().distance(eye)), ends)
    });
    let (mut parts, seeds) = (sized.collect::<Vec<_>>(), seeds(contents, casters));
    parts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let around_seeds =
        seeds.iter().flat_map(|seed| SEED_REACHES.map(|it| seed.around(it))).flatten();
    let largest = parts.iter().take(MOST_HOLDERS).flat_map(|part| part.1);
    let mut edges: Vec<_> = largest.chain(around_seeds).chain([0.0, 1.0]).collect();
    edges.sort_by(f64::total_cmp);
    edges.dedup();

    // Subdivide large stretches, so that a ground plane has small ones near the camera.
    let mut stretches: Vec<_> = edges.array_windows().copied().map(measure).collect();
    let total = |stretches: &[Stretch]| stretches.iter().map(|it| it.size).sum::<f32>().max(1e-20);
    for _ in 0..ROUNDS {
        let (most, has_room) =
            (LARGEST_SHARE * total(&stretches), stretches.len() < MOST_STRETCHES);
        for stretch in std::mem::take(&mut stretches) {
            let [start, end] = stretch.ends;
            if has_room && stretch.size > most.min(0.5 * POINTS as f32) && end - start > 1e-11 {
                let step = 0.25 * (end - start);
                let edges = [start, start + step, start + 2.0 * step, start + 3.0 * step, end];
                stretches.extend(edges.array_windows().copied().map(measure));
            } else {
                stretches.push(stretch);
            }
        }
    }

    let (total, groups) = (total(&stretches), tree.groups());
    let least = EVEN_SHARE * total / stretches.len() as f32;
    let mut weights = Vec::with_capacity(stretches.len() * groups);
    for Stretch { size, groups: shares, .. } in &stretches {
        let weight = |share: &f32| (size + least) * (share + EVEN_SHARE / groups as f32);
        weights.extend(shares.iter().map(weight));
    }
    let edges: Vec<_> = stretches.iter().map(|it| it.ends[0]).chain([1.0]).collect();
    for (seed, reach) in seeds.iter().flat_map(|seed| SEED_REACHES.map(|reach| (seed, reach))) {
        let [start, end] = seed.around(reach);
        let first = histogram::bin_at(&edges, start).0;
        for (stretch, ends) in
            (first..).zip(edges[first..].array_windows::<2>()).take_while(|it| it.1[0] < end)
        {
            let share = ((ends[1] - ends[0]) / (end - start)) as f32;
            weights[stretch * groups + seed.group] += share * total / seeds.len() as f32;
        }
    }
    EmissionGuide::new(edges, &weights, count)
}
