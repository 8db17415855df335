//! Mitsuba's simple shapes as meshes, with its texture coordinates.

use std::f32::consts::{PI, TAU};

use scene_core::geometry::Mesh;
use scene_core::{Point, Result, Vec2, Vec3};

use crate::mesh::Triangles;

/// With this many sides a disk lacks 0.04% of its area.
const SIDES: u32 = 128;

pub(super) fn cube() -> Result<Mesh> {
    let [x, y, z] = Vec3::AXES;
    let mut cube = Triangles::default();
    for (along_u, along_v) in [(z, x), (-x, -z), (y, -z), (y, x), (y, z), (-y, x)] {
        add_quad(&mut cube, [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X], |uv| {
            along_v.cross(along_u) + along_u * (2.0 * uv.x - 1.0) + along_v * (2.0 * uv.y - 1.0)
        });
    }
    cube.into_mesh()
}

/// Of side 2, facing +Z.
pub(super) fn rectangle() -> Result<Mesh> {
    let mut square = Triangles::default();
    add_quad(&mut square, [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y], |uv| {
        (2.0 * uv - 1.0).extend(0.0)
    });
    square.into_mesh()
}

/// Of radius 1. U is the angle about Z, and V runs from the pole on +Z.
pub(super) fn sphere() -> Result<Mesh> {
    let mut ball = Triangles::default();
    let position =
        |uv: Vec2| (on_circle(uv.x) * (uv.y * PI).sin().max(0.0)).with_z((uv.y * PI).cos());
    for [from, to] in sides() {
        for [top, bottom] in sides().take(SIDES as usize / 2).map(|band| band.map(|v| 2.0 * v)) {
            let corners = [[from, top], [from, bottom], [to, bottom], [to, top]].map(Vec2::from);
            add_quad(&mut ball, corners, position);
            ball.normals.extend(corners.map(position));
        }
    }
    ball.into_mesh()
}

/// Of radius 1, facing +Z. U is the radius and V the angle.
pub(super) fn disk() -> Result<Mesh> {
    let mut disk = Triangles { indices: (0..3 * SIDES).collect(), ..Triangles::default() };
    for [from, to] in sides() {
        disk.positions.extend([Vec3::ZERO, on_circle(from), on_circle(to)].map(Point::from));
        disk.uvs.extend([
            Vec2::new(0.0, from.midpoint(to)),
            Vec2::new(1.0, from),
            Vec2::new(1.0, to),
        ]);
    }
    disk.into_mesh()
}

/// Of radius 1, from Z = 0 to 1, with open ends. U is the angle and V the height.
pub(super) fn cylinder() -> Result<Mesh> {
    let mut tube = Triangles::default();
    for [from, to] in sides() {
        let corners = [[from, 0.0], [to, 0.0], [to, 1.0], [from, 1.0]].map(Vec2::from);
        add_quad(&mut tube, corners, |uv| on_circle(uv.x).with_z(uv.y));
        tube.normals.extend(corners.map(|uv| on_circle(uv.x)));
    }
    tube.into_mesh()
}

fn sides() -> impl Iterator<Item = [f32; 2]> {
    (0..SIDES).map(|side| [side, side + 1].map(|edge| edge as f32 / SIDES as f32))
}

fn on_circle(turns: f32) -> Vec3 {
    Vec2::from_angle(turns.fract() * TAU).extend(0.0)
}

fn add_quad(mesh: &mut Triangles, uvs: [Vec2; 4], position: impl Fn(Vec2) -> Vec3) {
    mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| mesh.uvs.len() as u32 + corner));
    mesh.positions.extend(uvs.map(|uv| Point::from(position(uv))));
    mesh.uvs.extend(uvs);
}
