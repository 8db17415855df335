//! The parts that a block can play in a render. Each is an ordinary trait.

mod camera;
mod light;
mod surface;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use glam::Vec3;

pub use camera::{Camera, CameraQuery};
pub use light::{Light, LightExtent, LightKind, LightQuery, LightSample};
pub use surface::{Surface, SurfaceTraits};

use crate::block::BlockFactory;
use crate::config::{AnyRole, RoleId};
use crate::error::Result;
use crate::geometry::Shape;
use crate::math::{Channels, Color};
use crate::shading::{ShadeResult, ShaderOutput, State};
use crate::view::Duplicator;

/// Gives a number, a colour or a vector at each shading point.
pub trait Shader<T: ShaderOutput>: Send + Sync {
    /// The value at `state`.
    fn eval(&self, state: &State) -> ShadeResult<T>;

    /// Whether it reads `state` itself. One that only passes it on to its inputs can say `false`,
    /// and is then folded into a constant whenever they are constant.
    fn varies(&self) -> bool {
        true
    }
}

/// Gives a shape, in its own space.
pub trait Geometry: Send + Sync {
    /// The shape. It may be asked for more than once, so make a costly one in `init`.
    fn shape(&self) -> Result<Shape>;
}

/// Drives a number, a switch, a colour, a vector, a point or a rotation through time.
pub trait Controller: Send + Sync {
    /// The value at a time in seconds.
    fn value(&self, seconds: f64) -> Channels;
}

/// What a node can hold. Every geometry, light, camera and duplicator plays this role by itself.
pub trait Object: Send + Sync {}

impl<T: Send + Sync> Object for T {}

pub(crate) fn shader_roles() -> [RoleId; 3] {
    [
        RoleId::of::<dyn Shader<f32>>(),
        RoleId::of::<dyn Shader<Color>>(),
        RoleId::of::<dyn Shader<Vec3>>(),
    ]
}

pub(crate) fn object_roles() -> [RoleId; 4] {
    [
        RoleId::of::<dyn Duplicator>(),
        RoleId::of::<dyn Geometry>(),
        RoleId::of::<dyn Light>(),
        RoleId::of::<dyn Camera>(),
    ]
}

/// The roles whose blocks call those that they depend on.
pub(crate) fn nesting_roles() -> impl Iterator<Item = RoleId> {
    let others =
        [RoleId::of::<dyn Surface>(), RoleId::of::<dyn Geometry>(), RoleId::of::<dyn Controller>()];
    shader_roles().into_iter().chain(others)
}

/// Whether `object` is a shader whose result depends on its inputs alone.
pub(crate) fn ignores_state(factory: &BlockFactory, object: &Arc<AnyRole>) -> bool {
    fn varies<T: ShaderOutput>(factory: &BlockFactory, object: &Arc<AnyRole>) -> bool {
        let shader = factory.cast::<dyn Shader<T>>(object);
        shader.is_some_and(|shader| {
            catch_unwind(AssertUnwindSafe(|| shader.varies())).unwrap_or(true)
        })
    }
    factory.is_shader()
        && !(varies::<f32>(factory, object)
            || varies::<Color>(factory, object)
            || varies::<Vec3>(factory, object))
}
