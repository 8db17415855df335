//! The scene's hierarchy: which blocks are placed, what holds each, and its transform.

use std::collections::HashSet;

use scene_core::view::Holder;
use scene_core::{
    BlockFactory, BlockId, BlockVector, Camera, Error, Node, NodeTransform, Param, Result, Scene,
    Snapshot, Surface, Transform, Value,
};

use crate::document::links;

pub fn plays<Role: ?Sized + 'static>(scene: &Scene, id: BlockId) -> bool {
    scene.block(id).is_ok_and(|block| block.factory().plays::<Role>())
}

pub fn stands(scene: &Scene, id: BlockId) -> bool {
    scene.block(id).is_ok_and(|block| block.factory().stands_alone())
}

/// Whether a block of this type belongs in a render tree.
pub fn shades(factory: &BlockFactory) -> bool {
    factory.is_shader() || factory.plays::<dyn Surface>() || !factory.outputs().is_empty()
}

/// The block that is connected to a parameter.
pub fn linked(scene: &Scene, id: BlockId, param: &str) -> Option<BlockId> {
    scene.get(id, param).ok()?.as_link()
}

pub fn object_of(scene: &Scene, node: BlockId) -> Option<BlockId> {
    linked(scene, node, "object").filter(|_| plays::<Node>(scene, node))
}

/// Whether it is a camera, or the node of one.
pub fn is_camera(scene: &Scene, id: BlockId) -> bool {
    plays::<dyn Camera>(scene, object_of(scene, id).unwrap_or(id))
}

/// Whether its own `visible` is off. Its parents are not looked at.
pub fn is_hidden(scene: &Scene, id: BlockId) -> bool {
    scene.get(id, "visible").is_ok_and(|it| it == Value::Bool(false))
}

/// Whether a connection makes `target` a part of what has it, and not just something that it uses.
pub fn is_part(scene: &Scene, param: &Param, target: BlockId) -> bool {
    param.holds() || plays::<BlockVector>(scene, target) || plays::<NodeTransform>(scene, target)
}

pub fn parts_of(scene: &Scene, id: BlockId) -> Vec<BlockId> {
    let all = scene.block(id).map(links).unwrap_or_default().into_iter();
    all.filter(|(param, _, target)| is_part(scene, param, *target)).map(|link| link.2).collect()
}

/// The block, its parts, and theirs.
pub fn subtree(scene: &Scene, id: BlockId) -> HashSet<BlockId> {
    top_down(id, |id| parts_of(scene, id)).into_iter().collect()
}

/// `top` and all that `below` leads to, in topological order.
pub fn top_down(top: BlockId, below: impl Fn(BlockId) -> Vec<BlockId>) -> Vec<BlockId> {
    let (mut order, mut seen, mut stack) = (Vec::new(), HashSet::new(), vec![(top, false)]);
    while let Some((id, is_finished)) = stack.pop() {
        if is_finished {
            order.push(id);
        } else if seen.insert(id) {
            stack.push((id, true));
            stack.extend(below(id).into_iter().map(|id| (id, false)));
        }
    }
    order.reverse();
    order
}

/// The first block that has it as a part.
pub fn holder_of(scene: &Scene, id: BlockId) -> Option<BlockId> {
    scene.dependants(id).ok()?.find(|&user| parts_of(scene, user).contains(&id))
}

/// What is moved, hidden or reparented when this block is: its node, or a light or camera that has none.
pub fn placer_of(scene: &Scene, id: BlockId) -> Option<BlockId> {
    if plays::<Node>(scene, id) {
        return Some(id);
    }
    match holder_of(scene, id) {
        Some(holder) if !plays::<BlockVector>(scene, holder) => placer_of(scene, holder),
        _ => stands(scene, id).then_some(id),
    }
}

/// The block of `scene` that a click on `holder` selects. A part of a model selects the model.
pub fn owner_of(scene: &Scene, holder: Holder) -> Option<BlockId> {
    let own = holder.node().unwrap_or(holder.source()).id();
    if scene.contains(own) {
        return Some(own);
    }
    placer_of(scene, first_duplicator(holder)?)
}

/// The outermost of the duplicators that made it.
pub fn first_duplicator(holder: Holder) -> Option<BlockId> {
    let generations = std::iter::successors(holder.generation(), |it| it.parent());
    Some(generations.last()?.duplicator().id())
}

/// From a block's space to that of its parent, and from there to the world.
#[derive(Clone, Copy)]
pub struct Pose {
    pub local: Transform,
    pub parent: Transform,
}

impl Pose {
    /// Of a block of `scene`, whose `snapshot` this is, at a time in seconds.
    pub fn of(scene: &Scene, snapshot: &Snapshot, id: BlockId, seconds: f64) -> Result<Self> {
        let local = |id| {
            let node = snapshot.get(id)?.downcast::<Node>();
            let Some(block) = node.and_then(Node::transform_block) else {
                return Ok(Transform::IDENTITY);
            };
            let timed = block.instance().at(seconds)?;
            Ok::<_, Error>(timed.downcast().map_or(Transform::IDENTITY, NodeTransform::matrix))
        };
        let mut parent = Transform::IDENTITY;
        for above in std::iter::successors(holder_of(scene, id), |&id| holder_of(scene, id)) {
            if !plays::<Node>(scene, above) && !plays::<BlockVector>(scene, above) {
                let (block, holder) = (snapshot.get(id)?, snapshot.get(above)?);
                return Err(Error::invalid(format!("{block} is placed by {holder}")));
            }
            parent = local(above)? * parent;
        }
        Ok(Self { local: local(id)?, parent })
    }

    pub fn world(&self) -> Transform {
        self.parent * self.local
    }
}
