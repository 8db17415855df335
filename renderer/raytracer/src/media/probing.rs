//! Estimates the majorants of a medium that gives none, by looking at it in many places.

use rayon::prelude::*;
use scene_core::Vec3;
use scene_core::glam::IVec3;

use super::lattice::{Lattice, neighbours};
use crate::sampling::Random;

/// An estimate is this much over the densest probe nearby, and at least this share of the densest of all.
const MARGIN: f32 = 1.25;
const FLOOR: f32 = 0.03;
/// The lattice is probed up to so many times, until something is found.
const MOST_ROUNDS: u64 = 8;
/// A probe has met something thinner than the lattice if no more than so many of the 26 around it
/// have this share of its value.
const MOST_ALIKE: usize = 3;
const ALIKE_SHARE: f32 = 0.25;
/// Such a wisp is followed with so many probes in each cell, and at most so many for each knot in all.
const CLOSE_PROBES: usize = 512;
const CLOSE_PROBES_PER_KNOT: usize = 4;

/// The rate in each of so many cells, which is at least `least`. `probe` gives that at a place in
/// the unit cube.
pub(super) fn estimate(size: IVec3, least: f32, probe: impl Fn(Vec3) -> f32 + Sync) -> Lattice {
    // Two knots to a cell along each axis. They are jittered, since a thin sheet could lie between
    // two planes of them.
    let probed = |round| {
        Lattice::from_fn(2 * size + 1, |knot, number| {
            let jittered = knot.as_vec3() + in_cube(&mut Random::new(round, number as u64)) - 0.5;
            probe((jittered / (2 * size).as_vec3()).saturate())
        })
    };
    let found = (0..MOST_ROUNDS).map(probed).find(|knots| knots.most() > 0.0);
    let Some(knots) = found else { return Lattice::from_fn(size, |_, _| least) };
    let least = least.max(FLOOR * knots.most());
    let mut rates = Lattice::from_fn(size, |cell, _| {
        let near = neighbours(2 * cell + 1, 2, knots.size());
        near.fold(least, |most, knot| most.max(MARGIN * knots[knot]))
    });
    follow_wisps(&mut rates, (&knots, least), probe);
    rates
}

fn in_cube(random: &mut Random) -> Vec3 {
    random.pair().extend(random.number())
}

/// Raises the `rates` along whatever only a few of the `knots` have met, by a flood fill from those.
fn follow_wisps(
    rates: &mut Lattice,
    (knots, least): (&Lattice, f32),
    probe: impl Fn(Vec3) -> f32 + Sync,
) {
    let (size, first) = (rates.size(), rates.clone());
    let is_alone = |&knot: &IVec3| {
        let is_alike = |&other: &IVec3| other != knot && knots[other] > ALIKE_SHARE * knots[knot];
        knots[knot] > least
            && neighbours(knot, 1, knots.size()).filter(is_alike).count() <= MOST_ALIKE
    };
    // Each place where it has been met, with its rate and how many cells around that to look at.
    let mut met: Vec<_> =
        knots.places().filter(is_alone).map(|knot| (knot / 2, knots[knot], 2)).collect();
    let mut is_probed = vec![false; size.element_product() as usize];
    let mut allowed =
        CLOSE_PROBES_PER_KNOT * knots.size().element_product() as usize / CLOSE_PROBES;
    while !met.is_empty() {
        let doubtful = met.iter().flat_map(|&(cell, rate, reach)| {
            let first = &first;
            neighbours(cell, reach, size).filter(move |&other| first[other] < rate)
        });
        let is_new = |&cell: &IVec3| !std::mem::replace(&mut is_probed[first.number(cell)], true);
        let cells: Vec<_> = doubtful.filter(is_new).take(allowed).collect();
        allowed -= cells.len();
        let look_closely = |&cell: &IVec3| {
            let mut random = Random::new(MOST_ROUNDS, first.number(cell) as u64);
            let places =
                (0..CLOSE_PROBES).map(|_| (cell.as_vec3() + in_cube(&mut random)) / size.as_vec3());
            (cell, places.map(&probe).fold(0.0, f32::max), 1)
        };
        met = cells.par_iter().map(look_closely).filter(|it| it.1 > first[it.0]).collect();
        for &(cell, rate, _) in &met {
            neighbours(cell, 1, size).for_each(|it| rates[it] = rates[it].max(MARGIN * rate));
        }
    }
}
