//! The entries of a `Lobes`: a tree of lobes and stack markers, stored depth first.

use super::model::Lobe;
use crate::layout::Layout;
use crate::math::Color;

/// What an [`Entry`] is. A marker scatters nothing, and its weight is the scale that was in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Layout)]
#[repr(u32)]
pub enum EntryKind {
    /// A lobe.
    Lobe,
    /// Opens a `Lobes::stacked`. Its children are the top surface's entries, and then a `Base`.
    Stack,
    /// Its children are the base surface's entries, which get the light that the top does not
    /// scatter.
    Base,
}

/// A lobe in its sink.
#[derive(Clone, Copy, Debug, Layout)]
#[repr(C)]
pub struct Entry {
    /// The lobe, whose weight includes the scales that were in force.
    pub lobe: Lobe,
    /// How many layers lie above it. The deeper entries that follow it lie beneath it.
    pub depth: u32,
    /// Its weight without those scales. It is set only for a layer.
    pub coverage: Color,
    /// Whether shadow rays run the block that added it, so that they can pass through it.
    pub is_met_by_shadows: bool,
    /// Whether it is a lobe or a marker.
    pub kind: EntryKind,
}
