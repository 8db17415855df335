//! Evaluating shaders: the shading point, connectable inputs, and what a renderer provides.

mod failure;
mod head;
mod host;
mod input;
mod memo;
mod output;
mod shader;
mod state;
mod surface;
mod surface_port;

pub use failure::{FaultKind, ShadeError, ShadeResult};
pub use head::Head;
pub use host::{Host, Illumination, RayKind, Tangents};
pub use input::Input;
pub use memo::Memo;
pub use output::{InputValue, ShaderOutput};
pub use shader::Shader;
pub use state::State;
pub use surface::{Surface, SurfaceTraits};
pub use surface_port::SurfacePort;
