//! `raymason` with no command.

use std::path::Path;

use scene_core::__private::{NamedFiles, vacant_path};
use scene_core::{Result, Scene, Source};

use super::context::Context;
use super::outcome::Outcome;
use crate::frames::Frames;
use crate::identity::LoadedScene;
use crate::job::{Job, Output, Sampling, Stats, is_leftover};
use crate::output_image::{self, Look};
use crate::{console, signals};

pub fn run(context: &Context) -> Outcome {
    signals::install()?;
    console::note("Rendering the demo. `raymason --help` lists the commands.");
    let source = Source::new("demo.toml", include_str!("../../demo.toml"));
    let (mut scene, _) = Scene::parse(context.registry().clone(), &source)?;
    let snapshot = &scene.snapshot()?;
    let loaded = LoadedScene {
        scene: &scene,
        snapshot,
        sources: &[],
        edits: &[],
        started: context.started(),
    };

    // Nobody has named the output, so only the demo itself may be replaced.
    let first = Path::new("demo.png");
    let mut job =
        Job::new(&loaded, Sampling::default(), output_at(&vacant_path(first, |_| false))?)?;
    let recipe = job.recipe(1)?;
    let is_demo = |path: &Path| {
        output_image::is_finished(path, &recipe) || is_leftover(path, &NamedFiles::default())
    };
    job.output = output_at(&vacant_path(first, is_demo))?;
    Ok(job.run(&mut Stats::start())?)
}

fn output_at(path: &Path) -> Result<Output> {
    Output::new(path, &Frames::default(), Look::default(), None)
}
