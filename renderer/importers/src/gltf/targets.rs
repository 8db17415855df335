//! Morph targets as `morph_target` blocks.

use bytemuck::Pod;
use scene_core::geometry::Mesh;
use scene_core::{AnyArray, Array, Color, Result, Vec2, Vec3};

use super::accessors::Accessors;
use super::remap::VertexRemap;
use super::schema::{Attributes, uv_set_name};
use crate::recipe::{Ingredient, Recipe};

/// The offsets of `target` to whatever `mesh` has.
pub(super) fn recipe(
    accessors: &Accessors,
    target: &Attributes,
    mesh: &Mesh,
    remap: &VertexRemap,
) -> Result<Recipe> {
    let (mut recipe, mut tables) = (Recipe::new("morph_target"), Vec::<(String, AnyArray)>::new());
    for (name, &accessor) in target {
        let source = Offsets { accessors, remap, name, accessor };
        let vectors = || source.read::<Vec3>().map(Array::from);
        let uv_set = name.strip_prefix("TEXCOORD_").and_then(|set| set.parse().ok());
        match (name.as_str(), uv_set) {
            ("POSITION", _) => recipe = recipe.with("positions", vectors()?),
            ("NORMAL", _) if mesh.normals().is_some() => {
                recipe = recipe.with("normals", vectors()?)
            }
            ("TANGENT", _) if mesh.tangents().is_some() => {
                recipe = recipe.with("tangents", vectors()?)
            }
            ("COLOR_0", _) if accessors.width(accessor)? == 3 => {
                tables.push(("color".into(), Array::from(source.read::<Color>()?).into()))
            }
            ("COLOR_0", _) => {
                let offsets = source.read::<[f32; 4]>()?;
                let colors = offsets.iter().map(|&[r, g, b, _]| Color::new(r, g, b));
                tables.push(("color".into(), Array::from_iter(colors).into()));
                let alphas = offsets.iter().map(|offset| offset[3]);
                tables.push(("alpha".into(), Array::from_iter(alphas).into()));
            }
            (_, Some(set)) if mesh.uvs().is_some() => {
                let upright = source.read::<Vec2>()?.into_iter().map(|uv| uv.with_y(-uv.y));
                let uvs = Array::from_iter(upright);
                match uv_set_name(set) {
                    Some(name) => tables.push((name, uvs.into())),
                    None => recipe = recipe.with("uvs", uvs),
                }
            }
            _ => {}
        }
    }
    tables.retain(|(name, _)| mesh.attribute(name).is_some());
    let tables = tables.iter().map(|(name, values)| Recipe::table(name, values));
    Ok(recipe.with_some("tables", (tables.len() > 0).then(|| Ingredient::list(tables))))
}

struct Offsets<'a> {
    accessors: &'a Accessors<'a>,
    remap: &'a VertexRemap,
    name: &'a str,
    accessor: usize,
}

impl Offsets<'_> {
    fn read<T: Pod>(&self) -> Result<Vec<T>> {
        self.remap.apply(self.name, self.accessors.floats(self.accessor)?)
    }
}
