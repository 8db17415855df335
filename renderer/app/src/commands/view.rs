//! `view`: the live page.

use clap::Subcommand;
use scene_core::Result;

use super::context::Context;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _context: &Context) -> Result<()> {
        match self {}
    }
}
