//! Groups of parameters, and ways of reading inputs, that several blocks share.

mod normal;
mod read;
mod space;

pub use normal::{ShadingNormal, normal_or_own, tangent_frame};
pub use read::{EvalClamped, blend, estimate_mean};
pub use space::{Placement, Space};
pub use textures::{Channel, UvMap, read_uv, uv_step};
