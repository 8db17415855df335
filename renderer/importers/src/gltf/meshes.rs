//! The meshes that a scene shows, and their materials, as blocks.

use std::collections::BTreeMap;

use rayon::prelude::*;
use scene_core::geometry::Mesh;
use scene_core::{Array, BlockId, Result};
use serde_json::Value;

use super::accessors::Accessors;
use super::document::element;
use super::materials;
use super::primitives::{self, Geometry, has_triangles};
use super::schema::Primitive;
use super::textures::Textures;
use crate::builder::Builder;
use crate::recipe::Recipe;
use crate::report::{Report, about};

/// A primitive whose blocks are in the scene.
pub(super) struct Part {
    pub mesh: BlockId,
    pub material: BlockId,
    pub targets: Vec<BlockId>,
    pub joints: Array<u32>,
    pub weights: Array<f32>,
}

/// A primitive that is to be read.
struct Wanted<'a> {
    mesh: usize,
    number: usize,
    primitive: &'a Primitive,
    material: Option<usize>,
}

/// The parts of each of the `used` meshes, with the materials of `variant` where it has any.
pub(super) fn add(
    accessors: &Accessors,
    used: impl Iterator<Item = usize>,
    variant: Option<usize>,
    builder: &mut Builder,
    report: &mut Report,
) -> Result<BTreeMap<usize, Vec<Part>>> {
    let document = accessors.buffers.document;
    let mut parts: BTreeMap<_, _> = used.map(|mesh| (mesh, Vec::new())).collect();
    let mut wanted = Vec::new();
    for &mesh in parts.keys() {
        for (number, primitive) in document.root.meshes[mesh].primitives.iter().enumerate() {
            let mut mappings = primitive.extensions.variants.mappings.iter();
            let mapping = mappings
                .find(|mapping| variant.is_some_and(|chosen| mapping.variants.contains(&chosen)));
            let material = mapping.map(|mapping| mapping.material).or(primitive.material);
            if has_triangles(primitive) {
                wanted.push(Wanted { mesh, number, primitive, material });
            } else {
                report.warn("points and lines are not rendered", || document.place("meshes", mesh));
            }
        }
    }
    let read = |wanted: &Wanted| {
        let material = wanted
            .material
            .map(|index| element("materials", &document.root.materials, index))
            .transpose();
        material
            .and_then(|material| {
                primitives::read(
                    accessors,
                    wanted.primitive,
                    material.and_then(materials::tangent_set),
                )
            })
            .map_err(|error| about(format_args!("primitives[{}]", wanted.number), error))
            .map_err(|error| document.blame("meshes", wanted.mesh, error))
    };
    // Collect all results first, so that the error reported does not depend on the threads' timing.
    let geometries: Vec<_> = wanted.par_iter().map(read).collect();
    let geometries: Vec<_> = geometries.into_iter().collect::<Result<_>>()?;

    let materials = add_materials(accessors, &wanted, &geometries, builder, report)?;
    for (wanted, Geometry { mesh, targets, joints, weights }) in wanted.iter().zip(geometries) {
        let place = document.place("meshes", wanted.mesh);
        let targets =
            targets.into_iter().map(|target| builder.share(None, target.at(place.clone())));
        let targets = targets.collect::<Result<_>>()?;
        let mesh = builder.share(None, Recipe::mesh(&mesh).at(place))?;
        let part = Part { mesh, material: materials[&wanted.material], targets, joints, weights };
        parts.entry(wanted.mesh).or_default().push(part);
    }
    Ok(parts)
}

fn add_materials(
    accessors: &Accessors,
    wanted: &[Wanted],
    geometries: &[Geometry],
    builder: &mut Builder,
    report: &mut Report,
) -> Result<BTreeMap<Option<usize>, BlockId>> {
    let document = accessors.buffers.document;
    let mut users = BTreeMap::<_, Vec<_>>::new();
    for (wanted, geometry) in wanted.iter().zip(geometries) {
        users.entry(wanted.material).or_default().push(&geometry.mesh);
    }
    let mut textures = Textures::new(&accessors.buffers, report);
    let add = |(index, meshes): (Option<usize>, Vec<&Mesh>)| {
        let Some(index) = index else {
            let recipe = materials::recipe(&Value::Null, &meshes, &mut textures)?;
            return Ok((None, builder.add_material("default_material", recipe)?));
        };
        document.within(("materials", &document.root.materials), index, |material| {
            let name =
                material["name"].as_str().map_or_else(|| format!("material{index}"), str::to_owned);
            let recipe = materials::recipe(material, &meshes, &mut textures)?;
            Ok((
                Some(index),
                builder.add_material(&name, recipe.at(document.place("materials", index)))?,
            ))
        })
    };
    users.into_iter().map(add).collect()
}
