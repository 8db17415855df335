//! Shapes, shape groups and instances as nodes.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use scene_core::geometry::Mesh;
use scene_core::glam::Mat3;
use scene_core::{BlockId, Result, Transform, Vec3};

use super::context::{Context, Use};
use super::meshes::{Origin, Request};
use super::tree::Object;
use crate::recipe::{Ingredient, Recipe};
use crate::report::Report;

const SHAPES: &str =
    "cube, cylinder, disk, instance, obj, ply, rectangle, serialized, shapegroup, sphere";

/// Each mesh that was asked for, and its block once it has one.
pub(super) struct Meshes(HashMap<Request, (Result<Mesh>, Option<BlockId>)>);

impl Context<'_> {
    /// Reads the meshes of all shapes. What fails is reported when its shape is made.
    pub fn load_meshes(&mut self) -> Meshes {
        let mut seen = HashSet::new();
        let requests =
            self.tree.all("shape").filter_map(|shape| self.request(shape).ok().flatten());
        let requests: Vec<_> = requests.filter(|request| seen.insert(request.clone())).collect();
        let load = |request: Request| {
            let mut report = Report::default();
            let mesh = request.load(&mut report);
            (request, mesh, report)
        };
        let loaded: Vec<_> = requests.into_par_iter().with_max_len(1).map(load).collect();
        let keep = |(request, mesh, report)| {
            self.report.absorb(report);
            (request, (mesh, None))
        };
        Meshes(loaded.into_iter().map(keep).collect())
    }

    fn request(&self, shape: &Object) -> Result<Option<Request>> {
        let origin = match shape.kind.as_str() {
            "cube" => Origin::Cube,
            "disk" => Origin::Disk,
            "cylinder" => Origin::Cylinder,
            "ply" => Origin::Ply(shape.file(self.folders)?),
            "obj" => Origin::Obj(shape.file(self.folders)?),
            "serialized" => {
                let index = shape.integer("shape_index")?.unwrap_or(0);
                Origin::Serialized(shape.file(self.folders)?, index.cast_unsigned())
            }
            _ => return Ok(None),
        };
        Ok(Some(Request {
            origin,
            face_normals: shape.is("face_normals")?,
            flip_normals: shape.is("flip_normals")?,
            flip_v: shape.switch("flip_tex_coords")?.unwrap_or(shape.kind == "obj"),
            is_mirrored: shape.transform("to_world")?.is_mirrored(),
            needs_tangents: self.tree.holds(shape, |held| held.kind == "normalmap"),
        }))
    }

    /// Adds the node for a shape. A shape group has none, since only its instances show.
    pub fn add_shape(&mut self, shape: &Object, meshes: &mut Meshes) -> Result<Option<BlockId>> {
        shape.ignore(&["silhouette_sampling_weight"]);
        let to_world = shape.transform("to_world")?;
        let node = match shape.kind.as_str() {
            "shapegroup" => return Ok(None),
            "instance" => {
                let group =
                    self.tree.child(shape, "shape")?.filter(|group| group.kind == "shapegroup");
                let group = group.ok_or_else(|| shape.lacks("a <ref> to a shapegroup"))?;
                Recipe::node(to_world).with("object", self.group(group, meshes)?)
            }
            _ => {
                let (geometry, local) = self.geometry(shape, to_world.is_mirrored(), meshes)?;
                Recipe::node(to_world * local)
                    .with("object", geometry)
                    .with("material", self.material_of(shape)?)
            }
        };
        let name = shape.id.as_deref().unwrap_or(&shape.kind);
        self.builder.add(name, node.at(shape.place.clone())).map(Some)
    }

    fn group(&mut self, group: &Object, meshes: &mut Meshes) -> Result<BlockId> {
        self.once(group, Use::Group, |this| {
            let mut items = Vec::new();
            for (_, shape) in this.tree.children(group, "shape") {
                items.extend(this.add_shape(shape, meshes)?);
            }
            let recipe = Recipe::new("group").with("items", items).at(group.place.clone());
            this.builder.share(group.id.as_deref(), recipe)
        })
    }

    /// The geometry, and where it stands within `to_world`.
    fn geometry(
        &mut self,
        shape: &Object,
        is_mirrored: bool,
        meshes: &mut Meshes,
    ) -> Result<(Ingredient, Transform)> {
        let is_flipped = shape.is("flip_normals")?;
        let radius = || shape.number("radius").map(|radius| radius.unwrap_or(1.0));
        if let Some((mesh, block)) =
            self.request(shape)?.and_then(|request| meshes.0.get_mut(&request))
        {
            let mesh =
                mesh.as_ref().map_err(|error| error.clone().with_place(shape.place.clone()))?;
            let block = match block {
                Some(block) => *block,
                None => *block.insert(self.builder.share(None, Recipe::mesh(mesh))?),
            };
            let local = if shape.kind == "cylinder" {
                cylinder_frame(shape, radius()?)?
            } else {
                Transform::IDENTITY
            };
            return Ok((block.into(), local));
        }
        match shape.kind.as_str() {
            "rectangle" => Ok((
                Recipe::new("rectangle").with("flip_normals", is_flipped).into(),
                Transform::IDENTITY,
            )),
            "sphere" => {
                let sphere = Recipe::new("sphere")
                    .with("radius", radius()?)
                    .with("flip_normals", is_flipped != is_mirrored);
                // Mitsuba's V starts at the pole on +Z, which only a texture can tell.
                let is_textured =
                    self.tree.holds(shape, |held| held.tag == "texture" || held.has("alpha_u"));
                let axes = if is_textured {
                    Mat3::from_cols(Vec3::X, -Vec3::Z, -Vec3::Y)
                } else {
                    Mat3::IDENTITY
                };
                Ok((
                    sphere.into(),
                    Transform::new(axes, shape.vector("center")?.unwrap_or_default()),
                ))
            }
            _ => Err(shape.unsupported(SHAPES)),
        }
    }
}

fn cylinder_frame(shape: &Object, radius: f32) -> Result<Transform> {
    let start = shape.vector("p0")?.unwrap_or(Vec3::ZERO);
    let axis = shape.vector("p1")?.unwrap_or(Vec3::Z) - start;
    let direction = axis.try_normalize().ok_or_else(|| shape.lacks("`p0` and `p1` to differ"))?;
    let (x, y) = direction.any_orthonormal_pair();
    Ok(Transform::new(Mat3::from_cols(x * radius, y * radius, axis), start))
}
