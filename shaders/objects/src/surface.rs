//! Reading another block's surface, and choosing sites on it.

use scene_core::Head;
use scene_core::glam::Mat3;
use scene_core::prelude::*;

use crate::primitives::tessellate;
use crate::random::Random;

/// The mesh of the block that `param` refers to. An exact sphere is cut into one.
pub fn mesh_of(geometry: &Ref<dyn Geometry>, param: &str) -> Result<Mesh> {
    let block = geometry.instance();
    match geometry
        .shape()
        .map_err(|error| error.with_block(block).with_place(block.place().cloned()))?
    {
        Shape::Mesh(mesh) => Ok(mesh),
        Shape::Sphere(sphere) => tessellate(&sphere, 128),
        _ => Err(Error::invalid(format!("{block} is not a mesh")).with_param(param)),
    }
}

/// A place on a surface.
#[derive(Clone, Copy)]
pub struct SurfaceSample {
    pub point: Point,
    /// Of unit length.
    pub normal: Vec3,
    pub uv: Vec2,
}

impl SurfaceSample {
    /// What the parameter `param` gives here. A shader sees the surface's own space as the world,
    /// and its result is data.
    #[inline]
    pub fn shade(&self, input: &Input<f32>, param: &str) -> Result<f32> {
        if let Some(constant) = input.constant() {
            return Ok(constant);
        }
        let head = Head::new(self.point, self.normal, self.uv);
        State::detached(head, |state| input.eval(&state.for_data()))
            .map_err(|error| error.with_param(param))
    }
}

/// A site that stays with its triangle while the surface deforms.
pub struct Anchor {
    /// The site at time 0.
    pub rest: SurfaceSample,
    pub now: SurfaceSample,
    /// How the triangle has turned since time 0.
    pub turn: Quat,
}

impl Anchor {
    /// Turns +Y to the normal, and follows the surface as that twists.
    pub fn upright(&self) -> Quat {
        let carried = self.turn * Quat::from_rotation_arc(Vec3::Y, self.rest.normal);
        if self.turn == Quat::IDENTITY && self.now.normal == self.rest.normal {
            return carried;
        }
        let normal = (self.turn * self.rest.normal).normalize();
        (Quat::from_rotation_arc(normal, self.now.normal) * carried).normalize()
    }
}

/// Chooses sites evenly by the area that a surface has at time 0, so that they do not wander
/// when it deforms.
pub struct Sampler {
    rest: Mesh,
    deformed: Option<Mesh>,
    /// The cumulative area of the triangles.
    areas: Vec<f64>,
}

impl Sampler {
    pub fn new(surface: &Ref<dyn Geometry>, param: &str) -> Result<Self> {
        let now = mesh_of(surface, param)?;
        let at_rest = surface.instance().at(0.0)?;
        let rest = match at_rest.role::<dyn Geometry>() {
            Some(rest) if at_rest.serial() != surface.instance().serial() => {
                Some(mesh_of(&rest, param)?)
            }
            _ => None,
        };
        // A surface that grows from nothing, or changes its triangles, has no rest to go by.
        let usable =
            |rest: &Mesh| rest.indices() == now.indices() && areas(rest).last() > Some(&0.0);
        let (rest, deformed) = match rest.filter(usable) {
            Some(rest) => (rest, Some(now)),
            None => (now, None),
        };
        let areas = areas(&rest);
        if areas.last().is_none_or(|&area| area == 0.0) {
            return Err(
                Error::invalid(format!("{} has no area", surface.instance())).with_param(param)
            );
        }
        Ok(Self { rest, deformed, areas })
    }

    pub fn choose(&self, random: &mut Random) -> Anchor {
        let last = self.areas.len() - 1;
        let area = random.unit_f64() * self.areas[last];
        let triangle =
            &self.rest.triangles()[self.areas[..last].partition_point(|&sum| sum <= area)];
        let (reach, side) = (random.unit().sqrt(), random.unit());
        let weights = [1.0 - reach, reach * (1.0 - side), reach * side];
        let rest = site(&self.rest, triangle, weights);
        match &self.deformed {
            None => Anchor { now: rest, rest, turn: Quat::IDENTITY },
            Some(now) => {
                let frames = frame(now, triangle).zip(frame(&self.rest, triangle));
                let turn = frames.map_or(Quat::IDENTITY, |(now, rest)| now * rest.inverse());
                Anchor { now: site(now, triangle, weights), rest, turn }
            }
        }
    }
}

fn areas(mesh: &Mesh) -> Vec<f64> {
    let running = mesh.triangles().iter().scan(0.0, |sum, triangle| {
        let [a, b, c] = mesh.corners(triangle);
        *sum += 0.5 * (b - a).as_dvec3().cross((c - a).as_dvec3()).length();
        Some(*sum)
    });
    running.collect()
}

fn frame(mesh: &Mesh, triangle: &[u32; 3]) -> Option<Quat> {
    let [a, b, c] = mesh.corners(triangle);
    let along = (b - a).try_normalize()?;
    let normal = along.cross(c - a).try_normalize()?;
    Some(Quat::from_mat3(&Mat3::from_cols(along, normal.cross(along), normal)).normalize())
}

fn site(mesh: &Mesh, triangle: &[u32; 3], weights: [f32; 3]) -> SurfaceSample {
    let [a, b, c] = mesh.corners(triangle);
    let corners = || triangle.iter().map(|&vertex| vertex as usize).zip(weights);
    let normal = mesh.normals().and_then(|normals| {
        corners().map(|(vertex, weight)| normals[vertex] * weight).sum::<Vec3>().try_normalize()
    });
    SurfaceSample {
        point: a + ((b - a) * weights[1] + (c - a) * weights[2]),
        normal: normal.unwrap_or_else(|| (b - a).cross(c - a).normalize_or(Vec3::Y)),
        uv: match mesh.uvs() {
            Some(uvs) => corners().map(|(vertex, weight)| uvs[vertex] * weight).sum(),
            None => Vec2::new(weights[1], weights[2]),
        },
    }
}
