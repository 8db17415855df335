//! Checks and counts what a duplicator places.

use std::cell::Cell;
use std::collections::HashMap;

use super::lifetime::Lifetime;
use super::limits::{Size, check_objects};
use super::motion::Motion;
use super::plan::{NONE, Part, Target};
use crate::block::{BlockId, Instance, Ref};
use crate::blocks::Material;
use crate::error::{Error, Result};
use crate::graph::Snapshot;
use crate::roles::{CopySink, Placement, Shutter};

/// Adds what a duplicator places to the plan.
pub trait Resolver {
    fn object(&mut self, object: &Instance) -> Result<Target>;
    fn scene(&mut self, snapshot: &Snapshot) -> Result<Target>;
    fn material(&mut self, material: &Ref<Material>) -> Result<u32>;
    /// How many copies other duplicators have generated.
    fn generated(&self) -> u64;
}

/// What is kept between the calls of one duplicator at different times of one shutter.
#[derive(Default)]
pub struct CallState {
    /// At later times an animated block is another instance, but still the same object.
    targets: HashMap<BlockId, Target>,
    pub replacements: HashMap<String, u32>,
    pub has_read_time: Cell<bool>,
    /// Whether the copies depend on the frame, even if the duplicator has no controller.
    pub has_read_frame: Cell<bool>,
}

/// Takes the copies of one call.
pub struct Collector<'a> {
    resolver: &'a mut dyn Resolver,
    state: &'a mut CallState,
    shutter: Shutter,
    moment: f32,
    /// The serial of the object that was placed last, which is nearly always the next one too.
    latest: Option<(u64, Target)>,
    size: Size,
    parts: Vec<Part>,
}

impl<'a> Collector<'a> {
    pub fn new(
        resolver: &'a mut dyn Resolver,
        state: &'a mut CallState,
        shutter: Shutter,
        moment: f32,
    ) -> Self {
        let (size, parts) = Default::default();
        Self { resolver, state, shutter, moment, latest: None, size, parts }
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
        if let Some(&target) = self.state.targets.get(&id).filter(|_| self.moment > 0.0) {
            return Ok(target);
        }
        let target = resolve(self.resolver)?;
        self.state.targets.insert(id, target);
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
    pub fn finish(mut self) -> Result<Vec<Part>> {
        self.parts.sort_unstable_by_key(|part| part.key);
        match self.parts.windows(2).find(|pair| pair[0].key == pair[1].key) {
            Some(pair) => Err(Error::invalid(format!("two copies have the key {}", pair[0].key))),
            None => Ok(self.parts),
        }
    }
}

impl CopySink for Collector<'_> {
    fn time(&self) -> f64 {
        self.state.has_read_time.set(true);
        self.shutter().time_at(self.moment)
    }

    fn shutter(&self) -> Shutter {
        self.state.has_read_frame.set(true);
        self.shutter
    }

    fn reserve(&mut self, object: &Instance, count: u64) -> Result<()> {
        let size = self.resolve(object)?.size;
        self.size.with_parts(size, count)?;
        self.check_generated(count)?;
        self.parts.reserve(count as usize);
        Ok(())
    }

    fn place(&mut self, object: &Instance, placement: Placement) -> Result<()> {
        let target = self.resolve(object)?;
        self.push(target, placement)
    }

    fn place_scene(&mut self, snapshot: &Snapshot, placement: Placement) -> Result<()> {
        let id = snapshot.settings().instance().id();
        let target = self.remember(id, |resolver| resolver.scene(snapshot))?;
        self.push(target, placement)
    }

    fn replace_material(&mut self, name: &str, material: &Ref<Material>) -> Result<()> {
        if self.moment == 0.0 {
            let material = self.resolver.material(material)?;
            self.state.replacements.entry(name.to_owned()).or_insert(material);
        }
        Ok(())
    }
}
