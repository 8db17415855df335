//! Finds the addresses of many blocks without searching the same list for each.

use std::collections::HashMap;

use scene_core::{BlockId, Scene};

use super::address::{Address, Key, links, strays};

pub struct Addresses<'a> {
    scene: &'a Scene,
    strays: Option<HashMap<BlockId, usize>>,
    /// For each owner that has been met, its first connection to each block.
    keys: HashMap<BlockId, HashMap<BlockId, Vec<Key>>>,
}

impl<'a> Addresses<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self { scene, strays: None, keys: HashMap::new() }
    }

    /// A shared unnamed block has several, and this is the one by way of its first dependant.
    pub fn of(&mut self, mut id: BlockId) -> Option<Address> {
        let (scene, mut path) = (self.scene, Vec::new());
        let root = loop {
            if let Some(name) = scene.name(id).ok()? {
                break name.to_owned();
            }
            let Some(owner) = scene.dependants(id).ok()?.next() else {
                let numbers = self.strays.get_or_insert_with(|| strays(scene).zip(0..).collect());
                break format!("@{}", numbers.get(&id)?);
            };
            let block = scene.block(owner).ok()?;
            let keys = self.keys.entry(owner).or_insert_with(|| {
                let mut keys = HashMap::new();
                links(block)
                    .into_iter()
                    .for_each(|(_, key, target)| _ = keys.entry(target).or_insert(key));
                keys
            });
            path.extend(keys.get(&id)?.iter().rev().cloned());
            id = owner;
        };
        path.reverse();
        Some(Address { root, path })
    }

    /// Each parameter that is connected to the block. The elements of a list are in order.
    pub fn of_uses(&mut self, id: BlockId) -> Vec<Address> {
        let (scene, mut uses) = (self.scene, Vec::new());
        for user in scene.dependants(id).into_iter().flatten() {
            let Some((block, at)) = scene.block(user).ok().zip(self.of(user)) else { continue };
            let own = links(block).into_iter().filter(|(.., target)| *target == id);
            uses.extend(own.map(|(_, keys, _)| at.along(&keys)));
        }
        uses
    }
}
