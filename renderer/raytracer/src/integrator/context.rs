//! What one thread needs in order to follow paths.

use std::cell::{Cell, RefCell};

use lobes::SurfaceBsdf;
use scene_core::lobe::Lobes;
use scene_core::{Channels, Color, Error, FaultKind, Instance, Memo};

use super::body_lists::BodyLists;
use super::bounce_limits::Bounces;
use super::journal::Journal;
use super::light_pass;
use super::passes::{ShaderPass, Written};
use super::path::{NO_PIXEL, PathState};
use super::track::Track;
use super::watch::Watch;
use crate::camera::RenderCamera;
use crate::contents::Contents;
use crate::fault::Faults;
use crate::lighting::ray;
use crate::materials::MaterialRecord;
use crate::options::DEFAULT_MAX_DEPTH;
use crate::photons::{Gains, Photons};
use crate::world::{Hit, World};

/// What stays the same throughout a pass.
#[derive(Clone, Copy)]
pub(crate) struct PassSetup<'a> {
    pub contents: &'a Contents,
    pub camera: &'a RenderCamera,
    pub max_depth: u32,
    pub bounce_limits: Option<Bounces>,
    /// Whether the albedo and the normal are wanted.
    pub wants_features: bool,
    /// Evaluated at the first surface.
    pub shaders: &'a [ShaderPass],
    /// How many [light passes](super::light_pass) each sample has: none or all.
    pub light_passes: usize,
    /// Whether it matters which holders cover a sample.
    pub wants_covers: bool,
    /// Whether anything reads a path's [`History`](super::history::History).
    pub keeps_history: bool,
    /// Whether that must say which lobes scattered the path, which takes another look at the BSDF.
    pub notes_lobes: bool,
    /// Whether something tells diffuse rays from glossy ones, so each ray must be one or the other.
    pub separates_lobes: bool,
    /// Whether there are media, or glass that overlaps.
    pub has_bodies: bool,
    /// Whether glossy lobes may be widened behind a bounce.
    pub blurs: bool,
    /// The clamp on a sample's indirect light, or infinity.
    pub most_indirect: f32,
    pub photons: Option<Photons<'a>>,
}

impl<'a> PassSetup<'a> {
    /// With the default depth and no layers.
    pub fn plain(contents: &'a Contents, camera: &'a RenderCamera) -> Self {
        let (settings, rules) = (contents.settings(), &contents.materials.rules);
        let (blurs, has_bodies) = (settings.blur_glossy() > 0.0, contents.media.are_in_use());
        let bounce_limits = Bounces::allowed_by(settings);
        let needs_lobes = settings.is_transparent() || has_bodies || bounce_limits.is_some();
        Self {
            contents,
            camera,
            max_depth: DEFAULT_MAX_DEPTH,
            bounce_limits,
            wants_features: false,
            shaders: &[],
            light_passes: 0,
            wants_covers: false,
            keeps_history: rules.are_in_use || needs_lobes || blurs,
            notes_lobes: rules.reads_lobes || needs_lobes,
            separates_lobes: rules.separates_lobes
                || bounce_limits.is_some_and(|it| it.limits(ray::DIFFUSE | ray::GLOSSY)),
            has_bodies,
            blurs,
            most_indirect: settings.clamp_indirect().unwrap_or(f32::INFINITY),
            photons: None,
        }
    }

    /// Has samples split their light by lobe and by light group.
    pub fn with_light_passes(self) -> Self {
        let light_passes = light_pass::GROUPS + self.contents.view.light_groups().len() + 1;
        Self { light_passes, keeps_history: true, notes_lobes: true, ..self }
    }
}

/// Room to shade one point.
#[derive(Default)]
pub(super) struct Scratch {
    pub lobes: Lobes,
    /// The share of light that goes straight through, by holes and by polished panes.
    pub passed: Color,
    pub memo: Memo,
    pub bsdf: SurfaceBsdf,
}

/// Whether shaders are asked what a surface could be like, and not what it is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Guessing {
    No,
    /// See [`State::is_guess`](scene_core::State::is_guess).
    Pictures,
    /// See [`Head::with_random_inputs`](scene_core::Head::with_random_inputs).
    AllInputs,
}

/// One thread's tools. Shaders call back into it, so all that changes is in cells.
pub(crate) struct Context<'a> {
    pub setup: PassSetup<'a>,
    /// How many more rays may be traced for shaders that were themselves reached by such rays.
    pub(super) allowance: Cell<u32>,
    /// Boxed, since they are large and taken out for each use.
    spare_scratch: RefCell<Vec<Box<Scratch>>>,
    pub(super) light_memo: Memo,
    pub(super) bodies: RefCell<BodyLists>,
    /// Room for the faces around a path's start, and for the media along a ray.
    pub(super) exits: RefCell<Vec<Hit>>,
    pub(super) track: RefCell<Track<'a>>,
    /// What steps in media have cost since this was last taken, in rays.
    pub(super) step_cost: Cell<f32>,
    /// What shaders wrote to passes at the last surface that the camera saw.
    pub(super) written: RefCell<Written>,
    /// Whether a shadow catcher's path has met anything that its unshadowed path would not.
    pub(super) may_be_shadowed: Cell<bool>,
    pub(super) is_watched: bool,
    pub(super) guessing: Guessing,
    pub watch: RefCell<Option<Watch>>,
    pub gains: RefCell<Gains>,
    pub rays: Cell<u64>,
    pub shadow_rays: Cell<u64>,
    pub faults: RefCell<Faults>,
    pub panic: RefCell<Option<Error>>,
}

impl<'a> Context<'a> {
    pub fn new(setup: PassSetup<'a>) -> Self {
        Self {
            setup,
            allowance: Cell::default(),
            spare_scratch: RefCell::default(),
            light_memo: Memo::default(),
            bodies: RefCell::default(),
            exits: RefCell::default(),
            track: RefCell::default(),
            step_cost: Cell::default(),
            written: RefCell::default(),
            may_be_shadowed: Cell::default(),
            is_watched: false,
            guessing: Guessing::No,
            watch: RefCell::default(),
            gains: RefCell::default(),
            rays: Cell::default(),
            shadow_rays: Cell::default(),
            faults: RefCell::default(),
            panic: RefCell::default(),
        }
    }

    pub fn with_watch(self, watch: Option<Watch>) -> Self {
        Self { is_watched: watch.is_some(), watch: watch.into(), ..self }
    }

    #[inline(always)]
    pub(super) fn world(&self) -> &'a World {
        &self.setup.contents.world
    }

    #[inline(always)]
    pub(super) fn material(&self, holder: u32) -> &'a MaterialRecord {
        self.setup.contents.materials.of(holder)
    }

    #[inline(always)]
    pub(super) fn with_scratch<R>(&self, work: impl FnOnce(&mut Scratch) -> R) -> R {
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

    /// How many more rays may follow one that comes after `depth` bounces.
    #[inline(always)]
    pub(super) fn rays_left_at(&self, depth: u32) -> u32 {
        self.setup.max_depth.saturating_sub(depth + 1)
    }

    /// How many more rays may follow that of a `path`.
    #[inline(always)]
    pub(super) fn rays_left(&self, path: &PathState) -> u32 {
        path.history.rays_left().map_or(self.rays_left_at(path.depth), u32::from)
    }

    #[inline]
    pub(super) fn seconds(&self, path: &PathState) -> f32 {
        self.setup.contents.view.shutter().time_at(path.time()) as f32
    }

    #[cold]
    pub(super) fn report(
        &self,
        pixel: (u32, u32),
        block: &Instance,
        kind: FaultKind,
        message: &str,
    ) {
        self.log(|journal| journal.fault(block, message));
        if !kind.is_fatal() {
            return self.faults.borrow_mut().add(block, message, pixel);
        }
        let message = match pixel {
            NO_PIXEL => format!("{message} (on the path of a photon)"),
            (x, y) => format!("{message} (at pixel {x},{y})"),
        };
        let error = Error::new(kind.error_kind(), message)
            .with_block(block)
            .with_place(block.place().cloned());
        self.panic.borrow_mut().get_or_insert(error);
    }
}

impl Context<'_> {
    pub(super) fn enter(&self, block: &Instance) {
        match self.watch.borrow_mut().as_mut() {
            Some(Watch::Profiler(profiler)) => profiler.enter(block),
            Some(Watch::Journal(journal)) => journal.enter(block),
            None => {}
        }
    }

    pub(super) fn leave(&self) {
        match self.watch.borrow_mut().as_mut() {
            Some(Watch::Profiler(profiler)) => profiler.leave(),
            Some(Watch::Journal(journal)) => journal.leave(),
            None => {}
        }
    }

    pub(super) fn observe(&self, value: Channels) {
        self.log(|journal| journal.value(&value));
    }

    /// Writes to the journal, if one is kept.
    #[inline(always)]
    pub(super) fn log(&self, write: impl FnOnce(&mut Journal)) {
        if self.is_watched
            && let Some(Watch::Journal(journal)) = self.watch.borrow_mut().as_mut()
        {
            write(journal);
        }
    }
}
