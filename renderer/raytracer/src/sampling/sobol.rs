//! Shuffled, Owen-scrambled Sobol points, four dimensions at a time.
//!
//! After Burley, "Practical Hash-based Owen Scrambling" (2020), with Vegdahl's permutation. The
//! generator matrices are tabulated with input and output bit-reversed, which leaves one reversal
//! for each number in place of four.

/// The sequence starts again, scrambled afresh, after this many bits of sample index.
const INDEX_BITS: usize = 16;

/// For each byte of a reversed index, from the top: its share of the four reversed coordinates.
static TABLES: [[[u32; 4]; 256]; 2] = tabulate();

const fn tabulate() -> [[[u32; 4]; 256]; 2] {
    // Joe and Kuo's second to fourth dimensions: degree, inner coefficients, first numbers.
    const POLYNOMIALS: [(usize, u32, [u32; 3]); 3] =
        [(1, 0, [1, 0, 0]), (2, 1, [1, 3, 0]), (3, 1, [1, 3, 1])];
    let mut columns = [[0u32; INDEX_BITS]; 4];
    let mut cell = 0;
    while cell < 4 * INDEX_BITS {
        let (dimension, bit) = (cell / INDEX_BITS, cell % INDEX_BITS);
        let mut column = 1 << (31 - bit);
        if dimension > 0 {
            let (degree, inner, first) = POLYNOMIALS[dimension - 1];
            if bit < degree {
                column *= first[bit];
            } else {
                let oldest = columns[dimension][bit - degree];
                column = oldest ^ (oldest >> degree);
                let mut back = 1;
                while back < degree {
                    column ^= ((inner >> (degree - 1 - back)) & 1) * columns[dimension][bit - back];
                    back += 1;
                }
            }
        }
        columns[dimension][bit] = column;
        cell += 1;
    }
    let mut tables = [[[0; 4]; 256]; 2];
    let mut entry = 0;
    while entry < 256 * 4 * INDEX_BITS {
        let (byte, dimension, bit) = (entry % 256, entry / 256 % 4, entry / 1024);
        if byte & (0x80 >> (bit % 8)) != 0 {
            tables[bit / 8][byte][dimension] ^= columns[dimension][bit].reverse_bits();
        }
        entry += 1;
    }
    tables
}

/// A well-mixed number made from two.
#[inline]
pub(crate) fn mix(key: u64, salt: u64) -> u64 {
    let sum = key.wrapping_add(salt.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let product = u128::from(sum) * u128::from(sum ^ 0xe703_7ed1_a0b4_28db);
    (product >> 64) as u64 ^ product as u64
}

/// A permutation in which each bit depends on the bits below it alone.
#[inline(always)]
fn scramble(mut bits: u32, seed: u32) -> u32 {
    bits ^= bits.wrapping_mul(0x3d20_adea);
    bits = bits.wrapping_add(seed).wrapping_mul((seed >> 16) | 1);
    bits ^= bits.wrapping_mul(0x0552_6c56);
    bits ^ bits.wrapping_mul(0x53a2_2864)
}

#[inline(always)]
fn coordinate(reversed: u32, seed: u32) -> f32 {
    (scramble(reversed, seed).reverse_bits() >> 8) as i32 as f32 / (1 << 24) as f32
}

/// One sample of a sequence. Samplers that were forked alike are stratified against each other.
#[derive(Clone, Copy)]
pub(crate) struct Sampler {
    key: u64,
    reversed_index: u32,
}

impl Sampler {
    /// Sample `index` of the sequence that `key` names.
    #[inline]
    pub fn new(key: u64, index: u32) -> Self {
        Self { key: mix(key, u64::from(index >> INDEX_BITS)), reversed_index: index.reverse_bits() }
    }

    /// The same sample of an independent sequence.
    #[inline]
    pub fn fork(self, branch: u32) -> Self {
        Self { key: mix(self.key, u64::from(branch) + 3), ..self }
    }

    /// Sample `index` of an independent sequence, whichever sample this is.
    #[inline]
    pub fn at(self, index: u32) -> Self {
        Self::new(self.key, index)
    }

    /// A number that no other sample has, to seed a generator with.
    #[inline]
    pub fn seed(self) -> u64 {
        self.key ^ u64::from(self.reversed_index) << 32
    }

    /// A point in the unit hypercube. Its first two coordinates are the best stratified pair.
    #[inline(always)]
    pub fn point(self) -> [f32; 4] {
        let (bits, seeds) = self.ingredients();
        let mut point = [0.0; 4];
        for axis in 0..4 {
            point[axis] = coordinate(bits[axis], seeds[axis]);
        }
        point
    }

    /// The reversed coordinates of the point before scrambling, and the seed for each.
    #[inline(always)]
    fn ingredients(self) -> ([u32; 4], [u32; 4]) {
        let other = mix(self.key, 0);
        let index = scramble(self.reversed_index, (self.key.wrapping_add(other) >> 16) as u32);
        let (low, high) =
            (TABLES[0][(index >> 24) as usize], TABLES[1][(index >> 16) as usize & 255]);
        let bits = [low[0] ^ high[0], low[1] ^ high[1], low[2] ^ high[2], low[3] ^ high[3]];
        (bits, bytemuck::cast([self.key, other]))
    }

    /// One number in the unit interval, for less than a whole point costs.
    #[inline]
    pub fn number(self) -> f32 {
        let seeds = mix(self.key, 0);
        let index = scramble(self.reversed_index, seeds as u32).reverse_bits();
        coordinate(index, (seeds >> 32) as u32)
    }
}

/// Room to make the points of many samplers, whose scrambling then fills whole vectors.
#[derive(Default)]
pub(crate) struct Points {
    bits: Vec<[u32; 4]>,
    seeds: Vec<[u32; 4]>,
}

impl Points {
    /// The [`Sampler::point`] of each of `count` samplers.
    #[inline(always)]
    pub fn of(&mut self, count: usize, sampler: impl Fn(usize) -> Sampler) -> &[[f32; 4]] {
        const TOGETHER: usize = 4;
        let room = count.next_multiple_of(TOGETHER);
        if self.bits.len() < room {
            self.bits.resize(room.next_power_of_two(), [0; 4]);
            self.seeds.resize(room.next_power_of_two(), [0; 4]);
        }
        let (bits, seeds) = (&mut self.bits[..room], &mut self.seeds[..room]);
        for index in 0..count {
            (bits[index], seeds[index]) = sampler(index).ingredients();
        }
        let vectors = bits.as_flattened_mut().as_chunks_mut::<{ 4 * TOGETHER }>().0;
        for (bits, &seeds) in vectors.iter_mut().zip(seeds.as_flattened().as_chunks::<16>().0) {
            for lane in 0..bits.len() {
                bits[lane] = coordinate(bits[lane], seeds[lane]).to_bits();
            }
        }
        bytemuck::cast_slice(&bits[..count])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_run_of_1024_points_fills_every_stratum() {
        for (key, start) in [(1, 0), (2, 3072), (3, 1 << 20)] {
            let samplers = || (start..start + 1024).map(|index| Sampler::new(key, index).fork(5));
            let filled = |cell: &dyn Fn(Sampler) -> [f32; 2]| {
                samplers().map(|it| cell(it).map(|x| x as u32)).collect::<HashSet<_>>().len()
            };
            for axis in 0..4 {
                assert_eq!(filled(&|it| [it.point()[axis] * 1024.0, 0.0]), 1024);
            }
            assert_eq!(filled(&|it| [it.number() * 1024.0, 0.0]), 1024);
            for columns in [2.0, 32.0, 256.0] {
                let cell =
                    |it: Sampler| [it.point()[0] * columns, it.point()[1] * 1024.0 / columns];
                assert_eq!(filled(&cell), 1024);
            }
        }
    }

    #[test]
    fn points_made_together_are_those_made_alone() {
        let sampler = |index: usize| Sampler::new(index as u64, 77);
        let alone: Vec<_> = (0..7).map(|index| sampler(index).point()).collect();
        assert_eq!(Points::default().of(7, sampler), alone);
    }

    #[test]
    fn axes_forks_and_neighbouring_keys_are_uncorrelated() {
        const KEYS: u64 = 20_000;
        let numbers = |key| {
            let sampler = Sampler::new(key, 0);
            let [a, b, c, d] = sampler.point();
            [
                a,
                b,
                c,
                d,
                sampler.fork(0).point()[0],
                sampler.fork(1).number(),
                Sampler::new(key + 1, 0).point()[0],
            ]
        };
        for first in 0..7 {
            for second in 0..first {
                let product = |it: [f32; 7]| (it[first] - 0.5) * (it[second] - 0.5) * 12.0;
                let correlation = (0..KEYS).map(numbers).map(product).sum::<f32>() / KEYS as f32;
                assert!(correlation.abs() < 0.03, "{first} and {second}: {correlation}");
            }
        }
    }
}
