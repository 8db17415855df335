//! The ids of objects and materials, and the names that they stand for.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use scene_core::Node;
use scene_core::view::{Holder, RenderView};

use super::film::Film;
use crate::cryptomatte;
use crate::layer::Layer;
use crate::metadata::Manifest;

/// A float holds every whole number up to 2^24 exactly.
pub(super) fn object_id(holder: Holder) -> f32 {
    (holder.id() % (1 << 24) + 1) as f32
}

/// The Cryptomatte ids of each holder.
#[derive(Default)]
pub(super) struct Ids {
    objects: Vec<f32>,
    /// The name and the id of each of the view's materials, and then of the default.
    materials: Vec<(String, f32)>,
}

impl Ids {
    pub fn new(view: &RenderView) -> Self {
        let of_object = |index| cryptomatte::id_of(&view.holder(index).name());
        let with_id = |name: String| {
            let id = cryptomatte::id_of(&name);
            (name, id)
        };
        Self {
            objects: (0..view.holders().len()).into_par_iter().map(of_object).collect(),
            materials: material_names(view).into_iter().map(with_id).collect(),
        }
    }

    pub fn of(&self, layer: &Layer, holder: Holder) -> f32 {
        match layer {
            Layer::CryptoObject => self.objects[holder.index()],
            Layer::CryptoMaterial => self.material(holder).1,
            _ => object_id(holder),
        }
    }

    fn material(&self, holder: Holder) -> &(String, f32) {
        &self.materials[holder.material_index().unwrap_or(self.materials.len() - 1)]
    }

    /// For each layer of ids, those that the film shows. Listing all instances would swell the
    /// file.
    pub fn manifests(&self, view: &RenderView, film: &Film) -> Vec<(Layer, Manifest)> {
        let has_ids = |layer: &Layer| layer.is_cryptomatte() || *layer == Layer::ObjectId;
        let slots = film.layout.slots.iter().filter(|slot| has_ids(&slot.layer));
        let manifests = slots.map(|slot| {
            let (mut shown, mut latest) = (HashSet::new(), &[][..]);
            for pixel in film.values.chunks(film.channels) {
                let values = &pixel[slot.channels.clone()];
                if std::mem::replace(&mut latest, values) != values {
                    shown.extend(values.iter().step_by(2).map(|id| id.to_bits()));
                }
            }
            let entry = |holder: Holder| {
                let id =
                    Some(self.of(&slot.layer, holder).to_bits()).filter(|id| shown.contains(id))?;
                let is_material = slot.layer == Layer::CryptoMaterial;
                Some((
                    id,
                    if is_material { self.material(holder).0.clone() } else { holder.name() },
                ))
            };
            (slot.layer.clone(), view.shapes().filter_map(entry).collect())
        });
        manifests.collect()
    }
}

/// A material with no name is called after the node that has it, as in `ball.material`.
fn material_names(view: &RenderView) -> Vec<String> {
    let mut paths = HashMap::new();
    for block in view.snapshot().blocks() {
        let Some((name, node)) = block.name().zip(block.downcast::<Node>()) else { continue };
        let own = node.material().map(|material| (material, format!("{name}.material")));
        let slots =
            (0..).zip(node.materials()).map(|(at, it)| (it, format!("{name}.materials.{at}")));
        for (material, path) in own.into_iter().chain(slots) {
            paths.entry(material.instance().id()).or_insert(path);
        }
    }
    let given = view.materials().iter().map(|material| {
        let block = material.instance();
        block.name().map(str::to_owned).or_else(|| paths.remove(&block.id()))
    });
    let mut names: Vec<_> = given.chain([Some("default".to_owned())]).collect();
    for holder in view.shapes() {
        if let Some(index) = holder.material_index() {
            names[index].get_or_insert_with(|| format!("{}.material", holder.name()));
        }
    }
    names.into_iter().map(Option::unwrap_or_default).collect()
}
