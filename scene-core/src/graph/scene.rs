//! The public API for building and editing a scene.

use std::fmt;
use std::path::PathBuf;

use super::entries::Entries;
use super::snapshot::{Members, Snapshot};
use crate::block::{Block, BlockId, Instance, Registry};
use crate::blocks;
use crate::config::{Edit, Param, Value};
use crate::error::{Error, ErrorKind, Result};
use crate::file_list::FileList;
use crate::named_files::NamedFiles;

/// A graph of blocks, each a type and stored values.
///
/// A name holds its block. An unnamed block is freed when it loses its last dependant. A refused
/// call changes nothing. Parameters are named by paths, as for [`Block`].
///
/// ```
/// use scene_core::prelude::*;
///
/// let mut scene = Scene::new(Registry::linked()?);
/// let node = scene.add("table", scene.registry().create("node")?)?;
/// scene.set(node, "transform.translate", Vec3::new(0.0, 1.0, 0.0))?;
/// let snapshot = scene.snapshot()?;
/// assert!(snapshot.find("table").is_some());
/// # Ok::<(), Error>(())
/// ```
///
/// A clone has the same handles, and shares the arrays and the initialised blocks.
#[derive(Clone)]
pub struct Scene {
    registry: Registry,
    pub(super) entries: Entries,
    settings: BlockId,
    published: Members,
    pub(crate) sources: Vec<PathBuf>,
    /// Its sources, or the files that it was imported from.
    pub(crate) input_files: FileList,
}

impl Scene {
    /// A scene that holds only its settings. The registry gains the core block types if it lacks them.
    pub fn new(mut registry: Registry) -> Self {
        let mut entries = Entries::default();
        let settings = entries.insert(blocks::complete(&mut registry));
        entries.set_name(settings, Some(blocks::SETTINGS));
        Self {
            registry,
            entries,
            settings,
            published: Members::default(),
            sources: Vec::new(),
            input_files: FileList::default(),
        }
    }

    /// The block types that it can hold.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The block called `settings`, which every scene has.
    pub fn settings(&self) -> BlockId {
        self.settings
    }

    /// The files that it was loaded from: the scene file first, then those included and those of arrays.
    pub fn sources(&self) -> &[PathBuf] {
        &self.sources
    }

    /// Says which files it was imported from, and which others those name.
    #[doc(hidden)]
    pub fn set_origin(&mut self, files: FileList) {
        self.input_files = files;
    }

    /// Every file that it names.
    #[doc(hidden)]
    pub fn named_files(&self) -> NamedFiles {
        self.with_registry(FileList::union([&self.input_files, &self.files_of_blocks()]))
    }

    pub(crate) fn files_of_blocks(&self) -> FileList {
        let instances = self.entries.iter().filter_map(|entry| entry.instance.as_ref());
        let named = FileList::named_by(self.entries.iter().flat_map(|entry| entry.block.leaves()));
        FileList::union(instances.filter_map(Instance::file_list).chain([&named]))
    }

    /// `list`, with the registry that is needed to open the scenes and models in it.
    pub(crate) fn with_registry(&self, list: FileList) -> NamedFiles {
        NamedFiles { list, registry: self.registry.clone() }
    }

    /// Adds a block under a name. The blocks that it connects to by name must be there already.
    pub fn add(&mut self, name: &str, block: Block) -> Result<BlockId> {
        self.check_vacant(name).map_err(|error| error.with_place(block.place().cloned()))?;
        let id = self.entries.add(block)?;
        self.entries.set_name(id, Some(name));
        Ok(id)
    }

    /// Adds a block that stays until it is removed, or has had a dependant and lost the last one.
    pub fn add_unnamed(&mut self, block: Block) -> Result<BlockId> {
        self.entries.add(block)
    }

    /// Gives a block a name, in place of any that it had.
    pub fn rename(&mut self, id: BlockId, name: &str) -> Result<()> {
        if self.name(id)? != Some(name) {
            self.check_not_settings(id)?;
            self.check_vacant(name)?;
            self.entries.set_name(id, Some(name));
        }
        Ok(())
    }

    /// Takes away a block's name. It is freed now if nothing depends on it, or else with its last dependant.
    pub fn remove(&mut self, id: BlockId) -> Result<()> {
        self.unname(id)?;
        self.entries.collect(vec![id]);
        Ok(())
    }

    /// Takes away a block's name, and keeps the block as [`add_unnamed`](Self::add_unnamed) does.
    pub fn unname(&mut self, id: BlockId) -> Result<()> {
        self.check_not_settings(id)?;
        if self.name(id)?.is_some() {
            self.entries.set_name(id, None);
        }
        Ok(())
    }

    fn check_vacant(&self, name: &str) -> Result<()> {
        check_name(name)?;
        if self.entries.names.contains_key(name) {
            return Err(Error::new(ErrorKind::Clash, format!("there is already a block `{name}`")));
        }
        Ok(())
    }

    fn check_not_settings(&self, id: BlockId) -> Result<()> {
        if id == self.settings {
            Err(Error::invalid("the settings cannot be removed or renamed"))
        } else {
            Ok(())
        }
    }

    /// Sets a parameter, or the whole of a list. A string connects the block of that name.
    ///
    /// A value that it has already costs the next snapshot nothing, unless it is a path.
    pub fn set(&mut self, id: BlockId, path: &str, value: impl Into<Value>) -> Result<()> {
        self.entries.edit(id, path, Edit::Set(value.into()))
    }

    /// Adds an element to the end of a list.
    pub fn push(&mut self, id: BlockId, path: &str, value: impl Into<Value>) -> Result<()> {
        self.entries.edit(id, path, Edit::Push(value.into()))
    }

    /// Puts a parameter back to its default, which disconnects it, or takes an entry out of a map.
    pub fn reset(&mut self, id: BlockId, path: &str) -> Result<()> {
        self.entries.edit(id, path, Edit::Reset)
    }

    /// Empties a list or a map.
    pub fn clear(&mut self, id: BlockId, path: &str) -> Result<()> {
        self.set(id, path, self.param(id, path)?.empty_value())
    }

    /// The value of a parameter: what was set, or else its default.
    pub fn get(&self, id: BlockId, path: &str) -> Result<Value> {
        let (id, path) = self.entries.last_on_path(id, path, None)?;
        self.block(id)?.get(&path)
    }

    /// What a path leads to. Within an enum, that depends on the variant that is set.
    pub fn param(&self, id: BlockId, path: &str) -> Result<Param> {
        let (id, path) = self.entries.last_on_path(id, path, None)?;
        self.block(id)?.param(&path)
    }

    /// Has a block initialised again although no value changed, as when a file that it read has.
    pub fn refresh(&mut self, id: BlockId) -> Result<()> {
        self.entries.get(id)?;
        self.entries.invalidate(id);
        Ok(())
    }

    /// The block called `name`. The error suggests the nearest name.
    pub fn find(&self, name: &str) -> Result<BlockId> {
        self.entries.named(name)
    }

    /// Whether a block has this name.
    pub fn has_name(&self, name: &str) -> bool {
        self.entries.names.contains_key(name)
    }

    /// Whether the handle is that of a live block of this scene.
    pub fn contains(&self, id: BlockId) -> bool {
        self.entries.get(id).is_ok()
    }

    /// A block's type and values.
    pub fn block(&self, id: BlockId) -> Result<&Block> {
        Ok(&self.entries.get(id)?.block)
    }

    /// A block's name.
    pub fn name(&self, id: BlockId) -> Result<Option<&str>> {
        Ok(self.entries.get(id)?.name.as_deref())
    }

    /// How many blocks there are, the settings included.
    pub fn block_count(&self) -> usize {
        self.entries.len()
    }

    /// Every block.
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> {
        self.entries.iter().map(|entry| entry.id)
    }

    /// The blocks that this one is connected to, once for each connection.
    pub fn dependencies(&self, id: BlockId) -> Result<impl Iterator<Item = BlockId>> {
        Ok(self.block(id)?.links().map(|(_, target)| target))
    }

    /// The blocks that are connected to this one, each once.
    pub fn dependants(&self, id: BlockId) -> Result<impl ExactSizeIterator<Item = BlockId>> {
        Ok(self.entries.get(id)?.dependants.keys().map(|&index| self.entries[index as usize].id))
    }

    /// Whether another block places this one.
    pub fn is_held(&self, id: BlockId) -> Result<bool> {
        Ok(self.entries.get(id)?.holders > 0)
    }

    /// For loading, which connects blocks in any order and then calls [`check_acyclic`](Self::check_acyclic).
    pub(crate) fn fill_unchecked(&mut self, id: BlockId, block: Block) {
        self.entries.fill_unchecked(id, block);
    }

    pub(crate) fn check_acyclic(&self) -> Result<()> {
        super::cycle::check_acyclic(&self.entries)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.names.keys().map(|name| &**name)
    }

    pub(crate) fn lookup(&self, name: &str) -> Option<BlockId> {
        self.entries.names.get(name).copied()
    }

    /// See [`Entries::shorthand`].
    pub(crate) fn shorthand(&self, param: &Param, name: &str) -> Option<Result<Block>> {
        self.entries.shorthand(param, name)
    }

    /// How to spell an unnamed block as `BLOCK.OUTPUT`, if it stands for an output that can be.
    pub fn output_name(&self, id: BlockId) -> Option<String> {
        let block = self.block(id).ok().filter(|_| self.name(id).is_ok_and(|it| it.is_none()))?;
        let (source, output) = crate::blocks::NamedOutput::parts(block)?;
        let name = format!("{}.{output}", self.name(source).ok()??);
        let spelt = crate::blocks::NamedOutput::split(&name, |name| self.lookup(name));
        let is_sound = self.block(source).ok()?.factory().output_row(output).is_ok();
        (is_sound && spelt == Some((source, output))).then_some(name)
    }

    pub(crate) fn is_shared(&self, id: BlockId) -> bool {
        self.entries.get(id).is_ok_and(|entry| entry.is_shared())
    }

    /// The blocks that nothing depends on and that cannot stand by themselves, sorted by name.
    pub fn unused(&self) -> Vec<BlockId> {
        let loose = self
            .entries
            .iter()
            .filter(|entry| entry.dependants.is_empty() && entry.id != self.settings);
        let mut unused: Vec<_> =
            loose.filter(|entry| !entry.block.factory().stands_alone()).collect();
        unused.sort_by_key(|entry| &entry.name);
        unused.iter().map(|entry| entry.id).collect()
    }

    /// Initialises the blocks that have changed and their dependants, and nothing else.
    ///
    /// The error names every block that refuses. Earlier snapshots stay usable either way.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.entries.initialise(self.entries.touched.clone())?;
        for index in self.entries.take_touched() {
            let entry = self.entries.slot(index);
            let instance = entry.and_then(|entry| entry.instance.clone());
            if let Some((entry, instance)) = entry.zip(instance.as_ref()) {
                instance.set_shared(entry.is_shared());
            }
            self.published.put(index, instance, entry.is_some_and(|entry| entry.holders > 0));
        }
        Snapshot::new(
            self.published.clone(),
            self.settings,
            self.with_registry(self.input_files.clone()),
            0.0,
        )
    }

    /// The blocks that refused when a snapshot was last asked for, each with its error.
    pub fn refusals(&self) -> &[(BlockId, Error)] {
        &self.entries.refusals
    }
}

/// A name must not be taken for a colour, or for the label of an unnamed block in a file.
fn check_name(name: &str) -> Result<()> {
    if name.is_empty() || name.starts_with(['#', '@']) {
        let message = format!(
            "{name:?} cannot name a block: a name is not empty and starts with neither `#` nor `@`"
        );
        return Err(Error::invalid(message));
    }
    Ok(())
}

impl fmt::Debug for Scene {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Scene({} blocks)", self.block_count())
    }
}
