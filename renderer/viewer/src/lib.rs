//! Raymason's live page: property pages and a render region.
//!
//! A [`Viewer`] serves one scene on 127.0.0.1. Its [`Host`] says how the scene is opened, so this
//! crate knows no file format but the scene file, and no block type but the core ones.
//!
//! ```no_run
//! use std::path::Path;
//!
//! use scene_core::{Registry, Result, Scene};
//! use viewer::{Host, Opened, Options, Viewer};
//!
//! struct Teapot;
//!
//! impl Host for Teapot {
//!     fn file(&self) -> &Path {
//!         Path::new("teapot.toml")
//!     }
//!
//!     fn registry(&self) -> Result<Registry> {
//!         Registry::linked()
//!     }
//!
//!     fn open(&self, registry: &Registry) -> Result<Opened> {
//!         let (scene, warnings) = Scene::load(registry.clone(), self.file())?;
//!         Ok(Opened::new(scene).with_warnings(warnings))
//!     }
//! }
//!
//! let viewer = Viewer::start(Teapot, Options::default())?;
//! println!("{}", viewer.address());
//! viewer.run();
//! # Ok::<(), scene_core::Error>(())
//! ```

mod app;
mod autosave;
mod document;
mod hierarchy;
mod host;
mod inspect;
mod operations;
mod paint;
mod paths;
mod random;
mod save;
mod server;
mod session;
mod signal;
mod viewer;
mod watch;

pub use host::{Host, Opened, Options};
pub use viewer::Viewer;
