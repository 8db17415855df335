//! Everything that rays can meet, and the choice of instructions to trace it with.

use std::sync::Arc;

use scene_core::Ray;
use scene_core::glam::Vec3A;

use super::aabb::Aabb;
#[cfg(target_arch = "x86_64")]
use super::avx2::HasAvx2;
use super::instances::{Instance, InstanceTree, Motion, Prototype};
use super::lanes::{Kernel, Lanes, Portable};
use super::query::{Any, Closest, Filtered, Hit, Query};
use super::traverse::LocalRay;
use super::tree::Footprint;
use super::triangles::TriangleTree;

/// The SIMD instructions that the kernels use. The default is the best that the processor has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct InstructionSet {
    #[cfg(target_arch = "x86_64")]
    avx2: Option<HasAvx2>,
}

impl InstructionSet {
    /// The 128-bit path, which every processor can take.
    #[cfg(test)]
    pub const PORTABLE: Self = Self {
        #[cfg(target_arch = "x86_64")]
        avx2: None,
    };

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.avx2 {
            return avx2.run(kernel);
        }
        kernel.run::<Portable>()
    }
}

impl Default for InstructionSet {
    fn default() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            avx2: HasAvx2::detect(),
        }
    }
}

/// One tree of triangles in world space, and one of instances.
#[derive(Default)]
pub(crate) struct Scenery {
    pub flat: Option<Arc<TriangleTree>>,
    /// The holder of each mesh in `flat`.
    pub flat_holders: Vec<u32>,
    pub upper: Option<Arc<InstanceTree>>,
    /// In the order of the boxes that `upper` was built from.
    pub instances: Vec<Instance>,
    pub prototypes: Vec<Prototype>,
    pub instructions: InstructionSet,
}

impl Scenery {
    pub fn bounds(&self) -> Aabb {
        let flat = self.flat.iter().map(|flat| flat.bounds());
        flat.chain(self.upper.iter().map(|upper| upper.bounds())).fold(Aabb::EMPTY, Aabb::union)
    }

    pub fn footprint(&self) -> Footprint {
        let upper = self.upper.as_ref().map_or(0, |upper| upper.bytes());
        let own = Footprint { primitives: 0, bytes: upper + size_of_val(&self.instances[..]) };
        let flat = self.flat.iter().map(|flat| flat.footprint());
        flat.chain(self.prototypes.iter().map(Prototype::footprint)).fold(own, |sum, part| {
            Footprint {
                primitives: sum.primitives + part.primitives,
                bytes: sum.bytes + part.bytes,
            }
        })
    }

    #[inline]
    pub fn closest(&self, motion: &dyn Motion, ray: &Ray, time: f32, reach: f32) -> Option<Hit> {
        let mut query = Closest::within(ray, reach);
        self.trace(motion, ray, time, &mut query);
        query.hit
    }

    /// The distance to some hit, which need not be the closest.
    #[inline]
    pub fn any(&self, motion: &dyn Motion, ray: &Ray, time: f32, reach: f32) -> Option<f32> {
        let mut query = Any { reach };
        self.trace(motion, ray, time, &mut query).then_some(query.reach)
    }

    /// Shows `blocks` each crossing once, until it returns true. Says whether it did.
    #[inline]
    pub fn any_that(
        &self,
        motion: &dyn Motion,
        ray: &Ray,
        time: f32,
        reach: f32,
        blocks: &mut dyn FnMut(&Hit) -> bool,
    ) -> bool {
        self.trace(motion, ray, time, &mut Filtered::new(reach, blocks))
    }

    #[inline(always)]
    fn trace(&self, motion: &dyn Motion, ray: &Ray, time: f32, query: &mut impl Query) -> bool {
        let (origin, direction) = (Vec3A::from(ray.origin.to_vec()), Vec3A::from(ray.direction));
        // A NaN would pass every box test, and visit the whole scene to hit nothing.
        let sound = (origin + direction).is_finite() && query.reach() > 0.0;
        let ray = &LocalRay { origin, direction, time };
        sound && self.instructions.run(Trace { scenery: self, motion, ray, query })
    }
}

struct Trace<'a, Q> {
    scenery: &'a Scenery,
    motion: &'a dyn Motion,
    ray: &'a LocalRay,
    query: &'a mut Q,
}

impl<Q: Query> Kernel for Trace<'_, Q> {
    type Output = bool;

    #[inline(always)]
    fn run<V: Lanes>(self) -> bool {
        let Self { scenery, motion, ray, query } = self;
        if let Some(flat) = &scenery.flat
            && flat.trace::<V, Q>(ray, &scenery.flat_holders, query)
        {
            return true;
        }
        scenery.upper.as_ref().is_some_and(|upper| {
            upper.trace::<V, Q>(&scenery.instances, &scenery.prototypes, motion, ray, query)
        })
    }
}
