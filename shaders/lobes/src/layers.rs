//! How much light reaches each lobe through the layers above it.

use scene_core::lobe::Lobes;
use scene_core::lobe::raw::{Entry, EntryKind, Model};
use scene_core::{Color, Vec3};

use crate::bxdf::Bxdf;
use crate::custom::Faults;

/// The light at each depth, on a walk through the entries of a sink.
pub struct Layers([Color; Lobes::CAPACITY + 1]);

impl Layers {
    #[inline]
    fn new() -> Self {
        Self([Color::WHITE; Lobes::CAPACITY + 1])
    }

    /// Calls `visit` for each lobe, with whether others lie beneath it. If so, that must
    /// [`cover`](Self::cover) them.
    #[inline(always)]
    pub fn walk(entries: &[Entry], view: Vec3, mut visit: impl FnMut(&mut Self, &Entry, bool)) {
        let mut layers = Self::new();
        for (index, entry) in entries.iter().enumerate() {
            if entry.kind == EntryKind::Lobe {
                let is_layer = entries.get(index + 1).is_some_and(|next| next.depth > entry.depth);
                visit(&mut layers, entry, is_layer);
            } else {
                layers.pass_marker(&entries[..index], entry, view);
            }
        }
    }

    /// A `Stack` marker passes all its light on. A `Base` marker passes what the surface on top
    /// does not scatter.
    #[inline(never)]
    fn pass_marker(&mut self, earlier: &[Entry], marker: &Entry, view: Vec3) {
        let mut passed = Color::WHITE;
        let stack = earlier.iter().rposition(|entry| entry.depth < marker.depth);
        if let Some(stack) = stack.filter(|_| marker.kind == EntryKind::Base) {
            let (mut bxdf, mut scattered, mut has_film) = (Bxdf::UNUSED, Color::BLACK, false);
            Self::walk(&earlier[stack + 1..], view, |layers, entry, is_layer| {
                bxdf.prepare(entry, view, None, true, &Faults::new(None));
                if is_layer {
                    layers.cover(entry, &bxdf);
                }
                scattered += layers.weight(entry) * bxdf.albedo;
                has_film |= bxdf.has_film();
            });
            let scale = earlier[stack].lobe.weight();
            let share =
                scattered.zip(scale, |it, scale| if scale > 0.0 { it / scale } else { 0.0 });
            passed = left_by(share, has_film);
        }
        let depth = Self::depth(marker);
        self.0[depth + 1] = self.0[depth] * passed;
    }

    /// The entry's weight, times the light that reaches it.
    #[inline]
    pub fn weight(&self, entry: &Entry) -> Color {
        entry.lobe.weight() * self.0[Self::depth(entry)]
    }

    /// Dims what lies beneath `layer`, of which `bxdf` was made.
    #[inline]
    pub fn cover(&mut self, layer: &Entry, bxdf: &Bxdf) {
        let depth = Self::depth(layer);
        self.0[depth + 1] = self.0[depth] * left_by(bxdf.albedo * layer.coverage, bxdf.has_film());
    }

    #[inline]
    fn depth(entry: &Entry) -> usize {
        (entry.depth as usize).min(Lobes::CAPACITY - 1)
    }
}

/// The light that gets under a layer. A tinted layer absorbs the colours that it does not reflect,
/// but a thin film passes them on.
#[inline]
fn left_by(scattered: Color, has_film: bool) -> Color {
    let scattered = if has_film { scattered } else { Color::grey(scattered.max_channel()) };
    scattered.map(|share| (1.0 - share).max(0.0))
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
    let (mut bxdf, mut passed) = (Bxdf::UNUSED, Color::BLACK);
    Layers::walk(entries, view, |layers, entry, is_layer| {
        if is_layer || is_clear_pane(entry) {
            bxdf.prepare(entry, view, None, is_layer, &Faults::new(None));
        }
        if is_layer {
            layers.cover(entry, &bxdf);
        }
        if is_clear_pane(entry) {
            passed += layers.weight(entry) * bxdf.take_transmission();
        }
    });
    passed
}
