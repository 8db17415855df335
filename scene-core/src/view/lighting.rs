//! Ray visibility, light groups and light linking, as objects inherit them from their nodes.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::object::blame;
use super::plan::Plan;
use crate::block::Instance;
use crate::blocks::{Node, NodeSet};
use crate::config::with_suggestion;
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::graph::Snapshot;

/// How many different sets of nodes the lights of a view may be linked to.
pub const MOST_LINK_SETS: usize = u64::BITS as usize;

/// How many light groups a view may have.
pub const MOST_LIGHT_GROUPS: usize = 64;

/// What the camera sees in an object's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Matte {
    /// A hole.
    Holdout,
    /// Only the shadows and the light that other objects cast on it.
    ShadowCatcher,
}

/// How a holder takes part in lighting. Each set of nodes that a light is linked to has a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Lighting {
    /// The [bits](crate::RayType::bit) of the rays that pass it by.
    pub hidden_from: u8,
    /// What the camera sees, unless that is the object.
    pub matte: Option<Matte>,
    /// Its place in [`RenderView::light_groups`](super::RenderView::light_groups).
    pub light_group: Option<u8>,
    /// The bit of the set that it shines on, or 0 if it shines on all.
    pub light_set: u64,
    /// The bit of the set that casts shadows from it, or 0 if all do.
    pub shadow_set: u64,
    /// The bits of the sets that it is not in.
    pub unlinked: u64,
}

/// The lightings of a view, each kept once. The first is that of the top level.
pub struct Lightings {
    pub list: Vec<Lighting>,
    /// Sorted.
    pub groups: Vec<String>,
    numbers: HashMap<Lighting, u32>,
    sets: HashMap<NodeSet, u64>,
    /// For a node's name, the sets that include it and those that exclude it.
    mentions: HashMap<String, [u64; 2]>,
    /// Caches [`within`](Self::within), by the lighting above and the branch.
    known: HashMap<(u32, u32), u32>,
    /// For each branch, whether it can change the lighting that it inherits.
    changes_lighting: Vec<bool>,
}

fn nodes<'a>(
    blocks: impl Iterator<Item = &'a Instance> + Clone,
) -> impl Iterator<Item = (&'a Instance, &'a Node)> + Clone {
    blocks.filter_map(|block| Some((block, block.downcast()?)))
}

fn linkings(node: &Node) -> impl Iterator<Item = (&'static str, &NodeSet)> {
    let both = [("light_linking", &node.light_linking), ("shadow_linking", &node.shadow_linking)];
    both.into_iter().filter(|(_, set)| !set.is_everything())
}

fn over_limit(what: &str, most: usize) -> Error {
    Error::new(ErrorKind::Limit, format!("the scene has more than the limit of {most} {what}"))
}

impl Lightings {
    pub fn new(plan: &Plan, snapshot: &Snapshot, warnings: &mut Vec<Warning>) -> Result<Self> {
        let planned = nodes(plan.branches.iter().map(|branch| &branch.source));
        // Those below a hidden node count too, so that every frame has the same passes.
        let all = planned.clone().chain(nodes(snapshot.blocks()));
        let groups: BTreeSet<_> = all.clone().filter_map(|it| it.1.light_group.clone()).collect();
        if groups.len() > MOST_LIGHT_GROUPS {
            return Err(over_limit("light groups", MOST_LIGHT_GROUPS));
        }

        let (mut sets, mut mentions, mut unlinked) = (HashMap::new(), HashMap::new(), 0);
        let mut names: Option<HashSet<&str>> = None;
        for (block, node) in planned {
            for (param, set) in linkings(node) {
                if sets.contains_key(set) {
                    continue;
                }
                let at_fault = |error: Error| blame(error.with_param(param), block);
                let bit = 1u64.checked_shl(sets.len() as u32).ok_or_else(|| {
                    at_fault(over_limit("different sets of linked nodes", MOST_LINK_SETS))
                })?;
                sets.insert(set.clone(), bit);
                unlinked |= if set.include.is_empty() { 0 } else { bit };
                let names =
                    names.get_or_insert_with(|| all.clone().filter_map(|it| it.0.name()).collect());
                let mut listed = set.include.iter().chain(&set.exclude);
                if let Some(name) = listed.find(|name| !names.contains(name.as_str())) {
                    let message = format!("there is no node `{name}`");
                    let error = Error::new(ErrorKind::UnknownName, message);
                    let error = at_fault(with_suggestion(error, name, names.iter().copied()));
                    // It may be in a model that is hidden in this frame.
                    if !plan.has_hidden_nodes {
                        return Err(error);
                    }
                    warnings.push(error.into());
                }
                for (side, listed) in [&set.include, &set.exclude].into_iter().enumerate() {
                    for name in listed {
                        mentions.entry(name.clone()).or_insert([0; 2])[side] |= bit;
                    }
                }
            }
        }

        let top = Lighting {
            hidden_from: 0,
            matte: None,
            light_group: None,
            light_set: 0,
            shadow_set: 0,
            unlinked,
        };
        let changes_lighting = |block: &Instance| {
            block.downcast::<Node>().is_some_and(|node| {
                !node.hidden_from.is_empty()
                    || node.holdout
                    || node.shadow_catcher
                    || node.light_group.is_some()
                    || linkings(node).next().is_some()
                    || block.name().is_some_and(|name| mentions.contains_key(name))
            })
        };
        Ok(Self {
            list: vec![top],
            groups: groups.into_iter().collect(),
            numbers: HashMap::from([(top, 0)]),
            changes_lighting: plan
                .branches
                .iter()
                .map(|branch| changes_lighting(&branch.source))
                .collect(),
            sets,
            mentions,
            known: HashMap::new(),
        })
    }

    /// The number of the lighting within a `branch`, whose block is `block`, given that `above` it.
    #[inline]
    pub fn within(&mut self, above: u32, branch: u32, block: &Instance) -> u32 {
        if !self.changes_lighting[branch as usize] {
            return above;
        }
        if let Some(&known) = self.known.get(&(above, branch)) {
            return known;
        }
        let lighting = self.inherit(self.list[above as usize], block);
        let number = *self.numbers.entry(lighting).or_insert_with(|| {
            self.list.push(lighting);
            self.list.len() as u32 - 1
        });
        self.known.insert((above, branch), number);
        number
    }

    fn inherit(&self, above: Lighting, block: &Instance) -> Lighting {
        let Some(node) = block.downcast::<Node>() else { return above };
        let mention = block.name().and_then(|name| self.mentions.get(name));
        let [included, excluded] = mention.copied().unwrap_or_default();
        let group = node.light_group.as_ref().and_then(|it| self.groups.binary_search(it).ok());
        Lighting {
            hidden_from: node.hidden_from.iter().fold(above.hidden_from, |all, it| all | it.bit()),
            matte: (node.holdout.then_some(Matte::Holdout))
                .or(node.shadow_catcher.then_some(Matte::ShadowCatcher))
                .or(above.matte),
            light_group: group.map(|group| group as u8).or(above.light_group),
            light_set: self.sets.get(&node.light_linking).copied().unwrap_or(above.light_set),
            shadow_set: self.sets.get(&node.shadow_linking).copied().unwrap_or(above.shadow_set),
            unlinked: above.unlinked & !included | excluded,
        }
    }
}
