//! Brings values into the graph: first every check, and then the changes, which cannot fail.

use super::cycle::refuse_cycle;
use super::entries::Entries;
use crate::block::{Block, BlockId, Edit, MOST_SHADER_DEPTH};
use crate::config::{Param, Value, with_suggestion};
use crate::error::{Error, ErrorKind, Result};

impl Entries {
    pub fn named(&self, name: &str) -> Result<BlockId> {
        self.names.get(name).copied().ok_or_else(|| {
            let error = Error::new(ErrorKind::UnknownName, format!("there is no block `{name}`"));
            with_suggestion(error, name, self.names.keys().map(|name| &**name))
        })
    }

    /// Checks a block that is about to join, and adds it with the blocks inside it.
    pub fn add(&mut self, mut block: Block) -> Result<BlockId> {
        self.resolve_block(&mut block, None, 0)?;
        Ok(self.adopt_block(block))
    }

    /// Gives its values to a block that has none yet. The caller has checked each link, and looks
    /// for cycles afterwards.
    pub fn fill_unchecked(&mut self, id: BlockId, mut block: Block) {
        block.rows_mut().for_each(|(_, value)| self.adopt(value));
        self.fill(id, block);
    }

    pub fn edit(&mut self, id: BlockId, path: &str, mut edit: Edit) -> Result<()> {
        let (mut id, mut path) = (id, path.to_owned());
        let step = loop {
            let block = &self.get(id)?.block;
            let step = block.step(&path, Some(&edit))?;
            match (step.rest.as_deref(), block.value_at(&step)?) {
                (Some(rest), Value::Link(linked)) => (id, path) = (*linked, rest.to_owned()),
                _ => break step,
            }
        };
        let entry = &self[id.index()];
        let factory = entry.block.shared_factory().clone();
        let param = &factory.params()[step.row];
        if let Edit::Set(value) | Edit::Push(value) = &mut edit
            && step.rest.is_none()
        {
            self.link_named_controllers(param, value);
        }
        let checked = entry.block.prepare(&step, edit, &None).and_then(|mut change| {
            change.value_mut().map_or(Ok(()), |value| self.resolve(param, value, Some(id), 0))?;
            Ok(change)
        });
        let mut change = checked.map_err(|error| error.with_block(entry.label()))?;

        if let Some(value) = change.value_mut() {
            self.adopt(value);
            let targets = value.elements().iter().filter_map(Value::as_link);
            targets.for_each(|target| self.link(id, target, param.holds()));
        }
        self.invalidate(id);
        let replaced = self[id.index()].block.apply(step.row, change, None);
        let released: Vec<_> = replaced.elements().iter().filter_map(Value::as_link).collect();
        released.iter().for_each(|&target| self.unlink(id, target, param.holds()));
        self.collect(released);
        Ok(())
    }

    /// A plain number takes no string, unless the string names a block.
    fn link_named_controllers(&self, param: &Param, value: &mut Value) {
        if param.kind().is_animatable() {
            for element in value.elements_mut() {
                if let Some(&id) = element.as_str().and_then(|name| self.names.get(name)) {
                    *element = id.into();
                }
            }
        }
    }

    /// Turns names into links and checks each connection. `owner` is the block that will have them.
    fn resolve(
        &self,
        param: &Param,
        value: &mut Value,
        owner: Option<BlockId>,
        depth: u32,
    ) -> Result<()> {
        let resolve_element = |element: &mut Value| {
            match element {
                Value::String(name) if param.kind().is_connectable() => {
                    *element = self.named(name)?.into()
                }
                Value::Block(inner) => return self.resolve_block(inner, owner, depth + 1),
                Value::Instance(instance) => *element = instance.id().into(),
                _ => {}
            }
            let Some(target) = element.as_link() else { return Ok(()) };
            param.check_connection(self.get(target)?.block.factory())?;
            owner.map_or(Ok(()), |owner| refuse_cycle(self, owner, target))
        };
        let failures =
            value.elements_mut().iter_mut().filter_map(|element| resolve_element(element).err());
        Error::all(failures).map_err(|error| error.with_param(param.name()))
    }

    fn resolve_block(&self, block: &mut Block, owner: Option<BlockId>, depth: u32) -> Result<()> {
        if depth > MOST_SHADER_DEPTH {
            let message = format!("blocks are nested deeper than the limit of {MOST_SHADER_DEPTH}");
            return Err(
                Error::new(ErrorKind::Limit, message).with_help("add them to the scene one by one")
            );
        }
        let factory = block.shared_factory().clone();
        let failures: Vec<_> = block
            .rows_mut()
            .filter_map(|(row, value)| {
                Some((row, self.resolve(&factory.params()[row], value, owner, depth).err()?))
            })
            .collect();
        let place = |row| block.place_of_row(row).or(block.place()).cloned();
        Error::all(failures.into_iter().map(|(row, error)| error.with_place(place(row))))
            .map_err(|error| error.with_block(format_args!("`{}`", factory.name())))
    }

    fn adopt(&mut self, value: &mut Value) {
        for element in value.elements_mut() {
            *element = match std::mem::take(element) {
                Value::Block(inner) => self.adopt_block(*inner).into(),
                other => other,
            };
        }
    }

    fn adopt_block(&mut self, mut block: Block) -> BlockId {
        block.rows_mut().for_each(|(_, value)| self.adopt(value));
        self.insert(block)
    }
}
