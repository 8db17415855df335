//! What holds within one document only: its labels, and what its `[types]` says.

use std::collections::HashMap;

use super::context::{Context, Item};
use crate::block::{Block, BlockId, Registry};
use crate::config::TYPE_KEY;
use crate::error::{Error, Result, Warning};
use crate::graph::Scene;

#[derive(Default)]
pub(super) struct Scope {
    pub labels: HashMap<String, BlockId>,
    /// For each name in `[types]`, the type's name today and the version that was saved.
    types: HashMap<String, (String, u32)>,
}

impl Scope {
    /// Takes an entry of `[types]`, and warns if the registry's type cannot make up the difference.
    pub fn declare_type(
        &mut self,
        registry: &Registry,
        context: &Context,
        name: &str,
        item: &Item,
    ) -> Result<Option<Warning>> {
        let saved = context.table(item)?;
        context.check_keys(saved, &["category", "aa", "bb", "version"])?;
        let number = |key| saved.get(key).map(|item| context.integer::<u32>(item)).transpose();
        let (id, version) = (number("aa")?.zip(number("bb")?), number("version")?);
        let category = saved.get("category").map(|item| context.string(item)).transpose()?;
        // A type that is unknown either way is reported where a block uses it.
        let Some(factory) = registry.saved_type(name, id) else { return Ok(None) };
        let version = version.unwrap_or(factory.version());
        self.types.insert(name.to_owned(), (factory.name().to_owned(), version));

        let now = factory.block_type();
        let is_another_type = id.is_some_and(|id| id != (now.aa(), now.bb()))
            || category.is_some_and(|category| category != now.category());
        let message = if is_another_type {
            format!(
                "`{name}` was saved with another id than that of the type from `{}`",
                factory.origin()
            )
        } else if version != factory.version() && !factory.migrates_from(version) {
            format!(
                "`{}` was saved at version {version}, and its code is version {}",
                name.split(super::VERSION_MARK).next().unwrap_or(name),
                factory.version()
            )
        } else {
            return Ok(None);
        };
        Ok(Some(Warning::new(message).with_place(context.place(item.span()))))
    }

    /// The saved version of the type now called `today`, for blocks that are written with no
    /// `type`.
    pub fn implied_version(&self, today: &str) -> Option<u32> {
        let renamed = || {
            self.types
                .iter()
                .find(|(saved, it)| it.0 == today && !saved.contains(super::VERSION_MARK))
        };
        self.types.get(today).or_else(|| renamed().map(|(_, it)| it)).map(|(_, version)| *version)
    }

    /// An empty block of the type that `item` gives, or else of the type `implied`.
    pub fn create(
        &self,
        scene: &Scene,
        context: &Context,
        item: &Item,
        implied: Option<&str>,
    ) -> Result<Block> {
        let (made, span) = match (context.table(item)?.get(TYPE_KEY), implied) {
            (Some(written), _) => {
                let name = context.string(written)?;
                let (today, version) =
                    self.types.get(name).map_or((name, None), |it| (&*it.0, Some(it.1)));
                (create_at(scene, today, version), written.span())
            }
            (None, Some(implied)) => (self.create_implied(scene, implied), item.span()),
            (None, None) => {
                let error = Error::invalid("the block has no `type`")
                    .with_place(context.place(item.span()));
                return Err(
                    error.with_help("add `type = \"NAME\"`; `raymason info` lists the types")
                );
            }
        };
        let mut block = made.map_err(|error| error.with_place(context.place(span)))?;
        block.set_place(context.place(item.span()));
        Ok(block)
    }

    pub fn create_implied(&self, scene: &Scene, implied: &str) -> Result<Block> {
        create_at(scene, implied, self.implied_version(implied))
    }
}

fn create_at(scene: &Scene, name: &str, version: Option<u32>) -> Result<Block> {
    let mut block = scene.registry().create_bare(name)?;
    block.set_version(version.unwrap_or(block.version()));
    Ok(block)
}
