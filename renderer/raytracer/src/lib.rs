//! Raymason's path tracer.
//!
//! A [`Stage`] is a snapshot of a scene made ready for rays, and a [`Render`] of it takes samples
//! pass by pass, giving a [`Picture`] whenever asked. It knows the roles of blocks, never their types.
//!
//! ```
//! use raytracer::{Layer, Render, Stage};
//! use scene_core::{Registry, Scene, Source};
//! use {objects as _, standard as _};
//!
//! let text = r#"
//!     format = 1
//!     [blocks]
//!     eye = { type = "node", object.type = "perspective_camera", transform.translate = [0, 0, 5] }
//!     ball = { type = "node", object = { type = "sphere", radius = 1 } }
//!     sky = { type = "environment_light" }
//! "#;
//! let (mut scene, _) = Scene::parse(Registry::linked()?, &Source::new("ball.toml", text))?;
//! let stage = Stage::prepare(&scene.snapshot()?, 1, None)?;
//! let options = stage.options().with_size(9, 9).with_samples(4).with_layers([Layer::Depth]);
//! let mut render = Render::new(&stage, options)?;
//! render.finish()?;
//!
//! let picture = render.picture();
//! let depth = picture.layer(&Layer::Depth).unwrap();
//! assert!((depth[depth.len() / 2] - 4.0).abs() < 1e-3);
//! # Ok::<(), scene_core::Error>(())
//! ```

mod accel;
mod block_graph;
mod bytes;
mod camera;
mod composite;
mod contents;
#[doc(hidden)]
pub mod cryptomatte;
mod fault;
mod filter;
mod glossy_table;
mod guide;
mod integrator;
mod layer;
mod lighting;
mod lights;
mod materials;
mod media;
mod metadata;
mod options;
mod photons;
mod picture;
mod profile;
mod projection;
mod render;
mod sampling;
mod simd;
mod stage;
mod world;

#[doc(hidden)]
pub use composite::Composite;
pub use fault::Fault;
pub use layer::Layer;
pub use metadata::{Manifest, Metadata};
pub use options::{Integrator, Options, Region};
pub use picture::{Picture, PictureParts};
pub use profile::{BlockCost, Profile};
pub use render::{Channel, Progress, Render, RenderStats, Status};
pub use stage::{Pick, Stage, StageStats};

/// Renders the first frame of a scene as its settings say. Use a [`Render`] to hear of its faults.
pub fn render(snapshot: &scene_core::Snapshot) -> scene_core::Result<Picture> {
    let stage = Stage::prepare(snapshot, 1, None)?;
    let mut render = Render::new(&stage, stage.options())?;
    render.finish()?;
    Ok(render.picture())
}
