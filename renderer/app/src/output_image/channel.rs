//! Where the numbers of an image's channel lie.

/// One value for each pixel of a region.
pub enum Channel<'a> {
    /// Row by row.
    Stored(Vec<f32>),
    /// Every `stride`th of these values.
    Interleaved { values: &'a [f32], stride: usize },
    /// Read straight from a render's film, since a large picture may leave no room for a copy.
    Live(raytracer::Channel<'a>),
}

impl Channel<'_> {
    /// Fills `row`, which is as long as the region is wide, with row `y` of the region.
    pub fn read_row(&self, y: usize, row: &mut [f32]) {
        match self {
            Self::Stored(values) => row.copy_from_slice(&values[y * row.len()..][..row.len()]),
            Self::Interleaved { values, stride } => {
                let values = values[y * row.len() * stride..].iter().step_by(*stride);
                row.iter_mut().zip(values).for_each(|(out, value)| *out = *value);
            }
            Self::Live(channel) => channel.read_row(y, row),
        }
    }
}
