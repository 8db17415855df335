//! The photons of one sample, sorted by their cells.

use rayon::prelude::*;
use scene_core::{Color, Vec3};

use super::advantage::Advantage;
use super::cells::{Cell, CellGrid};

/// A photon's number takes the place of so many bits of its cell's key.
const NUMBER_BITS: u32 = 24;

#[derive(Clone, Copy)]
pub(crate) struct Photon {
    /// Back along its ray.
    pub direction: Vec3,
    /// In a medium, this is multiplied by the length of ray that it stands for.
    pub power: Color,
    pub advantage: Advantage,
    /// The entry of the guide that sent it, and the holder of its light.
    pub entry: u32,
    pub emitter: u32,
    /// The front of the face that it lies on, in 127ths. Zero in a medium.
    pub normal: [i8; 3],
    pub bounces: u8,
    /// How many of them went through a surface, apart from the first.
    pub later_transmissions: u8,
    /// The [types](crate::lighting::ray) of ray that could have come its way back.
    pub rays: u8,
}

impl Photon {
    pub fn is_in_medium(&self) -> bool {
        self.normal == [0; 3]
    }
}

pub(crate) struct PhotonMap {
    pub grid: CellGrid,
    /// Whether a medium holds photons of a delta light, which no ray can hit.
    pub has_delta_light_in_media: bool,
    keys: Vec<u64>,
    photons: Vec<Photon>,
    /// Where the keys start that have each value of the bits above `shift`.
    starts: Vec<u32>,
    shift: u32,
}

impl PhotonMap {
    /// Of fewer than 2^24 photons, each with its cell's key.
    pub fn new(grid: CellGrid, all: &[(u64, Photon)]) -> Self {
        let numbered =
            |(number, it): (usize, &(u64, _))| it.0 >> NUMBER_BITS << NUMBER_BITS | number as u64;
        let mut keys: Vec<_> =
            all.par_iter().with_min_len(1 << 12).enumerate().map(numbered).collect();
        keys.par_sort_unstable();
        let photon = |key: &mut u64| {
            let number = *key as usize % (1 << NUMBER_BITS);
            *key >>= NUMBER_BITS;
            all[number].1
        };
        let photons: Vec<_> = keys.par_iter_mut().with_min_len(1 << 12).map(photon).collect();
        let bits = (2 * keys.len() + 1).ilog2() + 1;
        let (shift, mut starts) = (64 - NUMBER_BITS - bits, Vec::with_capacity((1 << bits) + 1));
        for (at, key) in (0..).zip(&keys) {
            starts.resize((key >> shift) as usize + 1, at);
        }
        starts.resize((1 << bits) + 1, keys.len() as u32);
        let has_delta_light_in_media =
            photons.iter().any(|it| it.is_in_medium() && it.advantage.per_area == f32::INFINITY);
        Self { grid, has_delta_light_in_media, keys, photons, starts, shift }
    }

    /// Starts to read the memory that [`Self::in_cell`] will.
    #[inline(always)]
    pub fn prefetch(&self, cell: &Cell) {
        crate::simd::prefetch(&self.starts[(cell.key >> NUMBER_BITS >> self.shift) as usize]);
    }

    #[inline(always)]
    pub fn in_cell(&self, cell: &Cell) -> &[Photon] {
        let key = cell.key >> NUMBER_BITS;
        let [start, end] =
            [0, 1].map(|step| self.starts[(key >> self.shift) as usize + step] as usize);
        let keys = &self.keys[start..end];
        if keys.first() == Some(&key) && keys.last() == Some(&key) {
            return &self.photons[start..end];
        }
        let own = keys.partition_point(|&it| it < key)..keys.partition_point(|&it| it <= key);
        &self.photons[start..end][own]
    }
}
