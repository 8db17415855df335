//! The scene hierarchy: `node`, and the `block_vector` of its children.

use std::collections::BTreeMap;

use super::lighting::{NodeSet, RayType, check_light_group};
use super::material::Material;
use super::node_transform::NodeTransform;
use crate::block::BlockFactory;
use crate::prelude::*;
use crate::roles::{Camera, Light};
use crate::{AnyRole, ErrorKind, Instance, Object};

/// Places an object and other nodes in the scene. A node that nothing holds is at the top level.
#[derive(Configurable, Debug)]
#[block(name = "node", category = "node", init = Self::check)]
pub struct Node {
    /// The geometry, light, camera or duplicator that it places.
    #[param(holds)]
    object: Option<Ref<dyn Object>>,
    /// The material of its geometry, and of children that have none.
    #[param(create = "material")]
    material: Option<Ref<Material>>,
    /// The material for each of a mesh's `material_indices`. A shape that has none takes
    /// `material`, or else the first of these.
    materials: Vec<Ref<Material>>,
    /// Where it is within its parent.
    #[param(create = "transform")]
    transform: Option<Ref<NodeTransform>>,
    /// The nodes, lights and cameras that move with it. A list stands for its items.
    #[param(create = "block_vector")]
    children: Option<Ref<BlockVector>>,
    /// Whether it and its children are rendered.
    #[param(default = true)]
    visible: bool,
    /// The layer that it is on, in place of its parent's. The top level is on layer 0.
    layer: Option<u32>,
    /// Values that shaders read by name on its object, where the geometry has no such attribute.
    attributes: BTreeMap<String, Channels>,
    /// The rays that pass it and its children by, be they shapes or lights.
    #[param(group = "Lighting")]
    pub(crate) hidden_from: Vec<RayType>,
    /// Whether the camera sees a hole in its place, with no light and no alpha.
    #[param(group = "Lighting")]
    pub(crate) holdout: bool,
    /// Whether the camera sees only the shadows and the light that other objects cast on it.
    #[param(group = "Lighting")]
    pub(crate) shadow_catcher: bool,
    /// The pass `light_NAME` gets the light of all that shines in it.
    #[param(group = "Lighting")]
    pub(crate) light_group: Option<String>,
    /// The nodes that its lights and glowing surfaces shine on.
    #[param(group = "Light linking")]
    pub(crate) light_linking: NodeSet,
    /// The nodes that cast shadows from its lights and glowing surfaces.
    #[param(group = "Shadow linking")]
    pub(crate) shadow_linking: NodeSet,
}

impl Node {
    fn check(&mut self, _: &mut Init) -> Result<()> {
        if self.holdout && self.shadow_catcher {
            return Err(Error::invalid("a holdout catches no shadow").with_param("shadow_catcher"));
        }
        let group = self.light_group.as_deref().map_or(Ok(()), check_light_group);
        group.map_err(|error| error.with_param("light_group"))?;
        self.light_linking.check().map_err(|error| error.with_param("light_linking"))?;
        self.shadow_linking.check().map_err(|error| error.with_param("shadow_linking"))?;
        let strays = self.children().filter(|child| !child.factory().stands_alone());
        Error::all(strays.map(|stray| {
            let message = format!("expected a node, a light or a camera, found {stray}");
            let error = Error::new(ErrorKind::WrongType, message).with_param("children");
            error.with_help("make it the `object` of a node")
        }))
    }

    /// The geometry, light, camera or duplicator that it places.
    pub fn object(&self) -> Option<&Instance> {
        self.object.as_ref().map(Ref::instance)
    }

    /// Its material, unless it takes its parent's. One with nothing set counts as none.
    pub fn material(&self) -> Option<&Ref<Material>> {
        self.material.as_ref().filter(|it| !it.is_blank() || it.instance().name().is_some())
    }

    /// The material for each index that the faces of its meshes have.
    pub fn materials(&self) -> &[Ref<Material>] {
        &self.materials
    }

    /// From its own space to its parent's.
    pub fn transform(&self) -> Transform {
        self.transform.as_ref().map_or(Transform::IDENTITY, |block| block.matrix())
    }

    /// The block behind [`transform`](Self::transform).
    pub fn transform_block(&self) -> Option<&Ref<NodeTransform>> {
        self.transform.as_ref()
    }

    /// The nodes, lights and cameras that move with it.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Instance> + ExactSizeIterator {
        self.children.as_ref().map_or(&[][..], |vector| &vector.items).iter().map(Ref::instance)
    }

    /// Its attribute of this name.
    pub fn attribute(&self, name: &str) -> Option<Channels> {
        self.attributes.get(name).copied()
    }

    /// Whether it and its children are rendered.
    pub fn is_visible(&self) -> bool {
        self.visible
    }

    /// The layer that it is on, unless it takes its parent's.
    pub fn layer(&self) -> Option<u32> {
        self.layer
    }
}

/// A list of blocks, such as the children of a node.
#[derive(Configurable, Debug)]
#[block(name = "block_vector", category = "container")]
pub struct BlockVector {
    /// The blocks, in order.
    #[param(holds)]
    items: Vec<Ref<AnyRole>>,
}

impl BlockVector {
    /// The blocks, in order.
    pub fn items(&self) -> impl DoubleEndedIterator<Item = &Instance> + ExactSizeIterator {
        self.items.iter().map(Ref::instance)
    }
}

impl BlockFactory {
    /// Whether a block of this type takes part in a render although nothing refers to it.
    #[doc(hidden)]
    pub fn stands_alone(&self) -> bool {
        self.plays::<Node>() || self.plays::<dyn Light>() || self.plays::<dyn Camera>()
    }
}
