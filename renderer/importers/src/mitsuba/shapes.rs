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

const SHAPES: &str = "bsplinecurve, cube, cylinder, disk, instance, linearcurve, merge, \
    obj, ply, rectangle, serialized, shapegroup, sphere";

/// Each mesh that was asked for, and its block once it has one.
pub(super) struct Meshes(HashMap<Request, (Result<Mesh>, Option<BlockId>)>);

impl<'a> Context<'a> {
    /// Reads the meshes of all shapes. What fails is reported when its shape is made.
    pub fn load_meshes(&mut self) -> Meshes {
        let mut seen = HashSet::new();
        let requests =
            self.tree.all("shape").filter_map(|shape| self.request(shape, false).ok().flatten());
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

    /// `None` for a shape that needs no mesh. `in_mirror` says that an instance above it mirrors
    /// it.
    fn request(&self, shape: &Object, in_mirror: bool) -> Result<Option<Request>> {
        if matches!(shape.kind.as_str(), "instance" | "merge" | "shapegroup") {
            return Ok(None);
        }
        // Only a mesh can carry the frame that Mitsuba gives a normal map.
        let needs_tangents = self.has_normal_map(shape);
        let origin = match shape.kind.as_str() {
            "rectangle" if needs_tangents => Origin::Rectangle,
            "sphere" if needs_tangents => Origin::Sphere,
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
        let is_mirrored = placement(shape)?.is_mirrored();
        let textures = self.tree.within(shape).filter(|held| held.kind == "mesh_attribute");
        let names = textures.filter_map(|texture| texture.text("name").ok()?.map(str::to_owned));
        Ok(Some(Request {
            origin,
            face_normals: shape.is("face_normals")?,
            flip_normals: is_flipped(shape)?,
            flip_v: shape.boolean("flip_tex_coords")?.unwrap_or(shape.kind == "obj"),
            is_mirrored,
            tangents: needs_tangents.then_some(is_mirrored != in_mirror),
            attributes: names.collect(),
        }))
    }

    fn has_normal_map(&self, shape: &Object) -> bool {
        self.tree.holds(shape, |held| held.kind == "normalmap")
    }

    /// Adds the node for a shape. A shape group has none, since only its instances show.
    pub fn add_shape(
        &mut self,
        shape: &'a Object,
        in_mirror: bool,
        meshes: &mut Meshes,
    ) -> Result<Option<BlockId>> {
        shape.ignore(&["silhouette_sampling_weight"]);
        let to_world = placement(shape)?;
        let node = match shape.kind.as_str() {
            "shapegroup" => return Ok(None),
            "merge" => Recipe::node(to_world).with("object", self.group(shape, in_mirror, meshes)?),
            "instance" => {
                let group =
                    self.tree.child(shape, "shape")?.filter(|group| group.kind == "shapegroup");
                let group = group.ok_or_else(|| shape.lacks("a <ref> to a shapegroup"))?;
                let group = self.group(group, to_world.is_mirrored() != in_mirror, meshes)?;
                Recipe::node(to_world).with("object", group)
            }
            "linearcurve" | "bsplinecurve" => {
                let path = shape.file(self.folders)?;
                let curves = super::curves::read(&path, &to_world, shape.kind == "bsplinecurve")?;
                self.report.files.push(path);
                Recipe::new("node")
                    .with("object", curves)
                    .with("material", self.material_of(shape, None)?)
            }
            _ => {
                let (geometry, local) = self.geometry(shape, in_mirror, meshes)?;
                let media = self.media_of(shape, &(to_world * local))?;
                Recipe::node(to_world * local)
                    .with("object", geometry)
                    .with("material", self.material_of(shape, media)?)
            }
        };
        let name = shape.id.as_deref().unwrap_or(&shape.kind);
        self.builder.add(name, node.at(shape.place.clone())).map(Some)
    }

    /// Mirrored instances share the group, unless it has a normal map, whose tangents then need the
    /// other sign.
    fn group(
        &mut self,
        group: &'a Object,
        is_mirrored: bool,
        meshes: &mut Meshes,
    ) -> Result<BlockId> {
        self.once(group, Use::Group { is_mirrored }, |this| {
            if is_mirrored && !this.has_normal_map(group) {
                return this.group(group, false, meshes);
            }
            let mut items = Vec::new();
            for (_, shape) in this.tree.children(group, "shape") {
                items.extend(this.add_shape(shape, is_mirrored, meshes)?);
            }
            let recipe = Recipe::new("group").with("items", items).at(group.place.clone());
            this.builder.share(group.id.as_deref(), recipe)
        })
    }

    /// The geometry, and where it stands within its [`placement`].
    fn geometry(
        &mut self,
        shape: &Object,
        in_mirror: bool,
        meshes: &mut Meshes,
    ) -> Result<(Ingredient, Transform)> {
        let radius = || shape.number("radius").map(|radius| radius.unwrap_or(1.0).abs());
        if let Some(request) = self.request(shape, in_mirror)? {
            let load = |request: &Request| (request.load(self.report), None);
            let (mesh, block) = meshes.0.entry(request).or_insert_with_key(load);
            let mesh =
                mesh.as_ref().map_err(|error| error.clone().with_place(shape.place.clone()))?;
            let block = match block {
                Some(block) => *block,
                None => *block.insert(self.builder.share(None, Recipe::mesh(mesh))?),
            };
            let local = match shape.kind.as_str() {
                "cylinder" => cylinder_frame(shape, radius()?)?,
                "sphere" => Transform::from_scale(Vec3::splat(radius()?)),
                _ => Transform::IDENTITY,
            };
            return Ok((block.into(), local));
        }
        match shape.kind.as_str() {
            "rectangle" => Ok((
                Recipe::new("rectangle").with("flip_normals", is_flipped(shape)?).into(),
                Transform::IDENTITY,
            )),
            "sphere" => {
                let sphere = Recipe::new("sphere")
                    .with("radius", radius()?)
                    .with("flip_normals", is_flipped(shape)?);
                // Mitsuba's V starts at the pole on +Z, which only a texture can tell.
                let is_textured = self.tree.holds(shape, |held| {
                    matches!(held.tag.as_str(), "texture" | "spectrum") || held.has("alpha_u")
                });
                let axes = if is_textured {
                    Mat3::from_cols(Vec3::X, -Vec3::Z, -Vec3::Y)
                } else {
                    Mat3::IDENTITY
                };
                Ok((sphere.into(), Transform::new(axes, Vec3::ZERO)))
            }
            _ => Err(shape.unsupported(SHAPES)),
        }
    }
}

/// `to_world`, with a sphere's centre and the sign of its radius.
fn placement(shape: &Object) -> Result<Transform> {
    let to_world = shape.transform("to_world")?;
    if shape.kind != "sphere" {
        return Ok(to_world);
    }
    let sign = Vec3::splat(shape.number("radius")?.unwrap_or(1.0).signum());
    let center = shape.vector("center")?.unwrap_or_default();
    Ok(to_world * Transform::new(Mat3::from_diagonal(sign), center))
}

/// Mitsuba turns a mirrored sphere inside out.
fn is_flipped(shape: &Object) -> Result<bool> {
    Ok(shape.is("flip_normals")? != (shape.kind == "sphere" && placement(shape)?.is_mirrored()))
}

fn cylinder_frame(shape: &Object, radius: f32) -> Result<Transform> {
    let start = shape.vector("p0")?.unwrap_or(Vec3::ZERO);
    let axis = shape.vector("p1")?.unwrap_or(Vec3::Z) - start;
    let direction = axis.try_normalize().ok_or_else(|| shape.lacks("`p0` and `p1` to differ"))?;
    let (x, y) = direction.any_orthonormal_pair();
    Ok(Transform::new(Mat3::from_cols(x * radius, y * radius, axis), start))
}
