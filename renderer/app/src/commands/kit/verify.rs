//! `verify`: runs the `verify` crate's checks on block types.

use std::path::PathBuf;

use scene_core::{Error, Registry, Result};
use verify::Verifier;

use super::swatch;
use crate::console;

#[derive(clap::Args)]
pub struct Args {
    /// The block type
    #[arg(value_name = "TYPE", required_unless_present = "all")]
    type_name: Option<String>,
    /// Verify every registered type
    #[arg(long, conflicts_with_all = ["type_name", "set", "swatch"])]
    all: bool,
    /// Hold a parameter at a value, written as in a scene file
    #[arg(long, value_name = "PARAM=VALUE")]
    set: Vec<String>,
    /// How many sets of parameters to draw, after the defaults
    #[arg(long, value_name = "N", default_value_t = 16)]
    draws: u32,
    /// Draw other values
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Also render the type to this picture, at its defaults and what --set gives
    #[arg(long, value_name = "PICTURE")]
    swatch: Option<PathBuf>,
}

impl Args {
    pub fn run(self, registry: &Registry) -> Result<()> {
        let verifier = Verifier::new(registry.clone()).with_draws(self.draws).with_seed(self.seed);
        let verifier =
            self.set.iter().fold(verifier, |verifier, assignment| verifier.with_fixed(assignment));
        let verify = |name| console::print(verifier.run(name)?);
        let Some(name) = &self.type_name else {
            return Error::all(
                registry.factories().filter_map(|factory| verify(factory.name()).err()),
            );
        };
        // The picture comes first, since it helps most when the checks fail.
        let drawn =
            self.swatch.as_deref().map(|path| swatch::write(registry, name, &self.set, path));
        verify(name).and(drawn.unwrap_or(Ok(())))
    }
}
