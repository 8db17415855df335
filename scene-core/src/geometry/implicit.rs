//! Surfaces that bring their own intersection function.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3};

use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::math::{Bounds, Ray};

/// Where a ray crosses an [`Implicit`] surface, in the object's own space.
#[derive(Clone, Copy, Debug, PartialEq, Layout)]
#[repr(C)]
pub struct Crossing {
    /// Along the ray.
    pub distance: f32,
    /// Towards the outside, wherever the ray came from. Of any length.
    pub normal: Vec3,
    /// The texture coordinates.
    pub uv: Vec2,
}

/// A surface that is a bound and an intersection function, such as a distance field.
///
/// It is never meshed. It can be instanced and moved, but not displaced or deformed, and what it
/// emits is found only by rays that meet it.
#[derive(Clone)]
pub struct Implicit(Arc<Shared>);

type Intersect = dyn Fn(Ray, f32) -> Option<Crossing> + Send + Sync;

struct Shared {
    bounds: Bounds,
    tolerance: f32,
    intersect: Box<Intersect>,
    failure: OnceLock<Error>,
}

impl Implicit {
    /// `intersect` gives the first crossing of a ray, from either side, before a distance. The
    /// ray has a unit direction and starts within the `bounds`.
    ///
    /// `tolerance` is how far off the true surface a crossing may be. Rays that leave the surface
    /// start several times as far from it.
    pub fn new(
        bounds: Bounds,
        tolerance: f32,
        intersect: impl Fn(Ray, f32) -> Option<Crossing> + Send + Sync + 'static,
    ) -> Result<Self> {
        let size = bounds.max - bounds.min;
        if !(size.is_finite() && size.min_element() >= 0.0) {
            return Err(Error::invalid("its bounds must be finite, with `min` below `max`"));
        }
        if !(tolerance.is_finite() && tolerance >= 0.0) {
            return Err(Error::invalid(format!("its tolerance of {tolerance} is not a length")));
        }
        let (intersect, failure) = (Box::new(intersect), OnceLock::new());
        Ok(Self(Arc::new(Shared { bounds, tolerance, intersect, failure })))
    }

    /// A box that holds the surface.
    pub fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    /// How far off the true surface a crossing may be.
    pub fn tolerance(&self) -> f32 {
        self.0.tolerance
    }

    /// The first crossing before `reach` of any ray with a unit direction. Its normal has unit
    /// length. A panic or a NaN counts as none, and is kept as the [`failure`](Self::failure).
    pub fn intersect(&self, ray: Ray, reach: f32) -> Option<Crossing> {
        // A surface that touches its bounds must still be met from outside.
        let Bounds { min, max } = self.0.bounds;
        let margin = Vec3::splat(4.0 * self.0.tolerance + 1e-5 * (max - min).max_element());
        let [near, far] = [min - margin, max + margin].map(|it| (it - ray.origin) / ray.direction);
        let entry = near.min(far).max_element().max(0.0);
        let length = near.max(far).min_element().min(reach) - entry;
        if length.is_nan() || length <= 0.0 {
            return None;
        }
        let within = Ray::new(ray.at(entry), ray.direction);
        let failure = match catch_unwind(AssertUnwindSafe(|| (self.0.intersect)(within, length))) {
            Ok(None) => return None,
            Ok(Some(Crossing { distance, normal, uv }))
                if normal.is_finite() && uv.is_finite() && !distance.is_nan() =>
            {
                let normal = normal.normalize_or(-ray.direction);
                let crossing = Crossing { distance: entry + distance, normal, uv };
                return (0.0..length).contains(&distance).then_some(crossing);
            }
            Ok(_) => Error::invalid("its intersection function gave NaN or an infinite number"),
            Err(panic) => Error::from_panic(&*panic),
        };
        _ = self.0.failure.set(failure);
        None
    }

    /// What first went wrong in its function, if anything has.
    pub fn failure(&self) -> Option<&Error> {
        self.0.failure.get()
    }
}

impl PartialEq for Implicit {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Implicit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Implicit").field("bounds", &self.0.bounds).finish_non_exhaustive()
    }
}
