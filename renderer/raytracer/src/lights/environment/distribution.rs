//! Sampling the cells of a region.
//!
//! They lie along a Hilbert curve, so numbers that are stratified in one dimension give directions
//! that are stratified in two.

use std::cell::Cell as Flag;

use scene_core::{Head, Light, LightQuery, LightSample, Ref, State, Transform, Vec2, Vec3};

use super::octahedron::{OctahedralPoint, directions};
use super::quadtree::{self, Cell, MOST_DEPTH, Reading};
use super::regions::{Member, Regions};
use crate::sampling::{Discrete, Sampler};
use crate::simd::*;

/// So many of the light's own samples are drawn to find what is bright.
const SAMPLES: u32 = 4096;
/// What was not found must still be sampled, so every cell has this share of the mean radiance.
const FLOOR: f64 = 2e-3;
/// A key holds a region above so many bits of cumulative probability.
const KEY_BITS: u32 = 28;
/// A table leads straight to the cells of this depth.
const TABLE_DEPTH: u8 = 7;
/// Set in a link to a leaf.
const LEAF: u16 = 1 << 15;

#[derive(Clone, Copy)]
struct Leaf {
    corner: Vec2,
    /// Negative below the horizon.
    side: f32,
    /// Within its region, for each unit of the square's area.
    density: f32,
}

pub(crate) struct EnvironmentDistribution {
    /// The share of its light that is left if the darkest direction's radiance is taken off
    /// everywhere.
    pub unevenness: f32,
    regions: Regions,
    leaves: Vec<Leaf>,
    /// Where each leaf's stretch starts, padded to a power of two.
    keys: Vec<u32>,
    /// For each cell, its leaf or the first of its children.
    links: Vec<u16>,
    table: Vec<u16>,
}

impl EnvironmentDistribution {
    /// `None` if the light is black, fails, or gives samples that no ray could meet.
    pub fn new(
        light: &Ref<dyn Light>,
        to_world: &Transform,
        wants_pattern: bool,
        time: f32,
    ) -> Option<Self> {
        let mut head = Head::default();
        head.time = time;
        let survey = |state: &State| {
            state.guard(light.instance(), || {
                Ok(survey(
                    &**light,
                    &LightQuery::new(state, to_world).with_pattern_wanted(wants_pattern),
                ))
            })
        };
        Self::from_cells(&State::detached(head, survey).ok()??)
    }

    fn from_cells(cells: &[Cell]) -> Option<Self> {
        let leaves = || cells.iter().enumerate().filter(|(_, cell)| cell.children.is_none());
        let energy: f64 = leaves().map(|(_, cell)| cell.solid_angle * cell.mean).sum();
        if !energy.is_normal() {
            return None;
        }
        let mean = energy / (4.0 * std::f64::consts::PI);
        let member = |(index, cell): (usize, &Cell)| Member {
            cell: index,
            direction: cell.center(),
            radiance: (cell.rms / mean) as f32,
            weight: (cell.solid_angle * (cell.rms + FLOOR * mean) / energy) as f32,
        };
        let mut members: Vec<_> = leaves().map(member).collect();
        let (regions, parts) = Regions::new(&mut members);
        let links = cells.iter().map(|cell| cell.children.unwrap_or(0) as u16).collect();
        let darkest = leaves().map(|(_, cell)| cell.mean).fold(mean, f64::min);
        let unevenness = (1.0 - darkest / mean) as f32;
        let mut made = Self {
            unevenness,
            regions,
            leaves: Vec::new(),
            keys: Vec::new(),
            links,
            table: Vec::new(),
        };
        for (region, members) in (0..).zip(parts) {
            made.add_region(region, members, cells);
        }
        made.keys.resize(made.keys.len().next_power_of_two(), u32::MAX);
        let side = 1 << TABLE_DEPTH;
        let entry = |at: u32| {
            let place = [at % side, at / side % side].map(|it| it << (MOST_DEPTH - TABLE_DEPTH));
            made.descend(made.links[(at / (side * side)) as usize], place, 0..TABLE_DEPTH)
        };
        made.table = (0..2 * side * side).map(entry).collect();
        Some(made)
    }

    fn add_region(&mut self, region: u32, members: &mut [Member], cells: &[Cell]) {
        members.sort_by_cached_key(|member| hilbert_index(cells[member.cell].corner));
        // A random number has 24 bits, and must be able to fall in every stretch.
        const LEAST: u32 = 4 << (KEY_BITS - 24);
        let whole = 1 << KEY_BITS;
        let total: f64 = members.iter().map(|member| f64::from(member.weight)).sum();
        let scale = f64::from(whole - LEAST * members.len() as u32) / total;
        let mut start = 0;
        for (at, member) in members.iter().enumerate() {
            let is_last = at + 1 == members.len();
            let width = if is_last {
                whole - start
            } else {
                LEAST + (f64::from(member.weight) * scale) as u32
            };
            let cell = &cells[member.cell];
            self.links[member.cell] = LEAF | self.leaves.len() as u16;
            self.keys.push(region << KEY_BITS | start);
            self.leaves.push(Leaf {
                corner: cell.corner.uv,
                side: if cell.corner.is_below { -cell.side() } else { cell.side() },
                density: width as f32 / whole as f32 / cell.side().powi(2),
            });
            start += width;
        }
    }

    /// Follows `link` through some `depths`, towards a place in whole numbers.
    #[inline(always)]
    fn descend(&self, mut link: u16, [x, y]: [u32; 2], depths: std::ops::Range<u8>) -> u16 {
        for depth in depths {
            if link & LEAF != 0 {
                break;
            }
            let bit = MOST_DEPTH - 1 - depth;
            link = self.links
                [usize::from(link) + (x >> bit & 1) as usize + 2 * (y >> bit & 1) as usize];
        }
        link
    }

    /// The share of all the light that each region has.
    pub fn region_weights(&self) -> &Row {
        self.regions.weights()
    }

    /// How to choose a region where nothing has been learned.
    #[inline]
    pub fn guess_regions(&self, normal: Vec3) -> Discrete {
        self.regions.guess(normal)
    }

    /// The region that a unit vector lies in, and its density per solid angle within that.
    #[inline(always)]
    pub fn pdf(&self, direction: Vec3) -> (usize, f32) {
        let (place, jacobian) = OctahedralPoint::of(direction);
        let whole = whole_place(place);
        let [column, row] = whole.map(|it| (it >> (MOST_DEPTH - TABLE_DEPTH)) as usize);
        let link =
            self.table[(usize::from(place.is_below) << TABLE_DEPTH | row) << TABLE_DEPTH | column];
        let leaf = usize::from(self.descend(link, whole, TABLE_DEPTH..MOST_DEPTH) & !LEAF);
        ((self.keys[leaf] >> KEY_BITS) as usize, self.leaves[leaf].density * jacobian)
    }

    /// A direction in each lane's region, and its density per solid angle within that. `along`
    /// chooses the cell, and `within` the place in it.
    #[inline(always)]
    pub fn sample<S: Simd>(
        &self,
        regions: Uint<S>,
        along: Float<S>,
        within: [Float<S>; 2],
    ) -> (Vector<S>, Float<S>) {
        let simd = along.simd;
        let stretch = to_whole(along * (1 << KEY_BITS) as f32).min((1 << KEY_BITS) - 2);
        let targets = (regions << KEY_BITS | stretch).to_array();
        // The lanes search in step, so that their loads overlap.
        let (mut found, mut step, last) = ([0; LANES], self.keys.len() / 2, self.keys.len() - 1);
        let keys = &self.keys[..=last];
        while step > 0 {
            for lane in 0..LANES {
                let next = found[lane] + step;
                found[lane] = std::hint::select_unpredictable(
                    keys[next & last] <= targets[lane],
                    next,
                    found[lane],
                );
            }
            step /= 2;
        }
        let leaves: [&Leaf; LANES] = std::array::from_fn(|lane| &self.leaves[found[lane]]);
        let side = gather(simd, |lane| leaves[lane].side);
        let u = within[0].mul_add(side.abs(), gather(simd, |lane| leaves[lane].corner.x));
        let v = within[1].mul_add(side.abs(), gather(simd, |lane| leaves[lane].corner.y));
        let (direction, jacobian) = directions([u, v], side);
        (direction, gather(simd, |lane| leaves[lane].density) * jacobian)
    }
}

fn survey(light: &dyn Light, query: &LightQuery) -> Option<Vec<Cell>> {
    let is_sound = Flag::new(true);
    let reading = |sample: &LightSample| {
        let reading = Reading { radiance: sample.radiance().average().max(0.0), pdf: sample.pdf() };
        let is_finite =
            (sample.radiance().average() + sample.direction().element_sum()).is_finite();
        let is_far = !sample.is_delta() && sample.distance() == f32::INFINITY;
        is_sound
            .update(|it| it && is_finite && is_far && (0.0..f32::INFINITY).contains(&reading.pdf));
        reading
    };
    let read = |direction| match light.hit(query, direction) {
        Ok(met) => met.as_ref().map_or(Reading::default(), reading),
        Err(_) => {
            is_sound.set(false);
            Reading::default()
        }
    };
    let mut samples = Vec::new();
    for index in 0..SAMPLES {
        if let Some(sample) = light.sample(query, Sampler::new(0, index).pair()).ok()? {
            samples.push((OctahedralPoint::of(sample.direction()).0, reading(&sample)));
        }
    }
    // A light that rays cannot meet has only its own sampling.
    let lit = samples.iter().filter(|(_, reading)| reading.radiance > 0.0).take(16);
    let (tried, met) = lit.fold((0, 0), |(tried, met), (place, _)| {
        (tried + 1, met + usize::from(read(place.direction()).radiance > 0.0))
    });
    let cells = (is_sound.get() && 2 * met > tried).then(|| quadtree::build(&mut samples, read))?;
    is_sound.get().then_some(cells)
}

#[inline(always)]
fn whole_place(place: OctahedralPoint) -> [u32; 2] {
    let side = 1 << MOST_DEPTH;
    place.uv.to_array().map(|it| ((it * side as f32) as u32).min(side - 1))
}

/// How far a place is along a Hilbert curve through one hemisphere and then the other.
fn hilbert_index(place: OctahedralPoint) -> u64 {
    let ([mut x, mut y], mut index) = (whole_place(place), u64::from(place.is_below));
    for bit in (0..MOST_DEPTH).rev() {
        let (is_right, is_up) = (x >> bit & 1, y >> bit & 1);
        index = index << 2 | u64::from((3 * is_right) ^ is_up);
        match (is_right, is_up) {
            (0, 0) => (x, y) = (y, x),
            (_, 0) => (x, y) = (!y, !x),
            _ => {}
        }
    }
    index
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{PI, TAU};

    use super::*;
    use crate::sampling::around;

    /// One less the cosine of the sun's radius, which is a quarter of a degree.
    const SUN_DROP: f32 = 1e-5;

    fn sun() -> Vec3 {
        Vec3::new(0.3, 0.7, -0.5).normalize()
    }

    /// A sky of radiance one over black ground, and a sun that gives as much in all.
    fn reading(direction: Vec3) -> Reading {
        let in_sun = f32::from(direction.distance_squared(sun()) < 2.0 * SUN_DROP) / SUN_DROP;
        Reading {
            radiance: f32::from(direction.y > 0.0) + in_sun,
            pdf: (0.5 + in_sun) / (2.0 * TAU),
        }
    }

    fn daylight() -> EnvironmentDistribution {
        let sample = |index: u32| {
            let Vec2 { x, y } = Sampler::new(0, index / 2).pair();
            let direction =
                around(sun(), x * if index.is_multiple_of(2) { SUN_DROP } else { 2.0 }, y);
            (OctahedralPoint::of(direction).0, reading(direction))
        };
        let mut samples: Vec<_> = (0..SAMPLES).map(sample).collect();
        EnvironmentDistribution::from_cells(&quadtree::build(&mut samples, reading)).unwrap()
    }

    #[test]
    fn samples_have_the_density_that_is_looked_up_and_little_variance() {
        const COUNT: u32 = 1 << 14;
        let (distribution, normal) = (daylight(), Vec3::Y);
        let regions = distribution.guess_regions(normal);
        let (mut values, mut astray) = (Vec::new(), 0);
        for sampler in (0..COUNT).map(|index| Sampler::new(1, index)) {
            let (region, probability, along) = regions.sample(sampler.pair().x).unwrap();
            let (direction, pdf): (Vec3, f32) = vectorized!(simd => {
                let within = [splat(simd, sampler.pair().y), splat(simd, sampler.number())];
                let (direction, pdf) = distribution.sample(Uint::splat(simd, region as u32), splat(simd, along), within);
                (direction.get(0), pdf[0])
            });
            let found = distribution.pdf(direction);
            astray += u32::from(found.0 != region || (found.1 / pdf - 1.0).abs() > 1e-4);
            values.push(
                reading(direction).radiance * direction.dot(normal).max(0.0) / (pdf * probability),
            );
        }
        let expected = PI + TAU * sun().y;
        let mean = values.iter().sum::<f32>() / COUNT as f32;
        let variance =
            values.iter().map(|it| (it / mean - 1.0).powi(2)).sum::<f32>() / COUNT as f32;
        // Rounding can put a direction on the far side of its cell's edge.
        assert!(astray < COUNT / 500, "{astray}");
        assert!((mean / expected - 1.0).abs() < 3e-3 && variance < 0.1, "{mean} {variance}");
    }
}
