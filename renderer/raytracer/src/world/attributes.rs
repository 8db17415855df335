//! What only some shaders ask of a [`SurfacePoint`], computed when they do.

use std::f32::consts::TAU;

use scene_core::geometry::{Mesh, Sphere};
use scene_core::glam::{Vec3A, Vec4};
use scene_core::{AnyArray, Channels, Point, Transform, Vec3};

use super::pose::{Between, Pose, ToWorld, unit};
use super::surface::{SurfacePoint, interpolate, mirror_sign};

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
                slopes(&mesh, vertices, mesh.corners(vertices))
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
            Pose::Nothing => [Vec3A::ZERO; 2],
        };
        let [along_u, along_v] = own.map(|slope| to_world.linear * slope);
        match unit(along_u.cross(along_v)) {
            Some(_) => (along_u.into(), along_v.into()),
            None => self.geometric_normal.any_orthonormal_pair(),
        }
    }

    /// A unit tangent square to the shading normal, and the sign that makes `normal x tangent` the
    /// bitangent. It is the mesh's own if it has one, and else follows u.
    pub fn tangent(&self) -> (Vec3, f32) {
        let squared = |along: Vec3A| unit(along.reject_from_normalized(self.normal.into()));
        if let Pose::Mesh(mesh) = self.pose()
            && let Some(signs) = mesh.from.tangent_signs()
        {
            let vertices = mesh.vertices(self.primitive);
            let own = |at: usize| {
                mesh.blend(|key| key.tangents().map_or(Vec3A::ZERO, |all| all[at].into()))
            };
            let placed = self.placements.at(self.holder, self.time);
            let along = self.to_world().linear * interpolate(vertices.map(own), self.weights);
            if let Some(tangent) = squared(along) {
                let sign = interpolate(vertices.map(|at| signs[at]), self.weights).signum();
                return (tangent.into(), sign * mirror_sign(placed.is_mirrored));
            }
        }
        let (along_u, along_v) = self.derivatives();
        let tangent = squared(along_u.into()).map(Vec3::from);
        let tangent = tangent.unwrap_or_else(|| self.normal.any_orthonormal_vector());
        (tangent, self.normal.cross(tangent).dot(along_v).signum())
    }

    pub fn attribute(&self, name: &str) -> Option<Channels> {
        let first = self.primitive as usize;
        let (vertices, (_, values)) = match self.pose() {
            Pose::Mesh(mesh) => {
                (mesh.vertices(self.primitive), mesh.from.attributes().find(|it| it.0 == name)?)
            }
            Pose::Curves(curves) => {
                ([first, first + 1, first], curves.from.attributes().find(|it| it.0 == name)?)
            }
            Pose::Sphere(_) | Pose::Nothing => return None,
        };
        let blend = |read: &dyn Fn(usize) -> f32| interpolate(vertices.map(read), self.weights);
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

/// How a value that is given at a triangle's corners changes with u and with v. Not finite if the
/// triangle has no area in texture space.
fn slopes(mesh: &Between<Mesh>, vertices: [usize; 3], [a, b, c]: [Vec3A; 3]) -> [Vec3A; 2] {
    let Some(uvs) = mesh.from.uvs() else { return [b - a, c - a] };
    let [first, second] = [1, 2].map(|corner| uvs[vertices[corner]] - uvs[vertices[0]]);
    let scale = 1.0 / first.perp_dot(second);
    [
        ((b - a) * second.y - (c - a) * first.y) * scale,
        ((c - a) * first.x - (b - a) * second.x) * scale,
    ]
}
