//! The Raymason renderer, for programs that embed it, and the `raymason` command.
//!
//! A program that links its own shader crates gets the whole command line, with their types in it:
//!
//! ```no_run
//! use show_edges as _;
//!
//! fn main() -> std::process::ExitCode {
//!     renderer::main()
//! }
//! ```
//!
//! One that only wants pictures [opens](open()) a file, edits its scene, renders and [saves](save):
//!
//! ```
//! use renderer::{Look, ViewTransform, raytracer};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! std::fs::write("sail.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")?;
//!
//! let mut scene = renderer::open("sail.obj", &renderer::registry()?)?.scene;
//! for (setting, value) in [("width", 48), ("height", 32), ("samples", 4)] {
//!     scene.set(scene.settings(), setting, value)?;
//! }
//! let picture = raytracer::render(&scene.snapshot()?)?;
//! assert!(picture.rgba().iter().any(|&[_, _, _, coverage]| coverage == 1.0));
//!
//! let look = Look::default().with_view_transform(ViewTransform::Agx);
//! renderer::save(&picture, "sail.png", &look)?;
//! # assert_eq!(image::image_dimensions("sail.png")?, (48, 32));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`raytracer::Render`] takes the samples step by step instead, for progress, layers and resuming.

mod checkpoint;
mod commands;
mod console;
mod exposure;
mod farm;
mod frames;
mod identity;
mod job;
mod layers;
mod out_of_memory;
mod output_image;
mod signals;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use importers::{Opened, Options, Staging};
use output_image::{Format, OutputImage, Pace};
use raytracer::Picture;
use scene_core::__private::Destination;
use scene_core::{Error, Registry, Result};
// Named so that the linker keeps their block types.
use {media as _, nodes as _, objects as _, show_edges as _, standard as _};

pub use exposure::{suggested_exposure, suggested_exposure_of};
pub use job::Sampling;
pub use layers::{layers_for, prefer_shaders, snapshot_for};
pub use out_of_memory::Allocator;
pub use output_image::{ColorSpace, Compression, Denoiser, Encoding, Look, ViewTransform};
pub use {importers, raytracer, scene_core, textures};

/// Runs the `raymason` command on this process's arguments.
///
/// It takes the process over: it prints, sets the panic hook and the size of rayon's global pool,
/// and catches signals. After Ctrl-C it saves, and then dies of the signal.
pub fn main() -> ExitCode {
    commands::main(std::env::args_os()).into()
}

/// As [`main`], for a command that an interpreter runs. Its first word is the script, which farm jobs
/// and new crates are then told to call.
pub fn main_of_script(words: Vec<OsString>) -> u8 {
    let script = words.first().and_then(|script| std::path::absolute(script).ok());
    script.into_iter().for_each(commands::set_program);
    commands::main(words)
}

/// The built-in block types, and those of every other crate that the program links.
pub fn registry() -> Result<Registry> {
    Registry::linked()
}

/// Opens a scene file or a model, and gives it a camera and lights where it needs them.
///
/// [`importers::open`] and [`importers::stage`] are the two steps, with their options.
pub fn open(path: impl AsRef<Path>, registry: &Registry) -> Result<Opened> {
    let mut opened = importers::open(path, registry, &Options::default())?;
    importers::stage(&mut opened, &Staging::default())?;
    Ok(opened)
}

/// Fails now, before any work is done, if [`save`] could not write to `path`.
pub fn check_output(path: impl AsRef<Path>) -> Result<()> {
    Format::of(path.as_ref())?;
    Destination::new(path.as_ref()).check()
}

/// Replaces the file at `path`, whole or not at all, in the format that its extension names.
///
/// An `.exr` holds linear light and every layer. A `.png` or `.jpg` is developed with `look`. A file
/// that the picture's scene names is refused.
pub fn save(picture: &Picture, path: impl AsRef<Path>, look: &Look) -> Result<()> {
    write(picture, path.as_ref(), (look, Encoding::default()))
}

/// As [`save`], for an `.exr` in half floats, another compression or another colour space.
pub fn save_exr(picture: &Picture, path: impl AsRef<Path>, encoding: Encoding) -> Result<()> {
    let path = path.as_ref();
    if Format::of(path)? != Format::Exr {
        return Err(Error::invalid(format!("the name {} must end in .exr", path.display())));
    }
    write(picture, path, (&Look::default(), encoding))
}

fn write(picture: &Picture, path: &Path, style: (&Look, Encoding)) -> Result<()> {
    picture.inputs().check_spared([path])?;
    OutputImage::of_picture(picture).save(Destination::new(path), style, Pace::Thorough)
}
