//! The media along one span of a ray.

use std::ops::Range;

use scene_core::{Coefficients, Ray, Transform};

use super::body_lists::Body;
use crate::media::{Interior, March, Phase};

/// One of the media at a point.
#[derive(Clone, Copy)]
pub(super) struct Component<'a> {
    pub holder: u32,
    pub coefficients: Coefficients,
    pub interior: &'a Interior,
}

impl<'a> Component<'a> {
    #[inline]
    pub fn phase(&self) -> Phase<'a> {
        self.interior
            .phase
            .as_ref()
            .map_or(Phase::HenyeyGreenstein(self.coefficients.anisotropy), Phase::Table)
    }
}

pub(super) struct Varying<'a> {
    pub to_world: Transform,
    /// In its own space, with the world's distances.
    pub ray: Ray,
    pub march: March<'a>,
}

/// Which media a track is to have. The camera takes holdouts apart, since they only dim its rays.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    All,
    Holdouts,
    Others,
}

/// The media that are there along a span.
#[derive(Default)]
pub(super) struct Track<'a> {
    pub span: Range<f32>,
    /// The sum of the homogeneous ones, and of what a solid absorbs.
    pub uniform: Coefficients,
    /// The solid that they fill.
    pub solid: Option<Body>,
    /// The homogeneous ones, and then those that vary, as they were at the last step.
    pub components: Vec<Component<'a>>,
    pub varying: Vec<Varying<'a>>,
}
