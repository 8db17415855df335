//! Ids and their coverage, after Friedman and Jones, "Cryptomatte Specification" 1.2.

/// How many ids a pixel keeps.
pub const RANKS: usize = 6;

/// An id and its coverage, for each rank. An unused rank is zeros.
pub type Ranks = [[f32; 2]; RANKS];

/// The id of a name: its MurmurHash3, as a float that is neither subnormal, infinite nor NaN.
pub fn id_of(name: &str) -> f32 {
    // Reading a slice cannot fail.
    let hash = murmur3::murmur3_32(&mut name.as_bytes(), 0).unwrap_or_default();
    f32::from_bits(if f32::from_bits(hash).is_normal() { hash } else { hash ^ 1 << 23 })
}

/// The key of a layer in the metadata: the first seven digits of the id of its name.
pub fn key_of(layer: &str) -> String {
    format!("{:07x}", id_of(layer).to_bits() >> 4)
}

/// Adds to the coverage of an id. If all ranks are taken, the least coverage is dropped.
pub fn add(ranks: &mut Ranks, id: f32, coverage: f32) {
    if let Some(rank) = ranks.iter_mut().find(|rank| rank[0] == id) {
        rank[1] += coverage;
    } else if let Some(least) = ranks.iter_mut().min_by(|a, b| a[1].abs().total_cmp(&b[1].abs()))
        && least[1].abs() < coverage.abs()
    {
        *least = [id, coverage];
    }
}

/// Makes `ranks` the sum of itself and of `others`, each with its weight, with the most coverage first.
pub fn blend(ranks: &mut Ranks, own_weight: f32, others: &Ranks, weight: f32) {
    ranks.iter_mut().for_each(|rank| rank[1] *= own_weight);
    for &[id, coverage] in others.iter().filter(|other| other[0] != 0.0) {
        add(ranks, id, coverage * weight);
    }
    ranks.sort_unstable_by(|a, b| b[1].total_cmp(&a[1]).then(a[0].total_cmp(&b[0])));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_those_of_the_specification() {
        assert_eq!(id_of("hello"), 6.070_563e-17);
        assert_eq!(id_of("cube").to_bits(), 0xd968_2f08);
        assert_eq!(id_of("").to_bits(), 1 << 23);
    }

    #[test]
    fn a_full_pixel_drops_its_least_coverage() {
        let mut ranks = Ranks::default();
        for id in [3.0, 1.0, 2.0, 7.0, 5.0, 4.0, 6.0, 3.0] {
            blend(
                &mut ranks,
                1.0,
                &[[id, id], [0.0; 2], [0.0; 2], [0.0; 2], [0.0; 2], [0.0; 2]],
                1.0,
            );
        }
        assert_eq!(ranks.map(|rank| rank[0]), [7.0, 3.0, 6.0, 5.0, 4.0, 2.0]);
    }
}
