//! Reads glTF, OBJ, PLY, OpenVDB and Mitsuba XML into Raymason scenes.
//!
//! [`open`] makes ordinary blocks by name, so the registry must hold the types of the `standard`
//! and `objects` crates, and of `media` for volumes. [`stage`] then adds the camera and the light that a bare model lacks.
//!
//! ```
//! use importers::{Options, Staging};
//! use scene_core::Registry;
//! use {objects as _, standard as _};
//!
//! let folder = tempfile::tempdir()?;
//! let model = folder.path().join("sail.obj");
//! std::fs::write(&model, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")?;
//!
//! let mut opened = importers::open(&model, &Registry::linked()?, &Options::default())?;
//! importers::stage(&mut opened, &Staging::default())?;
//! assert!(opened.scene.has_name("sail") && opened.scene.has_name("framing_camera"));
//! opened.scene.save(model.with_extension("toml"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate also registers the block types `mesh_file`, `model`, `metered_light`, `mitsuba_tangent` and `unscaled`.

mod blocks;
mod builder;
mod files;
mod first_release;
mod format;
mod gltf;
mod lights;
mod limits;
mod lines;
mod mentions;
mod mesh;
mod mitsuba;
mod obj;
mod open;
mod options;
mod ply;
mod recipe;
mod report;
mod scalar;
mod search;
mod stage;
mod text;
mod vdb;

pub use blocks::{metering_times, set_text};
pub use first_release::as_first_released;
pub use format::Format;
pub use open::{Opened, Provenance, open};
pub use options::Options;
pub use stage::{Staging, needs_staging, stage, stage_after};
