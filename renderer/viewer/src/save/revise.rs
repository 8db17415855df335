//! Makes a document's steps in the text of one scene file.
//!
//! A step has its text parsed again. So a block that stands by itself in the file is cut out and
//! patched alone, and saving takes no longer for each edit in a long file than in a short one.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use scene_core::{Error, Result};

use super::patch::{Patch, labels_in_use};
use super::splice::{assemble, line_start, next_line};
use super::syntax::{Form, Node};
use super::upgrade::{Upgrade, refusal};
use crate::document::{Action, Address, Document, Step};

/// `original` with `steps` made, and with the blocks called `added` at its end.
pub fn revise(
    document: &Document,
    path: &Path,
    original: &str,
    steps: &[&Step],
    added: &[&str],
) -> Result<String> {
    let syntax = Node::parse(original)?;
    let blocks = Blocks::of(&syntax);
    let mut by_root: HashMap<&str, Vec<&Step>> = HashMap::new();
    steps.iter().for_each(|step| by_root.entry(&step.edit.at.root).or_default().push(step));

    let Upgrade { rewrites, mut splices } = Upgrade::of(document, path, original)?;
    rewrites.keys().for_each(|root| _ = by_root.entry(root).or_default());
    let upgrade = |patch: &mut Patch, root: &str, key: &str| {
        let mut all = rewrites.get(root).into_iter().flatten();
        all.try_for_each(|at| patch.rewrite(at, key).map_err(|error| refusal(error, at)))
    };

    let mut tangled = BTreeMap::new();
    for (root, steps) in by_root {
        let (key, node) = blocks.find(document, root)?;
        let Some((bytes, heading)) = node.and_then(|node| blocks.excerpt(original, node)) else {
            tangled.insert(root, key);
            continue;
        };
        let mut patch = Patch::new(document, path, [heading, &original[bytes.clone()]].concat());
        lasting(steps).into_iter().try_for_each(|step| patch.step(step, key))?;
        upgrade(&mut patch, root, key)?;
        splices.push((bytes, patch.text.split_off(heading.len())));
    }
    let mut patch = Patch::new(document, path, assemble(original, splices));
    for step in steps {
        tangled.get(&*step.edit.at.root).map_or(Ok(()), |key| patch.step(step, key))?;
    }
    tangled.iter().try_for_each(|(root, key)| upgrade(&mut patch, root, key))?;
    if !added.is_empty() {
        let tables = added.iter().map(|name| patch.table_of(name)).collect::<Result<Vec<_>>>()?;
        patch.append(&tables.join("\n"));
    }
    if !tangled.is_empty() {
        patch.drop_unused(&labels_in_use(&syntax))?;
    }
    Node::parse(&patch.text).map(|_| patch.text)
}

/// Leaves out the steps whose value a later one replaces, which would only disturb its layout.
fn lasting(mut steps: Vec<&Step>) -> Vec<&Step> {
    let mut replaced: HashSet<&Address> = HashSet::new();
    steps.reverse();
    steps.retain(|step| {
        let at = &step.edit.at;
        if (1..=at.path.len()).any(|count| replaced.contains(&at.first(count))) {
            return false;
        }
        match step.edit.action {
            Action::Set(_) => _ = replaced.insert(at),
            Action::Remove => replaced.clear(),
            _ => {}
        }
        true
    });
    steps.reverse();
    steps
}

struct Blocks<'a> {
    syntax: &'a Node,
    by_key: HashMap<&'a str, &'a Node>,
    keys_by_start: HashMap<usize, &'a str>,
}

impl<'a> Blocks<'a> {
    fn of(syntax: &'a Node) -> Self {
        let all = || syntax.get("blocks").into_iter().flat_map(Node::entries);
        Self {
            syntax,
            by_key: all().map(|(key, node)| (&**key, node)).collect(),
            keys_by_start: all().map(|(key, node)| (node.span.start, &**key)).collect(),
        }
    }

    /// The key of an address's root, which for an unnamed block is its label, and its text if any.
    fn find(&self, document: &Document, root: &'a str) -> Result<(&'a str, Option<&'a Node>)> {
        let (address, scene) = (Address::named(root), document.scene());
        if root == "settings" {
            return Ok((root, self.syntax.get(root)));
        }
        let mut key = root;
        if address.is_stray() {
            let place = scene.block(address.root_id(scene)?)?.place();
            let label = place.and_then(|place| self.keys_by_start.get(&place.bytes().start));
            key = label.ok_or_else(|| Error::invalid("the block is not in the file"))?;
        }
        Ok((key, self.by_key.get(key).copied()))
    }

    /// The lines that hold all of a block and nothing else, and what makes them a file by themselves.
    fn excerpt(&self, text: &str, block: &Node) -> Option<(Range<usize>, &'static str)> {
        let is_in_braces = self.syntax.get("blocks").and_then(Node::form) == Some(Form::Inline);
        if is_in_braces || block.form()? == Form::Implied || !labels_in_use(block).is_empty() {
            return None;
        }
        let extent = block.extent()?;
        let bytes = line_start(text, extent.start)..next_line(text, extent.end);
        let is_alone = |heading: &&str| {
            let syntax = Node::parse(&[heading, &text[bytes.clone()]].concat());
            match syntax.as_ref().map(Node::entries) {
                Ok([(key, blocks)]) if key == "blocks" => blocks.entries().len() == 1,
                Ok([(key, _)]) => key == "settings",
                _ => false,
            }
        };
        let heading = ["", "[blocks]\n"].into_iter().find(is_alone)?;
        // A text of one line does not show how its lines end.
        text[bytes.clone()].contains('\n').then_some((bytes, heading))
    }
}
