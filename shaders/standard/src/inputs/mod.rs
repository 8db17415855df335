//! Groups of parameters, and ways of reading inputs, that several blocks share.

mod channel;
mod normal;
mod read;
mod space;
mod uv;

pub use channel::Channel;
pub use normal::{ShadingNormal, normal_or_own, tangent_frame};
pub use read::{Share, blend, typical};
pub use space::{Placement, Space};
pub use uv::{UvMap, read_uv, uv_step};
