//! The parts that a block can play in a render. Each is an ordinary trait.

mod camera;
mod duplicator;
mod filter;
mod geometry;
mod light;
mod medium;
mod shutter;

pub use camera::{Camera, CameraQuery};
pub(crate) use duplicator::CopySink;
pub use duplicator::{Duplicates, Duplicator, Placement};
pub use filter::Filter;
pub use geometry::Geometry;
pub use light::{Light, LightExtent, LightKind, LightQuery, LightSample};
pub use medium::{Coefficients, Medium};
pub use shutter::Shutter;

pub use crate::block::{Controller, Object};
use crate::block::{RoleClass, RoleClassEntry};
use crate::config::RoleId;
pub use crate::shading::{Shader, Surface, SurfaceTraits};

inventory::submit!(RoleClassEntry(RoleId::of::<dyn Camera>, RoleClass::Object));
inventory::submit!(RoleClassEntry(RoleId::of::<dyn Light>, RoleClass::Object));
inventory::submit!(RoleClassEntry(RoleId::of::<dyn Geometry>, RoleClass::Object));
inventory::submit!(RoleClassEntry(RoleId::of::<dyn Geometry>, RoleClass::Recursive));
