//! How a point's three normals relate, and so where a ray starts.
//!
//! - The *geometric* normal is the face's. It says which side the viewer is on.
//! - The *smooth* normal is interpolated from the vertices. It says what is reflection and what is
//!   transmission. A reflected ray starts on the viewer's side of the face and a transmitted one on
//!   the other, wherever they point. One that points into the face meets it again, so nothing leaks.
//! - A *mapped* normal is a lobe's own. `lobes` folds such a lobe at the smooth normal's horizon.
//!
//! Where the smooth surface bulges out of the face, a ray that grazes the face starts from the
//! bulge, so that a coarse mesh does not shade itself.
//!
//! A material without `fit_normals` has none of this: a ray starts on the side that it points to.

use scene_core::{Point, Ray, Vec3};

use super::interaction::SurfaceInteraction;
use crate::world::{RayOffset, RaySegment, SurfaceCoords, World};

/// A ray starts from the bulge if it points into the face, and from the face if its cosine with
/// that is this or more. Cycles has the same figure.
pub(super) const GRAZING: f32 = 0.1;
/// A smooth normal whose cosine with the face's is more than this has no terminator to speak of.
pub(super) const FLAT: f32 = 0.99999;

/// What rays need in order to leave a point where they scatter.
#[derive(Clone, Copy)]
pub(super) struct RaySpawner {
    /// Its clearance is on the viewer's side.
    pub ray_offset: RayOffset,
    /// The normal of the plane between reflected and transmitted directions.
    pub horizon: Vec3,
    /// Zero if there is no bulge, or else one over [`GRAZING`] times the clearance.
    pub steepness: f32,
    pub coords: SurfaceCoords,
    /// Whether the face's front touches another body, and if so whether the viewer is there too.
    pub touch: Option<bool>,
}

/// Where a ray starts.
pub(super) struct Start {
    pub point: Point,
    /// How many coincident faces it skips at its first hit.
    pub face_rank: u8,
}

impl RaySpawner {
    #[inline(always)]
    pub fn new(interaction: &SurfaceInteraction, fits_normals: bool) -> Self {
        let (surface, mut ray_offset) = (&interaction.surface, interaction.surface.ray_offset());
        let side = if interaction.is_front { 1.0 } else { -1.0 };
        let (face, clearance) = (surface.geometric_normal * side, ray_offset.clearance);
        ray_offset.clearance *= side;
        let is_curved = fits_normals && face.dot(interaction.normal) < FLAT;
        Self {
            ray_offset,
            horizon: if fits_normals { interaction.normal } else { face },
            steepness: match is_curved {
                true => (GRAZING * clearance.dot(surface.geometric_normal)).recip(),
                false => 0.0,
            },
            coords: surface.coords(),
            touch: interaction.coincidence.is_touching.then_some(interaction.is_front),
        }
    }

    /// Whether a ray in `direction` counts as reflected.
    #[inline(always)]
    pub fn is_above(&self, direction: Vec3) -> bool {
        self.horizon.dot(direction) >= 0.0
    }

    #[inline(always)]
    pub fn start(&self, world: &World, direction: Vec3, time: f32) -> Start {
        self.start_on_side(self.is_above(direction), world, direction, time)
    }

    #[inline(always)]
    pub fn start_on_side(
        &self,
        is_above: bool,
        world: &World,
        direction: Vec3,
        time: f32,
    ) -> Start {
        let RayOffset { point, clearance } = self.ray_offset;
        let clearance = clearance * if is_above { 1.0 } else { -1.0 };
        // There is no room between bodies that touch, so it starts behind its own face and skips that.
        if self.touch == Some(is_above) {
            return Start { point: point - clearance, face_rank: 1 };
        }
        let (mut point, rise) = (point + clearance, clearance.dot(direction) * self.steepness);
        if (self.steepness > 0.0) & (rise < 1.0) {
            point = self.raised(world, point, clearance, (1.0 - rise).min(1.0), time);
        }
        Start { point, face_rank: 0 }
    }

    /// `point`, moved a `share` of the way to the bulge on one `side`, unless something is in between.
    #[inline(never)]
    fn raised(&self, world: &World, point: Point, side: Vec3, share: f32, time: f32) -> Point {
        let step = world.bulge(&self.coords, time, side) * share;
        let ((direction, length), clearance) = (step.normalize_and_length(), side.length());
        let way = RaySegment::new(Ray::new(point, direction), time, length + clearance);
        if length > clearance && world.occluder(&way).is_none() { point + step } else { point }
    }
}
