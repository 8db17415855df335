//! How the graph treats the rendering roles.
//!
//! Those traits are defined in modules that import this one. Each module registers its role's class
//! with `inventory`, so that no import leads back.

use std::sync::Arc;

use crate::config::{AnyRole, RoleId};
use crate::math::Channels;

/// Drives a number, a switch, a colour, a vector, a point or a rotation through time.
///
/// ```
/// use scene_core::prelude::*;
///
/// /// Grows by one each second.
/// #[derive(Configurable)]
/// #[block(name = "stopwatch", role = Controller)]
/// struct Stopwatch;
///
/// impl Controller for Stopwatch {
///     fn value(&self, seconds: f64) -> Channels {
///         [seconds as f32; 3].into()
///     }
/// }
///
/// let mut scene = Scene::new(Registry::linked()?);
/// let mut slide = scene.registry().create("transform")?;
/// slide.set("translate", scene.registry().create("stopwatch")?)?;
/// let slide = scene.add("slide", slide)?;
/// let later = scene.snapshot()?.at(2.0)?;
/// let moved = later.get(slide)?.downcast::<scene_core::NodeTransform>().unwrap();
/// assert_eq!(moved.matrix().translation(), Vec3::splat(2.0));
/// # Ok::<(), Error>(())
/// ```
pub trait Controller: Send + Sync {
    /// The value at a time in seconds.
    fn value(&self, seconds: f64) -> Channels;
}

/// What a node can hold. Every geometry, light, camera and duplicator plays this role by itself.
pub trait Object: Send + Sync {}

impl<T: Send + Sync> Object for T {}

/// Puts a role in a class. A role may be in several.
pub(crate) struct RoleClassEntry(pub fn() -> RoleId, pub RoleClass);

inventory::collect!(RoleClassEntry);

/// What playing a role means to the graph.
#[derive(Clone, Copy)]
pub(crate) enum RoleClass {
    /// It fits an input. The function says whether an instance reads the shading point itself.
    Shader(fn(&super::BlockFactory, &Arc<AnyRole>) -> bool),
    /// It fits a surface port.
    Surface,
    /// A node can hold it.
    Object,
    /// It calls the blocks that it depends on, so a chain of them takes stack.
    Recursive,
}

inventory::submit!(RoleClassEntry(RoleId::of::<dyn Controller>, RoleClass::Recursive));

impl RoleClass {
    pub fn of(role: RoleId) -> impl Iterator<Item = Self> {
        inventory::iter::<RoleClassEntry>().filter(move |rule| rule.0() == role).map(|rule| rule.1)
    }
}
