//! The path tracer: what one sample of one pixel sees.

mod camera;
mod coplanar;
mod direct;
mod emitters;
mod features;
mod follow;
mod host;
mod normals;
mod plan;
mod scatter;
mod shade;
mod shadow;
mod trail;
mod tries;
mod vertex;
mod wave;

use std::cell::{Cell, RefCell};

use scene_core::lobe::Lobes;
use scene_core::{
    Color, Error, ErrorKind, FaultKind, Input, Instance, Memo, Point, Ray, RayKind, Vec3,
};

pub(crate) use camera::Task;
pub(crate) use vertex::MOST_TRIES;
pub(crate) use wave::{Outcome, Wave};

use self::coplanar::Twins;
use crate::contents::Contents;
use crate::eye::Eye;
use crate::fault::Faults;
use crate::guide::Guide;
use crate::lights::Receiver;
use crate::sampling::{Choice, Sampler};
use crate::world::{Hit, SurfacePoint};

/// Roulette lets one in 40,000 of the longest paths get this far.
pub(crate) const LONGEST_PATH: u32 = 256;
/// What a shadow ray costs beside a ray that is followed and shaded.
const SHADOW_COST: f32 = 0.6;

/// What stays the same throughout a pass.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub contents: &'a Contents,
    pub eye: &'a Eye,
    pub guide: Option<&'a Guide>,
    pub max_depth: u32,
    /// Turns a path's share of its pixel's brightness into its worth in samples.
    pub effort: f32,
    /// Error in pixels darker than about this matters less and less.
    pub darkness: f32,
    /// Whether the albedo and the normal are wanted.
    pub wants_features: bool,
    /// Evaluated at the first surface.
    pub shaders: &'a [Input<Color>],
}

impl<'a> Setup<'a> {
    /// With no guide, no limit on depth and no layers.
    pub fn plain(contents: &'a Contents, eye: &'a Eye) -> Self {
        let max_depth = LONGEST_PATH;
        Self {
            contents,
            eye,
            guide: None,
            max_depth,
            effort: 1.0,
            darkness: 1.0,
            wants_features: false,
            shaders: &[],
        }
    }
}

/// One thread's tools. Shaders call back into it, so all that changes is in cells.
pub(crate) struct Tracer<'a> {
    setup: Setup<'a>,
    beam: Cell<Beam>,
    /// How many more rays may be traced for shaders that were themselves reached by such rays.
    allowance: Cell<u32>,
    #[expect(clippy::vec_box, reason = "they are large, and taken out for each use")]
    spare_scratch: RefCell<Vec<Box<Scratch>>>,
    spare_waves: RefCell<Vec<Box<Wave<'a>>>>,
    lamp_memo: Memo,
    pub rays: Cell<u64>,
    pub shadow_rays: Cell<u64>,
    pub faults: RefCell<Faults>,
    pub panic: RefCell<Option<Error>>,
}

/// How a camera ray changes for one pixel to the right, and one down.
#[derive(Clone, Copy, Default)]
struct Beam {
    origins: [Vec3; 2],
    directions: [Vec3; 2],
}

/// Room to shade one point.
#[derive(Default)]
struct Scratch {
    lobes: Lobes,
    /// The share of light that goes straight through, by holes and by polished panes.
    passed: Color,
    memo: Memo,
}

/// A ray's history.
#[derive(Clone, Copy)]
struct Path {
    sampler: Sampler,
    throughput: Color,
    /// The effort over the pixel's brightness, or zero until that has been estimated.
    worth: f32,
    /// Into how many paths the sample has split on the way here.
    branches: f32,
    travelled: f32,
    /// The fraction of the shutter at which the sample is taken.
    moment: f32,
    pixel: (u32, u32),
    /// Which of its wave's tasks it serves.
    task: u16,
    /// Bounces so far.
    depth: u32,
    /// How many shaders are waiting for this ray.
    nesting: u8,
    kind: RayKind,
    wants_features: bool,
}

/// Where a ray started, and how lights are sampled from there.
#[derive(Clone, Copy)]
struct Origin<'a> {
    receiver: Receiver,
    /// How a group of lights is chosen, if that has been learned.
    groups: Option<&'a Choice>,
    /// Of the ray's direction. Zero if sampling a light could not have given it.
    pdf: f32,
}

/// A ray at a surface.
struct Visit<'v> {
    surface: SurfacePoint<'v>,
    /// The unit vector back along the ray.
    view: Vec3,
    distance: f32,
    is_front: bool,
    /// The smooth normal on the viewer's side.
    normal: Vec3,
    twins: Twins,
}

/// A point picked on an emitter.
struct Candidate {
    direction: Vec3,
    radiance: Color,
    pdf: f32,
    /// Whether scattered rays count this emitter too.
    is_hittable: bool,
    shadow: Shadow,
}

/// How far a shadow ray must go.
enum Shadow {
    None,
    To(Point),
    Endless,
}

impl Origin<'_> {
    #[inline]
    fn unlit(point: Point) -> Self {
        Self { receiver: Receiver { point, normal: Vec3::ZERO }, groups: None, pdf: 0.0 }
    }

    #[inline]
    fn if_lit(&self) -> Option<&Self> {
        (self.pdf > 0.0).then_some(self)
    }
}

impl<'v> Visit<'v> {
    #[inline(always)]
    fn new(surface: SurfacePoint<'v>, view: Vec3, distance: f32) -> Self {
        let (is_front, normal) = normals::facing(&surface, view);
        Self { surface, view, distance, is_front, normal, twins: Twins::default() }
    }

    #[inline(always)]
    fn along(tracer: &Tracer<'v>, ray: &Ray, hit: &Hit, path: &Path) -> Self {
        let surface = tracer.setup.contents.world.surface_along(ray, hit, path.moment);
        Self::new(surface, -ray.direction, hit.distance)
    }

    /// The distance up to which all that `ray` meets lies in this surface or before it.
    #[inline]
    fn far_side(&self, ray: &Ray) -> f32 {
        self.distance + self.surface.thickness_along(ray, self.distance)
    }

    /// What becomes of a ray, its layer and its distance so far, as it passes straight through.
    fn onward(&self, ray: &Ray, layer: u8, distance: f32) -> (Ray, u8, f32) {
        match self.twins.has_next {
            true => (*ray, layer + 1, distance),
            false => (self.surface.footing().spawn(ray.direction), 0, self.far_side(ray)),
        }
    }
}

impl<'a> Tracer<'a> {
    pub fn new(setup: Setup<'a>) -> Self {
        Self {
            setup,
            beam: Cell::default(),
            allowance: Cell::default(),
            spare_scratch: RefCell::default(),
            spare_waves: RefCell::default(),
            lamp_memo: Memo::default(),
            rays: Cell::default(),
            shadow_rays: Cell::default(),
            faults: RefCell::default(),
            panic: RefCell::default(),
        }
    }

    /// The work done since the counts of rays were `before`. Unlike time, it is the same in every run.
    #[inline]
    pub fn cost_since(&self, before: (u64, u64)) -> f32 {
        let now = self.ray_counts();
        (now.0 - before.0) as u32 as f32 + SHADOW_COST * (now.1 - before.1) as u32 as f32
    }

    #[inline]
    pub fn ray_counts(&self) -> (u64, u64) {
        (self.rays.get(), self.shadow_rays.get())
    }

    #[inline(always)]
    fn with_scratch<R>(&self, work: impl FnOnce(&mut Scratch) -> R) -> R {
        #[cold]
        #[inline(never)]
        fn fresh() -> Box<Scratch> {
            Box::default()
        }
        let mut scratch = self.spare_scratch.borrow_mut().pop().unwrap_or_else(fresh);
        let result = work(&mut scratch);
        self.spare_scratch.borrow_mut().push(scratch);
        result
    }

    /// How many more rays may follow the one that `path` ends with.
    #[inline(always)]
    fn rays_left(&self, path: &Path) -> u32 {
        self.setup.max_depth.saturating_sub(path.depth + 1)
    }

    #[inline]
    fn seconds(&self, path: &Path) -> f32 {
        self.setup.contents.view.shutter().time_at(path.moment) as f32
    }

    #[cold]
    fn report(&self, path: &Path, block: &Instance, kind: FaultKind, message: &str) {
        let pixel = path.pixel;
        if kind != FaultKind::Panicked {
            return self.faults.borrow_mut().add(block, message, pixel);
        }
        let message = format!("{message} (at pixel {},{})", pixel.0, pixel.1);
        let error = Error::new(ErrorKind::Panic, message)
            .with_block(block)
            .with_place(block.place().cloned());
        self.panic.borrow_mut().get_or_insert(error);
    }
}

/// Veach's power heuristic: the weight of a sample drawn with density `own`.
#[inline]
fn mis_weight(own: f32, other: f32) -> f32 {
    let ratio = other / own;
    // NaN, from two infinite densities, becomes zero.
    (1.0 + ratio * ratio).recip().max(0.0)
}
