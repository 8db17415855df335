//! The options of a render, and their limits.

use std::ops::Range;
use std::time::Duration;

use scene_core::{Error, ErrorKind, Result, Settings, Transform};

use crate::layer::Layer;

const LONGEST_SIDE: u32 = 1 << 16;
const MOST_PIXELS: u64 = 1 << 28;

/// A rectangle of pixels, counted from the top left of the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// How many columns.
    pub width: u32,
    /// How many rows.
    pub height: u32,
}

/// Roulette ends paths over surfaces long before this. In a thick white cloud it ends none, and a
/// limit of a few hundred would darken that.
pub(crate) const DEFAULT_MAX_DEPTH: u32 = 16_384;

/// How paths are followed. Both give the same picture in the end, but for the caustics that only photons find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Integrator {
    /// Many paths at a time, learning where the light comes from.
    #[default]
    Wavefront,
    /// One path at a time, with no learning and no photons. It is slow, and simple enough to check the other by.
    Reference,
}

/// What to render of a [`Stage`](crate::Stage), and how well.
///
/// Start from [`Stage::options`](crate::Stage::options) to follow the scene's settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    size: (u32, u32),
    samples: Range<u32>,
    seed: u64,
    max_depth: Option<u32>,
    region: Option<Region>,
    crop: Option<[f32; 4]>,
    noise: Option<f32>,
    time_limit: Option<Duration>,
    layers: Vec<Layer>,
    pub(crate) camera: Option<String>,
    pub(crate) camera_transform: Option<Transform>,
    integrator: Integrator,
    learning: bool,
    photons: bool,
    pub(crate) may_be_extended: bool,
    pub(crate) step_time: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            size: (640, 480),
            samples: 0..64,
            seed: 0,
            max_depth: None,
            region: None,
            crop: None,
            noise: None,
            time_limit: None,
            layers: Vec::new(),
            camera: None,
            camera_transform: None,
            integrator: Integrator::default(),
            learning: true,
            photons: true,
            may_be_extended: true,
            step_time: Duration::from_millis(500),
        }
    }
}

impl Options {
    /// The size, crop, samples, seed and depth that a scene's settings give.
    pub fn from_settings(settings: &Settings) -> Self {
        Self { crop: settings.crop(), ..Self::default() }
            .with_size(settings.width(), settings.height())
            .with_samples(settings.samples())
            .with_seed(settings.seed().into())
            .with_max_depth(settings.max_depth())
    }

    /// Sets the settings' crop aside.
    pub fn without_crop(self) -> Self {
        Self { crop: None, ..self }
    }

    pub(crate) fn longest_path(&self) -> u32 {
        self.max_depth.unwrap_or(DEFAULT_MAX_DEPTH)
    }

    /// The size of the whole picture, at most 65,536 pixels a side.
    pub fn with_size(self, width: u32, height: u32) -> Self {
        Self { size: (width, height), ..self }
    }

    /// How many samples each pixel takes.
    pub fn with_samples(self, count: u32) -> Self {
        let first = self.samples.start;
        self.with_sample_range(first..first.saturating_add(count))
    }

    /// Takes this part of each pixel's sequence of samples, for a render split among machines.
    pub fn with_sample_range(self, samples: Range<u32>) -> Self {
        Self { samples, ..self }
    }

    /// Each seed gives other noise.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The most segments in a path: 1 shows only what shines, and 2 adds direct light. `None` is 16,384.
    pub fn with_max_depth(self, max_depth: Option<u32>) -> Self {
        Self { max_depth, ..self }
    }

    /// Renders only this part of the picture.
    pub fn with_region(self, region: Region) -> Self {
        Self { region: Some(region), ..self }
    }

    /// Stops sampling each part of the picture once its relative error is down to `level`, such as
    /// 0.01. The sample count is then the most that a pixel takes.
    pub fn with_noise(self, level: f32) -> Self {
        Self { noise: Some(level), ..self }
    }

    /// Stops after rendering for this long. That may leave [gaps](crate::Render::has_gaps).
    pub fn with_time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Looks through the camera of this name, or the one that the node of this name holds.
    pub fn with_camera(self, name: &str) -> Self {
        Self { camera: Some(name.to_owned()), ..self }
    }

    /// Holds the camera still at this transform from its space to the world's.
    pub fn with_camera_transform(self, transform: Transform) -> Self {
        Self { camera_transform: Some(transform), ..self }
    }

    /// Records these layers beside the picture, each once.
    pub fn with_layers(mut self, layers: impl IntoIterator<Item = Layer>) -> Self {
        self.layers.clear();
        for layer in layers {
            if !self.layers.contains(&layer) {
                self.layers.push(layer);
            }
        }
        self
    }

    /// Whether sampling learns where light comes from, as it does unless told otherwise. Without
    /// that, pictures are noisier but no pixel depends on another.
    pub fn with_learning(self, learning: bool) -> Self {
        Self { learning, ..self }
    }

    /// Whether photons help to find caustics, as they do unless told otherwise. Without them nothing is
    /// blurred, but the caustics of small lights are speckles, and those of point lights are missing.
    pub fn with_photons(self, photons: bool) -> Self {
        Self { photons, ..self }
    }

    /// For a render that is never saved and given more samples. Its last pass then takes no notes
    /// for a next one, and its picture is the same.
    #[doc(hidden)]
    pub fn never_extended(self) -> Self {
        Self { may_be_extended: false, ..self }
    }

    /// How paths are followed.
    pub fn with_integrator(self, integrator: Integrator) -> Self {
        Self { integrator, ..self }
    }

    /// About the longest that [`Render::step`](crate::Render::step) runs. The picture is the same.
    pub fn with_step_time(self, step_time: Duration) -> Self {
        Self { step_time, ..self }
    }

    /// The width and height of the whole picture.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// How many samples each pixel takes.
    pub fn samples(&self) -> u32 {
        self.samples.len() as u32
    }

    /// Which samples each pixel takes.
    pub fn sample_range(&self) -> Range<u32> {
        self.samples.clone()
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The most segments in a path, if that was set.
    pub fn max_depth(&self) -> Option<u32> {
        self.max_depth
    }

    /// The part that is rendered: the region that was given, or else the crop or the whole picture.
    pub fn region(&self) -> Region {
        self.region.unwrap_or_else(|| {
            let [left, top, right, bottom] = self.crop.unwrap_or([0.0, 0.0, 1.0, 1.0]);
            let span = |from: f32, to: f32, side: u32| {
                let [start, end] = [from, to].map(|edge| (edge * side as f32).round() as u32);
                let start = start.min(side.saturating_sub(1));
                (start, end.saturating_sub(start).max(1))
            };
            let ((x, width), (y, height)) =
                (span(left, right, self.size.0), span(top, bottom, self.size.1));
            Region { x, y, width, height }
        })
    }

    /// The relative error at which sampling stops, if there is one.
    pub fn noise(&self) -> Option<f32> {
        self.noise
    }

    /// The time after which sampling stops, if there is one.
    pub fn time_limit(&self) -> Option<Duration> {
        self.time_limit
    }

    /// The layers that are recorded beside the picture.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// How paths are followed.
    pub fn integrator(&self) -> Integrator {
        self.integrator
    }

    /// Whether sampling learns, which that of the reference integrator never does.
    pub fn is_learning(&self) -> bool {
        self.learning && self.integrator == Integrator::Wavefront
    }

    /// Whether photons may be sent, which they never are for the reference integrator.
    pub fn has_photons(&self) -> bool {
        self.photons && self.integrator == Integrator::Wavefront
    }

    /// Whether noisy pixels take more paths for each sample, as they do if it is the time or the
    /// noise that ends the render.
    pub(crate) fn is_adaptive(&self) -> bool {
        self.is_learning() && (self.noise.is_some() || self.time_limit.is_some())
    }

    pub(crate) fn check(&self) -> Result<()> {
        let ((across, down), Region { x, y, width, height }) = (self.size, self.region());
        let fits = |start: u32, length: u32, side: u32| {
            length > 0 && start < side && length <= side - start
        };
        let (kind, message) = if across.min(down) == 0 || across.max(down) > LONGEST_SIDE {
            (
                ErrorKind::Limit,
                format!("a picture is 1 to {LONGEST_SIDE} pixels a side, not {across}x{down}"),
            )
        } else if !fits(x, width, across) || !fits(y, height, down) {
            let region = format!("{x},{y},{width},{height}");
            (
                ErrorKind::OutOfRange,
                format!("the region {region} is empty or not inside the {across}x{down} picture"),
            )
        } else if u64::from(width) * u64::from(height) > MOST_PIXELS {
            (
                ErrorKind::Limit,
                format!(
                    "{width}x{height} is more than the {MOST_PIXELS} pixels that one render can hold"
                ),
            )
        } else if self.samples.is_empty() {
            (ErrorKind::OutOfRange, "a render needs at least one sample".to_owned())
        } else if self.max_depth == Some(0) {
            (ErrorKind::OutOfRange, "a path needs at least one segment".to_owned())
        } else if let Some(level) = self.noise.filter(|level| !(level.is_finite() && *level > 0.0))
        {
            (ErrorKind::OutOfRange, format!("the noise level must be above 0, not {level}"))
        } else if self.camera_transform.is_some_and(|transform| transform.inverse().is_none()) {
            (
                ErrorKind::OutOfRange,
                "the camera's transform flattens space or is not finite".to_owned(),
            )
        } else {
            return Ok(());
        };
        Err(Error::new(kind, message))
    }
}
