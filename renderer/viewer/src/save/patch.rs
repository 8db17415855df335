//! Makes the steps of a document's history in the texts of its scene files.

use std::collections::HashSet;
use std::path::Path;

use scene_core::{BlockId, Error, Kind, Result};

use super::locate::Spot;
use super::splice::{self, Splice};
use super::syntax::{Node, Shape};
use crate::document::{
    Action, Address, Document, Draft, Hop, Step, folder_of, links, name_of, stored,
};

/// The text of one file.
pub struct Patch<'a> {
    document: &'a Document,
    path: &'a Path,
    pub text: String,
    /// Blocks and their parameters that were written as they are now, so that no step is left to do.
    finished: HashSet<Address>,
}

impl<'a> Patch<'a> {
    pub fn new(document: &'a Document, path: &'a Path, text: String) -> Self {
        Self { document, path, text, finished: HashSet::new() }
    }

    /// Gives the text with every step made that concerns this file.
    pub fn finish(mut self) -> Result<String> {
        let document = self.document;
        let labels = labels_in_use(&Node::parse(&self.text)?);
        let original = self.text.clone();
        for step in document.steps() {
            let at = &step.edit.at;
            // A setting that goes back to its default must not come in from an included file.
            let is_everywhere = at.root == "settings"
                && at.path.len() == 1
                && matches!(step.edit.action, Action::Reset);
            if document.file_of(at) == self.path || is_everywhere {
                let key = self.key_of(at, &original)?;
                self.step(step, &key).map_err(|error| error.with_param(&at.to_string()))?;
            }
        }
        self.drop_unused(&labels)?;
        Node::parse(&self.text).map(|_| self.text)
    }

    /// The key of the address's root, which for an unnamed block is its label.
    fn key_of(&self, address: &Address, original: &str) -> Result<String> {
        if !address.root.starts_with('@') {
            return Ok(address.root.clone());
        }
        let scene = self.document.scene();
        let start = scene.block(address.root_id(scene)?)?.place().map(|place| place.bytes().start);
        let syntax = Node::parse(original)?;
        let mut blocks = syntax.get("blocks").into_iter().flat_map(Node::entries);
        let found = blocks.find(|(_, node)| Some(node.span.start) == start);
        found
            .map(|(label, _)| label.clone())
            .ok_or_else(|| Error::invalid("the block is not in the file"))
    }

    fn step(&mut self, step: &Step, key: &str) -> Result<()> {
        let at = &step.edit.at;
        if let Action::Set(Draft::Named(name)) | Action::Push(Draft::Named(name)) =
            &step.edit.action
        {
            self.add_if_missing(name)?;
        }
        if !at.root.starts_with('@') && at.root != "settings" {
            self.add_if_missing(&at.root)?;
        }
        if self.finished.contains(&Address::named(&at.root)) || self.finished.contains(&at.whole(1))
        {
            return Ok(());
        }
        if self.try_step(step, key)? {
            return Ok(());
        }
        self.finished.insert(at.whole(1));
        let (scene, hops) = (self.document.scene(), &step.hops[..1]);
        let id = at.root_id(scene)?;
        self.clear(key, hops)?;
        if stored(scene.block(id)?, &hops[0].param).is_some() {
            self.put(key, hops, &self.text_of(id, hops[0].param.name())?)?;
        }
        Ok(())
    }

    /// Makes the smallest change that will do. `false` if the text is not as the scene was.
    fn try_step(&mut self, step: &Step, key: &str) -> Result<bool> {
        let hop = &step.hops[step.hops.len() - 1];
        let is_list = |spot: &Spot| matches!(spot.node, Some(Node { shape: Shape::List(elements), .. }) if elements.len() == hop.length);
        let done = match (&step.edit.action, hop.index, step.text.as_deref()) {
            (Action::Reset, ..) => return self.reset(key, &step.hops),
            (Action::Set(_), None, Some(new)) => return self.put(key, &step.hops, new),
            (Action::Set(_), Some(index), Some(new)) => self.change(key, &step.hops, |_, spot| {
                Some(vec![(
                    spot.element(hop, index).filter(|_| is_list(&spot))?.node?.span.clone(),
                    new.to_owned(),
                )])
            }),
            (Action::Push(_), _, Some(new)) => self.change(key, &step.hops, |text, spot| {
                Some(splice::push(text, spot.node.filter(|_| is_list(&spot))?, new))
            }),
            (Action::Remove, Some(index), _) => self.change(key, &step.hops, |text, spot| {
                let element = spot.element(hop, index).filter(|_| is_list(&spot))?.node?;
                // Three bare numbers are refused for a list of colours.
                let greys = spot.node?.children().filter(|node| {
                    matches!(node.shape, Shape::Other) && node.start != element.start
                });
                let is_ambiguous = *hop.param.kind().constant() == Kind::Color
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
        plan: impl FnOnce(&str, Spot) -> Option<Vec<Splice>>,
    ) -> Result<bool> {
        let syntax = Node::parse(&self.text)?;
        let root = Spot::root(&syntax);
        let block = if key == "settings" { root.key(key) } else { root.key("blocks").key(key) };
        let spot = if hops.is_empty() { Some(block) } else { block.follow(&syntax, hops) };
        let splices = spot.and_then(|spot| plan(&self.text, spot));
        Ok(splices.map(|splices| splice::apply(&mut self.text, splices)).is_some())
    }

    fn clear(&mut self, key: &str, hops: &[Hop]) -> Result<bool> {
        while self.change(key, hops, |text, spot| {
            Some(splice::remove(text, splice::last_piece(spot.node?)?))
        })? {}
        self.change(key, hops, |_, _| Some(Vec::new()))
    }

    /// Clears a parameter, and keeps its block even if only that dotted key implied it.
    fn reset(&mut self, key: &str, hops: &[Hop]) -> Result<bool> {
        let (hop, outer) = (&hops[hops.len() - 1], &hops[..hops.len() - 1]);
        let is_written =
            |patch: &mut Self| patch.change(key, outer, |_, spot| spot.node.map(|_| Vec::new()));
        let was_written = !outer.is_empty() && is_written(self)?;
        let done = self.clear(key, hops)?;
        if was_written && !is_written(self)? {
            return self.put(key, outer, &format!("{{ type = \"{}\" }}", hop.owner_type));
        }
        Ok(done)
    }

    fn put(&mut self, key: &str, hops: &[Hop], new: &str) -> Result<bool> {
        let in_place = |_: &str, spot: Spot| {
            Some(vec![(spot.node.filter(|node| node.is_value())?.span.clone(), new.to_owned())])
        };
        if self.change(key, hops, in_place)? {
            return Ok(true);
        }
        if key == "settings" && Node::parse(&self.text)?.get(key).is_none() {
            self.append("[settings]\n");
        }
        self.clear(key, hops)?;
        self.change(key, hops, |text, spot| {
            Some(splice::insert(text, spot.table, &format!("{} = {new}", spot.dotted())))
        })
    }

    fn append(&mut self, table: &str) {
        let new = match self.text.ends_with('\n') {
            true => format!("\n{table}"),
            false => format!("\n\n{}", table.trim_end()),
        };
        let end = self.text.len();
        splice::apply(&mut self.text, vec![(end..end, new)]);
    }

    fn text_of(&self, id: BlockId, param: &str) -> Result<String> {
        self.document.scene().text_of(id, param, &folder_of(self.path))
    }

    /// Writes out a block that no file has, such as the camera that frames a scene without one.
    fn add_if_missing(&mut self, name: &str) -> Result<()> {
        let scene = self.document.scene();
        let id = scene.find(name)?;
        let block = scene.block(id)?;
        if block.place().is_some()
            || id == scene.settings()
            || !self.finished.insert(Address::named(name))
        {
            return Ok(());
        }
        let mut table = format!(
            "[blocks.{}]\ntype = \"{}\"\n",
            toml_edit::Key::new(name),
            block.factory().name()
        );
        for (param, _) in block.values() {
            table += &format!("{} = {}\n", param.name(), self.text_of(id, param.name())?);
        }
        self.append(&table);
        links(block)
            .filter_map(|link| name_of(scene, link.2))
            .try_for_each(|name| self.add_if_missing(name))
    }

    /// An unnamed block goes with its last dependant. Left in the file, it would stand by itself.
    fn drop_unused(&mut self, labels: &HashSet<String>) -> Result<()> {
        let mut left = labels.clone();
        while let Some(unused) =
            left.difference(&labels_in_use(&Node::parse(&self.text)?)).next().cloned()
        {
            self.clear(&unused, &[])?;
            left.remove(&unused);
        }
        Ok(())
    }
}

fn labels_in_use(node: &Node) -> HashSet<String> {
    let own = node.as_str().filter(|text| text.starts_with('@')).map(str::to_owned);
    node.children().flat_map(labels_in_use).chain(own).collect()
}
