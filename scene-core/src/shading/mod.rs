//! Evaluating shaders: the shading point, connectable inputs, and what a renderer provides.

mod failure;
mod host;
mod input;
mod memo;
mod output;
mod state;
mod surface_port;

pub use failure::{FaultKind, ShadeError, ShadeResult};
pub use host::{Host, Illumination, RayKind, Tangents};
pub use input::Input;
pub use memo::Memo;
pub use output::ShaderOutput;
pub use state::{Head, State};
pub use surface_port::SurfacePort;
