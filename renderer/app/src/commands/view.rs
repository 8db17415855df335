//! `view`: the live page.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use scene_core::{Registry, Result, Warning};
use viewer::{Host, Opened, Options, Viewer};

use super::context::Context;
use super::output::LookArgs;
use super::scene::SceneArgs;
use crate::console;

#[derive(Subcommand)]
pub enum Command {
    /// Edit a scene in the browser while it renders.
    ///
    /// Prints the page's address, and runs until it is interrupted. The scene, its textures and
    /// plugins are loaded again when they change on disk.
    View(Args),
}

#[derive(clap::Args)]
pub struct Args {
    /// Do not open the browser.
    #[arg(long)]
    no_open: bool,
    /// Listen on this port of 127.0.0.1 [default: any free one].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    port: Option<u16>,
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    look: LookArgs,
}

struct Opener<'a> {
    scene: SceneArgs,
    context: &'a Context,
    has_started: Cell<bool>,
}

impl Host for Opener<'_> {
    fn file(&self) -> &Path {
        &self.scene.file
    }

    fn registry(&self) -> Result<Registry> {
        if self.has_started.replace(true) {
            self.context.load_registry()
        } else {
            Ok(self.context.registry().clone())
        }
    }

    fn open(&self, registry: &Registry) -> Result<Opened> {
        let opened = self.scene.open(registry)?;
        Ok(Opened::new(opened.scene).with_warnings(opened.warnings).with_files(opened.files))
    }

    fn plugins(&self) -> Vec<PathBuf> {
        self.context.plugins().to_vec()
    }
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self::View(Args { no_open, port, scene, look }) = self;
        let look = look.look();
        let options =
            Options::default().with_display(move |linear, x, y| look.encode(linear, x, y));
        let options = port.into_iter().fold(options, Options::with_port);
        let viewer =
            Viewer::start(Opener { scene, context, has_started: Cell::new(false) }, options)?;
        console::print(viewer.address())?;
        if !no_open && let Err(cause) = open::that_detached(viewer.address()) {
            console::warn(
                &Warning::new(format!("cannot open a browser: {cause}"))
                    .with_help("open the address yourself"),
            );
        }
        viewer.run()
    }
}
