//! Polygons over numbered vertices, and how one step of subdivision splits them into quads.

use std::collections::HashMap;

use scene_core::geometry::Mesh;

pub struct Cage {
    pub vertex_count: usize,
    /// The vertex at each corner of each face, one face after another.
    pub corners: Vec<u32>,
    /// Where each face begins in `corners`, and where the last one ends.
    starts: Vec<u32>,
}

pub struct Edge {
    pub ends: [u32; 2],
    /// The first two faces that have this edge.
    pub faces: [u32; 2],
    face_count: u32,
}

impl Edge {
    /// An edge of the boundary, or one that more than two faces share.
    pub fn is_sharp(&self) -> bool {
        self.face_count != 2
    }
}

pub struct Edges {
    pub list: Vec<Edge>,
    /// The edge that leads from each corner to the next.
    of_corner: Vec<u32>,
}

impl Cage {
    /// The polygons that the mesh was cut from, or else its triangles.
    pub fn of_mesh(mesh: &Mesh) -> Self {
        let vertex_count = mesh.positions().len();
        let mut cage = Self { vertex_count, corners: Vec::new(), starts: vec![0] };
        let mut rest = mesh.triangles();
        for &corners in mesh.polygons().map_or(&[][..], |counts| counts) {
            let triangles;
            (triangles, rest) = rest.split_at(corners as usize - 2);
            match outline(triangles) {
                Some(polygon) => cage.push(&polygon),
                None => triangles.iter().for_each(|triangle| cage.push(triangle)),
            }
        }
        rest.iter().for_each(|triangle| cage.push(triangle));
        cage
    }

    fn push(&mut self, face: &[u32]) {
        self.corners.extend(face);
        self.starts.push(self.corners.len() as u32);
    }

    /// The same faces, with each vertex replaced by its number in `merged`.
    pub fn merged(&self, merged: &[u32], vertex_count: usize) -> Self {
        let corners = self.corners.iter().map(|&vertex| merged[vertex as usize]).collect();
        Self { vertex_count, corners, starts: self.starts.clone() }
    }

    pub fn faces(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.starts.windows(2).map(|span| &self.corners[span[0] as usize..span[1] as usize])
    }

    /// The edges, in the order in which the faces meet them.
    pub fn edges(&self) -> Edges {
        let mut numbers = HashMap::with_capacity(self.corners.len() / 2);
        let mut edges = Edges { list: Vec::new(), of_corner: Vec::new() };
        for (face, corners) in (0..).zip(self.faces()) {
            for (at, &from) in corners.iter().enumerate() {
                let to = corners[(at + 1) % corners.len()];
                let pair = u64::from(from.min(to)) << 32 | u64::from(from.max(to));
                let number = *numbers.entry(pair).or_insert_with(|| {
                    edges.list.push(Edge { ends: [from, to], faces: [face; 2], face_count: 0 });
                    edges.list.len() as u32 - 1
                });
                let edge = &mut edges.list[number as usize];
                edge.faces[edge.face_count.min(1) as usize] = face;
                edge.face_count += 1;
                edges.of_corner.push(number);
            }
        }
        edges
    }

    /// One quad for each corner. The old vertices come first, then one for each edge and each face.
    pub fn split(&self, edges: &Edges) -> Self {
        let first_edge = self.vertex_count as u32;
        let first_face = first_edge + edges.list.len() as u32;
        let mut corners = Vec::with_capacity(self.corners.len() * 4);
        for (center, span) in (first_face..).zip(self.starts.windows(2)) {
            let mut previous = span[1] as usize - 1;
            for corner in span[0] as usize..span[1] as usize {
                let [after, before] = [corner, previous].map(|at| first_edge + edges.of_corner[at]);
                corners.extend([self.corners[corner], after, center, before]);
                previous = corner;
            }
        }
        let starts = (0..=self.corners.len() as u32).map(|quad| quad * 4).collect();
        Self { vertex_count: first_face as usize + self.faces().len(), corners, starts }
    }

    /// Three vertices for each triangle of a fan over each face.
    pub fn fans(&self) -> Vec<u32> {
        let fan = |face: &'_ [u32]| -> Vec<u32> {
            face[1..].windows(2).flat_map(|pair| [face[0], pair[0], pair[1]]).collect()
        };
        self.faces().flat_map(fan).collect()
    }
}

/// The one loop around `triangles`, or `None` if they are no simple polygon.
fn outline(triangles: &[[u32; 3]]) -> Option<Vec<u32>> {
    let mut sides: Vec<_> =
        triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    sides.sort_unstable();
    let is_outer = |&&(from, to): &&(u32, u32)| sides.binary_search(&(to, from)).is_err();
    let outer: Vec<_> = sides.iter().filter(is_outer).collect();
    let mut polygon = vec![outer.first()?.0];
    while polygon.len() <= outer.len() {
        let side = outer.binary_search_by_key(polygon.last()?, |side| side.0).ok()?;
        if outer[side].1 == polygon[0] {
            return (polygon.len() == triangles.len() + 2).then_some(polygon);
        }
        polygon.push(outer[side].1);
    }
    None
}
