//! What only some shaders ask of a [`SurfacePoint`], computed when they do.

use std::f32::consts::TAU;

use scene_core::geometry::{Mesh, Sphere};
use scene_core::glam::{Vec3A, Vec4};
use scene_core::{AnyArray, Channels, Point, Tangents, Transform, Vec2, Vec3};

use super::pose::{Pose, ToWorld, mirror_sign, unit};
use super::surface::{SurfacePoint, interpolate};
use super::tangents::slopes;

impl<'w> SurfacePoint<'w> {
    fn pose(&self) -> Pose<'w> {
        self.placements.pose(self.holder, self.time)
    }

    fn to_world(self) -> ToWorld {
        ToWorld::new(&self.object_to_world())
    }

    /// The direction round a curve segment.
    fn round(&self, [start, end]: [Vec4; 2]) -> Vec3A {
        Vec3A::from(self.outward).cross(Vec3A::from_vec4(end - start)).normalize_or_zero()
    }

    pub fn object_to_world(&self) -> Transform {
        self.placements.at(self.holder, self.time).transform
    }

    /// A triangle's corners in the world.
    pub fn corners(&self) -> Option<[Point; 3]> {
        let Pose::Mesh(mesh) = self.pose() else { return None };
        let corners = self.to_world().corners(mesh.corners(mesh.vertices(self.primitive)));
        Some(corners.map(|corner| corner.to_array().into()))
    }

    /// How the point moves with u and with v. Where the coordinates do not say, as at a pole, two
    /// unit vectors along the surface. On a curve, u runs along it and v round it.
    pub fn derivatives(&self) -> (Vec3, Vec3) {
        let to_world = self.to_world();
        let own = match self.pose() {
            Pose::Mesh(mesh) => {
                let vertices = mesh.vertices(self.primitive);
                let uvs = mesh.from.uvs().map(|uvs| vertices.map(|at| uvs[at]));
                slopes(uvs.unwrap_or([Vec2::ZERO, Vec2::X, Vec2::Y]), mesh.corners(vertices))
            }
            Pose::Sphere(sphere) => {
                Sphere::derivatives(self.outward).map(|slope| Vec3A::from(slope) * sphere.ball().w)
            }
            Pose::Curves(curves) => {
                let [start, end] = curves.segment(self.primitive as usize);
                let round = self.round([start, end]);
                let along = round.cross(self.outward.into()) * (end - start).length();
                [along, round * (start.lerp(end, self.weights.x).w * TAU)]
            }
            Pose::Implicit(_) | Pose::Nothing => [Vec3A::ZERO; 2],
        };
        let [along_u, along_v] = own.map(|slope| to_world.linear * slope);
        match unit(along_u.cross(along_v)) {
            Some(_) => (along_u.into(), along_v.into()),
            None => self.geometric_normal.any_orthonormal_pair(),
        }
    }

    /// The tangents of the UV set of this name, or of the first for the empty name. They are the
    /// mesh's own if it has any. Else they follow u, and with `is_smoothed` also across triangles.
    pub fn tangents(&self, name: &str, is_smoothed: bool) -> Option<Tangents> {
        let (dpdu, dpdv) =
            if name.is_empty() { self.derivatives() } else { self.derivatives_of(name)? };
        let squared = |along: Vec3A| unit(along.reject_from_normalized(self.normal.into()));
        let placed = |corners| squared(self.to_world().linear * interpolate(corners, self.weights));
        let given = self.given_tangents().filter(|_| name.is_empty());
        let (tangent, sign) = given
            .and_then(|(corners, sign)| Some((placed(corners)?.into(), sign)))
            .unwrap_or_else(|| {
                let smooth = is_smoothed.then(|| placed(self.made_tangents(name)?)).flatten();
                let tangent = smooth.or_else(|| squared(dpdu.into())).map(Vec3::from);
                let tangent = tangent.unwrap_or_else(|| self.normal.any_orthonormal_vector());
                (tangent, self.normal.cross(tangent).dot(dpdv).signum())
            });
        Some(Tangents { dpdu, dpdv, tangent, bitangent: self.normal.cross(tangent) * sign })
    }

    /// As [`Self::derivatives`], for a further UV set of a mesh.
    fn derivatives_of(&self, name: &str) -> Option<(Vec3, Vec3)> {
        let Pose::Mesh(mesh) = self.pose() else { return None };
        let (vertices, (_, uvs)) = (mesh.vertices(self.primitive), uv_set(mesh.from, name)?);
        let own = slopes(vertices.map(|at| uvs[at]), mesh.corners(vertices));
        let [along_u, along_v] = own.map(|slope| Vec3::from(self.to_world().linear * slope));
        (along_u + along_v).is_finite().then_some((along_u, along_v))
    }

    /// The mesh's tangents at the corners, and the sign that makes `normal x tangent` the bitangent.
    fn given_tangents(&self) -> Option<([Vec3A; 3], f32)> {
        let Pose::Mesh(mesh) = self.pose() else { return None };
        let (signs, vertices) = (mesh.from.tangent_signs()?, mesh.vertices(self.primitive));
        let own =
            |at: usize| mesh.blend(|key| key.tangents().map_or(Vec3A::ZERO, |all| all[at].into()));
        let sign = interpolate(vertices.map(|at| signs[at]), self.weights).signum();
        let is_mirrored = self.placements.at(self.holder, self.time).is_mirrored;
        Some((vertices.map(own), sign * mirror_sign(is_mirrored)))
    }

    fn made_tangents(&self, name: &str) -> Option<[Vec3A; 3]> {
        let (mesh, sets) = self.placements.tangents(self.holder)?;
        Some(sets.at(mesh, uv_set(mesh, name)?, self.primitive))
    }

    pub fn attribute(&self, name: &str) -> Option<Channels> {
        self.attribute_at(name, self.weights)
    }

    /// How much an attribute, or the first UV set for the empty name, changes over a `step`.
    pub fn attribute_change(&self, name: &str, step: Vec3) -> Option<Channels> {
        if name.is_empty() {
            let (along_u, along_v) = self.derivatives();
            return Some(coordinates_of(step, along_u, along_v).to_array().into());
        }
        let [a, b, c] = self.corners()?;
        let origin = self.attribute_at(name, Vec2::ZERO)?;
        let moved = self.attribute_at(name, coordinates_of(step, b - a, c - a))?;
        Some(moved.map(|channel, value| value - origin[channel]))
    }

    fn attribute_at(&self, name: &str, weights: Vec2) -> Option<Channels> {
        let first = self.primitive as usize;
        let (vertices, (_, values)) = match self.pose() {
            Pose::Mesh(mesh) => {
                (mesh.vertices(self.primitive), mesh.from.attributes().find(|it| it.0 == name)?)
            }
            Pose::Curves(curves) => {
                ([first, first + 1, first], curves.from.attributes().find(|it| it.0 == name)?)
            }
            Pose::Sphere(_) | Pose::Implicit(_) | Pose::Nothing => return None,
        };
        let blend = |read: &dyn Fn(usize) -> f32| interpolate(vertices.map(read), weights);
        Some(match values {
            AnyArray::Byte(bytes) => blend(&|at| bytes[at].into()).into(),
            AnyArray::Index(indices) => blend(&|at| indices[at] as f32).into(),
            _ => {
                let (floats, width) =
                    (values.as_floats()?, values.kind().size() / size_of::<f32>());
                Channels::new(&floats[..width])?
                    .map(|channel, _| blend(&|at| floats[at * width + channel]))
            }
        })
    }
}

/// How many of `x` and of `y` make the part of `step` that lies in their plane.
fn coordinates_of(step: Vec3, x: Vec3, y: Vec3) -> Vec2 {
    let (normal, area) = x.cross(y).normalize_and_length();
    let found = Vec2::new(step.cross(y).dot(normal), x.cross(step).dot(normal)) / area;
    if found.is_finite() { found } else { Vec2::ZERO }
}

/// The texture coordinates of this name, with their number as [`TangentSets`] counts them.
///
/// [`TangentSets`]: super::tangents::TangentSets
fn uv_set<'m>(mesh: &'m Mesh, name: &str) -> Option<(usize, &'m [Vec2])> {
    if name.is_empty() {
        return Some((0, mesh.uvs()?));
    }
    let (place, (_, values)) = mesh.attributes().enumerate().find(|(_, it)| it.0 == name)?;
    let floats = values.as_floats().filter(|_| values.kind().size() == size_of::<Vec2>())?;
    Some((place + 1, bytemuck::cast_slice(floats)))
}
