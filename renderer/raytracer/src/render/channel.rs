//! Reading the film without copying it.

use super::film::{BASE_CHANNELS, Film, TILE_PIXELS, TILE_SIDE};
use crate::layer::Layer;

/// One number for each pixel of a render's region, as it stands.
#[derive(Clone, Copy)]
pub struct Channel<'a> {
    film: &'a Film,
    content: Content,
}

#[derive(Clone, Copy)]
enum Content {
    /// The number at this place among a pixel's.
    Value(usize),
    Coverage,
    Samples,
}

impl<'a> Channel<'a> {
    /// Red, green, blue and coverage, and then the channels of `layers`, which are the film's.
    pub(super) fn all(
        film: &'a Film,
        layers: &'a [Layer],
    ) -> impl Iterator<Item = (Option<&'a Layer>, &'static str, Self)> {
        use Content::*;
        let base = [("R", Value(0)), ("G", Value(1)), ("B", Value(2)), ("A", Coverage)];
        let names =
            layers.iter().flat_map(|layer| layer.channels().iter().map(move |&name| (layer, name)));
        let of_layers =
            names.zip(BASE_CHANNELS..).map(|((layer, name), at)| (Some(layer), name, Value(at)));
        let all = base.into_iter().map(|(name, content)| (None, name, content)).chain(of_layers);
        all.map(move |(layer, name, content)| (layer, name, Self { film, content }))
    }

    pub(super) fn of_samples(film: &'a Film) -> Self {
        Self { film, content: Content::Samples }
    }

    /// Fills `row`, which is as long as the region is wide, with row `y` of the region.
    pub fn read_row(&self, y: usize, row: &mut [f32]) {
        let (film, side) = (self.film, TILE_SIDE as usize);
        for (tile, row) in (y / side * film.grid.columns..).zip(row.chunks_mut(side)) {
            let start = (tile * TILE_PIXELS + y % side * side) * film.channels;
            for (out, pixel) in row.iter_mut().zip(film.values[start..].chunks(film.channels)) {
                *out = match self.content {
                    Content::Value(at) => pixel[at],
                    Content::Coverage => pixel[3].clamp(0.0, 1.0),
                    Content::Samples => film.tiles[tile].samples as f32,
                };
            }
        }
    }
}
