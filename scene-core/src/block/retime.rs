//! Moves animated blocks to another time.

use std::collections::HashMap;

use super::instance::Instance;
use crate::config::Value;
use crate::error::Result;

/// Remembers what it has moved, so that a block reached twice stays one instance.
pub(crate) struct Retimer {
    seconds: f64,
    moved: HashMap<u64, Instance>,
}

impl Retimer {
    pub fn new(seconds: f64) -> Self {
        Self { seconds, moved: HashMap::new() }
    }

    pub fn retime(&mut self, instance: &Instance) -> Result<Instance> {
        let mut stack = vec![(instance, false)];
        while let Some((current, dependencies_are_moved)) = stack.pop() {
            if dependencies_are_moved {
                let moved = self.rebuild(current)?;
                self.moved.insert(current.serial(), moved);
            } else if current.is_animated() && !self.moved.contains_key(&current.serial()) {
                stack.push((current, true));
                stack.extend(current.dependencies().iter().map(|linked| (linked, false)));
            }
        }
        Ok(self.current(instance).clone())
    }

    fn current<'a>(&'a self, instance: &'a Instance) -> &'a Instance {
        self.moved.get(&instance.serial()).unwrap_or(instance)
    }

    fn rebuild(&self, instance: &Instance) -> Result<Instance> {
        let Some(animation) = &instance.0.animation else { return Ok(instance.clone()) };
        let mut recipe = animation.recipe.clone();
        recipe.edit_leaves(&mut |_, leaf| {
            if let Value::Instance(linked) = leaf {
                *linked = self.current(linked).clone();
            }
            Ok(())
        })?;
        let values = recipe.values_at(self.seconds)?;
        if values == animation.values {
            return Ok(instance.clone());
        }
        let moved = recipe.build_from(values)?;
        moved.set_shared(instance.is_shared());
        Ok(moved)
    }
}
