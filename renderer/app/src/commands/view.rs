//! `view`: the live page.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::Subcommand;
use importers::{Format, Staging};
use raytracer::Picture;
use scene_core::__private::Destination;
use scene_core::view::RenderView;
use scene_core::{Error, Registry, Result, Scene, Warning};
use viewer::{Host, Opened, Options, Viewer};

use super::context::Context;
use super::output::{DenoiserArgs, LookArgs};
use super::scene::{SceneArgs, note_studio};
use crate::console;
use crate::exposure::{announce, suggested_exposure};
use crate::output_image::{Look, ViewTransform};

#[derive(Subcommand)]
pub enum Command {
    /// Edit a scene in the browser while it renders.
    ///
    /// Prints the page's address, and runs until it is interrupted. The scene, its textures and
    /// plugins are loaded again when they change on disk. Edits that were not saved are offered
    /// back the next time.
    View(Args),
}

#[derive(clap::Args)]
pub struct Args {
    /// Start an empty scene file, where there is none yet.
    #[arg(long)]
    new: bool,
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
    #[command(flatten)]
    denoiser: DenoiserArgs,
}

struct Opener<'a> {
    scene: SceneArgs,
    context: &'a Context,
    has_started: Cell<bool>,
    has_opened: Cell<bool>,
    /// The first error that lay in the command line, which no edit of the files would mend.
    misuse: &'a OnceCell<Error>,
    /// The stops of `--exposure`, or else those that the model's lights call for.
    exposure: Cell<f32>,
    is_metered: bool,
}

impl Opener<'_> {
    /// Applies the flags. A scene with errors of its own is opened as it is, to be mended on the page.
    fn adapt(&self, mut opened: importers::Opened, is_first: bool) -> Result<Opened> {
        let Err(failure) = self.scene.adapt(&mut opened) else {
            if is_first {
                note_studio(&opened);
            }
            self.meter(&mut opened.scene);
            return Ok(for_viewer(opened, None).with_exposure(self.exposure.get()));
        };
        let view = opened.scene.snapshot().and_then(|snapshot| RenderView::new(&snapshot, 0.0));
        let Err(own) = view else {
            _ = self.misuse.set(failure.clone());
            return Err(failure);
        };
        let own: Vec<_> = own.into_each().collect();
        let of_flags =
            failure.into_each().filter(|it| !own.iter().any(|own| is_same_error(own, it)));
        opened.warnings.extend(of_flags.map(Warning::from));
        Ok(for_viewer(opened, Some(self.scene.staging())).with_exposure(self.exposure.get()))
    }

    /// Meters the exposure. This is done only on loading, or it would cancel each edit of a light's
    /// strength.
    fn meter(&self, scene: &mut Scene) {
        if !self.is_metered {
            return;
        }
        // The page shows any error.
        let Ok(stops) = scene.snapshot_of_used([]).and_then(|it| suggested_exposure(&it)) else {
            return;
        };
        let whole = stops.unwrap_or_default();
        if self.exposure.replace(whole) != whole {
            stops.into_iter().for_each(announce);
        }
    }
}

/// Whether `of_staging` repeats `error`. Staging puts the model's name before each message.
fn is_same_error(error: &Error, of_staging: &Error) -> bool {
    of_staging.message().contains(error.message())
}

/// `staging` is what is still to be done once the scene has no error.
fn for_viewer(mut opened: importers::Opened, staging: Option<Staging>) -> Opened {
    let scene = std::mem::replace(&mut opened.scene, Scene::new(Registry::new()));
    let page =
        Opened::new(scene).with_warnings(opened.warnings.clone()).with_files(opened.files.clone());
    let Some(staging) = staging else { return page };
    page.with_finish(move |scene| {
        std::mem::swap(scene, &mut opened.scene);
        let staged = importers::stage(&mut opened, &staging);
        std::mem::swap(scene, &mut opened.scene);
        staged
    })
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
        let is_first = !self.has_opened.replace(true);
        let imported = self.scene.import(registry).inspect_err(|failure| {
            let without_flags = || importers::open(self.file(), registry, &Default::default());
            if is_first && without_flags().is_ok() {
                _ = self.misuse.set(failure.clone());
            }
        });
        let opened = self.adapt(imported?, is_first)?;
        if !self.scene.changes_scene() {
            return Ok(opened);
        }
        let (args, registry) = (self.scene.clone(), registry.clone());
        Ok(opened.with_plain_import(move || {
            let mut plain = args.import(&registry)?;
            let staging = Staging::default();
            let staging = if args.no_studio { staging.without_studio() } else { staging };
            let is_staged = importers::stage(&mut plain, &staging).is_ok();
            Ok(for_viewer(plain, (!is_staged).then_some(staging)))
        }))
    }

    fn open_saved(&self, registry: &Registry, file: &Path) -> Result<Opened> {
        self.adapt(importers::open(file, registry, &importers::Options::default())?, false)
    }

    fn plugins(&self) -> Vec<PathBuf> {
        self.context.plugins().to_vec()
    }
}

fn options(look: &LookArgs, denoiser: DenoiserArgs) -> Options {
    let mut views = ViewTransform::ALL;
    views.sort_by_key(|&view| view != look.view_transform());
    let options = views.into_iter().fold(Options::default(), |options, view| {
        let look = Look::default().with_view_transform(view);
        options.with_view(view.name(), move |linear, x, y| look.encode(linear, x, y))
    });
    options.with_model_extensions(Format::EXTENSIONS).with_denoiser(move || {
        let denoiser = denoiser.load()?;
        Ok(move |picture: &Picture, stop: &AtomicBool| denoiser.clean(picture, stop))
    })
}

fn start_scene(file: &Path, format: Format) -> Result<()> {
    let refuse = |why| Err(Error::invalid(format!("--new cannot make {}: {why}", file.display())));
    match format {
        _ if file.symlink_metadata().is_ok() => refuse("it is there already, so leave out --new"),
        Format::SceneFile => Destination::new(file).write_all(b"format = 1\n"),
        _ => refuse("a scene file's name ends in .toml"),
    }
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self::View(Args { new, no_open, port, scene, look, denoiser }) = self;
        let options = port.into_iter().fold(options(&look, denoiser), Options::with_port);
        let format = Format::of(&scene.file)?;
        if new {
            start_scene(&scene.file, format)?;
        }
        let misuse = &OnceCell::new();
        let (has_started, has_opened) = Default::default();
        let (exposure, is_metered) = (Cell::new(look.stops()), look.is_metered());
        let opener =
            Opener { scene, context, has_started, has_opened, misuse, exposure, is_metered };
        let is_missing = format == Format::SceneFile && !opener.file().exists();
        let viewer = Viewer::start(opener, options).map_err(|error| match is_missing {
            true => error.with_help("--new starts an empty scene there"),
            false => error,
        })?;
        misuse.get().cloned().map_or(Ok(()), Err)?;
        console::print(viewer.address())?;
        if !no_open && let Err(cause) = open::that_detached(viewer.ticket()?) {
            console::warn(
                &Warning::new(format!("cannot open a browser: {cause}"))
                    .with_help("open the address yourself"),
            );
        }
        std::thread::spawn(|| {
            loop {
                textures::take_warnings().iter().for_each(console::warn);
                std::thread::sleep(Duration::from_secs(1));
            }
        });
        viewer.run()
    }
}
