//! The meshes that shapes ask for, as requests that can be loaded in parallel.

use std::path::PathBuf;

use scene_core::geometry::Mesh;
use scene_core::{Result, Vec2, Vec3};

use super::{primitives, serialized};
use crate::mesh::{area_normal, regathered, tangents};
use crate::ply::geometry::ReadOptions;
use crate::report::{Report, malformed, quoted};
use crate::{obj, ply};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    Cube,
    Disk,
    Cylinder,
    Rectangle,
    Sphere,
    Ply(PathBuf),
    Obj(PathBuf),
    Serialized(PathBuf, u64),
}

/// All that decides a mesh. Shapes that ask for the same share it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub origin: Origin,
    pub face_normals: bool,
    pub flip_normals: bool,
    pub flip_v: bool,
    pub is_mirrored: bool,
    /// For a normal map, whether the mesh is mirrored in the world, instances counted.
    pub tangents: Option<bool>,
    /// The names that its `mesh_attribute` textures ask for.
    pub attributes: Vec<String>,
}

impl Request {
    pub fn load(&self, report: &mut Report) -> Result<Mesh> {
        let (mut mesh, file) = match &self.origin {
            Origin::Cube => (primitives::cube()?, None),
            Origin::Disk => (primitives::disk()?, None),
            Origin::Cylinder => (primitives::cylinder()?, None),
            Origin::Rectangle => (primitives::rectangle()?, None),
            Origin::Sphere => (primitives::sphere()?, None),
            Origin::Ply(path) => {
                let options =
                    ReadOptions { attributes: &self.attributes, ..ReadOptions::default() };
                (ply::geometry::read(path, options)?, Some(path))
            }
            Origin::Obj(path) => (
                obj::geometry::read(
                    path,
                    obj::geometry::Smoothing::Never,
                    Some(Vec3::ZERO),
                    report,
                )?
                .mesh,
                Some(path),
            ),
            Origin::Serialized(path, index) => (serialized::read(path, *index)?, Some(path)),
        };
        report.files.extend(file.cloned());
        let is_there = |name: &str| {
            let is_color = matches!(name, "vertex_color" | "face_color");
            mesh.attribute(name).is_some() || (is_color && mesh.attribute("color").is_some())
        };
        if let Some(name) = self.attributes.iter().find(|name| !is_there(name)) {
            return Err(malformed(format!("its mesh has no attribute {}", quoted(name))));
        }
        // Mitsuba takes the front from the shading normals, and works missing ones out in world space.
        let is_inside_out =
            file.is_some() && self.is_mirrored && (self.face_normals || mesh.normals().is_none());
        if file.is_some() {
            mesh = match mesh.normals() {
                _ if self.face_normals => mesh.without_normals(),
                Some(_) => wound_to_normals(mesh)?,
                None => mesh.with_smooth_normals(),
            };
        }
        if self.flip_normals != is_inside_out {
            mesh = mesh.flipped();
        }
        if let Some(uvs) = mesh.uvs().filter(|_| self.flip_v) {
            let flipped: Vec<_> = uvs.iter().map(|uv| Vec2::new(uv.x, 1.0 - uv.y)).collect();
            mesh = mesh.with_uvs(flipped)?;
        }
        self.tangents.into_iter().try_fold(mesh, with_tangents)
    }
}

/// Mitsuba's frame is right-handed in the world, whichever way V runs.
fn with_tangents(mesh: Mesh, is_mirrored: bool) -> Result<Mesh> {
    let Some(uvs) = mesh.uvs() else { return Ok(mesh) };
    let (mesh, _) = tangents::generate(&mesh, uvs)?;
    let tangents = mesh.tangents().cloned().unwrap_or_default();
    let signs = vec![if is_mirrored { -1.0 } else { 1.0 }; tangents.len()];
    mesh.with_tangents(tangents, signs)
}

/// Winds each triangle so that its front is the side that its normals point to.
fn wound_to_normals(mesh: Mesh) -> Result<Mesh> {
    let normals = mesh.normals().cloned().unwrap_or_default();
    let is_reversed = |corners: [u32; 3]| {
        let [a, b, c] = corners.map(|corner| normals[corner as usize]);
        area_normal(mesh.positions(), corners).dot((a + b + c).as_dvec3()) < 0.0
    };
    if !mesh.triangles().iter().copied().any(is_reversed) {
        return Ok(mesh);
    }
    let wound = |&[a, b, c]: &[u32; 3]| if is_reversed([a, b, c]) { [a, c, b] } else { [a, b, c] };
    let indices: Vec<_> = mesh.triangles().iter().flat_map(wound).collect();
    regathered(&mesh, &Vec::from_iter(0..normals.len() as u32), indices)
}
