//! How much light reaches each lobe through the layers above it.

use scene_core::lobe::Lobes;
use scene_core::lobe::raw::{Entry, Model};
use scene_core::{Color, Vec3};

use crate::custom::Faults;
use crate::part::Part;

/// The light at each depth, on a walk through the entries of a sink.
pub struct Layers([Color; Lobes::CAPACITY + 1]);

impl Layers {
    #[inline]
    pub fn new() -> Self {
        Self([Color::WHITE; Lobes::CAPACITY + 1])
    }

    /// Each entry, and whether others lie beneath it.
    #[inline]
    pub fn walk(entries: &[Entry]) -> impl Iterator<Item = (&Entry, bool)> {
        entries.iter().enumerate().map(|(index, entry)| {
            (entry, entries.get(index + 1).is_some_and(|next| next.depth > entry.depth))
        })
    }

    /// The entry's weight, times the light that reaches it.
    #[inline]
    pub fn weight(&self, entry: &Entry) -> Color {
        entry.lobe.weight() * self.0[Self::depth(entry)]
    }

    /// Dims what lies beneath `layer`, of which `part` was made.
    #[inline]
    pub fn cover(&mut self, layer: &Entry, part: &Part) {
        let mut scattered = part.albedo * layer.coverage;
        // A tint stands for absorption, but a film passes on each colour that it does not reflect.
        if !part.has_film() {
            scattered = Color::grey(scattered.max_channel());
        }
        let depth = Self::depth(layer);
        self.0[depth + 1] = self.0[depth] * scattered.map(|share| (1.0 - share).max(0.0));
    }

    #[inline]
    fn depth(entry: &Entry) -> usize {
        (entry.depth as usize).min(Lobes::CAPACITY - 1)
    }
}

/// Whether an entry is a polished pane that shadow rays can pass.
#[inline]
pub fn is_clear_pane(entry: &Entry) -> bool {
    entry.is_met_by_shadows
        && matches!(entry.lobe.model(), Model::ThinGlass(glass) if glass.facets.is_smooth())
}

/// The share of light that the polished panes among `lobes` let straight through to `view`.
///
/// A renderer that treats this as transparency lets lights shine through them, and says so in
/// [`Situation::with_panes_passed`](crate::Situation::with_panes_passed).
#[inline]
pub fn pane_transmittance(lobes: &Lobes, view: Vec3) -> Color {
    let entries = lobes.entries();
    match entries.iter().rposition(is_clear_pane) {
        Some(last) => through_panes(&entries[..=last], view),
        None => Color::BLACK,
    }
}

fn through_panes(entries: &[Entry], view: Vec3) -> Color {
    let (mut layers, mut part, mut passed) = (Layers::new(), Part::UNUSED, Color::BLACK);
    for (entry, is_layer) in Layers::walk(entries) {
        if is_layer || is_clear_pane(entry) {
            part.prepare(entry, view, None, is_layer, &Faults::new(None));
        }
        if is_layer {
            layers.cover(entry, &part);
        }
        if is_clear_pane(entry) {
            passed += layers.weight(entry) * part.take_transmission();
        }
    }
    passed
}
