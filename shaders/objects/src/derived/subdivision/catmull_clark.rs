//! The rules of Catmull and Clark 1978, and the limit positions of Halstead, Kass and DeRose 1993.
//!
//! Beyond those papers, a boundary is a cubic B-spline, and a vertex stays where it is if it has
//! one face or if other than two sharp edges meet there.

use scene_core::Vec3;

use super::cage::{Cage, Edges};

/// Sums over what surrounds one vertex.
#[derive(Clone, Default)]
struct Ring {
    neighbours: Vec3,
    face_centers: Vec3,
    sharp_neighbours: Vec3,
    edges: u32,
    faces: u32,
    sharp_edges: u32,
}

impl Ring {
    /// The new position of a vertex. `interior` gives it from the valence. On a boundary the vertex
    /// has the weight `own`, and each of its two neighbours 1.
    fn place(&self, vertex: Vec3, own: f32, interior: impl Fn(f32) -> Vec3) -> Vec3 {
        match self.sharp_edges {
            0 if self.faces > 0 => interior(self.edges as f32),
            2 if self.faces > 1 => (vertex * own + self.sharp_neighbours) / (own + 2.0),
            _ => vertex,
        }
    }
}

fn face_centers(cage: &Cage, points: &[Vec3]) -> Vec<Vec3> {
    let sum = |face: &[u32]| face.iter().map(|&vertex| points[vertex as usize]).sum::<Vec3>();
    cage.faces().map(|face| sum(face) / face.len() as f32).collect()
}

fn rings(cage: &Cage, edges: &Edges, points: &[Vec3], centers: &[Vec3]) -> Vec<Ring> {
    let mut rings = vec![Ring::default(); points.len()];
    for edge in &edges.list {
        let [a, b] = edge.ends.map(|end| end as usize);
        for (vertex, neighbour) in [(a, points[b]), (b, points[a])] {
            let ring = &mut rings[vertex];
            ring.neighbours += neighbour;
            ring.edges += 1;
            if edge.is_sharp() {
                ring.sharp_neighbours += neighbour;
                ring.sharp_edges += 1;
            }
        }
    }
    for (face, &center) in cage.faces().zip(centers) {
        for &vertex in face {
            rings[vertex as usize].face_centers += center;
            rings[vertex as usize].faces += 1;
        }
    }
    rings
}

/// The points of [`Cage::split`].
pub fn refine(cage: &Cage, edges: &Edges, points: &[Vec3]) -> Vec<Vec3> {
    let centers = face_centers(cage, points);
    let moved =
        rings(cage, edges, points, &centers).into_iter().zip(points).map(|(ring, &point)| {
            ring.place(point, 6.0, |n| {
                (point * (n - 2.0) + (ring.neighbours + ring.face_centers) / n) / n
            })
        });
    let on_edges = edges.list.iter().map(|edge| {
        let [a, b] = edge.ends.map(|end| points[end as usize]);
        let [left, right] = edge.faces.map(|face| centers[face as usize]);
        if edge.is_sharp() { (a + b) * 0.5 } else { (a + b + left + right) * 0.25 }
    });
    moved.chain(on_edges).chain(centers.iter().copied()).collect()
}

/// Where endless refinement would take each point of a cage of quads.
pub fn limit(cage: &Cage, points: &[Vec3]) -> Vec<Vec3> {
    let rings = rings(cage, &cage.edges(), points, &face_centers(cage, points));
    let place = |(ring, &point): (&Ring, &Vec3)| {
        ring.place(point, 4.0, |n| {
            let around = ring.neighbours * 2.0 + ring.face_centers * 4.0;
            (point * (n - 1.0) + around / n) / (n + 5.0)
        })
    };
    rings.iter().zip(points).map(place).collect()
}
