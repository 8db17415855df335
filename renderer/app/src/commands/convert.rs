//! `convert`: any scene or model as a scene file.

use std::path::PathBuf;

use importers::Format;
use scene_core::__private::Destination;

use super::context::Context;
use super::outcome::{Outcome, refuse_if};
use super::scene::SceneArgs;
use crate::console;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// The scene file to write. Meshes go into a binary file beside it.
    #[arg(value_name = "OUT.toml")]
    output: PathBuf,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let is_scene_file = matches!(Format::of(&self.output), Ok(Format::SceneFile));
        refuse_if(!is_scene_file, "the output is a scene file, so its name must end in .toml")?;
        Destination::new(&self.output).check()?;
        let (opened, snapshot) = self.scene.load(context.registry())?;
        snapshot.named_files().check_spared([&self.output])?;
        opened.scene.save(&self.output)?;
        Ok(console::print(self.output.display())?)
    }
}
