//! Which nodes a scene has, and in what order they can be made.

use scene_core::{Error, ErrorKind, Result};

use super::document::{Document, choose, element};
use crate::limits::NODE_DEPTH;
use crate::report::malformed;

pub(super) struct Hierarchy {
    /// Each node that is needed, after all its children.
    pub order: Vec<usize>,
    parents: Vec<Option<usize>>,
    /// For each node, whether the scene shows it. One that it does not may still be a joint.
    pub is_shown: Vec<bool>,
}

impl Hierarchy {
    pub fn new(document: &Document, scene: Option<&str>) -> Result<Self> {
        let root = &document.root;
        let parents = parents(document)?;
        let chosen =
            scene.map(|name| choose("scene", name, root.scenes.iter().map(|scene| &scene.name)));
        let tops =
            match chosen.transpose()?.or(root.scene).or((!root.scenes.is_empty()).then_some(0)) {
                Some(index) => document.within(("scenes", &root.scenes), index, |scene| {
                    scene
                        .nodes
                        .iter()
                        .map(|&node| element("nodes", &root.nodes, node).map(|_| node))
                        .collect()
                })?,
                None => {
                    Vec::from_iter((0..root.nodes.len()).filter(|&node| parents[node].is_none()))
                }
            };
        let mut hierarchy =
            Self { order: Vec::new(), is_shown: vec![false; parents.len()], parents };
        let mut is_met = hierarchy.is_shown.clone();
        for top in tops {
            hierarchy.walk(document, top, &mut is_met, true);
        }
        let mut skins =
            Vec::from_iter(hierarchy.order.iter().filter_map(|&node| root.nodes[node].skin));
        skins.sort_unstable();
        skins.dedup();
        for skin in skins {
            for top in document
                .within(("skins", &root.skins), skin, |skin| hierarchy.tops_of(&skin.joints))?
            {
                hierarchy.walk(document, top, &mut is_met, false);
            }
        }
        Ok(hierarchy)
    }

    /// `node`, and then its ancestors.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    /// The outermost ancestors of `nodes`, each once.
    pub fn tops_of(&self, nodes: &[usize]) -> Result<Vec<usize>> {
        let top = |&node: &usize| {
            element("nodes", &self.parents, node)?;
            Ok(self.lineage(node).last().unwrap_or(node))
        };
        let mut tops = nodes.iter().map(top).collect::<Result<Vec<_>>>()?;
        tops.sort_unstable();
        tops.dedup();
        Ok(tops)
    }

    fn walk(&mut self, document: &Document, top: usize, is_met: &mut [bool], is_shown: bool) {
        let mut waiting = vec![(top, is_shown, false)];
        while let Some((index, is_shown, is_done)) = waiting.pop() {
            let node = &document.root.nodes[index];
            if is_done {
                self.order.push(index);
            } else if !std::mem::replace(&mut is_met[index], true) {
                let visible =
                    node.extensions.visibility.as_ref().and_then(|visibility| visibility.visible);
                self.is_shown[index] = is_shown && visible != Some(false);
                waiting.push((index, is_shown, true));
                waiting.extend(
                    node.children.iter().rev().map(|&child| (child, self.is_shown[index], false)),
                );
            }
        }
    }
}

/// The parent of each node. Refuses anything but a forest of bounded depth.
fn parents(document: &Document) -> Result<Vec<Option<usize>>> {
    let nodes = &document.root.nodes;
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            let blame = |error| document.blame("nodes", index, error);
            element("nodes", nodes, child).map_err(blame)?;
            if let Some(other) = parents[child].replace(index) {
                return Err(blame(malformed(format!(
                    "its child {child} is a child of node {other} already"
                ))));
            }
        }
    }
    let mut is_reached = vec![false; nodes.len()];
    let mut level = Vec::from_iter((0..nodes.len()).filter(|&node| parents[node].is_none()));
    for depth in 1.. {
        let Some(&first) = level.first() else { break };
        NODE_DEPTH.check(depth).map_err(|error| document.blame("nodes", first, error))?;
        level.iter().for_each(|&node| is_reached[node] = true);
        level = level.iter().flat_map(|&node| nodes[node].children.iter().copied()).collect();
    }
    match is_reached.iter().position(|is_reached| !is_reached) {
        Some(node) => Err(document.blame(
            "nodes",
            node,
            Error::new(ErrorKind::Cycle, "its ancestors form a loop"),
        )),
        None => Ok(parents),
    }
}
