//! Brings values into the graph: first every check, and then the changes, which cannot fail.

use std::borrow::Cow;

use super::cycle::refuse_cycle;
use super::entries::Entries;
use crate::block::{Block, BlockFactory, BlockId, MOST_SHADER_DEPTH};
use crate::blocks::NamedOutput;
use crate::config::{Change, Edit, Param, Validator, Value, with_suggestion};
use crate::error::{Error, ErrorKind, Result};

impl Entries {
    pub fn named(&self, name: &str) -> Result<BlockId> {
        self.names.get(name).copied().ok_or_else(|| {
            let error = Error::new(ErrorKind::UnknownName, format!("there is no block `{name}`"));
            with_suggestion(error, name, self.names.keys().map(|name| &**name))
        })
    }

    /// The new block that `name` is short for as the value of `param`, if it is for any.
    pub fn shorthand(&self, param: &Param, name: &str) -> Option<Result<Block>> {
        if param.metadata().contains_key("takes_type_name") {
            return self.of_type(param, name);
        }
        let (id, output) = NamedOutput::split(name, |name| self.names.get(name).copied())?;
        Some(NamedOutput::block(id, &self[id.index()].block, output))
    }

    /// A block of the type called `name`, unless a block that fits `param` has that name.
    fn of_type(&self, param: &Param, name: &str) -> Option<Result<Block>> {
        let fits = |factory: &BlockFactory| param.check_connection(factory).is_ok();
        let registry = self.iter().next()?.block.registry();
        match (self.names.get(name), registry.factory(name).is_ok_and(fits)) {
            (Some(id), is_type) if !is_type || fits(self[id.index()].block.factory()) => None,
            (_, true) => Some(registry.create_bare(name)),
            _ => {
                let types = registry.factories().filter(|it| fits(it)).map(BlockFactory::name);
                let error = format!("there is no block or type `{name}` that fits");
                let help = format!("the types are {}", Vec::from_iter(types).join(", "));
                Some(Err(Error::new(ErrorKind::UnknownName, error).with_help(help)))
            }
        }
    }

    /// Checks a block that is about to join, and adds it with the blocks inside it.
    pub fn add(&mut self, mut block: Block) -> Result<BlockId> {
        self.resolve_block(&mut block, None, 0)?;
        Ok(self.adopt_block(block))
    }

    /// Gives its values to a block that has none yet. The caller has checked each link, and looks
    /// for cycles afterwards.
    pub fn fill_unchecked(&mut self, id: BlockId, mut block: Block) {
        block.values_mut().for_each(|(param, value)| self.adopt(param, value));
        self.fill(id, block);
    }

    /// The last block of the scene that a path from `id` leads into, and the path from there.
    pub fn last_on_path<'a>(
        &self,
        mut id: BlockId,
        path: &'a str,
        edit: Option<&Edit>,
    ) -> Result<(BlockId, Cow<'a, str>)> {
        let mut path = Cow::Borrowed(path);
        loop {
            let block = &self.get(id)?.block;
            let step = block.step(&path, edit)?;
            match (step.rest(), block.value_at(&step)) {
                (Some(rest), &Value::Link(linked)) => (id, path) = (linked, rest.to_owned().into()),
                _ => return Ok((id, path)),
            }
        }
    }

    pub fn edit(&mut self, id: BlockId, path: &str, edit: Edit) -> Result<()> {
        let (id, path) = self.last_on_path(id, path, Some(&edit))?;
        let entry = &self[id.index()];
        let (factory, step) =
            (entry.block.shared_factory().clone(), entry.block.step(&path, Some(&edit))?);
        let param = step.param(&factory, &entry.block);
        let validator =
            Validator { block_named: &|name| self.names.get(name).copied(), is_lenient: false };
        let checked = entry.block.prepare(&step, edit, &None, validator).and_then(|mut change| {
            let given = if matches!(change, Change::Append(_)) { param.pushed()? } else { param };
            if let Some(value) = change.value_mut() {
                self.resolve(given, &step.name(&factory), value, Some(id), 0)?;
            }
            Ok((given, change))
        });
        let (given, mut change) = checked.map_err(|error| error.with_block(entry.label()))?;

        if let Some(value) = change.value_mut() {
            self.adopt(given, value);
            links(given, value).for_each(|(target, holds)| self.link(id, target, holds));
        }
        // Setting the same value rebuilds nothing, except for a path: that is how a caller says
        // that the file has changed.
        let is_path = |(_, leaf): (_, &Value)| matches!(leaf, Value::Path(_));
        let is_same = matches!(&change, Change::Set(value)
            if value == self[id.index()].block.value_at(&step) && !given.leaves(value).any(is_path));
        if !is_same {
            self.invalidate(id);
        }
        let replaced = self[id.index()].block.apply(&step, change, None);
        links(param, &replaced).for_each(|(target, holds)| self.unlink(id, target, holds));
        self.collect(links(param, &replaced).map(|(target, _)| target).collect());
        Ok(())
    }

    /// Turns names into links and checks each connection. `owner` is the block that will have them.
    fn resolve(
        &self,
        param: &Param,
        name: &str,
        value: &mut Value,
        owner: Option<BlockId>,
        depth: u32,
    ) -> Result<()> {
        param.edit_leaves(name, value, &mut |param, leaf| {
            match leaf {
                Value::String(name) if param.kind().is_connectable() => {
                    let Some(block) = self.shorthand(param, name).transpose()? else {
                        *leaf = self.named(name)?.into();
                        return self.check_link(param, leaf, owner);
                    };
                    param.check_connection(block.factory())?;
                    *leaf = block.into();
                    return self.resolve(param, "", leaf, owner, depth);
                }
                Value::Block(inner) => return self.resolve_block(inner, owner, depth + 1),
                Value::Instance(instance) => *leaf = instance.id().into(),
                _ => {}
            }
            self.check_link(param, leaf, owner)
        })
    }

    fn check_link(&self, param: &Param, leaf: &Value, owner: Option<BlockId>) -> Result<()> {
        let Some(target) = leaf.as_link() else { return Ok(()) };
        param.check_connection(self.get(target)?.block.factory())?;
        owner.map_or(Ok(()), |owner| refuse_cycle(self, owner, target))
    }

    fn resolve_block(&self, block: &mut Block, owner: Option<BlockId>, depth: u32) -> Result<()> {
        if depth > MOST_SHADER_DEPTH {
            let message = format!("blocks are nested deeper than the limit of {MOST_SHADER_DEPTH}");
            return Err(
                Error::new(ErrorKind::Limit, message).with_help("add them to the scene one by one")
            );
        }
        let resolve = |(param, value): (&Param, _)| {
            self.resolve(param, param.name(), value, owner, depth)
                .err()
                .map(|it| (param.name().to_owned(), it))
        };
        let failures: Vec<_> = block.values_mut().filter_map(resolve).collect();
        let place = |name: &str| block.place_of(name).or(block.place()).cloned();
        Error::all(failures.into_iter().map(|(name, error)| error.with_place(place(&name))))
            .map_err(|error| error.with_block(format_args!("`{}`", block.factory().name())))
    }

    fn adopt(&mut self, param: &Param, value: &mut Value) {
        _ = param.edit_leaves("", value, &mut |_, leaf| {
            *leaf = match std::mem::take(leaf) {
                Value::Block(inner) => self.adopt_block(*inner).into(),
                other => other,
            };
            Ok(())
        });
    }

    fn adopt_block(&mut self, mut block: Block) -> BlockId {
        block.values_mut().for_each(|(param, value)| self.adopt(param, value));
        self.insert(block)
    }
}

/// Each block that `value` connects to, and whether it holds it.
fn links<'a>(param: &'a Param, value: &'a Value) -> impl Iterator<Item = (BlockId, bool)> {
    param.leaves(value).filter_map(|(param, leaf)| Some((leaf.as_link()?, param.holds())))
}
