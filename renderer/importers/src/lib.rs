//! Reads glTF, OBJ, PLY and Mitsuba XML into Raymason scenes.
//!
//! [`open`] makes ordinary blocks by name, so the registry must hold the types of the `standard`
//! and `objects` crates. [`stage`] then adds the camera and the light that a bare model lacks.
//!
//! ```no_run
//! use importers::{Options, Staging};
//! use scene_core::Registry;
//!
//! let mut opened = importers::open("chair.glb".as_ref(), &Registry::linked()?, &Options::default())?;
//! importers::stage(&mut opened, &Staging::default())?;
//! opened.scene.save("chair.toml")?;
//! # Ok::<(), scene_core::Error>(())
//! ```
//!
//! The crate also registers the block types `mesh_file` and `model`.

mod blocks;
mod builder;
mod files;
mod format;
mod gltf;
mod lights;
mod limits;
mod lines;
mod mesh;
mod mitsuba;
mod obj;
mod open;
mod options;
mod ply;
mod recipe;
mod report;
mod scalar;
mod stage;

pub use format::Format;
pub use open::{Opened, open};
pub use options::Options;
pub use stage::{Staging, stage};
