//! `graph`: a scene's blocks and connections, for Graphviz.

use scene_core::Result;

use super::context::Context;
use super::scene::{SceneArgs, note_studio};
use crate::console;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let opened = self.scene.open(context.registry())?;
        opened.warnings.iter().for_each(console::warn);
        note_studio(&opened);
        console::print(opened.scene.to_graphviz())
    }
}
