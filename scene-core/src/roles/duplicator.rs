//! The `Duplicator` role, which instances other objects.

use std::ops::Range;

use super::shutter::Shutter;
use crate::block::{Instance, Ref, RoleClass, RoleClassEntry};
use crate::blocks::Material;
use crate::config::RoleId;
use crate::error::Result;
use crate::graph::Snapshot;
use crate::math::Transform;

inventory::submit!(RoleClassEntry(RoleId::of::<dyn Duplicator>, RoleClass::Object));

/// The role of a block that places other objects, in the space of the node that holds it.
///
/// ```
/// use scene_core::AnyRole;
/// use scene_core::prelude::*;
///
/// /// Places an object again and again along X.
/// #[derive(Configurable)]
/// #[block(name = "row", version = 1, role = Duplicator)]
/// struct Row {
///     /// What is placed.
///     #[param(holds)]
///     object: Ref<AnyRole>,
///     /// How many copies there are.
///     count: u32,
/// }
///
/// impl Duplicator for Row {
///     fn generate(&self, out: &mut Duplicates) -> Result<()> {
///         out.reserve(self.object.instance(), self.count.into())?;
///         (0..self.count).try_for_each(|copy| {
///             let step = Transform::from_translation(Vec3::X * copy as f32);
///             out.place(self.object.instance(), Placement::new(copy.into()).with_transform(step))
///         })
///     }
/// }
/// ```
pub trait Duplicator: Send + Sync {
    /// Places all copies as they are at [`Duplicates::time`], the same way on every call.
    ///
    /// It is called anew for each frame. For motion blur it is also called at further times of the
    /// shutter, if the block is animated or asks for the time.
    fn generate(&self, out: &mut Duplicates) -> Result<()>;
}

/// Where and when one copy is.
#[derive(Clone, Debug)]
pub struct Placement {
    pub(crate) key: u64,
    pub(crate) transform: Transform,
    pub(crate) material: Option<Ref<Material>>,
    pub(crate) lifetime: Option<Range<f64>>,
}

impl Placement {
    /// A copy at the origin. `key` tells it from the duplicator's other copies at all times,
    /// whichever of them exist and in whatever order they are placed.
    #[inline]
    pub fn new(key: u64) -> Self {
        Self { key, transform: Transform::IDENTITY, material: None, lifetime: None }
    }

    /// Moves the copy.
    #[inline]
    pub fn with_transform(self, transform: Transform) -> Self {
        Self { transform, ..self }
    }

    /// Gives every shape in the copy this material, in place of its own.
    pub fn with_material(self, material: Ref<Material>) -> Self {
        Self { material: Some(material), ..self }
    }

    /// Shows the copy only for these seconds.
    ///
    /// Place it at all times of a [shutter](Duplicates::shutter) that it lives in, even before its
    /// birth and after its death: its path is then known right up to both.
    #[inline]
    pub fn with_lifetime(self, seconds: Range<f64>) -> Self {
        Self { lifetime: Some(seconds), ..self }
    }
}

/// Receives the copies: the view's collector, or in a plugin a forwarder to the host's.
pub(crate) trait CopySink {
    fn time(&self) -> f64;
    fn shutter(&self) -> Shutter;
    fn reserve(&mut self, object: &Instance, count: u64) -> Result<()>;
    fn place(&mut self, object: &Instance, placement: Placement) -> Result<()>;
    fn place_scene(&mut self, snapshot: &Snapshot, placement: Placement) -> Result<()>;
    fn replace_material(&mut self, name: &str, material: &Ref<Material>) -> Result<()>;
}

/// Takes the copies of a [`Duplicator`].
pub struct Duplicates<'a>(pub(crate) &'a mut dyn CopySink);

impl Duplicates<'_> {
    /// The time in seconds to place the copies for.
    pub fn time(&self) -> f64 {
        self.0.time()
    }

    /// The stretch of time that the frame shows.
    pub fn shutter(&self) -> Shutter {
        self.0.shutter()
    }

    /// Says that up to `count` copies of `object` will follow, so that too many are refused at once.
    pub fn reserve(&mut self, object: &Instance, count: u64) -> Result<()> {
        self.0.reserve(object, count)
    }

    /// Places a node with all below it, a geometry, a light, a camera or another duplicator.
    #[inline]
    pub fn place(&mut self, object: &Instance, placement: Placement) -> Result<()> {
        self.0.place(object, placement)
    }

    /// Places the top level of another scene, without its cameras.
    ///
    /// The snapshot may be of any time: the view plays its animation.
    pub fn place_scene(&mut self, snapshot: &Snapshot, placement: Placement) -> Result<()> {
        self.0.place_scene(snapshot, placement)
    }

    /// In all copies, puts `material` in the place of the material block called `name`.
    pub fn replace_material(&mut self, name: &str, material: &Ref<Material>) -> Result<()> {
        self.0.replace_material(name, material)
    }
}
