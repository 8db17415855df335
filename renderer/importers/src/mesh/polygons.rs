//! Cutting polygons into triangles.

use earcut::Earcut;
use scene_core::glam::DVec3;
use scene_core::{Point, Result};

use super::area_normal;
use crate::limits::{MESH_ELEMENTS, POLYGON_CORNERS};

/// Collects polygons before their vertices need be known.
///
/// Each is kept as a fan, which is right for nearly all. The concave ones are cut again at the end.
#[derive(Default)]
pub(crate) struct Polygons {
    indices: Vec<u32>,
    /// The first triangle and the number of triangles of each fan of several.
    fans: Vec<[u32; 2]>,
}

impl Polygons {
    pub fn triangles(&self) -> usize {
        self.indices.len() / 3
    }

    /// Adds a polygon as `corners.len() - 2` triangles.
    #[inline]
    pub fn push(&mut self, corners: &[u32]) -> Result<()> {
        MESH_ELEMENTS.check(self.triangles())?;
        match *corners {
            [a, b, c] => self.indices.extend([a, b, c]),
            [first, _, _, ..] => {
                POLYGON_CORNERS.check(corners.len())?;
                self.fans.push([self.triangles() as u32, corners.len() as u32 - 2]);
                let edges = corners[1..].windows(2);
                self.indices.extend(edges.flat_map(|edge| [first, edge[0], edge[1]]));
            }
            _ => {}
        }
        Ok(())
    }

    /// The number of corners of each polygon, or nothing if all are triangles.
    pub fn sizes(&self) -> Vec<u32> {
        let (mut sizes, mut done) = (Vec::new(), 0);
        for &[first, count] in &self.fans {
            sizes.extend((done..first).map(|_| 3).chain([count + 2]));
            done = first + count;
        }
        if done > 0 {
            sizes.extend((done..self.triangles() as u32).map(|_| 3));
        }
        sizes
    }

    /// The triangles, in the order of their polygons. Every index must be within `positions`.
    pub fn finish(mut self, positions: &[Point]) -> Vec<u32> {
        let (mut corners, mut ears, mut clipper) = (Vec::new(), Vec::<u32>::new(), Earcut::new());
        for [first, count] in self.fans {
            let fan = &mut self.indices.as_chunks_mut().0[first as usize..][..count as usize];
            let area = |triangle: &[u32; 3]| area_normal(positions, *triangle);
            let normal: DVec3 = fan.iter().map(area).sum();
            if fan.iter().all(|triangle| area(triangle).dot(normal) >= 0.0) {
                continue;
            }
            corners.clear();
            corners.extend(fan[0][..2].iter().chain(fan.iter().map(|triangle| &triangle[2])));
            let (across, along) = normal.normalize().any_orthonormal_pair();
            let origin = positions[corners[0] as usize];
            let flat = corners.iter().map(|&index: &u32| {
                let offset = (positions[index as usize] - origin).as_dvec3();
                [offset.dot(across), offset.dot(along)]
            });
            clipper.earcut(flat, &[], &mut ears);
            if ears.is_empty() {
                continue;
            }
            // Corners in a straight line need no ear, and leave triangles of no area.
            fan.fill([corners[0]; 3]);
            for (triangle, ear) in fan.iter_mut().zip(ears.as_chunks::<3>().0) {
                *triangle = ear.map(|corner| corners[corner as usize]);
                if area(triangle).dot(normal) < 0.0 {
                    triangle.swap(1, 2);
                }
            }
        }
        self.indices.shrink_to_fit();
        self.indices
    }
}
