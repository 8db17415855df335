//! The blocks of a scene and the edges between them, with garbage collection.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::block::{Block, BlockId, Instance, Label};
use crate::error::{Error, ErrorKind, Result};

#[derive(Clone)]
pub(super) struct Entry {
    pub id: BlockId,
    pub name: Option<Arc<str>>,
    pub block: Block,
    /// The index of each dependant, and how many connections it has to this block.
    pub dependants: BTreeMap<u32, u32>,
    /// How many of those connections place it.
    pub holders: u32,
    /// `None` from a change until the next snapshot. If it is `None`, so is every dependant's.
    pub instance: Option<Instance>,
}

impl Entry {
    pub fn label(&self) -> Label<'_> {
        Label { name: self.name.as_deref(), factory: self.block.factory() }
    }

    pub fn is_shared(&self) -> bool {
        self.dependants.len() > 1 || self.dependants.values().any(|&connections| connections > 1)
    }
}

#[derive(Clone, Default)]
pub(super) struct Entries {
    slots: Vec<Option<Entry>>,
    vacant: Vec<usize>,
    pub names: HashMap<Arc<str>, BlockId>,
    /// The slots that the last snapshot no longer describes.
    pub touched: Vec<usize>,
    is_touched: Vec<bool>,
    /// The blocks that refused when they were last initialised.
    pub refusals: Vec<(BlockId, Error)>,
}

impl Entries {
    pub fn len(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.slots.iter().flatten()
    }

    pub fn slot(&self, index: usize) -> Option<&Entry> {
        self.slots.get(index)?.as_ref()
    }

    pub fn get(&self, id: BlockId) -> Result<&Entry> {
        self.slot(id.index()).filter(|entry| entry.id == id).ok_or_else(|| {
            Error::new(ErrorKind::StaleHandle, "the block has been freed, or is in another scene")
        })
    }

    fn touch(&mut self, index: usize) {
        if !std::mem::replace(&mut self.is_touched[index], true) {
            self.touched.push(index);
        }
    }

    pub fn take_touched(&mut self) -> Vec<usize> {
        self.touched.iter().for_each(|&index| self.is_touched[index] = false);
        std::mem::take(&mut self.touched)
    }

    /// Adds a block whose connections are all links to live blocks.
    pub fn insert(&mut self, block: Block) -> BlockId {
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.is_touched.push(false);
            self.slots.len() - 1
        });
        let id = BlockId::new(index);
        block.links().for_each(|(param, target)| self.link(id, target, param.holds()));
        self.slots[index] = Some(Entry {
            id,
            name: None,
            block,
            dependants: BTreeMap::new(),
            holders: 0,
            instance: None,
        });
        self.touch(index);
        id
    }

    /// Gives its values to a block that has none yet.
    pub fn fill(&mut self, id: BlockId, block: Block) {
        block.links().for_each(|(param, target)| self.link(id, target, param.holds()));
        self[id.index()].block = block;
        self.invalidate(id);
    }

    pub fn set_name(&mut self, id: BlockId, name: Option<&str>) {
        let name: Option<Arc<str>> = name.map(Arc::from);
        if let Some(old) = std::mem::replace(&mut self[id.index()].name, name.clone()) {
            self.names.remove(&old);
        }
        self.names.extend(name.map(|name| (name, id)));
        self.invalidate(id);
    }

    pub fn link(&mut self, dependant: BlockId, target: BlockId, holds: bool) {
        let entry = &mut self[target.index()];
        *entry.dependants.entry(dependant.index() as u32).or_default() += 1;
        entry.holders += u32::from(holds);
        self.touch(target.index());
    }

    /// Takes one connection away. The caller then [collects](Self::collect) the target.
    pub fn unlink(&mut self, dependant: BlockId, target: BlockId, holds: bool) {
        let (entry, key) = (&mut self[target.index()], dependant.index() as u32);
        match entry.dependants.get_mut(&key) {
            Some(connections @ 2..) => *connections -= 1,
            _ => _ = entry.dependants.remove(&key),
        }
        entry.holders -= u32::from(holds);
        self.touch(target.index());
    }

    /// Frees each of `candidates` that has no name and no dependant, and whatever only it held.
    pub fn collect(&mut self, mut candidates: Vec<BlockId>) {
        while let Some(id) = candidates.pop() {
            let is_garbage =
                |entry: &mut Entry| entry.name.is_none() && entry.dependants.is_empty();
            let Some(entry) = self.slots[id.index()].take_if(is_garbage) else { continue };
            for (param, target) in entry.block.links() {
                self.unlink(id, target, param.holds());
                candidates.push(target);
            }
            self.vacant.push(id.index());
            self.touch(id.index());
        }
    }

    /// Marks the block, and all that depends on it, to be initialised again.
    pub fn invalidate(&mut self, id: BlockId) {
        if self[id.index()].instance.is_none() {
            return;
        }
        let mut stack = vec![id.index()];
        while let Some(index) = stack.pop() {
            let entry = &mut self[index];
            if entry.instance.take().is_some() {
                stack.extend(entry.dependants.keys().map(|&dependant| dependant as usize));
                self.touch(index);
            }
        }
    }
}

impl std::ops::Index<usize> for Entries {
    type Output = Entry;
    fn index(&self, index: usize) -> &Entry {
        self.slot(index).expect("edges lead only to live blocks")
    }
}

impl std::ops::IndexMut<usize> for Entries {
    fn index_mut(&mut self, index: usize) -> &mut Entry {
        self.slots[index].as_mut().expect("edges lead only to live blocks")
    }
}
