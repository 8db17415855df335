//! Runs displacement shaders at the vertices of a diced mesh.

use std::cell::RefCell;

use rayon::prelude::*;
use scene_core::prelude::*;
use scene_core::{FaultKind, Head, Host, Instance, Memo, Tangents};

use super::vertices::{DPDU, DPDV, Face, NORMAL, UV, Vertices};

/// How the faces of one material move.
#[derive(Configurable)]
pub struct Displacement {
    /// How far, in the world.
    offset: Input<Vec3>,
    /// Whether normals stay as they were, for a bump to replace. The attribute `undisplaced` then has the old positions.
    keeps_normals: bool,
}

struct VertexHost<'a> {
    vertices: &'a Vertices,
    vertex: u32,
    transforms: [Transform; 2],
    memo: &'a Memo,
    fault: RefCell<Option<Error>>,
}

impl Host for VertexHost<'_> {
    fn tangents(&self, _: &str) -> Option<Tangents> {
        let tangent = |start| {
            self.transforms[0].vector(Vec3::from_slice(&self.vertices.row(self.vertex)[start..]))
        };
        let (dpdu, dpdv) = (tangent(DPDU).try_normalize()?, tangent(DPDV).try_normalize()?);
        Some(Tangents { dpdu, dpdv, tangent: dpdu, bitangent: dpdv })
    }

    fn attribute(&self, name: &str) -> Option<Channels> {
        self.vertices.attribute(self.vertex, name)
    }

    fn object_to_world(&self) -> Transform {
        self.transforms[0]
    }

    fn world_to_object(&self) -> Transform {
        self.transforms[1]
    }

    fn memo(&self) -> Option<&Memo> {
        Some(self.memo)
    }

    fn report(&self, block: &Instance, _: FaultKind, message: &str) {
        self.fault.borrow_mut().get_or_insert_with(|| Error::invalid(format!("{block} {message}")));
    }
}

/// Displaces each welded vertex by the shader of the first face that has it. Returns the old
/// positions, if a bump needs them.
pub fn displace(
    vertices: &mut Vertices,
    faces: &[Face],
    displacements: &[Displacement],
    to_world: &Transform,
) -> Result<Option<Array<Vec3>>> {
    let of_material = |index: u32| {
        displacements
            .get(index as usize)
            .or(displacements.last())
            .filter(|it| it.offset.constant() != Some(Vec3::ZERO))
    };
    let moving = || {
        faces.iter().filter_map(|&(triangle, material)| Some((triangle, of_material(material)?)))
    };
    let Some(to_object) = to_world.inverse().filter(|_| moving().next().is_some()) else {
        return Ok(None);
    };
    let mut movers = vec![None; vertices.points.len()];
    for (triangle, displacement) in moving() {
        for vertex in triangle {
            movers[vertices.places[vertex as usize] as usize]
                .get_or_insert((vertex, &displacement.offset));
        }
    }
    let moved = |memo: &mut Memo, (place, &point): (usize, &Vec3)| {
        let Some((vertex, offset)) = movers[place] else { return Ok(point) };
        let normal =
            (to_object.linear().transpose() * vertices.smooth_normals[place]).normalize_or(Vec3::Z);
        let head = Head::new(
            to_world.point(point.into()),
            normal,
            Vec2::from_slice(&vertices.row(vertex)[UV..]),
        );
        memo.clear();
        let host = VertexHost {
            vertices,
            vertex,
            transforms: [*to_world, to_object],
            memo,
            fault: None.into(),
        };
        let offset = offset.eval(&State::new(head, &host).for_data());
        offset.map(|offset| point + to_object.vector(offset)).map_err(|error| {
            host.fault
                .take()
                .unwrap_or_else(|| Error::invalid(error.to_string()))
                .with_param("displacements")
        })
    };
    let points = vertices
        .points
        .par_iter()
        .enumerate()
        .map_init(Memo::default, moved)
        .collect::<Result<_>>()?;
    let is_bumped = moving().any(|(_, displacement)| displacement.keeps_normals);
    let before =
        is_bumped.then(|| (0..vertices.places.len() as u32).map(|it| vertices.point(it)).collect());
    vertices.points = points;
    let normals = vertices.normals(faces.iter().map(|face| face.0));
    for vertex in moving().filter(|it| !it.1.keeps_normals).flat_map(|it| it.0) {
        let (place, start) =
            (vertices.places[vertex as usize], vertex as usize * vertices.width + NORMAL);
        normals[place as usize].write_to_slice(&mut vertices.rows[start..]);
    }
    Ok(before)
}
