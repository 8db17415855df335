//! A shape at one time, between two of its keys.

use std::ops::{Add, Mul};

use scene_core::Transform;
use scene_core::geometry::{Curves, Implicit, Mesh, Shape, Sphere};
use scene_core::glam::{BVec3A, Mat3A, Vec3, Vec3A, Vec4};

use crate::accel::KeySpan;

/// A kind of shape between two keys.
pub(super) struct Between<'a, T> {
    /// Has the topology and the attributes, which all keys share.
    pub from: &'a T,
    /// The next key and its share, if the shape deforms.
    to: Option<(&'a T, f32)>,
}

impl<'a, T> Between<'a, T> {
    #[inline(always)]
    pub fn still(shape: &'a T) -> Self {
        Self { from: shape, to: None }
    }

    pub fn deforms(&self) -> bool {
        self.to.is_some()
    }

    #[inline(always)]
    pub fn blend<V: Add<Output = V> + Mul<f32, Output = V>>(&self, read: impl Fn(&T) -> V) -> V {
        match self.to {
            None => read(self.from),
            Some((to, weight)) => read(self.from) * (1.0 - weight) + read(to) * weight,
        }
    }
}

impl Between<'_, Mesh> {
    #[inline(always)]
    pub fn vertices(&self, triangle: u32) -> [usize; 3] {
        let [a, b, c] = self.from.triangles()[triangle as usize];
        [a as usize, b as usize, c as usize]
    }

    #[inline(always)]
    pub fn corners(&self, [a, b, c]: [usize; 3]) -> [Vec3A; 3] {
        [self.position(a), self.position(b), self.position(c)]
    }

    #[inline(always)]
    fn position(&self, vertex: usize) -> Vec3A {
        self.blend(|mesh| Vec3A::from(mesh.positions()[vertex].to_vec()))
    }

    #[inline(always)]
    pub fn normal(&self, vertex: usize) -> Vec3A {
        self.blend(|mesh| mesh.normals().map_or(Vec3A::ZERO, |normals| normals[vertex].into()))
    }
}

impl Between<'_, Curves> {
    /// The centre and, in `w`, the radius at both ends of the segment that starts at a point.
    #[inline(always)]
    pub fn segment(&self, start: usize) -> [Vec4; 2] {
        [start, start + 1]
            .map(|at| self.blend(|curves| curves.points()[at].to_vec().extend(curves.radii()[at])))
    }
}

impl Between<'_, Sphere> {
    /// The centre and, in `w`, the radius.
    #[inline(always)]
    pub fn ball(&self) -> Vec4 {
        self.blend(|sphere| sphere.center().to_vec().extend(sphere.radius()))
    }

    /// The map from the unit sphere to this one.
    pub fn transform(&self) -> Transform {
        let ball = self.ball();
        Transform::from_translation(ball.truncate()) * Transform::from_scale(Vec3::splat(ball.w))
    }
}

pub(super) enum Pose<'a> {
    Mesh(Between<'a, Mesh>),
    Curves(Between<'a, Curves>),
    Sphere(Between<'a, Sphere>),
    Implicit(&'a Implicit),
    /// A light or a camera.
    Nothing,
}

impl<'a> Pose<'a> {
    #[inline(always)]
    pub fn at(keys: &'a [Shape], time: f32) -> Self {
        let span = KeySpan::at(time, keys.len());
        let next = keys.get(span.to).filter(|_| span.to != span.from);
        macro_rules! between {
            ($Kind:ident, $from:ident) => {{
                let to =
                    if let Some(Shape::$Kind(to)) = next { Some((to, span.weight)) } else { None };
                Self::$Kind(Between { from: $from, to })
            }};
        }
        match keys.get(span.from) {
            Some(Shape::Mesh(from)) => between!(Mesh, from),
            Some(Shape::Curves(from)) => between!(Curves, from),
            Some(Shape::Sphere(from)) => between!(Sphere, from),
            Some(Shape::Implicit(implicit)) => Self::Implicit(implicit),
            _ => Self::Nothing,
        }
    }
}

/// A [`Transform`] in SIMD registers. Trees and surfaces both place corners by this, so they agree
/// to the bit.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ToWorld {
    pub linear: Mat3A,
    pub translation: Vec3A,
}

impl ToWorld {
    #[inline(always)]
    pub fn new(transform: &Transform) -> Self {
        Self { linear: transform.linear().into(), translation: transform.translation().into() }
    }

    #[inline(always)]
    pub fn point(&self, point: Vec3A) -> Vec3A {
        self.linear * point + self.translation
    }

    #[inline(always)]
    pub fn corners(&self, [a, b, c]: [Vec3A; 3]) -> [Vec3A; 3] {
        [self.point(a), self.point(b), self.point(c)]
    }

    /// The size of the largest number that takes part in placing a point within `radius` of the
    /// object's origin.
    #[inline(always)]
    pub fn magnitude(&self, radius: f32) -> f32 {
        (self.linear.abs() * Vec3A::splat(radius) + self.translation.abs()).max_element()
    }

    /// Maps a normal, to no particular length, and to the wrong side if the map is a mirror.
    #[inline(always)]
    pub fn cofactor(&self, normal: Vec3A) -> Vec3A {
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = self.linear;
        Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * normal
    }
}

/// `vector` at unit length, however long or short it is. `None` if it has no direction.
#[inline(always)]
pub(super) fn unit(vector: Vec3A) -> Option<Vec3A> {
    let squared = vector.length_squared();
    if squared > 1e-30 && squared < 1e30 {
        return Some(vector * (1.0 / squared.sqrt()));
    }
    extreme_unit(vector)
}

#[cold]
fn extreme_unit(vector: Vec3A) -> Option<Vec3A> {
    vector.as_dvec3().try_normalize().map(|unit| unit.as_vec3().into())
}

#[inline(always)]
pub(super) fn front_normal([a, b, c]: [Vec3A; 3], is_mirrored: bool) -> Vec3A {
    // The two shorter edges cancel least on a long thin triangle.
    let (ab, bc, ca) = (b - a, c - b, a - c);
    let [of_ab, of_bc, of_ca] = [ab.length_squared(), bc.length_squared(), ca.length_squared()];
    let pick = |condition: bool, one, other| Vec3A::select(BVec3A::splat(condition), one, other);
    let rest = pick(of_bc > of_ca, ca.cross(ab), ab.cross(bc));
    let across = pick(of_ab > of_bc.max(of_ca), bc.cross(ca), rest);
    unit(across).unwrap_or(Vec3A::Y) * mirror_sign(is_mirrored)
}

#[inline(always)]
pub(super) fn mirror_sign(is_mirrored: bool) -> f32 {
    if is_mirrored { -1.0 } else { 1.0 }
}
