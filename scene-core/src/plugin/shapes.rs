//! A shape as a record. The receiver builds it anew, and so checks it.

use glam::{Vec2, Vec3};

use super::parcel::{Record, record, unreadable};
use crate::array::{AnyArray, Array};
use crate::config::Value;
use crate::error::Result;
use crate::geometry::{Curves, Mesh, Shape, Sphere};
use crate::math::Point;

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
