use crate::error::Result;
use crate::geometry::Shape;

/// Gives a shape, in its own space.
pub trait Geometry: Send + Sync {
    /// The shape. It may be asked for more than once, so make a costly one in `init`.
    fn shape(&self) -> Result<Shape>;
}
