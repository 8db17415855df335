//! [`World`]: the trees of one frame, and the questions that the integrator asks of them.

use std::sync::Arc;

use rayon::prelude::*;
use scene_core::geometry::Shape;
use scene_core::glam::{Mat3, Vec3A};
use scene_core::view::{Holder, RenderView};
use scene_core::{Bounds, Error, Point, Ray, Result, Transform, Vec3};

use super::cone::Cone;
use super::flat_trees::FlatTrees;
use super::flatten;
use super::instancing::Instancing;
use super::placement::Placements;
use super::pose::{Pose, ToWorld, front_normal};
use super::surface::SurfacePoint;
use crate::accel::{
    Aabb, Any, Closest, Coherence, Hit, InstanceTree, MAX_COORDINATE, MAX_PRIMITIVES, Occluder,
    RaySegment, RayStream, TopLevelBvh, TreeSize,
};

/// The geometry of a render view, ready for rays.
pub(crate) struct World {
    pub(super) placements: Placements,
    flat: FlatTrees,
    bvh: TopLevelBvh,
    trees_built: usize,
    has_curves: bool,
}

/// How a holder can be sampled as a light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EmitterShape {
    Triangles(u32),
    Sphere,
    /// Curves, an implicit surface, or no geometry.
    Other,
}

impl World {
    /// Builds on the current thread pool, and takes over each tree that `previous` or the view's
    /// originals have for the same geometry. It is for a picture of so many `samples` in all.
    pub fn new(view: &RenderView, previous: Option<&World>, samples: u64) -> Result<Self> {
        check_limits(view)?;
        let mut placements = Placements::new(view);
        let flat_holders = flatten::choose(view);
        flat_holders.iter().for_each(|&at| placements.holders[at as usize].is_flattened = true);
        let Instancing { prototypes, instances, boxes, mut trees_built } =
            Instancing::new(&placements);

        let flat = FlatTrees::new(
            view,
            &flat_holders,
            previous.map_or(&FlatTrees::default(), |it| &it.flat),
            samples,
        );
        trees_built += usize::from(flat.has_built);
        let upper = previous
            .and_then(|previous| previous.bvh.upper.clone())
            .filter(|upper| upper.is_built_from(&boxes))
            .or_else(|| InstanceTree::build(boxes).map(Arc::new).inspect(|_| trees_built += 1));

        let level = fearless_simd::Level::new();
        let bvh = TopLevelBvh { flat: flat.trees(), upper, instances, prototypes, level };
        Ok(Self { placements, flat, bvh, trees_built, has_curves: view.curves().next().is_some() })
    }

    /// A box around all geometry over the whole shutter.
    pub fn bounds(&self) -> Bounds {
        let instances = self.bvh.upper.iter().map(|upper| upper.bounds());
        instances.fold(self.flat.bounds(), Aabb::union).to_bounds()
    }

    /// What went wrong in the function of an implicit surface, if anything has.
    pub fn failure(&self) -> Option<Error> {
        self.placements.view.originals().find_map(|original| {
            let Shape::Implicit(implicit) = original.shape()? else { return None };
            let (error, block) = (implicit.failure()?.clone(), original.source());
            Some(error.with_block(block).with_place(block.place().cloned()))
        })
    }

    /// How many trees could not be taken over.
    pub fn trees_built(&self) -> usize {
        self.trees_built
    }

    pub fn tree_size(&self) -> TreeSize {
        let trees = self.bvh.tree_size();
        TreeSize { bytes: trees.bytes + size_of_val(&self.placements.holders[..]), ..trees }
    }

    /// The closest hit within reach.
    #[inline]
    pub fn intersect(&self, segment: &RaySegment) -> Option<Hit> {
        self.bvh.closest(&self.placements, segment)
    }

    /// As [`World::intersect`] for many rays.
    pub fn intersect_each(
        &self,
        segments: &[RaySegment],
        coherence: Coherence,
        stream: &mut RayStream,
        answers: &mut Vec<Closest>,
    ) {
        self.bvh.closest_of_each(&self.placements, (segments, coherence), stream, answers);
    }

    /// Some surface within reach.
    #[inline]
    pub fn occluder(&self, segment: &RaySegment) -> Option<Occluder> {
        self.bvh.any(&self.placements, segment)
    }

    /// As [`World::occluder`] for many rays.
    pub fn occluder_of_each(
        &self,
        segments: &[RaySegment],
        stream: &mut RayStream,
        answers: &mut Vec<Any>,
    ) {
        self.bvh.any_of_each(&self.placements, segments, stream, answers);
    }

    /// Shows `blocks` each crossing within reach once, in no set order, until it returns true.
    #[inline]
    pub fn occluded_by(&self, segment: &RaySegment, blocks: &mut dyn FnMut(&Hit) -> bool) -> bool {
        self.bvh.any_that(&self.placements, segment, blocks)
    }

    #[inline(always)]
    pub fn surface(&self, hit: &Hit, time: f32) -> SurfacePoint<'_> {
        SurfacePoint::new(&self.placements, hit, time)
    }

    /// As [`World::surface`], and as precise as the `ray` that found it, however large the triangle.
    #[inline(always)]
    pub fn surface_along(&self, ray: &Ray, hit: &Hit, time: f32) -> SurfacePoint<'_> {
        let mut surface = self.surface(hit, time);
        surface.refine(ray, hit.distance);
        surface
    }

    pub fn emitter_shape(&self, holder: u32) -> EmitterShape {
        match self.placements.pose(holder, 0.0) {
            Pose::Mesh(mesh) => EmitterShape::Triangles(mesh.from.triangles().len() as u32),
            Pose::Sphere(_) => EmitterShape::Sphere,
            Pose::Curves(_) | Pose::Implicit(_) | Pose::Nothing => EmitterShape::Other,
        }
    }

    /// A triangle's corners in the world. They run clockwise about its front if it is mirrored.
    #[inline]
    pub fn triangle(&self, holder: u32, primitive: u32, time: f32) -> [Point; 3] {
        self.corners(holder, primitive, time).map(|corner| corner.to_array().into())
    }

    /// The unit normal on a triangle's front.
    #[inline]
    pub fn triangle_normal(&self, holder: u32, primitive: u32, time: f32) -> Vec3 {
        let is_mirrored = self.placements.at(holder, time).is_mirrored;
        front_normal(self.corners(holder, primitive, time), is_mirrored).into()
    }

    #[inline]
    fn corners(&self, holder: u32, primitive: u32, time: f32) -> [Vec3A; 3] {
        let Pose::Mesh(mesh) = self.placements.pose(holder, time) else { return [Vec3A::ZERO; 3] };
        ToWorld::new(&self.object_to_world(holder, time))
            .corners(mesh.corners(mesh.vertices(primitive)))
    }

    /// The centre and radius of a sphere that faces out, and that its transform leaves round.
    pub fn ball(&self, holder: u32, time: f32) -> Option<(Point, f32)> {
        let Pose::Sphere(sphere) = self.placements.pose(holder, time) else { return None };
        let (transform, ball) = (self.object_to_world(holder, time), sphere.ball());
        let scale = transform.linear().x_axis.length();
        let turn = transform.linear() / scale;
        let is_round = (turn.transpose() * turn).abs_diff_eq(Mat3::IDENTITY, 1e-5);
        (is_round && !sphere.from.is_flipped())
            .then(|| (transform.point(ball.truncate().into()), ball.w * scale))
    }

    #[inline(always)]
    pub fn has_curves(&self) -> bool {
        self.has_curves
    }

    #[inline]
    pub fn is_curves(&self, holder: u32) -> bool {
        let shape = || self.placements.view.holder(holder as usize).shape();
        self.has_curves && matches!(shape(), Some(Shape::Curves(_)))
    }

    /// The side of a curve's `segment` in its own space, if the holder has curves.
    pub fn own_cone(&self, holder: u32, segment: u32, time: f32) -> Option<Cone> {
        let Pose::Curves(curves) = self.placements.pose(holder, time) else { return None };
        Cone::new(curves.segment(segment as usize))
    }

    /// The same in the world.
    #[inline]
    pub fn cone(&self, holder: u32, segment: u32, time: f32) -> Option<Cone> {
        let Pose::Curves(curves) = self.placements.pose(holder, time) else { return None };
        Cone::placed(curves.segment(segment as usize), &self.object_to_world(holder, time))
    }

    /// In its own space, or zero if the holder is no sphere.
    pub fn sphere_radius(&self, holder: u32, time: f32) -> f32 {
        let Pose::Sphere(sphere) = self.placements.pose(holder, time) else { return 0.0 };
        sphere.ball().w
    }

    #[inline]
    pub fn object_to_world(&self, holder: u32, time: f32) -> Transform {
        self.placements.at(holder, time).transform
    }

    #[inline]
    pub fn is_alive(&self, holder: u32, time: f32) -> bool {
        self.placements.view.holder(holder as usize).lifetime().contains(time)
    }

    /// Whether a holder moves, deforms, or is there for only part of the shutter.
    pub fn is_moving(&self, holder: u32) -> bool {
        self.placements.changes(holder)
    }
}

/// Refuses what the kernels' numbers cannot hold, before anything is built.
fn check_limits(view: &RenderView) -> Result<()> {
    let refuse = |holder: Holder, problem: String| {
        Err(Error::invalid(format!("`{}` {problem}", holder.name())))
    };
    let too_far = || format!("reaches farther than {MAX_COORDINATE:e} from the origin");
    let mut magnitudes = Vec::new();
    for original in view.originals() {
        let (primitives, kind) = match original.shape() {
            Some(Shape::Mesh(mesh)) => (mesh.triangles().len(), "triangles"),
            Some(Shape::Curves(curves)) => (curves.points().len(), "points"),
            _ => (0, ""),
        };
        if primitives > MAX_PRIMITIVES {
            let problem = format!("has {primitives} {kind}, and the limit is {MAX_PRIMITIVES}");
            return refuse(original.first(), problem);
        }
        let keys = original.shape_keys().iter().map(|key| Aabb::from_bounds(key.bounds()));
        magnitudes.push(keys.map(Aabb::magnitude).reduce(f32::max));
    }
    let is_too_far = |&index: &usize| {
        let holder = view.holder(index);
        magnitudes[holder.original().index()].is_some_and(|own| {
            let mut keys = holder.transform_keys().map(|key| ToWorld::new(&key).magnitude(own));
            own > MAX_COORDINATE || !keys.all(|placed| placed <= MAX_COORDINATE)
        })
    };
    match (0..view.holders().len()).into_par_iter().find_first(is_too_far) {
        Some(index) => refuse(view.holder(index), too_far()),
        None => Ok(()),
    }
}
