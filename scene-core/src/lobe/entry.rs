//! What a sink holds.

use super::model::Lobe;
use crate::layout::Layout;
use crate::math::Color;

/// What an [`Entry`] is. A marker scatters nothing, and its weight is the scale that was in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Layout)]
#[repr(u32)]
pub enum EntryKind {
    /// A lobe.
    Lobe,
    /// Marks a stack. Beneath it lie the entries of the top surface, and then a `Base`.
    Stack,
    /// Marks the entries beneath it as getting what the top of its stack does not scatter.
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
