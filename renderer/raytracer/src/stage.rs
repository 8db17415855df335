//! Preparing one frame of a scene for rays, and picking objects in it.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use scene_core::__private::{NamedFiles, memory};
use scene_core::geometry::Shape;
use scene_core::view::RenderView;
use scene_core::{
    Bounds, Error, ErrorKind, Instance, Point, Result, Snapshot, Transform, Vec3, Warning,
};

use crate::camera::RenderCamera;
use crate::contents::Contents;
use crate::filter::FilterTable;
use crate::integrator::{Context, PassSetup};
use crate::lights::Lights;
use crate::materials::Materials;
use crate::media::{Media, find_bodies};
use crate::options::Options;
use crate::world::World;

/// A scene made ready for rays at one time. Clones share it.
#[derive(Clone)]
pub struct Stage {
    pub(crate) contents: Arc<Contents>,
    warnings: Arc<[Warning]>,
    stats: StageStats,
    named_files: Arc<OnceLock<NamedFiles>>,
}

/// What a [`Stage`] holds, and what it took to prepare.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct StageStats {
    /// Placed shapes, instances included.
    pub objects: usize,
    /// Triangles, spheres and curve segments. Those of instances count once.
    pub primitives: u64,
    /// The memory that the bounding volume hierarchies take.
    pub tree_bytes: u64,
    /// Light blocks, and the pieces of geometry that are sampled as lights.
    pub lights: usize,
    /// Bounding volume hierarchies that the previous stage could not lend.
    pub trees_built: usize,
    /// Spent on the render view.
    pub view_time: Duration,
    /// Spent on the hierarchies.
    pub geometry_time: Duration,
    /// Spent on materials, media and the light tree.
    pub light_time: Duration,
}

/// What is seen at a pixel.
#[derive(Clone, Debug)]
pub struct Pick {
    object: Instance,
    name: String,
    material: Option<Instance>,
    holder: usize,
    point: Point,
    normal: Vec3,
    distance: f32,
}

impl Stage {
    /// Prepares a frame, counted from 1. Whatever has not changed since `previous` is shared with it.
    pub fn prepare(snapshot: &Snapshot, frame: i64, previous: Option<&Self>) -> Result<Self> {
        Self::prepare_at(snapshot, snapshot.settings().time_of_frame(frame), previous)
    }

    /// As [`Stage::prepare`], with the shutter opening at a time in seconds.
    pub fn prepare_at(snapshot: &Snapshot, seconds: f64, previous: Option<&Self>) -> Result<Self> {
        Self::new(snapshot, seconds, previous, u64::MAX)
    }

    /// As [`Stage::prepare`], for a picture of about so many `samples` over all its pixels. If those are
    /// few, what has changed gets trees that are quick to build and slower to trace. The picture is the same.
    pub fn prepare_for(
        snapshot: &Snapshot,
        frame: i64,
        previous: Option<&Self>,
        samples: u64,
    ) -> Result<Self> {
        Self::new(snapshot, snapshot.settings().time_of_frame(frame), previous, samples)
    }

    fn new(
        snapshot: &Snapshot,
        seconds: f64,
        previous: Option<&Self>,
        samples: u64,
    ) -> Result<Self> {
        let mut start = Instant::now();
        let mut lap = || std::mem::replace(&mut start, Instant::now()).elapsed();
        let previous = previous.map(|stage| &*stage.contents);
        let view = match previous {
            Some(previous) => previous.view.updated(snapshot, seconds)?,
            None => RenderView::new(snapshot, seconds)?,
        };
        let view_time = lap();
        if previous.is_none() {
            claim_trees(&view)?;
        }
        let world = World::new(&view, previous.map(|previous| &previous.world), samples)?;
        let geometry_time = lap();
        let mut warnings = view.warnings().to_vec();
        let bodies = find_bodies(&view, &mut warnings);
        let materials = Materials::new(&view, &bodies);
        let lights =
            Lights::new(&view, &world, &materials, previous.map(|it| &it.lights), &mut warnings)?;
        let media = Media::new(&view, &bodies, &lights)?;
        let filter = view.snapshot().settings().filter().map(FilterTable::new).transpose()?;
        let tree_size = world.tree_size();
        let stats = StageStats {
            objects: view.shapes().len(),
            primitives: tree_size.primitives as u64,
            tree_bytes: tree_size.bytes as u64,
            lights: lights.emitters.len(),
            trees_built: world.trees_built(),
            view_time,
            geometry_time,
            light_time: lap(),
        };
        Ok(Self {
            contents: Arc::new(Contents {
                view,
                world,
                materials,
                lights,
                media,
                filter,
                casters: OnceLock::new(),
            }),
            warnings: warnings.into(),
            stats,
            named_files: Arc::default(),
        })
    }

    /// Options with the size, crop, samples, seed and depth of the scene's settings.
    pub fn options(&self) -> Options {
        Options::from_settings(self.contents.settings())
    }

    /// The objects, as the scene offers them to any renderer.
    pub fn view(&self) -> &RenderView {
        &self.contents.view
    }

    pub(crate) fn named_files(&self) -> NamedFiles {
        self.named_files.get_or_init(|| self.view().snapshot().named_files()).clone()
    }

    /// What preparing had to say. The snapshot has warnings of its own.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The box around all geometry throughout the shutter.
    pub fn bounds(&self) -> Bounds {
        self.contents.world.bounds()
    }

    /// What it holds, and what it took to prepare.
    pub fn stats(&self) -> StageStats {
        self.stats
    }

    /// From the space of the camera that `options` choose to the world, as the shutter opens.
    pub fn camera_transform(&self, options: &Options) -> Result<Transform> {
        Ok(RenderCamera::new(self.view(), options)?.to_world(self.view(), 0.0))
    }

    /// The object at a pixel of the whole picture, counted from the top left.
    pub fn pick(&self, options: &Options, x: u32, y: u32) -> Result<Option<Pick>> {
        let (width, height) = options.size();
        if x >= width || y >= height {
            let message = format!("the pixel {x},{y} is not inside the {width}x{height} picture");
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        let camera = RenderCamera::new(self.view(), options)?;
        let context = Context::new(PassSetup::plain(&self.contents, &camera));
        let hit = context.pixel_hit((x, y));
        Error::all(context.panic.take())?;
        Ok(hit.map(|hit| {
            let (holder, surface) = (self.view().holder(hit.holder as usize), hit.surface());
            Pick {
                object: holder.node().unwrap_or(holder.source()).clone(),
                name: holder.name(),
                material: holder.material().map(|material| material.instance().clone()),
                holder: holder.index(),
                point: surface.point,
                normal: surface.geometric_normal,
                distance: hit.distance,
            }
        }))
    }
}

/// Refuses geometry whose trees cannot fit, and names the largest shape.
fn claim_trees(view: &RenderView) -> Result<()> {
    /// Well under what building takes for each primitive.
    const LEAST_BYTES: u64 = 32;
    let sizes = view.originals().map(|original| match original.shape() {
        Some(Shape::Mesh(mesh)) => (mesh.triangles().len(), original),
        Some(Shape::Curves(curves)) => (curves.points().len() - curves.counts().len(), original),
        _ => (0, original),
    });
    let total: u64 = sizes.clone().map(|(size, _)| size as u64).sum();
    let Some((most, largest)) = sizes.max_by_key(|(size, _)| *size) else { return Ok(()) };
    let name = largest.first().name();
    let what = format_args!(
        "the trees over {total} triangles and curve segments, {most} of them in `{name}`,"
    );
    memory::claim(total * LEAST_BYTES, what)
}

impl Pick {
    /// The node that holds the object, or else the object's own block.
    pub fn object(&self) -> &Instance {
        &self.object
    }

    /// The name of this one placement of it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its material, unless it has the default.
    pub fn material(&self) -> Option<&Instance> {
        self.material.as_ref()
    }

    /// Where the ray met it, in world space.
    pub fn point(&self) -> Point {
        self.point
    }

    /// The normal of the face there, on its front.
    pub fn normal(&self) -> Vec3 {
        self.normal
    }

    /// The index of its holder in the stage's [view](Stage::view).
    pub fn holder(&self) -> usize {
        self.holder
    }

    /// How far its point is from the camera.
    pub fn distance(&self) -> f32 {
        self.distance
    }
}
