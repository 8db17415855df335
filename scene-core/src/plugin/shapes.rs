//! A shape as a record. The receiver builds it anew, and so checks it.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3};

use super::record::{Record, record, unreadable};
use super::reply::Failure;
use crate::array::{AnyArray, Array};
use crate::block::{BlockFactory, BlockId, FactoryBuilder, Identity, Instance, Ref};
use crate::config::{Init, Params, Value};
use crate::error::Result;
use crate::geometry::{Crossing, Curves, Implicit, Mesh, Shape, Sphere};
use crate::math::{Bounds, Point, Ray};

/// The function of an implicit surface, which travels as a block that plays this role.
pub trait Intersect: Send + Sync {
    fn intersect(&self, ray: Ray, reach: f32) -> Result<Option<Crossing>>;
}

impl Intersect for Implicit {
    fn intersect(&self, ray: Ray, reach: f32) -> Result<Option<Crossing>> {
        let crossing = self.intersect(ray, reach);
        self.failure().cloned().map_or(Ok(crossing), Err)
    }
}

fn as_block(implicit: &Implicit) -> Instance {
    static FACTORY: LazyLock<Arc<BlockFactory>> = LazyLock::new(|| {
        let make = |_, _: &mut Init| Err::<Implicit, _>(unreadable());
        let builder = FactoryBuilder::new("implicit", Params::default(), make, |_| {});
        Arc::new(builder.with_role::<dyn Intersect>(|implicit| implicit).build())
    });
    let identity =
        Identity { factory: FACTORY.clone(), id: BlockId::foreign(0), name: None, place: None };
    Instance::unlisted(identity, 0, Arc::new(implicit.clone()), false, None)
}

pub fn describe(shape: &Shape) -> Value {
    let attribute = |(name, values): (&str, &AnyArray)| record![name, values.clone()];
    match shape {
        Shape::Mesh(mesh) => record![
            "mesh",
            mesh.positions().clone(),
            mesh.indices().clone(),
            mesh.normals().cloned(),
            mesh.uvs().cloned(),
            mesh.tangents().cloned(),
            mesh.tangent_signs().cloned(),
            mesh.polygons().cloned(),
            mesh.material_indices().cloned(),
            Vec::from_iter(mesh.attributes().map(attribute)),
        ],
        Shape::Curves(curves) => record![
            "curves",
            curves.points().clone(),
            curves.radii().clone(),
            curves.counts().clone(),
            curves.uvs().cloned(),
            Vec::from_iter(curves.attributes().map(attribute)),
        ],
        Shape::Sphere(ball) => record!["sphere", ball.center(), ball.radius(), ball.is_flipped()],
        Shape::Implicit(implicit) => {
            let Bounds { min, max } = implicit.bounds();
            record!["implicit", min, max, implicit.tolerance(), as_block(implicit)]
        }
    }
}

pub fn read(mut record: Record) -> Result<Shape> {
    match &*record.field::<String>()? {
        "mesh" => read_mesh(record).map(Shape::from),
        "curves" => read_curves(record).map(Shape::from),
        "sphere" => {
            let ball = Sphere::new(record.field()?, record.field()?)?;
            Ok(if record.field()? { ball.flipped() } else { ball }.into())
        }
        "implicit" => {
            let bounds = Bounds { min: record.field()?, max: record.field()? };
            let (tolerance, block): (_, Ref<dyn Intersect>) = (record.field()?, record.field()?);
            let intersect = move |ray, reach| {
                block.intersect(ray, reach).unwrap_or_else(|error| Failure::from(error).raise())
            };
            Implicit::new(bounds, tolerance, intersect).map(Shape::from)
        }
        _ => Err(unreadable()),
    }
}

fn read_mesh(mut record: Record) -> Result<Mesh> {
    let mut mesh = Mesh::new(record.field::<Array<Point>>()?, record.field::<Array<u32>>()?)?;
    mesh = record.optional::<Array<Vec3>>().into_iter().try_fold(mesh, Mesh::with_normals)?;
    mesh = record.optional::<Array<Vec2>>().into_iter().try_fold(mesh, Mesh::with_uvs)?;
    if let Some((tangents, signs)) =
        record.optional::<Array<Vec3>>().zip(record.optional::<Array<f32>>())
    {
        mesh = mesh.with_tangents(tangents, signs)?;
    }
    mesh = record.optional::<Array<u32>>().into_iter().try_fold(mesh, Mesh::with_polygons)?;
    mesh =
        record.optional::<Array<u32>>().into_iter().try_fold(mesh, Mesh::with_material_indices)?;
    read_attributes(record, mesh, Mesh::with_attribute)
}

fn read_curves(mut record: Record) -> Result<Curves> {
    let (points, radii) = (record.field::<Array<Point>>()?, record.field::<Array<f32>>()?);
    let curves = Curves::new(points, radii, record.field::<Array<u32>>()?)?;
    let curves = record.optional::<Array<Vec2>>().into_iter().try_fold(curves, Curves::with_uvs)?;
    read_attributes(record, curves, Curves::with_attribute)
}

fn read_attributes<S>(
    mut record: Record,
    shape: S,
    add: impl Fn(S, &str, AnyArray) -> Result<S>,
) -> Result<S> {
    record.records().try_fold(shape, |shape, mut attribute| {
        match (attribute.field::<String>()?, attribute.value()) {
            (name, Value::Array(values)) => add(shape, &name, values),
            _ => Err(unreadable()),
        }
    })
}
