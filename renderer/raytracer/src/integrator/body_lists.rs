//! The bodies that paths are within, as lists that share their tails.

use bytemuck::Zeroable;
use scene_core::{Color, Point};

use crate::media::BodyRecord;
use crate::world::Hit;

/// A list of bodies, the latest first. Paths that split share it, so it is never changed.
#[derive(Clone, Copy, Default, PartialEq, Zeroable)]
pub(super) struct Inside(pub u32);

impl Inside {
    pub const NOTHING: Self = Self(0);
}

/// The inside of a body of glass, as the face that the path entered by described it.
#[derive(Clone, Copy)]
pub(super) struct Solid {
    pub ior: f32,
    pub absorption: Color,
}

#[derive(Clone, Copy)]
pub(super) struct Body {
    pub holder: u32,
    pub record: BodyRecord,
    pub solid: Option<Solid>,
}

/// The links of all lists.
#[derive(Default)]
pub(super) struct BodyLists {
    pub links: Vec<(Body, Inside)>,
    /// The last place and time at which a path started, and what it was within.
    pub start: Option<((Point, f32), Inside)>,
    pub crossings: Vec<Hit>,
}
