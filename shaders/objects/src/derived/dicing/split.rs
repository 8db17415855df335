//! Halves the longest edge of each triangle until none is too long, after Rivara (1984).

use std::collections::HashMap;

use scene_core::prelude::*;

use super::camera::EdgeTest;
use super::vertices::{Face, Vertices};
use crate::limit::check_primitives;

pub struct Dicer<'a> {
    vertices: &'a mut Vertices,
    edge_test: EdgeTest<'a>,
    is_smooth: bool,
    /// The middles of the edges that only one face has halved so far, by their vertices and by their places.
    open_vertices: HashMap<[u32; 2], u32>,
    open_places: HashMap<[u32; 2], u32>,
}

fn edge([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

impl<'a> Dicer<'a> {
    pub fn new(vertices: &'a mut Vertices, edge_test: EdgeTest<'a>, is_smooth: bool) -> Self {
        Self {
            vertices,
            edge_test,
            is_smooth,
            open_vertices: HashMap::new(),
            open_places: HashMap::new(),
        }
    }

    pub fn dice(mut self, faces: &[Face]) -> Result<Vec<Face>> {
        /// Rounding can keep an edge from getting shorter.
        const DEEPEST: u32 = 64;
        let (mut diced, mut pending) = (Vec::with_capacity(faces.len()), Vec::new());
        for &(triangle, material) in faces {
            pending.push((triangle, 0));
            while let Some(([a, b, c], depth)) = pending.pop() {
                let excess = |turned: [u32; 3]| {
                    let [from, to] = [turned[0], turned[1]].map(|it| self.vertices.point(it));
                    Some((self.edge_test.excess(from, to)?, turned))
                };
                let too_long = [[a, b, c], [b, c, a], [c, a, b]].into_iter().filter_map(excess);
                if let Some((_, [from, to, apex])) =
                    too_long.max_by(|x, y| x.0.total_cmp(&y.0)).filter(|_| depth < DEEPEST)
                {
                    let middle = self.middle(edge([from, to]));
                    pending.extend([
                        ([middle, to, apex], depth + 1),
                        ([from, middle, apex], depth + 1),
                    ]);
                    continue;
                }
                if diced.len() == diced.capacity() {
                    check_primitives(diced.len() as u64 + 1, "triangles or more", "camera")?;
                }
                diced.push(([a, b, c], material));
            }
        }
        Ok(diced)
    }

    fn middle(&mut self, ends: [u32; 2]) -> u32 {
        let places = edge(ends.map(|end| self.vertices.places[end as usize]));
        let place = self.open_places.remove(&places);
        if let Some(vertex) = self.open_vertices.remove(&ends) {
            return vertex;
        }
        let place = place.unwrap_or_else(|| self.add_place(places));
        let Vertices { places, rows, width, .. } = &mut *self.vertices;
        let [from, to] = ends.map(|end| end as usize * *width);
        for channel in 0..*width {
            rows.push(0.5 * (rows[from + channel] + rows[to + channel]));
        }
        self.open_vertices.insert(ends, places.len() as u32);
        places.push(place);
        places.len() as u32 - 1
    }

    /// Adds the midpoint of an edge. When smoothing, it lies on the cubic edge of Vlachos et al.,
    /// "Curved PN Triangles" (2001).
    fn add_place(&mut self, ends: [u32; 2]) -> u32 {
        /// An edge that leaves the surface more steeply than this sine ends at a crease, and stays straight.
        const STEEPEST: f32 = 0.4;
        let Vertices { points, smooth_normals: normals, .. } = &mut *self.vertices;
        let [(from, first), (to, second)] =
            ends.map(|end| (points[end as usize], normals[end as usize]));
        let (along, mut point) = (to - from, 0.5 * (from + to));
        let rises = [along.dot(first), along.dot(second)];
        if self.is_smooth && rises.iter().all(|rise| rise.abs() < STEEPEST * along.length()) {
            point += (second * rises[1] - first * rises[0]) / 8.0;
        }
        self.open_places.insert(ends, points.len() as u32);
        normals.push((first + second).normalize_or(first));
        points.push(point);
        points.len() as u32 - 1
    }
}
