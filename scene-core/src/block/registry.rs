//! The set of block types that a program knows.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::block_type::BlockType;
use super::factory::{BlockFactory, Registrable};
use super::stored::Block;
use crate::config::{Value, nearest_name};
use crate::error::{Error, ErrorKind, Result};

/// A block type that the linker found.
pub struct Registration {
    /// Describes the type.
    pub factory: fn() -> BlockFactory,
}

inventory::collect!(Registration);

/// The block types that a program knows, sorted by name. An ordinary value, and cheap to clone.
///
/// ```
/// use scene_core::prelude::*;
///
/// let registry = Registry::linked()?;
/// assert!(registry.factory("node")?.params().named("material")?.is_optional());
/// let node = registry.create("node")?;
/// assert_eq!(node.get("visible")?, Value::Bool(true));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Registry(Arc<BTreeMap<String, Arc<BlockFactory>>>);

impl Registry {
    /// A registry with no type in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every type with `#[block]` in the crates linked into this program.
    ///
    /// A crate that the program never names is not linked: write `use some_crate as _;`.
    pub fn linked() -> Result<Self> {
        let mut factories: Vec<_> = Self::linked_factories().collect();
        // The linker's order must not show, even in an error.
        factories.sort_by(|a, b| (a.name(), a.origin()).cmp(&(b.name(), b.origin())));
        let mut registry = Self::new();
        Error::all(
            factories
                .into_iter()
                .filter_map(|factory| registry.add_factory(factory).err())
                .collect::<Vec<_>>(),
        )?;
        Ok(registry)
    }

    pub(crate) fn linked_factories() -> impl Iterator<Item = BlockFactory> {
        inventory::iter::<Registration>().map(|entry| (entry.factory)())
    }

    /// Adds a derived type that the linker does not offer, such as one form of a generic struct.
    pub fn add<T: Registrable>(&mut self) -> Result<()> {
        self.add_factory(T::factory())
    }

    /// Adds a type. A name or an id that is taken is refused.
    pub fn add_factory(&mut self, factory: BlockFactory) -> Result<()> {
        factory.check()?;
        let id = factory.block_type();
        let clash = self.find(factory.name()).map(|known| ("name", known));
        if let Some((shared, known)) =
            clash.or(self.find_id(id.aa(), id.bb()).map(|known| ("id", known)))
        {
            let [first, second] =
                [known, &factory].map(|one| format!("`{}` from `{}`", one.name(), one.origin()));
            let message = format!("the block types {first} and {second} have the same {shared}");
            return Err(Error::new(ErrorKind::Clash, message));
        }
        Arc::make_mut(&mut self.0).insert(factory.name().to_owned(), Arc::new(factory));
        Ok(())
    }

    /// Adds each type of `other` whose name and id are free.
    pub(crate) fn add_lacking(&mut self, other: &Self) {
        for (name, factory) in other.0.iter() {
            let id = factory.block_type();
            if self.saved_type(name, Some((id.aa(), id.bb()))).is_none() {
                Arc::make_mut(&mut self.0).insert(name.clone(), Arc::clone(factory));
            }
        }
    }

    /// Drops the types that `keep` refuses, as to make room for a plugin's of the same names.
    pub fn retain(&mut self, mut keep: impl FnMut(&BlockFactory) -> bool) {
        Arc::make_mut(&mut self.0).retain(|_, factory| keep(factory));
    }

    /// The factories, by name.
    pub fn factories(&self) -> impl ExactSizeIterator<Item = &BlockFactory> {
        self.0.values().map(Arc::as_ref)
    }

    /// The categories in use, sorted.
    pub fn categories(&self) -> Vec<&str> {
        let mut categories: Vec<_> =
            self.factories().map(|factory| factory.block_type().category()).collect();
        categories.sort_unstable();
        categories.dedup();
        categories
    }

    /// The factories of one category, by name.
    pub fn in_category<'a>(&'a self, category: &'a str) -> impl Iterator<Item = &'a BlockFactory> {
        self.factories().filter(move |factory| factory.block_type().category() == category)
    }

    fn find(&self, name: &str) -> Option<&BlockFactory> {
        self.0.get(name).map(Arc::as_ref)
    }

    fn find_id(&self, aa: u32, bb: u32) -> Option<&BlockFactory> {
        self.factories()
            .find(|factory| (factory.block_type().aa(), factory.block_type().bb()) == (aa, bb))
    }

    /// The type that a file's `[types]` means by this name, or else by these two integers.
    pub fn saved_type(&self, name: &str, id: Option<(u32, u32)>) -> Option<&BlockFactory> {
        self.find(name).or_else(|| id.and_then(|(aa, bb)| self.find_id(aa, bb)))
    }

    /// The factory of the type called `name`.
    pub fn factory(&self, name: &str) -> Result<&BlockFactory> {
        self.shared_factory(name).map(Arc::as_ref)
    }

    /// The factory of the type with this identity.
    pub fn factory_of(&self, block_type: &BlockType) -> Result<&BlockFactory> {
        let found = self.factories().find(|factory| factory.block_type() == block_type);
        found.ok_or_else(|| unknown_type(&block_type.to_string(), None))
    }

    fn shared_factory(&self, name: &str) -> Result<&Arc<BlockFactory>> {
        let nearest = || nearest_name(name, self.0.keys().map(String::as_str));
        self.0.get(name).ok_or_else(|| unknown_type(name, nearest()))
    }

    /// A block with its defaults, and with the dependencies that its type makes.
    pub fn create(&self, name: &str) -> Result<Block> {
        self.create_within(name, &mut Vec::new())
    }

    /// A block with its defaults and no dependencies. One is made later if a parameter of it is set.
    pub fn create_bare(&self, name: &str) -> Result<Block> {
        Ok(Block::new(self.clone(), Arc::clone(self.shared_factory(name)?)))
    }

    fn create_within<'a>(&'a self, name: &'a str, outer: &mut Vec<&'a str>) -> Result<Block> {
        if outer.contains(&name) {
            let message = format!("creating never ends: {} -> {name}", outer.join(" -> "));
            return Err(Error::new(ErrorKind::Cycle, message));
        }
        let mut block = self.create_bare(name)?;
        outer.push(name);
        for param in self.factory(name)?.params().iter() {
            if let Some(created) = param.creates() {
                block.set(param.name(), Value::from(self.create_within(created, outer)?))?;
            }
        }
        outer.pop();
        Ok(block)
    }
}

fn unknown_type(name: &str, nearest: Option<&str>) -> Error {
    let guess = nearest.map(|nearest| format!("did you mean `{nearest}`? ")).unwrap_or_default();
    Error::new(ErrorKind::UnknownName, format!("there is no block type `{name}`")).with_help(format!(
        "{guess}A type from another crate needs its plugin loaded, or `use some_crate as _;` in the program"
    ))
}

impl fmt::Debug for Registry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_set().entries(self.0.keys()).finish()
    }
}
