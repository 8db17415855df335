//! `check`: reports the errors and warnings of a scene without rendering it.

use rayon::prelude::*;
use raytracer::{Region, Render, Stage};
use scene_core::{Error, Result, Snapshot, Warning};

use super::context::Context;
use super::scene::SceneArgs;
use crate::console::{self, counted};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let (opened, snapshot) = self.scene.load(context.registry())?;
        let unused = opened.scene.unused();
        for &id in &unused {
            let warning = Warning::new("nothing uses this block").with_block(snapshot.get(id)?);
            console::warn(&warning.with_place(opened.scene.block(id)?.place().cloned()));
        }
        Error::all(
            textures::pictures().par_iter().filter_map(|it| it.check().err()).collect::<Vec<_>>(),
        )?;
        let stage = prepare(&snapshot, 1)?;
        let of_pictures = textures::take_warnings();
        of_pictures.iter().for_each(console::warn);
        Render::check(
            &stage,
            &stage.options().with_region(Region { x: 0, y: 0, width: 1, height: 1 }),
        )?;
        let warnings = opened.warnings.len()
            + snapshot.warnings().len()
            + unused.len()
            + of_pictures.len()
            + stage.warnings().len();
        console::print(format_args!(
            "{}: no errors, {} ({}, {}, {})",
            self.scene.file.display(),
            counted(warnings, "warning"),
            counted(opened.scene.block_count(), "block"),
            counted(stage.stats().objects, "object"),
            counted(stage.stats().lights, "light"),
        ))
    }
}

/// Makes a frame ready for rays, and prints the warnings.
pub fn prepare(snapshot: &Snapshot, frame: u32) -> Result<Stage> {
    let stage = Stage::prepare(snapshot, frame.into(), None)?;
    stage.warnings().iter().for_each(console::warn);
    Ok(stage)
}
