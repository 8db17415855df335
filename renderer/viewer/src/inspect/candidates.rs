//! What can be connected to a parameter, and what can be added to a scene.

use std::collections::{HashMap, VecDeque};

use scene_core::{
    BlockFactory, BlockId, BlockVector, Kind, NamedOutput, Node, Registry, Result, Scene, Settings,
};
use serde_json::{Value as Json, json};

use crate::document::{Address, Hop, name_of, title};
use crate::hierarchy::{is_camera, plays};
use crate::operations::menu;

/// A longer cycle is cut short.
const MOST_NAMED_IN_A_CYCLE: usize = 6;

fn describe(name: Option<&str>, factory: &BlockFactory) -> Json {
    json!({
        "name": name,
        "type": factory.name(),
        "category": factory.block_type().category(),
        "origin": factory.origin(),
        "doc": factory.doc().split("\n\n").next(),
    })
}

pub fn additions(registry: &Registry) -> Json {
    let entries = menu(registry).into_iter().map(|(sort, factory)| {
        let mut entry = describe(None, factory);
        entry["sort"] = json!(sort);
        entry
    });
    entries.collect()
}

/// The named blocks, their outputs and the types that the parameter at `address` takes. A block that
/// would make a cycle has an `obstacle`.
pub fn candidates(scene: &Scene, address: &Address) -> Result<Json> {
    let hops = address.hops(scene)?;
    let param = hops[hops.len() - 1].end();
    let dependants_of_owner = Dependants::of(scene, hops.iter().rev().find_map(|hop| hop.owner))?;
    let fits = |id: Option<BlockId>, factory: &BlockFactory| {
        param.connects_to(factory) && suits_core_block(scene, &hops, id, factory)
    };
    let named =
        scene.blocks().filter_map(|id| Some((name_of(scene, id)?, id, scene.block(id).ok()?)));
    let mut named: Vec<_> = named.collect();
    named.sort_by_key(|(name, ..)| *name);
    let takes_outputs = matches!(param.innermost().kind(), Kind::Input(_) | Kind::SurfacePort);
    let mut all = Vec::new();
    for (name, id, block) in named {
        let (factory, first) = (block.factory(), all.len());
        all.extend(fits(Some(id), factory).then(|| describe(Some(name), factory)));
        for output in factory.outputs().iter().filter(|_| takes_outputs) {
            let name = format!("{name}.{}", output.name());
            let mut json = describe(Some(&name), factory);
            json["doc"] = output.doc().into();
            all.extend((!scene.has_name(&name)).then_some(json));
        }
        all[first..]
            .iter_mut()
            .for_each(|json| json["obstacle"] = json!(dependants_of_owner.cycle(id)));
    }
    let types =
        scene.registry().factories().filter(|it| !it.plays::<NamedOutput>() && fits(None, it));
    Ok(all.into_iter().chain(types.map(|factory| describe(None, factory))).collect())
}

/// A node's children, the settings' `camera` and a named output's `of` accept any block and check
/// it later, so their rules are repeated here. `id` is `None` for a new block.
fn suits_core_block(
    scene: &Scene,
    hops: &[Hop],
    id: Option<BlockId>,
    factory: &BlockFactory,
) -> bool {
    let Some((hop, outer)) = hops.split_last() else { return true };
    let is_children = || match hop.owner {
        Some(list) => {
            scene.dependants(list).is_ok_and(|mut all| all.any(|it| plays::<Node>(scene, it)))
        }
        None => !outer.is_empty(),
    };
    let owner = scene.registry().factory(&hop.owner_type).ok().filter(|_| hop.part.is_none());
    match (owner, hop.param.name()) {
        _ if factory.plays::<Settings>() => false,
        (Some(owner), _) if owner.plays::<BlockVector>() && is_children() => factory.stands_alone(),
        (Some(owner), "camera") if owner.plays::<Settings>() => {
            id.is_some_and(|id| is_camera(scene, id))
        }
        (Some(owner), "of") if owner.plays::<NamedOutput>() => !factory.outputs().is_empty(),
        _ => true,
    }
}

/// All blocks that depend on one block, each with the next on its shortest path there.
struct Dependants<'a> {
    scene: &'a Scene,
    next: HashMap<BlockId, Option<BlockId>>,
}

impl<'a> Dependants<'a> {
    fn of(scene: &'a Scene, owner: Option<BlockId>) -> Result<Self> {
        let mut next: HashMap<_, _> = owner.iter().map(|&id| (id, None)).collect();
        let mut unvisited = VecDeque::from_iter(owner);
        while let Some(id) = unvisited.pop_front() {
            for user in scene.dependants(id)? {
                next.entry(user).or_insert_with(|| {
                    unvisited.push_back(user);
                    Some(id)
                });
            }
        }
        Ok(Self { scene, next })
    }

    /// Why `id` cannot be connected to that one, if it cannot.
    fn cycle(&self, id: BlockId) -> Option<String> {
        self.next.get(&id)?;
        let way = std::iter::successors(Some(id), |id| self.next[id]);
        let titles = way.take(MOST_NAMED_IN_A_CYCLE + 1).map(|id| title(self.scene, id));
        Some(match &titles.collect::<Vec<_>>()[..] {
            [_] => "A block cannot be connected to itself.".into(),
            [first, rest @ ..] => {
                let is_cut = rest.len() == MOST_NAMED_IN_A_CYCLE;
                let (rest, end) =
                    (rest.join(", which uses "), if is_cut { " and so on" } else { "" });
                format!("That would make a cycle: {first} already uses {rest}{end}.")
            }
            [] => return None,
        })
    }
}
