//! Blend shapes: `morph` and its `morph_target`s.

use std::ops::{AddAssign, Mul};
use std::sync::OnceLock;

use scene_core::prelude::*;
use scene_core::{AnyArray, DataTable, Element};

use super::rebuild::stripped;
use crate::surface::mesh_of;

/// How far each vertex moves in one pose of a `morph`, at weight 1.
#[derive(Configurable)]
#[block(name = "morph_target", version = 1)]
struct MorphTarget {
    /// What is added to each position.
    positions: Array<Vec3>,
    /// What is added to each normal, if the mesh has normals. Left out, they stay as at rest.
    normals: Array<Vec3>,
    /// What is added to each tangent, if the mesh has tangents.
    tangents: Array<Vec3>,
    /// What is added to the first texture coordinates.
    uvs: Array<Vec2>,
    /// What is added to the mesh's attributes of the same names, such as `color` and `uv1`.
    tables: Vec<Ref<DataTable>>,
}

impl MorphTarget {
    /// Empty if it leaves the attribute alone.
    fn table<T: Element>(&self, name: &str) -> &[T] {
        let table = self.tables.iter().find(|table| table.name() == name);
        table.and_then(|table| table.values().of()).map_or(&[], |values| values)
    }
}

/// A mesh plus a weighted sum of offsets, also known as blend shapes.
#[derive(Configurable)]
#[block(name = "morph", version = 1, role = Geometry, init = Self::check)]
struct Morph {
    /// The mesh at rest.
    mesh: Ref<dyn Geometry>,
    /// The poses.
    targets: Vec<Ref<MorphTarget>>,
    /// How much of each pose is added.
    weights: Vec<f32>,
    #[param(skip)]
    shape: OnceLock<Result<Shape>>,
}

impl Morph {
    fn check(&mut self, _: &mut Init) -> Result<()> {
        let (weights, targets) = (self.weights.len(), self.targets.len());
        if weights == targets {
            return Ok(());
        }
        let message = format!("there are {weights} weights for {targets} targets");
        Err(Error::invalid(message).with_param("weights"))
    }

    fn morph(&self) -> Result<Mesh> {
        let rest = mesh_of(&self.mesh, "mesh")?;
        let positions = self.blend(rest.positions(), "positions", |target| &target.positions)?;
        let mut mesh = stripped(&rest, rest.indices().clone())?.with_positions(positions)?;
        if let Some(normals) = rest.normals() {
            mesh = mesh.with_normals(self.blend(normals, "normals", |target| &target.normals)?)?;
        }
        if let Some((tangents, signs)) = rest.tangents().zip(rest.tangent_signs()) {
            let tangents = self.blend(tangents, "tangents", |target| &target.tangents)?;
            mesh = mesh.with_tangents(tangents, signs.clone())?;
        }
        if let Some(uvs) = rest.uvs() {
            mesh = mesh.with_uvs(self.blend(uvs, "uvs", |target| &target.uvs)?)?;
        }
        for table in self.targets.iter().flat_map(|target| &target.tables) {
            let (name, kind) = (table.name(), table.values().kind());
            if rest.attribute(name).map(AnyArray::kind) != Some(kind) {
                let message = format!("the mesh has no attribute `{name}` of its table's kind");
                return Err(Error::invalid(message).with_param("targets"));
            }
        }
        for (name, values) in rest.attributes() {
            let blended: AnyArray = match values {
                AnyArray::Float(values) => self.blend_table(values, name)?.into(),
                AnyArray::Vector2(values) => self.blend_table(values, name)?.into(),
                AnyArray::Vector(values) => self.blend_table(values, name)?.into(),
                AnyArray::Color(values) => self.blend_table(values, name)?.into(),
                other => other.clone(),
            };
            mesh = mesh.with_attribute(name, blended)?;
        }
        Ok(mesh)
    }

    fn blend_table<T>(&self, rest: &Array<T>, name: &str) -> Result<Array<T>>
    where
        T: Element + AddAssign + Mul<f32, Output = T>,
    {
        self.blend(rest, name, |target| target.table::<T>(name))
    }

    fn blend<T: Copy + AddAssign<Offset>, Offset: Copy + Mul<f32, Output = Offset>>(
        &self,
        rest: &Array<T>,
        what: &str,
        offsets_of: impl Fn(&MorphTarget) -> &[Offset],
    ) -> Result<Array<T>> {
        let mut blended: Option<Vec<T>> = None;
        for (index, (target, &weight)) in self.targets.iter().zip(&self.weights).enumerate() {
            let offsets = offsets_of(target);
            if !offsets.is_empty() && offsets.len() != rest.len() {
                let (count, vertices) = (offsets.len(), rest.len());
                let message = format!("target {index} has {count} {what} for {vertices} vertices");
                return Err(Error::invalid(message).with_param("targets"));
            }
            if weight != 0.0 && !offsets.is_empty() {
                let values = blended.get_or_insert_with(|| rest.to_vec()).iter_mut();
                values.zip(offsets.iter()).for_each(|(value, &offset)| *value += offset * weight);
            }
        }
        Ok(blended.map_or_else(|| rest.clone(), Array::from))
    }
}

impl Geometry for Morph {
    fn shape(&self) -> Result<Shape> {
        self.shape.get_or_init(|| self.morph().map(Shape::from)).clone()
    }
}
