//! Builds the view of a frame, and lists its holders by type.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use super::collector::Resolver;
use super::holder::{Holder, Holders, Original, identify_originals};
use super::lighting::{Lighting, Lightings};
use super::object::{Object, blame};
use super::planner::Planner;
use super::tables::Tables;
use super::unfold::Unfolder;
use super::visibility::Visibility;
use crate::block::{Instance, Ref};
use crate::blocks::Material;
use crate::error::{Error, Result, Warning};
use crate::graph::Snapshot;
use crate::math::Bounds;
use crate::roles::{LightKind, Shutter};

/// All objects of one frame. Immutable, and shared by cloning.
///
/// Left out are hidden nodes and layers, empty shapes, and objects scaled to nothing. The order of
/// the holders depends only on the scene and the time.
#[derive(Clone)]
pub struct RenderView(Arc<Frame>);

struct Frame {
    snapshot: Snapshot,
    shutter: Shutter,
    tables: Tables,
    has_motion: bool,
}

impl RenderView {
    /// The frame whose shutter opens at `seconds`. The snapshot may be of any time.
    pub fn new(snapshot: &Snapshot, seconds: f64) -> Result<Self> {
        Self::build(snapshot, seconds, &Tables::default())
    }

    /// Another frame of the same scene. An unchanged original keeps its shapes and its client data.
    pub fn at(&self, seconds: f64) -> Result<Self> {
        self.updated(self.snapshot(), seconds)
    }

    /// As [`at`](Self::at), for a snapshot of the scene after an edit.
    pub fn updated(&self, snapshot: &Snapshot, seconds: f64) -> Result<Self> {
        Self::build(snapshot, seconds, &self.0.tables)
    }

    fn build(snapshot: &Snapshot, seconds: f64, earlier: &Tables) -> Result<Self> {
        let snapshot = snapshot.at(seconds)?;
        let settings = snapshot.settings();
        let shutter = Shutter::new(seconds, settings.shutter() / settings.fps());
        let segments = (settings.motion_steps() as usize).max(2) - 1;

        let mut visibility = Visibility::new(settings, shutter);
        let (top_layer, layers_change) =
            (visibility.of_layer(0)?, visibility.has_animated_layers());
        let mut planner = Planner::new(shutter, segments, visibility);
        let top = planner.scene(&snapshot)?;
        let Planner { plan, mut warnings, .. } = planner;

        let lightings = Lightings::new(&plan, &snapshot, &mut warnings)?;
        let earlier = earlier.originals.iter().map(|row| row.whole.as_ref().unwrap_or(&row.object));
        let earlier: HashMap<_, _> = earlier.map(|object| (object.source.id(), object)).collect();
        let mut load = |source: &Instance| {
            Object::load(
                source,
                shutter,
                segments,
                earlier.get(&source.id()).copied(),
                &mut warnings,
            )
        };
        let mut tables =
            Unfolder::new(&plan, lightings, settings.camera().map(Instance::id), &mut load)
                .unfold(top, top_layer, layers_change)?;
        if let (Some(camera), None) = (settings.camera(), tables.chosen_camera) {
            let error = Error::invalid(format!("{camera} shows no camera at {seconds} s"));
            let error =
                error.with_help("name a camera, or a node that holds one and is not hidden");
            return Err(blame(error.with_param("camera"), settings.instance()));
        }
        identify_originals(&mut tables);
        tables.warnings.append(&mut warnings);

        let has_motion = tables.originals.iter().any(|row| row.object.shapes().len() > 1)
            || tables.holders.iter().any(|row| row.motion.is_moving() || !row.lifetime.is_whole());
        Ok(Self(Arc::new(Frame { snapshot, shutter, tables, has_motion })))
    }

    /// The scene at the frame's time.
    pub fn snapshot(&self) -> &Snapshot {
        &self.0.snapshot
    }

    /// The stretch of time that the frame shows.
    #[inline]
    pub fn shutter(&self) -> Shutter {
        self.0.shutter
    }

    /// What came up while the view was made. The snapshot has warnings of its own.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.tables.warnings
    }

    /// Whether anything moves, deforms, appears or goes while the shutter is open.
    #[inline]
    pub fn has_motion(&self) -> bool {
        self.0.has_motion
    }

    /// Every holder.
    pub fn holders(&self) -> Holders<'_> {
        Holders::new(&self.0.tables, None)
    }

    /// The holder with this [index](Holder::index).
    ///
    /// # Panics
    /// If there are not that many.
    #[inline]
    pub fn holder(&self, index: usize) -> Holder<'_> {
        Holder::new(&self.0.tables, index)
    }

    fn indexed<'a>(&'a self, index: &'a [u32]) -> Holders<'a> {
        Holders::new(&self.0.tables, Some(index))
    }

    /// The holders of all kinds of shape.
    pub fn shapes(&self) -> Holders<'_> {
        self.indexed(&self.0.tables.indexes.shapes)
    }

    /// The holders of triangle meshes.
    pub fn meshes(&self) -> Holders<'_> {
        self.indexed(&self.0.tables.indexes.meshes)
    }

    /// The holders of curves.
    pub fn curves(&self) -> Holders<'_> {
        self.indexed(&self.0.tables.indexes.curves)
    }

    /// The holders of exact spheres.
    pub fn spheres(&self) -> Holders<'_> {
        self.indexed(&self.0.tables.indexes.spheres)
    }

    /// The holders of light blocks. A shape that glows is among the shapes.
    pub fn lights(&self) -> Holders<'_> {
        self.indexed(&self.0.tables.indexes.lights)
    }

    /// The holders of one kind of light.
    pub fn lights_of(&self, kind: LightKind) -> Holders<'_> {
        let index = self.0.tables.indexes.lights_by_kind.iter().find(|(own, _)| *own == kind);
        self.indexed(index.map_or(&[], |(_, lights)| lights))
    }

    /// The holders of cameras.
    pub fn cameras(&self) -> Holders<'_> {
        self.indexed(&self.0.tables.indexes.cameras)
    }

    /// The camera that the settings name, or else the first.
    pub fn camera(&self) -> Option<Holder<'_>> {
        let chosen = self.0.tables.chosen_camera.map(|index| self.holder(index as usize));
        chosen.or_else(|| self.cameras().next())
    }

    /// One original for each block that has a holder, in the order of their first holders.
    pub fn originals(&self) -> impl ExactSizeIterator<Item = Original<'_>> + Clone {
        (0..self.0.tables.originals.len()).map(|index| self.original(index))
    }

    /// The original with this [index](Original::index).
    ///
    /// # Panics
    /// If there are not that many.
    #[inline]
    pub fn original(&self, index: usize) -> Original<'_> {
        Original::new(&self.0.tables, index)
    }

    /// Each material that a holder has, in the order of first use.
    #[inline]
    pub fn materials(&self) -> &[Ref<Material>] {
        &self.0.tables.materials
    }

    /// Each way in which something takes part in lighting. The first is that of the top level.
    pub fn lightings(&self) -> &[Lighting] {
        &self.0.tables.lightings
    }

    /// The names of the light groups that its nodes have, sorted.
    pub fn light_groups(&self) -> &[String] {
        &self.0.tables.light_groups
    }

    /// A box that holds all shapes over the whole shutter.
    pub fn bounds(&self) -> Bounds {
        self.shapes().map(Holder::bounds).fold(Bounds::EMPTY, Bounds::union)
    }

    /// Whether `other`, which is an earlier or later view, has the same shapes at the same indexes
    /// and in the same places, so that a structure over all of them can be kept.
    pub fn has_same_shapes(&self, other: &Self) -> bool {
        let (own, others) = (&self.0.tables, &other.0.tables);
        own.indexes.shapes == others.indexes.shapes && own.indexes.shapes.iter().all(|&index| {
            let [one, other] = [own, others].map(|tables| &tables.holders[index as usize]);
            let data = [own, others].map(|tables| tables.originals.get(one.original as usize));
            (one.original, one.lifetime, one.is_animated)
                == (other.original, other.lifetime, other.is_animated)
                && one.motion == other.motion
                && matches!(data, [Some(a), Some(b)] if Arc::ptr_eq(&a.object.data, &b.object.data))
        })
    }
}

impl fmt::Debug for RenderView {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "RenderView({} holders at {} s)", self.holders().len(), self.shutter().open())
    }
}
