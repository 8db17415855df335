//! Turns stored values into an initialised block.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::conduct::Controller;
use super::factory::{BlockFactory, Settled};
use super::id::{BlockId, unique_number};
use super::instance::{Animation, Built, Instance, Label, Notes};
use super::registry::Registry;
use crate::config::{Init, Value};
use crate::error::{Error, ErrorKind, Result};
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

    /// The values with each controller replaced by what it gives at that time.
    pub(super) fn values_at(&self, seconds: f64) -> Result<Settled> {
        let mut values = self.values.clone();
        for (row, value) in &mut values {
            let param = &self.identity.factory.params()[*row];
            for element in value.elements_mut() {
                if let Value::Instance(linked) = element
                    && param.is_driven_by(linked.factory())
                    && let Some(controller) = linked.role::<dyn Controller>()
                {
                    let channels = catch_unwind(AssertUnwindSafe(|| controller.value(seconds)));
                    let channels = channels
                        .map_err(|panic| Error::from_panic(&*panic).with_block(&*linked))?;
                    let help = format!(
                        "{linked} gives this value at {seconds} s",
                        linked = controller.instance()
                    );
                    *element = param
                        .accept_channels(channels)
                        .map_err(|error| self.locate(error.with_help(help)))?;
                }
            }
        }
        Ok(values)
    }

    pub(super) fn build_from(self, values: Settled) -> Result<Instance> {
        let factory = &self.identity.factory;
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
        let object = catch_unwind(AssertUnwindSafe(|| (factory.make)(values, &mut init)))
            .unwrap_or_else(|panic| Err(Error::from_panic(&*panic)))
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
        let named = paths_in(self.values.iter().map(|(_, value)| value));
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
        let is_set = |row| values.iter().any(|(set, _)| *set == row);
        let params = self.identity.factory.params().iter().enumerate();
        Error::all(
            params
                .filter(|&(row, param)| param.is_required() && !is_set(row))
                .map(|(_, param)| param.missing()),
        )
    }

    /// These blocks call one another while they work, so their depth is stack depth.
    fn shader_depth(&self, dependencies: &[Instance]) -> Result<u32> {
        if !self.identity.factory.nests() {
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
            let row = error.param().and_then(|name| self.identity.factory.params().position(name));
            let of_value =
                self.places.iter().find(|(at, _)| Some(*at) == row).map(|(_, place)| place);
            let place = of_value.or(self.identity.place.as_ref()).cloned();
            error.with_block(self.identity.label()).with_place(place)
        })
    }
}

fn instances(values: &Settled) -> impl Iterator<Item = &Instance> {
    let elements = values.iter().flat_map(|(_, value)| value.elements());
    elements.filter_map(
        |element| if let Value::Instance(linked) = element { Some(linked) } else { None },
    )
}
