//! `verify` and `new`: the commands for writing block types.

mod from_spdl;
mod new;
mod package;
mod spdl;
mod swatch;
mod vendor;
mod verify;

use clap::Subcommand;
use scene_core::Result;

use super::context::Context;

#[derive(Subcommand)]
pub enum Command {
    /// Writes a shader crate, with a test and a scene, ready to build
    New(new::Args),
    /// Tests a block type: for panics and NaN, saving, sampling and energy
    Verify(verify::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::New(args) => args.run(context.registry()),
            Self::Verify(args) => args.run(context.registry()),
        }
    }
}
