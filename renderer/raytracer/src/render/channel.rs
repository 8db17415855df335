//! Reading the film without copying it.

use super::film::{Film, TILE_PIXELS, TILE_SIDE};
use super::layout::Slot;
use crate::layer::Layer;

/// One number for each pixel of a render's region, as it stands.
#[derive(Clone, Copy)]
pub struct Channel<'a> {
    film: &'a Film,
    content: Content<'a>,
    is_part: bool,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Rgba(usize),
    Layer(&'a Slot, usize),
    Samples,
}

impl<'a> Channel<'a> {
    /// Red, green, blue and alpha, and then the channels of the layers.
    pub(super) fn all(
        film: &'a Film,
        is_part: bool,
    ) -> impl Iterator<Item = (Option<&'a Layer>, &'static str, Self)> {
        let base =
            (0..).zip(["R", "G", "B", "A"]).map(|(at, name)| (None, name, Content::Rgba(at)));
        let of_layers = film.layout.slots.iter().flat_map(|slot| {
            let names = slot.layer.channels().iter().enumerate();
            names.map(move |(at, &name)| (Some(&slot.layer), name, Content::Layer(slot, at)))
        });
        let all = base.chain(of_layers);
        all.map(move |(layer, name, content)| (layer, name, Self { film, content, is_part }))
    }

    pub(super) fn of_samples(film: &'a Film) -> Self {
        Self { film, content: Content::Samples, is_part: false }
    }

    /// Fills `row`, which is as long as the region is wide, with row `y` of the region.
    pub fn read_row(&self, y: usize, row: &mut [f32]) {
        let (film, side) = (self.film, TILE_SIDE as usize);
        for (tile, row) in (y / side * film.grid.columns..).zip(row.chunks_mut(side)) {
            let start = (tile * TILE_PIXELS + y % side * side) * film.channels;
            for (out, pixel) in row.iter_mut().zip(film.values[start..].chunks(film.channels)) {
                *out = match self.content {
                    Content::Rgba(at) => film.layout.composite(pixel, self.is_part).rgba[at],
                    Content::Layer(slot, at) => film.layout.value(pixel, (slot, at), self.is_part),
                    Content::Samples => film.tiles[tile].samples as f32,
                };
            }
        }
    }
}
