//! The `Geometry` role.

use crate::error::Result;
use crate::geometry::Shape;

/// Gives a shape, in its own space.
///
/// ```
/// use scene_core::prelude::*;
///
/// /// One upright triangle.
/// #[derive(Configurable)]
/// #[block(name = "sail", role = Geometry)]
/// struct Sail {
///     /// How tall it is.
///     #[param(default = 2.0, min = 0.0, unit = "m")]
///     height: f32,
/// }
///
/// impl Geometry for Sail {
///     fn shape(&self) -> Result<Shape> {
///         let corners = vec![Point::ORIGIN, Point::new(1.0, 0.0, 0.0), Point::new(0.0, self.height, 0.0)];
///         Ok(Mesh::new(corners, vec![0, 1, 2])?.into())
///     }
/// }
///
/// assert_eq!(Sail::with_defaults().shape()?.bounds().size().y, 2.0);
/// # Ok::<(), Error>(())
/// ```
pub trait Geometry: Send + Sync {
    /// The shape. It may be asked for more than once, so make a costly one in `init`.
    fn shape(&self) -> Result<Shape>;
}
