//! The block types that read model files, and those that only imported scenes need.

mod loaded;
mod mesh_file;
mod metered_light;
mod mitsuba_tangent;
mod model;
mod overrides;
mod shared;
mod unscaled;

pub use metered_light::metering_times;
use model::Model;
pub use overrides::set_text;
