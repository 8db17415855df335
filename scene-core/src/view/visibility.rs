//! When, within the shutter, nodes are switched on and their layers are shown.

use std::collections::HashMap;

use super::lifetime::Lifetime;
use super::object::{guarded, retimed};
use crate::block::{Instance, Ref};
use crate::blocks::{Node, Settings};
use crate::error::Result;
use crate::roles::{Controller, Shutter};

pub struct Visibility {
    settings: Ref<Settings>,
    shutter: Shutter,
    has_animated_layers: bool,
    layers: HashMap<u32, Lifetime>,
}

impl Visibility {
    pub fn new(settings: &Ref<Settings>, shutter: Shutter) -> Self {
        let has_animated_layers = !settings.instance().controllers("layers").is_empty();
        Self { settings: settings.clone(), shutter, has_animated_layers, layers: HashMap::new() }
    }

    pub fn has_animated_layers(&self) -> bool {
        self.has_animated_layers
    }

    /// Whether a controller switches `node` or moves it between layers.
    pub fn is_driven(node: &Instance) -> bool {
        controller(node, "visible").or_else(|| controller(node, "layer")).is_some()
    }

    /// When the node is switched on.
    pub fn of_node(&self, block: &Instance, node: &Node) -> Result<Lifetime> {
        match controller(block, "visible") {
            Some(switch) => self.search(|time| Ok(read(&switch, time)? >= 0.5)),
            None => Ok(Lifetime::constant(node.is_visible())),
        }
    }

    /// When the node's layer is shown, unless it takes its parent's.
    pub fn of_own_layer(&mut self, block: &Instance, node: &Node) -> Result<Option<Lifetime>> {
        match controller(block, "layer") {
            Some(layer) => {
                Some(self.search(|time| self.shows(read(&layer, time)?.round() as u32, time)))
            }
            None => node.layer().map(|layer| self.of_layer(layer)),
        }
        .transpose()
    }

    pub fn of_layer(&mut self, layer: u32) -> Result<Lifetime> {
        if let Some(&known) = self.layers.get(&layer) {
            return Ok(known);
        }
        let lifetime = self.search(|time| self.shows(layer, time))?;
        self.layers.insert(layer, lifetime);
        Ok(lifetime)
    }

    fn shows(&self, layer: u32, time: f64) -> Result<bool> {
        let shows = |settings: &Settings| {
            settings.layers().is_empty() || settings.layers().contains(&layer)
        };
        Ok(if self.has_animated_layers {
            shows(&*retimed(&self.settings, time)?)
        } else {
            shows(&self.settings)
        })
    }

    fn search(&self, is_there: impl Fn(f64) -> Result<bool>) -> Result<Lifetime> {
        if self.shutter.is_instant() {
            return is_there(self.shutter.open()).map(Lifetime::constant);
        }
        let mut failure = None;
        let lifetime = Lifetime::search(|moment| {
            is_there(self.shutter.time_at(moment))
                .map_err(|error| failure = Some(error))
                .unwrap_or(false)
        });
        failure.map_or(Ok(lifetime), Err)
    }
}

fn controller(node: &Instance, param: &str) -> Option<Ref<dyn Controller>> {
    node.is_animated().then(|| node.controllers(param).pop()).flatten()
}

fn read(controller: &Ref<dyn Controller>, time: f64) -> Result<f32> {
    guarded(controller.instance(), || Ok(retimed(controller, time)?.value(time)[0]))
}
