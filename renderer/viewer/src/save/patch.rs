//! Makes edits of values in a text that has their blocks.

use std::collections::HashSet;
use std::path::Path;

use scene_core::{BlockId, Kind, Result, Value};

use super::locate::Location;
use super::splice::{self, Splice};
use super::syntax::{Form, Shape, SyntaxNode, syntax_error};
use crate::document::{Action, Address, Document, Hop, Key, Rewrite, stored};
use crate::paths::folder_of;

/// The text of a file, or of one block of it.
pub struct Patch<'a> {
    document: &'a Document,
    path: &'a Path,
    pub text: String,
    /// Parameters that were written as they are now, so that no step is left to do.
    finished: HashSet<(BlockId, String)>,
}

impl<'a> Patch<'a> {
    pub fn new(document: &'a Document, path: &'a Path, text: String) -> Self {
        Self { document, path, text, finished: HashSet::new() }
    }

    /// Makes a step of the block that the text has under `key`.
    pub fn step(&mut self, step: &Rewrite, key: &str) -> Result<()> {
        self.step_or_rewrite(step, key).map_err(|error| error.with_param(&step.edit.at.to_string()))
    }

    /// Makes a step from the texts that it recorded. `false` if the file is not laid out as those
    /// need.
    pub fn step_in_place(&mut self, step: &Rewrite, key: &str) -> Result<bool> {
        match &step.outer {
            _ if self.try_step(step, key)? => Ok(true),
            Some((count, outer)) => self.put(key, &step.hops[..*count], outer),
            None => Ok(false),
        }
    }

    fn step_or_rewrite(&mut self, step: &Rewrite, key: &str) -> Result<()> {
        let param = (step.root, step.hops[0].param.name().to_owned());
        if self.finished.contains(&param) || self.step_in_place(step, key)? {
            return Ok(());
        }
        self.finished.insert(param);
        let (scene, id, hops) = (self.document.scene(), step.root, &step.hops[..1]);
        self.clear(key, hops)?;
        if stored(scene.block(id)?, &hops[0].param).is_some() {
            self.put(key, hops, &self.text_of(id, hops[0].param.name())?)?;
        }
        Ok(())
    }

    /// Makes the smallest change that will do. `false` if the text is not as the scene was.
    fn try_step(&mut self, step: &Rewrite, key: &str) -> Result<bool> {
        let hop = &step.hops[step.hops.len() - 1];
        let is_list = |location: &Location| matches!(location.node, Some(SyntaxNode { shape: Shape::List(elements), .. }) if elements.len() == hop.length);
        let done = match (&step.edit.action, hop.index, step.text.as_deref()) {
            (Action::Reset, ..) => return self.reset(key, &step.hops),
            (Action::Set(_), None, Some(new)) => return self.put(key, &step.hops, new),
            (Action::Set(_), Some(index), Some(new)) => {
                self.change(key, &step.hops, |text, location| {
                    let element =
                        location.element(hop, index).filter(|_| is_list(&location))?.node?;
                    splice::replace(text, element, new, is_exact(hop))
                })
            }
            (Action::Push(_), _, Some(new)) => self.change(key, &step.hops, |text, location| {
                Some(splice::push(text, location.node.filter(|_| is_list(&location))?, new))
            }),
            (Action::Remove, Some(index), _) => self.change(key, &step.hops, |text, location| {
                let element = location.element(hop, index).filter(|_| is_list(&location))?.node?;
                // A list of three bare numbers could be one colour or three greys, and would not
                // load.
                let greys = location.node?.children().filter(|node| {
                    matches!(node.shape, Shape::Other) && node.start != element.start
                });
                let is_ambiguous = *hop.end().kind().constant() == Kind::Color
                    && hop.length == 4
                    && greys.count() == 3;
                (!is_ambiguous).then(|| splice::remove(text, element))
            }),
            _ => Ok(false),
        }?;
        match step.after.as_deref() {
            Some(whole) if !done => self.put(key, &step.hops, whole),
            _ => Ok(done),
        }
    }

    /// Makes the splices that `plan` gives for the parameter at the end of `hops`.
    fn change(
        &mut self,
        key: &str,
        hops: &[Hop],
        plan: impl FnOnce(&str, Location) -> Option<Vec<Splice>>,
    ) -> Result<bool> {
        let syntax = SyntaxNode::parse(&self.text)?;
        let root = Location::root(&syntax);
        let block = if key == "settings" { root.key(key) } else { root.key("blocks").key(key) };
        let location = if hops.is_empty() { Some(block) } else { block.follow(&syntax, hops) };
        let splices = location.and_then(|location| plan(&self.text, location));
        Ok(splices.map(|splices| splice::apply(&mut self.text, splices)).is_some())
    }

    /// Takes out the block that the text has under `key`. Its comments stay.
    pub fn delete(&mut self, key: &str) -> Result<()> {
        self.clear(key, &[]).map(drop)
    }

    fn clear(&mut self, key: &str, hops: &[Hop]) -> Result<bool> {
        while self.change(key, hops, |text, location| {
            Some(splice::remove(text, splice::last_piece(location.node?)?))
        })? {}
        self.change(key, hops, |_, _| Some(Vec::new()))
    }

    /// Clears a parameter, and keeps its block even if only that dotted key implied it.
    fn reset(&mut self, key: &str, hops: &[Hop]) -> Result<bool> {
        let (hop, outer) = (&hops[hops.len() - 1], &hops[..hops.len() - 1]);
        let is_written = |patch: &mut Self| {
            patch.change(key, outer, |_, location| location.node.map(|_| Vec::new()))
        };
        let was_written = !outer.is_empty() && is_written(self)?;
        let done = self.clear(key, hops)?;
        if was_written && !is_written(self)? {
            let of_block = format!("{{ type = \"{}\" }}", hop.owner_type);
            return self.put(key, outer, if hop.part.is_some() { "{}" } else { &of_block });
        }
        Ok(done)
    }

    fn put(&mut self, key: &str, hops: &[Hop], new: &str) -> Result<bool> {
        let in_place = |text: &str, location: Location| {
            let node = location.node.filter(|node| node.is_value())?;
            splice::replace(text, node, new, hops.last().is_some_and(is_exact))
        };
        if self.change(key, hops, in_place)? {
            return Ok(true);
        }
        if key == "settings" && SyntaxNode::parse(&self.text)?.get(key).is_none() {
            self.append("[settings]\n");
        }
        self.clear(key, hops)?;
        self.change(key, hops, |text, location| {
            Some(splice::insert(text, location.table, &format!("{} = {new}", location.dotted())))
        })
    }

    /// Writes the value at `at` as it is now, or all of the block if that is where `at` leads.
    pub fn rewrite(&mut self, at: &Address, key: &str) -> Result<()> {
        let scene = self.document.scene();
        let id = at.root_id(scene)?;
        if !at.path.is_empty() {
            let is_done = self.put(key, &at.hops(scene)?, &self.text_of(id, &at.dotted())?)?;
            return if is_done || at.path.len() == 1 {
                Ok(())
            } else {
                self.rewrite(&at.whole(1), key)
            };
        }
        let set: Vec<_> = scene.block(id)?.values().collect();
        let is_kept = |name: &str| {
            name == "type"
                || set
                    .iter()
                    .any(|(it, _)| it.name() == name || it.aliases().iter().any(|it| it == name))
        };
        while self.change(key, &[], |text, block| {
            let (_, gone) = block.node?.entries().iter().find(|(name, _)| !is_kept(name))?;
            Some(splice::remove(text, splice::last_piece(gone)?))
        })? {}
        for (param, value) in set {
            let at = at.then(Key(param.name().to_owned(), None));
            // The text of a big array only says where it is, which no migration changes.
            let is_stored =
                |_: &str, location: Location| location.node?.get("file").map(|_| Vec::new());
            if !(matches!(value, Value::Array(_))
                && self.change(key, &at.hops(scene)?, is_stored)?)
            {
                self.rewrite(&at, key)?;
            }
        }
        Ok(())
    }

    /// Adds tables to the end of the file.
    fn append(&mut self, tables: &str) {
        let new = match self.text.ends_with('\n') {
            true => format!("\n{tables}"),
            false => format!("\n\n{}", tables.trim_end()),
        };
        let end = self.text.len();
        splice::apply(&mut self.text, vec![(end..end, new)]);
    }

    fn text_of(&self, id: BlockId, param: &str) -> Result<String> {
        self.document.scene().text_of(id, param, &folder_of(self.path))
    }

    /// Adds blocks that no file has. The text's labels go up to `labels_taken`.
    pub fn add(&mut self, blocks: &[BlockId], labels_taken: usize) -> Result<()> {
        let tables = self.document.scene().appendix(blocks, self.path, labels_taken)?;
        if SyntaxNode::parse(&self.text)?.get("blocks").and_then(SyntaxNode::form)
            != Some(Form::Inline)
        {
            self.append(tables.trim_start());
            return Ok(());
        }
        // No header can add to a table that is written in braces.
        let parsed = tables.parse::<toml_edit::DocumentMut>().map_err(syntax_error)?;
        for (key, table) in parsed["blocks"].as_table().into_iter().flatten() {
            let value = table.clone().into_value().map(|it| it.decorated("", "").to_string());
            let pair = format!("{} = {}", toml_edit::Key::new(key), value.unwrap_or_default());
            let syntax = SyntaxNode::parse(&self.text)?;
            let splices = syntax.get("blocks").map(|all| splice::insert(&self.text, all, &pair));
            splice::apply(&mut self.text, splices.unwrap_or_default());
        }
        Ok(())
    }

    /// Removes the labelled blocks that nothing refers to any more. Left in the file, they would
    /// load as top-level blocks.
    pub fn drop_unused(&mut self, labels: &HashSet<String>) -> Result<()> {
        let mut left = labels.clone();
        while let Some(unused) =
            left.difference(&labels_in_use(&SyntaxNode::parse(&self.text)?)).next().cloned()
        {
            self.delete(&unused)?;
            left.remove(&unused);
        }
        Ok(())
    }
}

/// Whether its numbers are kept in more than a 32-bit float.
fn is_exact(hop: &Hop) -> bool {
    matches!(hop.param.innermost().kind().constant(), Kind::Int | Kind::Double)
}

pub fn labels_in_use(node: &SyntaxNode) -> HashSet<String> {
    let own = node.as_str().filter(|text| text.starts_with('@')).map(str::to_owned);
    node.children().flat_map(labels_in_use).chain(own).collect()
}
