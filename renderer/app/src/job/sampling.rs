//! Which samples a job takes.

use std::ops::Range;
use std::time::Duration;

use raytracer::{Integrator, Layer, Options, Region};
use scene_core::{Error, Result, Settings};

use crate::identity::{Contents, digest};

/// The most samples of a render that is meant to stop at a noise level or a time.
const OPEN_ENDED_SAMPLES: u32 = 1 << 20;
/// Progress is shown and checkpoints are written between steps.
const STEP_TIME: Duration = Duration::from_millis(250);

/// What the command line adds to the scene's settings.
#[derive(Default)]
#[doc(hidden)]
pub struct Sampling {
    pub region: Option<Region>,
    /// Counted from 0.
    pub range: Option<Range<u32>>,
    pub noise: Option<f32>,
    pub time: Option<Duration>,
    /// Whether only `noise` or `time` ends the render, and not the scene's sample count.
    pub is_open_ended: bool,
    pub without_learning: bool,
    pub without_photons: bool,
    pub integrator: Integrator,
    pub layers: Vec<Layer>,
}

impl Sampling {
    /// The samples a pixel of the whole render, of which this job may take a range.
    pub fn total(&self, settings: &Settings) -> u32 {
        if self.is_open_ended { OPEN_ENDED_SAMPLES } else { settings.samples() }
    }

    /// A hash of what all frames and parts of a job have in common.
    pub(crate) fn job_id(&self, contents: &Contents, settings: &Settings) -> String {
        let Self { noise, time, without_learning, .. } = self;
        let layers: Vec<_> = self.layers.iter().map(Layer::name).collect();
        let (scene, total) = (contents.digest(), self.total(settings));
        let method = match self.integrator {
            Integrator::Wavefront if self.without_photons => format!("{without_learning} alone"),
            Integrator::Wavefront => without_learning.to_string(),
            other => format!("{other:?}"),
        };
        digest(format!("{scene} {total} {noise:?} {time:?} {method} {layers:?}"))
    }

    pub fn options(
        &self,
        settings: &Settings,
        checkpoint_interval: Option<Duration>,
    ) -> Result<Options> {
        let total = self.total(settings);
        let range = self.range.clone().unwrap_or(0..total);
        if range.end > total {
            let message =
                format!("--sample-range ends at {}, but the render has {total} samples", range.end);
            return Err(
                Error::invalid(message).with_help("give --samples the count of the whole render")
            );
        }
        let mut options = Options::from_settings(settings)
            .with_sample_range(range)
            .with_layers(self.layers.iter().cloned())
            .with_integrator(self.integrator)
            .with_learning(!self.without_learning)
            .with_photons(!self.without_photons)
            .with_step_time(
                checkpoint_interval.map_or(STEP_TIME, |interval| interval.min(STEP_TIME)),
            );
        options = self.region.into_iter().fold(options, Options::with_region);
        options = self.noise.into_iter().fold(options, Options::with_noise);
        Ok(self.time.into_iter().fold(options, Options::with_time_limit))
    }
}
