//! `raymason` with no command.

use std::path::Path;

use scene_core::{Scene, Source};

use super::context::{Context, Outcome};
use crate::frames::Frames;
use crate::identity::{Contents, Files};
use crate::job::{Job, Output, Sampling, Stats};
use crate::plate::Look;
use crate::{console, signals};

pub fn run(context: &Context) -> Outcome {
    signals::install()?;
    let output = Output::new(Path::new("demo.png"), &Frames::default(), Look::default(), None)?;
    console::note("Rendering the demo. `raymason --help` lists the commands.");
    let source = Source::new("demo.toml", include_str!("../../demo.toml"));
    let (mut scene, _) = Scene::parse(context.registry().clone(), &source)?;
    let snapshot = scene.snapshot()?;
    let job = Job {
        contents: Contents::of(&scene, &Files::default(), &[])?,
        snapshot,
        output,
        sampling: Sampling::default(),
        checkpoints: None,
        quiet: false,
    };
    super::render::outcome(job.run(&mut Stats::start())?)
}
