//! The parts that a block can play in a render. Each is an ordinary trait.

mod camera;
mod geometry;
mod light;

pub use camera::{Camera, CameraQuery};
pub use geometry::Geometry;
pub use light::{Light, LightExtent, LightKind, LightQuery, LightSample};

use crate::block::{Conduct, RoleConduct};
pub use crate::block::{Controller, Object};
use crate::config::RoleId;
pub use crate::shading::{Shader, Surface, SurfaceTraits};

inventory::submit!(RoleConduct(RoleId::of::<dyn Camera>, Conduct::Object));
inventory::submit!(RoleConduct(RoleId::of::<dyn Light>, Conduct::Object));
inventory::submit!(RoleConduct(RoleId::of::<dyn Geometry>, Conduct::Object));
inventory::submit!(RoleConduct(RoleId::of::<dyn Geometry>, Conduct::Nests));
