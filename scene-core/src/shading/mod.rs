//! Evaluating shaders: the shading point, connectable inputs, and what a renderer provides.

mod conversion;
mod detached;
mod failure;
mod head;
mod host;
mod input;
mod memo;
mod outputs;
mod shader;
mod state;
mod surface;
mod surface_port;
mod texture;

pub use conversion::{InputValue, ShaderOutput};
pub use failure::{FaultKind, ShadeError, ShadeResult};
pub use head::Head;
pub use host::{Host, Illumination, ProbeHit, RayKind, ReadsRayType, Tangents};
pub use input::Input;
pub use memo::Memo;
pub(crate) use outputs::AnyOutputs;
pub use outputs::{OutputPort, Outputs};
pub use shader::Shader;
pub use state::State;
pub use surface::{Surface, SurfaceTraits};
pub use surface_port::SurfacePort;
pub use texture::{Texel, Texture};
