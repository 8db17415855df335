use std::cell::Cell;
use std::collections::HashMap;
use std::ops::Range;

use super::lifetime::Lifetime;
use super::limits::{Size, check_objects};
use super::motion::Motion;
use super::plan::{NONE, Part, Target};
use super::shutter::Shutter;
use crate::block::{BlockId, Instance, Ref};
use crate::blocks::Material;
use crate::error::{Error, Result};
use crate::graph::Snapshot;
use crate::math::Transform;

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
    key: u64,
    transform: Transform,
    material: Option<Ref<Material>>,
    lifetime: Option<Range<f64>>,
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

/// Adds what a duplicator places to the plan.
pub(super) trait Resolver {
    fn object(&mut self, object: &Instance) -> Result<Target>;
    fn scene(&mut self, snapshot: &Snapshot) -> Result<Target>;
    fn material(&mut self, material: &Ref<Material>) -> Result<u32>;
    /// How many copies other duplicators have generated.
    fn generated(&self) -> u64;
}

/// What outlasts the several calls of one duplicator for one frame.
#[derive(Default)]
pub(super) struct Memory {
    /// At later times an animated block is another instance, but still the same object.
    targets: HashMap<BlockId, Target>,
    pub replacements: Vec<(String, u32)>,
    pub has_read_time: Cell<bool>,
    /// Whether the copies depend on the frame, even if the duplicator has no controller.
    pub has_read_frame: Cell<bool>,
}

/// Takes the copies of a [`Duplicator`].
pub struct Duplicates<'a> {
    resolver: &'a mut dyn Resolver,
    memory: &'a mut Memory,
    shutter: Shutter,
    moment: f32,
    /// The serial of the object that was placed last, which is nearly always the next one too.
    latest: Option<(u64, Target)>,
    size: Size,
    parts: Vec<Part>,
}

impl<'a> Duplicates<'a> {
    pub(super) fn new(
        resolver: &'a mut dyn Resolver,
        memory: &'a mut Memory,
        shutter: Shutter,
        moment: f32,
    ) -> Self {
        let (size, parts) = Default::default();
        Self { resolver, memory, shutter, moment, latest: None, size, parts }
    }

    /// The time in seconds to place the copies for.
    pub fn time(&self) -> f64 {
        self.memory.has_read_time.set(true);
        self.shutter().time_at(self.moment)
    }

    /// The stretch of time that the frame shows.
    pub fn shutter(&self) -> Shutter {
        self.memory.has_read_frame.set(true);
        self.shutter
    }

    /// Says that up to `count` copies of `object` will follow, so that too many are refused at once.
    pub fn reserve(&mut self, object: &Instance, count: u64) -> Result<()> {
        let size = self.resolve(object)?.size;
        self.size.with_parts(size, count)?;
        self.check_generated(count)?;
        self.parts.reserve(count as usize);
        Ok(())
    }

    /// Places a node with all below it, a geometry, a light, a camera or another duplicator.
    #[inline]
    pub fn place(&mut self, object: &Instance, placement: Placement) -> Result<()> {
        let target = self.resolve(object)?;
        self.push(target, placement)
    }

    /// Places the top level of another scene, without its cameras.
    ///
    /// The snapshot may be of any time: the view plays its animation.
    pub fn place_scene(&mut self, snapshot: &Snapshot, placement: Placement) -> Result<()> {
        let id = snapshot.settings().instance().id();
        let target = self.remember(id, |resolver| resolver.scene(snapshot))?;
        self.push(target, placement)
    }

    /// In all copies, puts `material` in the place of the material block called `name`.
    pub fn replace_material(&mut self, name: &str, material: &Ref<Material>) -> Result<()> {
        if self.moment == 0.0 {
            let material = self.resolver.material(material)?;
            self.memory.replacements.push((name.to_owned(), material));
        }
        Ok(())
    }

    #[inline]
    fn resolve(&mut self, object: &Instance) -> Result<Target> {
        match self.latest {
            Some((serial, target)) if serial == object.serial() => Ok(target),
            _ => {
                let target = self.remember(object.id(), |resolver| resolver.object(object))?;
                self.latest = Some((object.serial(), target));
                Ok(target)
            }
        }
    }

    fn remember(
        &mut self,
        id: BlockId,
        resolve: impl FnOnce(&mut dyn Resolver) -> Result<Target>,
    ) -> Result<Target> {
        if let Some(&target) = self.memory.targets.get(&id).filter(|_| self.moment > 0.0) {
            return Ok(target);
        }
        let target = resolve(self.resolver)?;
        self.memory.targets.insert(id, target);
        Ok(target)
    }

    fn check_generated(&self, more: u64) -> Result<()> {
        check_objects((self.resolver.generated() + self.parts.len() as u64).saturating_add(more))
    }

    fn push(&mut self, target: Target, placement: Placement) -> Result<()> {
        let Placement { key, transform, material, lifetime } = placement;
        if !transform.is_finite() {
            return Err(Error::invalid(format!("the transform of copy {key} is not finite")));
        }
        let lifetime = match lifetime {
            None => Lifetime::WHOLE,
            Some(seconds) if seconds.start <= seconds.end => {
                Lifetime::between(&seconds, self.shutter())
            }
            Some(seconds) => {
                return Err(Error::invalid(format!("copy {key} has the lifetime {seconds:?}")));
            }
        };
        self.size = self.size.with_parts(target.size, 1)?;
        self.check_generated(1)?;
        if target.size.objects > 0 && !lifetime.is_never() {
            let material =
                material.map_or(Ok(NONE), |material| self.resolver.material(&material))?;
            let motion = Motion::still(transform);
            self.parts.push(Part { key, branch: target.branch, material, motion, lifetime });
        }
        Ok(())
    }

    /// The copies in the order of their keys.
    pub(super) fn finish(mut self) -> Result<Vec<Part>> {
        self.parts.sort_unstable_by_key(|part| part.key);
        match self.parts.windows(2).find(|pair| pair[0].key == pair[1].key) {
            Some(pair) => Err(Error::invalid(format!("two copies have the key {}", pair[0].key))),
            None => Ok(self.parts),
        }
    }
}
