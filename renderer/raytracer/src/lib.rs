//! Raymason's path tracer.
//!
//! A [`Stage`] is a snapshot of a scene made ready for rays, and a [`Render`] of it takes samples
//! pass by pass, giving a [`Picture`] whenever asked. It knows the roles of blocks, never their types.
//!
//! ```
//! use raytracer::{Layer, Picture, Render, Stage};
//! use scene_core::{Result, Snapshot};
//!
//! fn with_depth(snapshot: &Snapshot) -> Result<Picture> {
//!     let stage = Stage::prepare(snapshot, 1, None)?;
//!     let mut render = Render::new(&stage, stage.options().with_layers([Layer::Depth]))?;
//!     render.finish()?;
//!     Ok(render.picture())
//! }
//! ```

mod accel;
mod bytes;
mod contents;
mod eye;
mod fault;
mod guide;
mod layer;
mod lights;
mod materials;
mod options;
mod path;
mod picture;
mod render;
mod sampling;
mod sieve;
mod stage;
mod world;

pub use fault::Fault;
pub use layer::Layer;
pub use options::{Options, Region};
pub use picture::Picture;
pub use render::{Progress, Render, RenderStats, Status};
pub use stage::{Pick, Stage, StageStats};

/// Renders the first frame of a scene as its settings say. Use a [`Render`] to hear of its faults.
pub fn render(snapshot: &scene_core::Snapshot) -> scene_core::Result<Picture> {
    let stage = Stage::prepare(snapshot, 1, None)?;
    let mut render = Render::new(&stage, stage.options())?;
    render.finish()?;
    Ok(render.picture())
}
