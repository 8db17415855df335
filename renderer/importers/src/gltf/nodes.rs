//! Nodes, with the meshes, cameras and lights that they hold.

use std::collections::{BTreeMap, HashMap};

use scene_core::glam::{Mat3, Mat4};
use scene_core::{Array, BlockId, Point, Quat, Result, Transform, Vec3};

use super::accessors::Accessors;
use super::animation::Tracks;
use super::document::{Document, element};
use super::hierarchy::Hierarchy;
use super::meshes::Part;
use super::schema::{Attributes, Node, Skin};
use super::{cameras, lights};
use crate::builder::Builder;
use crate::recipe::{Ingredient, Recipe};
use crate::report::malformed;

/// A block that several nodes may hold, by its index in the file.
#[derive(PartialEq, Eq, Hash)]
enum Shared {
    Mesh(usize),
    Camera(usize),
    Light(usize),
    MeteredLight(usize),
}

/// What a node holds, and the material that goes with it.
type Content = (Ingredient, Option<BlockId>);

pub(super) struct Nodes<'a, 'b> {
    document: &'a Document,
    accessors: &'a Accessors<'a>,
    hierarchy: &'a Hierarchy,
    parts: &'a BTreeMap<usize, Vec<Part>>,
    tracks: &'b mut Tracks<'a>,
    builder: &'b mut Builder,
    blocks: Vec<Option<BlockId>>,
    shared: HashMap<Shared, BlockId>,
}

impl<'a, 'b> Nodes<'a, 'b> {
    /// Adds every node of `hierarchy`, and gives the block of each.
    pub fn add_all(
        accessors: &'a Accessors<'a>,
        hierarchy: &'a Hierarchy,
        parts: &'a BTreeMap<usize, Vec<Part>>,
        tracks: &'b mut Tracks<'a>,
        builder: &'b mut Builder,
    ) -> Result<Vec<Option<BlockId>>> {
        let (document, shared) = (accessors.buffers.document, HashMap::new());
        let (all, blocks) =
            (("nodes", &document.root.nodes[..]), vec![None; document.root.nodes.len()]);
        let mut nodes =
            Self { document, accessors, hierarchy, parts, tracks, builder, blocks, shared };
        for &index in &hierarchy.order {
            nodes.blocks[index] = Some(document.within(all, index, |node| nodes.add(index, node))?);
        }
        // A skin needs its joints, which may be the children or the ancestors of its own node.
        for &index in hierarchy.order.iter().filter(|&&index| hierarchy.is_shown[index]) {
            document.within(all, index, |node| nodes.add_skinned(index, node))?;
        }
        for &index in hierarchy.order.iter().filter(|&&index| all.1[index].camera.is_some()) {
            nodes.unscale_camera(index)?;
        }
        for (key, &block) in &nodes.shared {
            if matches!(key, Shared::MeteredLight(_)) && nodes.tracks.end > 0.0 {
                nodes.builder.scene.set(block, "duration", nodes.tracks.end)?;
            }
        }
        Ok(nodes.blocks)
    }

    fn add(&mut self, index: usize, node: &Node) -> Result<BlockId> {
        let mut contents = Vec::new();
        if self.hierarchy.is_shown[index] {
            if node.skin.is_none() {
                contents.extend(self.mesh(index, node, None)?);
            }
            if let Some(light) = &node.extensions.punctual {
                contents.push((self.light(light.light)?.into(), None));
            }
        }
        if let Some(camera) = node.camera {
            // First, so that the node itself is the camera.
            contents.insert(0, (self.camera(camera)?.into(), None));
        }
        let mut contents = contents.into_iter();
        let mut recipe = self.placed(index, node)?;
        if let Some(content) = contents.next() {
            recipe = holding(recipe, content);
        }
        let children =
            node.children.iter().filter_map(|&child| self.blocks[child]).map(Ingredient::from);
        let children: Vec<_> = children
            .chain(contents.map(|more| holding(Recipe::new("node"), more).into()))
            .collect();
        let recipe = recipe.with_some(
            "children.items",
            (!children.is_empty()).then_some(Ingredient::List(children)),
        );
        self.builder.add(&name(index, node), recipe.at(self.document.place("nodes", index)))
    }

    /// A skinned mesh goes where its joints take it, whatever its own node's transform is.
    fn add_skinned(&mut self, index: usize, node: &Node) -> Result<()> {
        let Some(skin) = node.skin else { return Ok(()) };
        let document = self.document;
        let rig = document.within(("skins", &document.root.skins), skin, |skin| self.rig(skin))?;
        if let Some(content) =
            self.mesh(index, node, Some(rig.at(document.place("skins", skin))))?
        {
            self.builder.add(
                &format!("{}_skinned", name(index, node)),
                holding(Recipe::new("node"), content),
            )?;
        }
        Ok(())
    }

    /// A camera ignores the scale of its node, and of those above it.
    fn unscale_camera(&mut self, index: usize) -> Result<()> {
        let is_scaled = |index: usize| {
            let node = &self.document.root.nodes[index];
            let linear = node.matrix.as_ref().map_or(Mat3::IDENTITY, |it| affine(it).linear())
                * Mat3::from_diagonal(node.scale.map_or(Vec3::ONE, Vec3::from));
            let is_turn = linear.determinant() > 0.0
                && (linear.transpose() * linear).abs_diff_eq(Mat3::IDENTITY, 1e-4);
            !is_turn || self.tracks.drives(index, "scale")
        };
        let lineage = || self.hierarchy.lineage(index);
        let Some(node) = self.blocks[index].filter(|_| lineage().any(is_scaled)) else {
            return Ok(());
        };
        let scene = &self.builder.scene;
        let transform = |index: usize| scene.get(self.blocks[index]?, "transform").ok()?.as_link();
        let unscaled = Recipe::new("unscaled")
            .with("object", scene.get(node, "object")?)
            .with("transforms", Ingredient::list(lineage().filter_map(transform)));
        let unscaled = self.builder.share(None, unscaled)?;
        self.builder.scene.set(node, "object", unscaled)
    }

    /// A `skin` that lacks only its mesh.
    fn rig(&self, skin: &Skin) -> Result<Recipe> {
        let blocks =
            |nodes: &[usize]| Ingredient::list(nodes.iter().filter_map(|&node| self.blocks[node]));
        let matrices = skin
            .inverse_bind_matrices
            .map(|accessor| self.accessors.floats(accessor))
            .transpose()?;
        let binds = matrices
            .map(|all: Vec<_>| Ingredient::list(all.iter().take(skin.joints.len()).map(affine)));
        Ok(Recipe::new("skin")
            .with("skeleton", blocks(&self.hierarchy.tops_of(&skin.joints)?))
            .with("joints", blocks(&skin.joints))
            .with_some("inverse_binds", binds))
    }

    /// A node with its transform, still or animated.
    fn placed(&mut self, index: usize, node: &Node) -> Result<Recipe> {
        let paths = ["translation", "rotation", "scale"];
        let (mut translation, mut scale) =
            (node.translation.map(Vec3::from), node.scale.map(Vec3::from));
        let mut rotation = node
            .rotation
            .map(Quat::from_array)
            .filter(|turn| turn.length() > 0.0)
            .map(Quat::normalize);
        if let Some(matrix) = &node.matrix {
            if !paths.iter().any(|path| self.tracks.drives(index, path)) {
                return Ok(Recipe::node(affine(matrix)));
            }
            let matrix = Mat4::from_cols_array(matrix);
            if !matrix.determinant().is_normal() {
                return Err(malformed("it is animated, and its `matrix` is flat"));
            }
            let parts = matrix.to_scale_rotation_translation();
            (scale, rotation, translation) = (Some(parts.0), Some(parts.1), Some(parts.2));
        }
        let still: [Option<Ingredient>; 3] =
            [translation.map(Into::into), rotation.map(Into::into), scale.map(Into::into)];
        let params = ["transform.translate", "transform.quaternion", "transform.scale"];
        let mut recipe = Recipe::new("node");
        for ((path, param), still) in paths.into_iter().zip(params).zip(still) {
            let moving = self.tracks.controllers(self.accessors, index, path, 1)?.pop();
            recipe = recipe.with_some(param, moving.map(Into::into).or(still));
        }
        Ok(recipe)
    }

    fn mesh(&mut self, index: usize, node: &Node, rig: Option<Recipe>) -> Result<Option<Content>> {
        let Some((&mesh, parts)) = node.mesh.and_then(|mesh| self.parts.get_key_value(&mesh))
        else {
            return Ok(None);
        };
        let is_rigid = rig.is_none() && parts.iter().all(|part| part.targets.is_empty());
        let content = match (&parts[..], self.shared.get(&Shared::Mesh(mesh))) {
            ([], _) => return Ok(None),
            (_, Some(&group)) if is_rigid => (group.into(), None),
            ([only], _) => self.deformed(index, node, mesh, only, rig.as_ref())?,
            _ => {
                let mut item = |part| {
                    Ok(holding(
                        Recipe::new("node"),
                        self.deformed(index, node, mesh, part, rig.as_ref())?,
                    ))
                };
                let items = parts.iter().map(&mut item).collect::<Result<Vec<_>>>()?;
                let group = self
                    .builder
                    .share(None, Recipe::new("group").with("items", Ingredient::list(items)))?;
                if is_rigid {
                    self.shared.insert(Shared::Mesh(mesh), group);
                }
                (group.into(), None)
            }
        };
        Ok(Some(match &node.extensions.instancing {
            Some(instancing) => (
                self.instances(&instancing.attributes)?.with("object", content.0).into(),
                content.1,
            ),
            None => content,
        }))
    }

    fn deformed(
        &mut self,
        index: usize,
        node: &Node,
        mesh: usize,
        part: &Part,
        rig: Option<&Recipe>,
    ) -> Result<Content> {
        let mut geometry = Ingredient::from(part.mesh);
        if !part.targets.is_empty() {
            let moving =
                self.tracks.controllers(self.accessors, index, "weights", part.targets.len())?;
            let still = node.weights.iter().chain(&self.document.root.meshes[mesh].weights).next();
            let still = still
                .into_iter()
                .flatten()
                .copied()
                .chain(std::iter::repeat(0.0))
                .take(part.targets.len());
            let weights =
                if moving.is_empty() { Ingredient::list(still) } else { Ingredient::list(moving) };
            let morph =
                Recipe::new("morph").with("mesh", geometry).with("targets", part.targets.clone());
            geometry = morph.with("weights", weights).into();
        }
        if let Some(rig) = rig.filter(|_| !part.joints.is_empty()) {
            let skin =
                rig.clone().with("mesh", geometry).with("joint_indices", part.joints.clone());
            geometry = skin.with("joint_weights", part.weights.clone()).into();
        }
        Ok((geometry, Some(part.material)))
    }

    fn instances(&self, attributes: &Attributes) -> Result<Recipe> {
        let accessors = self.accessors;
        let positions =
            attributes.get("TRANSLATION").map(|&at| accessors.floats::<Point>(at)).transpose()?;
        let rotations =
            attributes.get("ROTATION").map(|&at| accessors.floats::<[f32; 4]>(at)).transpose()?;
        let scales = attributes.get("SCALE").map(|&at| accessors.floats::<Vec3>(at)).transpose()?;
        Ok(Recipe::new("instances")
            .with_some("positions", positions.map(Array::from))
            .with_some("rotations", rotations.map(|all| Array::from(all.into_flattened())))
            .with_some("scales", scales.map(Array::from)))
    }

    fn camera(&mut self, index: usize) -> Result<BlockId> {
        let document = self.document;
        document.within(("cameras", &document.root.cameras), index, |camera| {
            let recipe = cameras::recipe(camera)?.at(document.place("cameras", index));
            self.share(Shared::Camera(index), camera.name.as_deref(), recipe)
        })
    }

    fn light(&mut self, index: usize) -> Result<BlockId> {
        let light = element("lights", &self.document.root.extensions.punctual.lights, index)?;
        let light =
            self.share(Shared::Light(index), light.name.as_deref(), lights::recipe(light)?)?;
        self.share(
            Shared::MeteredLight(index),
            None,
            Recipe::new("metered_light").with("light", light),
        )
    }

    fn share(&mut self, key: Shared, name: Option<&str>, recipe: Recipe) -> Result<BlockId> {
        if let Some(&block) = self.shared.get(&key) {
            return Ok(block);
        }
        let block = self.builder.share(name, recipe)?;
        self.shared.insert(key, block);
        Ok(block)
    }
}

fn name(index: usize, node: &Node) -> String {
    node.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("node{index}"))
}

fn holding(node: Recipe, (object, material): Content) -> Recipe {
    node.with("object", object).with_some("material", material)
}

fn affine(columns: &[f32; 16]) -> Transform {
    let matrix = Mat4::from_cols_array(columns);
    Transform::new(Mat3::from_mat4(matrix), matrix.w_axis.truncate())
}
