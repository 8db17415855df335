//! Regist tables, the block graph, scene files and the render view of Raymason.

mod array;
mod error;
pub mod geometry;
pub mod lobe;
mod math;
mod place;
pub mod plugin;
pub mod view;

pub use array::{AnyArray, Array, Element, ElementKind};
pub use error::{Error, ErrorKind, Result, Warning};
pub use glam::{self, Quat, Vec2, Vec3};
pub use math::{Bounds, Channels, Color, Point, Ray, Transform};
pub use place::{Place, Source};
