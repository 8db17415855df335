//! The unit interval cut into bins of any length, which a list of their edges describes.

/// The edges of bins whose lengths are in proportion to `sizes`: a CDF from 0 to 1.
pub(crate) fn edges(sizes: impl Iterator<Item = f32>) -> Vec<f64> {
    let sums = sizes.scan(0.0, |sum, size| {
        *sum += f64::from(size);
        Some(*sum)
    });
    let mut edges: Vec<_> = [0.0].into_iter().chain(sums).collect();
    let total = edges[edges.len() - 1].max(f64::MIN_POSITIVE);
    edges.iter_mut().for_each(|edge| *edge /= total);
    edges
}

/// The bin that holds a `position`, how far into the bin that is from 0 to 1, and the bin's length.
pub(crate) fn bin_at(edges: &[f64], position: f64) -> (usize, f64, f64) {
    let bin = edges.partition_point(|&edge| edge <= position).clamp(1, edges.len() - 1) - 1;
    let length = edges[bin + 1] - edges[bin];
    (bin, (position - edges[bin]) / length, length)
}

/// The inverse of [`bin_at`].
pub(crate) fn position_in(edges: &[f64], bin: usize, within: f64) -> f64 {
    edges[bin] + within * (edges[bin + 1] - edges[bin])
}
