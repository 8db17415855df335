//! What the graph must know of the rendering roles, which are defined above it and tell it so.

use std::sync::Arc;

use crate::config::{AnyRole, RoleId};
use crate::math::Channels;

/// Drives a number, a switch, a colour, a vector, a point or a rotation through time.
pub trait Controller: Send + Sync {
    /// The value at a time in seconds.
    fn value(&self, seconds: f64) -> Channels;
}

/// What a node can hold. Every geometry, light, camera and duplicator plays this role by itself.
pub trait Object: Send + Sync {}

impl<T: Send + Sync> Object for T {}

/// How blocks that play a role are treated. The role's module submits one.
pub(crate) struct RoleConduct(pub fn() -> RoleId, pub Conduct);

inventory::collect!(RoleConduct);

#[derive(Clone, Copy)]
pub(crate) enum Conduct {
    /// It fits an input. The function says whether an instance reads the shading point itself.
    Shader(fn(&super::BlockFactory, &Arc<AnyRole>) -> bool),
    /// It fits a surface port.
    Surface,
    /// A node can hold it.
    Object,
    /// It calls the blocks that it depends on, so a chain of them takes stack.
    Nests,
}

inventory::submit!(RoleConduct(RoleId::of::<dyn Controller>, Conduct::Nests));

impl Conduct {
    pub fn of(role: RoleId) -> impl Iterator<Item = Self> {
        inventory::iter::<RoleConduct>().filter(move |rule| rule.0() == role).map(|rule| rule.1)
    }
}
