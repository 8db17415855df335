//! The enum of all kinds of shape.

use super::{curves::Curves, implicit::Implicit, mesh::Mesh, sphere::Sphere};
use crate::math::Bounds;

/// What a geometry block gives a renderer, in the object's own space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// Triangles.
    Mesh(Mesh),
    /// Hair or wires.
    Curves(Curves),
    /// An exact sphere.
    Sphere(Sphere),
    /// A bound and an intersection function.
    Implicit(Implicit),
}

impl Shape {
    /// A box that holds the shape.
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Mesh(mesh) => mesh.bounds(),
            Self::Curves(curves) => curves.bounds(),
            Self::Sphere(sphere) => sphere.bounds(),
            Self::Implicit(implicit) => implicit.bounds(),
        }
    }

    /// Whether there is nothing to see.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Mesh(mesh) => mesh.indices().is_empty(),
            Self::Curves(curves) => curves.points().is_empty(),
            Self::Sphere(sphere) => sphere.radius() == 0.0,
            Self::Implicit(_) => false,
        }
    }

    /// Whether `other` has the same parts, joined the same way, so that the two can be blended.
    pub fn has_topology_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Mesh(one), Self::Mesh(other)) => {
                one.positions().len() == other.positions().len()
                    && one.normals().is_some() == other.normals().is_some()
                    && one.tangents().is_some() == other.tangents().is_some()
                    && one.indices() == other.indices()
                    && one.material_indices() == other.material_indices()
            }
            (Self::Curves(one), Self::Curves(other)) => one.counts() == other.counts(),
            (Self::Sphere(one), Self::Sphere(other)) => one.is_flipped() == other.is_flipped(),
            (Self::Implicit(one), Self::Implicit(other)) => one == other,
            _ => false,
        }
    }
}

impl From<Mesh> for Shape {
    fn from(mesh: Mesh) -> Self {
        Self::Mesh(mesh)
    }
}

impl From<Curves> for Shape {
    fn from(curves: Curves) -> Self {
        Self::Curves(curves)
    }
}

impl From<Sphere> for Shape {
    fn from(sphere: Sphere) -> Self {
        Self::Sphere(sphere)
    }
}

impl From<Implicit> for Shape {
    fn from(implicit: Implicit) -> Self {
        Self::Implicit(implicit)
    }
}
