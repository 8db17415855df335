//! A render, a step at a time.

use std::sync::Mutex;
use std::time::Duration;

use pyo3::prelude::*;
use renderer::importers::metering_times;
use renderer::raytracer::{self, Region, Stage, Status};
use renderer::scene_core::{Error, ErrorKind, Warning};
use renderer::{Sampling, layers_for, prefer_shaders, textures};

use crate::errors::Outcome;
use crate::picture::{Meter, Parts};
use crate::pool::{self, locked};
use crate::preparing::Shot;
use crate::scene::Scene;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Request {
    samples: Option<u32>,
    seed: Option<u32>,
    passes: Vec<String>,
    region: Option<(u32, u32, u32, u32)>,
    noise: Option<f32>,
    time_limit: Option<f64>,
    learning: bool,
    photons: bool,
    denoise: bool,
    threads: Option<usize>,
}

#[pyclass(frozen, module = "raymason._native")]
pub struct Render {
    render: Mutex<raytracer::Render>,
    stage: Stage,
    request: Request,
    #[pyo3(get)]
    warnings: Vec<String>,
}

impl Request {
    fn sampling(&self) -> Result<Sampling, Error> {
        let time = self.time_limit.map(Duration::try_from_secs_f64).transpose();
        let time = time
            .map_err(|cause| Error::new(ErrorKind::OutOfRange, format!("`time_limit`: {cause}")))?;
        Ok(Sampling {
            region: self.region.map(|(x, y, width, height)| Region { x, y, width, height }),
            noise: self.noise,
            time,
            is_open_ended: self.samples.is_none() && (self.noise.is_some() || time.is_some()),
            without_learning: !self.learning,
            without_photons: !self.photons,
            layers: layers_for(&self.passes, self.denoise)?,
            ..Sampling::default()
        })
    }
}

#[pymethods]
impl Render {
    #[new]
    fn new(py: Python<'_>, scene: &Scene, shot: Shot, request: Request) -> Outcome<Self> {
        let (document, mut sampling) = (&mut *locked(py, &scene.0), request.sampling()?);
        let (render, stage, warnings) = pool::run(py, request.threads, |_| {
            let mut warnings = prefer_shaders(&mut sampling.layers, document.scene());
            let most = request.samples.or(sampling.is_open_ended.then_some(u32::MAX));
            let (stage, more) = document.prepare(&shot, &sampling.layers, most)?;
            warnings.extend(more);
            let snapshot = stage.view().snapshot();
            let mut options = sampling.options(snapshot.settings(), None)?;
            options = shot
                .size
                .into_iter()
                .fold(options, |it, (width, height)| it.with_size(width, height));
            options = request.samples.into_iter().fold(options, raytracer::Options::with_samples);
            options = request.seed.into_iter().fold(options, |it, seed| it.with_seed(seed.into()));
            Ok((raytracer::Render::new(&stage, options.never_extended())?, stage, warnings))
        })?;
        Ok(Self {
            render: render.into(),
            stage,
            request,
            warnings: document.new_warnings(warnings),
        })
    }

    /// Says whether there is more to do.
    fn step(&self, py: Python<'_>) -> Outcome<bool> {
        let render = &mut *locked(py, &self.render);
        Ok(pool::run(py, self.request.threads, |cancel| render.step(cancel))? != Status::Finished)
    }

    /// The fraction that is done, and the samples that every pixel has.
    fn progress(&self, py: Python<'_>) -> (f32, u32) {
        let progress = locked(py, &self.render).progress();
        (progress.fraction, progress.samples)
    }

    /// What has gone wrong with blocks and textures.
    fn faults(&self, py: Python<'_>) -> Vec<String> {
        let render = locked(py, &self.render);
        let gaps = render
            .has_gaps()
            .then(|| Warning::new("the time ran out before every pixel had a sample"));
        let faults = render.faults().into_iter().map(Warning::from);
        faults.chain(gaps).chain(textures::take_warnings()).map(|it| it.to_string()).collect()
    }

    fn picture<'py>(&self, py: Python<'py>) -> Outcome<(Parts<'py>, Option<Meter>)> {
        let render = &mut *locked(py, &self.render);
        let (picture, is_metered) = pool::run(py, self.request.threads, move |_| {
            Ok((render.picture(), !metering_times(self.stage.view().snapshot())?.is_empty()))
        })?;
        Ok((Parts::of(py, picture), is_metered.then(|| Meter(self.stage.clone()))))
    }
}
