//! Turns stored values into an initialised block.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::factory::{BlockFactory, Settled};
use super::id::{BlockId, unique_number};
use super::instance::{Animation, Built, Instance, Label, Notes};
use super::registry::Registry;
use super::role_class::Controller;
use crate::config::{Init, Param, Params, Value};
use crate::error::{Error, ErrorKind, Result, catch_panic};
use crate::file_list::{FileList, paths_in};
use crate::place::Place;

/// How many shaders, surfaces, geometries or controllers may feed one another in a row.
pub const MOST_SHADER_DEPTH: u32 = 256;

/// Which block of which scene an instance stands for.
#[derive(Clone)]
pub(crate) struct Identity {
    pub factory: Arc<BlockFactory>,
    pub id: BlockId,
    pub name: Option<Arc<str>>,
    pub place: Option<Place>,
}

impl Identity {
    pub(super) fn label(&self) -> Label<'_> {
        Label { name: self.name.as_deref(), factory: &self.factory }
    }
}

/// A block's values with each connection made an instance, controllers included.
#[derive(Clone)]
pub(crate) struct Recipe {
    pub identity: Identity,
    pub registry: Registry,
    pub values: Settled,
    pub places: Vec<(usize, Place)>,
    /// See [`Init::round`].
    pub round: u64,
}

impl Recipe {
    pub fn build(self, seconds: f64) -> Result<Instance> {
        let values = self.values_at(seconds)?;
        self.build_from(values)
    }

    /// Lets `visit` change each of its values that has no parts.
    pub fn edit_leaves(
        &mut self,
        visit: &mut dyn FnMut(&Param, &mut Value) -> Result<()>,
    ) -> Result<()> {
        edit_leaves(self.identity.factory.params(), &mut self.values, visit)
    }

    /// The values with each controller replaced by what it gives at that time.
    pub(super) fn values_at(&self, seconds: f64) -> Result<Settled> {
        let mut values = self.values.clone();
        let driven =
            edit_leaves(self.identity.factory.params(), &mut values, &mut |param, leaf| {
                if let Value::Instance(linked) = leaf
                    && param.is_driven_by(linked.factory())
                    && let Some(controller) = linked.role::<dyn Controller>()
                {
                    let channels = catch_panic(|| Ok(controller.value(seconds)))
                        .map_err(|error| error.with_block(&*linked))?;
                    let help =
                        || format!("{} gives this value at {seconds} s", controller.instance());
                    *leaf =
                        param.accept_channels(channels).map_err(|error| error.with_help(help()))?;
                }
                Ok(())
            });
        driven.map(|()| values).map_err(|error| self.locate(error))
    }

    pub(super) fn build_from(self, values: Settled) -> Result<Instance> {
        let factory = &self.identity.factory;
        let instances = |values| instances(factory.params(), values);
        let dependencies: Box<[Instance]> = instances(&self.values).cloned().collect();
        let is_driven = dependencies.len() != instances(&values).count();
        let is_animated = is_driven || dependencies.iter().any(Instance::is_animated);
        let inputs_are_constant = instances(&values).all(Instance::is_constant);
        let shader_depth = self.shader_depth(&dependencies).map_err(|error| self.locate(error))?;
        self.check_required(&values).map_err(|error| self.locate(error))?;

        let kept_values = is_animated.then(|| values.clone());
        let mut init = Init::new(self.registry.clone());
        init.round = self.round;
        init.files.extend(factory.library().map(Path::to_owned));
        let object = catch_panic(|| (factory.make)(values, &mut init))
            .map_err(|error| self.locate(error))?;

        let is_constant = inputs_are_constant && factory.ignores_state(&object);
        let notes = self.notes(init).map(Box::new);
        Ok(Instance(Arc::new(Built {
            identity: self.identity.clone(),
            serial: unique_number(),
            object: Some(object),
            dependencies,
            shader_depth,
            is_constant,
            is_shared: AtomicBool::new(false),
            animation: kept_values.map(|values| Box::new(Animation { recipe: self, values })),
            notes,
        })))
    }

    fn notes(&self, init: Init) -> Option<Notes> {
        let named = paths_in(leaves(self.identity.factory.params(), &self.values));
        let files = match init.shared_files {
            Some(shared) if init.files.is_empty() => shared,
            Some(shared) => FileList::union([&FileList::new(&init.files, &named), &shared]),
            None if init.files.is_empty() && named.is_empty() && init.warnings.is_empty() => {
                return None;
            }
            None => FileList::new(&init.files, &named),
        };
        let Identity { place, .. } = &self.identity;
        let warnings = init.warnings.into_iter();
        let warnings = warnings
            .map(|warning| warning.with_block(self.identity.label()).with_place(place.clone()));
        Some(Notes { warnings: warnings.collect(), files, original: None })
    }

    fn check_required(&self, values: &Settled) -> Result<()> {
        let mut set = values.iter().peekable();
        Error::all(self.identity.factory.params().iter().enumerate().filter_map(|(row, param)| {
            let value =
                set.next_if(|(at, _)| *at == row).map_or(param.default_value(), |(_, value)| value);
            param.check_required(param.name(), value).err()
        }))
    }

    /// The longest chain of blocks that call one another, which is limited to protect the stack.
    fn shader_depth(&self, dependencies: &[Instance]) -> Result<u32> {
        if !self.identity.factory.is_recursive() {
            return Ok(0);
        }
        let depth = 1 + dependencies.iter().map(|linked| linked.0.shader_depth).max().unwrap_or(0);
        if depth <= MOST_SHADER_DEPTH {
            return Ok(depth);
        }
        let message = format!(
            "the tree that feeds it is deeper than the limit of {MOST_SHADER_DEPTH} blocks"
        );
        Err(Error::new(ErrorKind::Limit, message))
    }

    /// Says which block failed, and where the value at fault or else the block was written.
    fn locate(&self, error: Error) -> Error {
        error.map_each(|error| {
            let row = error
                .param()
                .and_then(|name| Some(self.identity.factory.params().split(name).ok()?.0));
            let of_value =
                self.places.iter().find(|(at, _)| Some(*at) == row).map(|(_, place)| place);
            let place = of_value.or(self.identity.place.as_ref()).cloned();
            error.with_block(self.identity.label()).with_place(place)
        })
    }
}

fn leaves<'a>(
    params: &'a Params,
    values: &'a Settled,
) -> impl Iterator<Item = (&'a Param, &'a Value)> {
    values.iter().flat_map(|(row, value)| params[*row].leaves(value))
}

fn edit_leaves(
    params: &Params,
    values: &mut Settled,
    visit: &mut dyn FnMut(&Param, &mut Value) -> Result<()>,
) -> Result<()> {
    values
        .iter_mut()
        .try_for_each(|(row, value)| params[*row].edit_leaves(params[*row].name(), value, visit))
}

fn instances<'a>(params: &'a Params, values: &'a Settled) -> impl Iterator<Item = &'a Instance> {
    leaves(params, values).filter_map(|(_, leaf)| {
        if let Value::Instance(linked) = leaf { Some(linked) } else { None }
    })
}
