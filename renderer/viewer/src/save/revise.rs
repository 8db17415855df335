//! Makes a document's steps in the text of one scene file.
//!
//! Each step parses its text again. To keep that cheap in a long file, a block whose lines are
//! contiguous is cut out and patched alone. The others are patched in the whole text.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use scene_core::{BlockId, Error, Result, Scene};

use super::keys::rename_blocks;
use super::patch::{Patch, labels_in_use};
use super::splice::{assemble, line_start, next_line};
use super::syntax::{Form, SyntaxNode};
use super::upgrade::{Upgrade, refusal};
use crate::document::{Action, Key, Mirror, Rewrite, name_of, spot_of};

/// What `mirror` has changed of the file at `path`.
struct Work<'a> {
    steps: Vec<&'a Rewrite>,
    removed: HashSet<BlockId>,
    renamed: Vec<(BlockId, &'a str)>,
    added: Vec<BlockId>,
}

impl<'a> Work<'a> {
    fn of(mirror: &'a Mirror, path: &Path) -> Option<Self> {
        let is_here = |id| mirror.document.file_of_root(id) == path;
        let was_here = |id| spot_of(&mirror.opened, id).is_some_and(|(file, _)| file == path);
        // A setting that goes back to its default must not come in from an included file.
        let is_everywhere = |Rewrite { root, edit, .. }: &Rewrite| {
            *root == mirror.opened.settings()
                && edit.at.path.len() == 1
                && matches!(edit.action, Action::Reset)
        };
        let removed: HashSet<_> = mirror.removed().filter(|&id| was_here(id)).collect();
        let is_of_file = |step: &&Rewrite| match mirror.keeps(step.root) {
            true => is_here(step.root) || is_everywhere(step),
            false => removed.contains(&step.root),
        };
        let work = Self {
            steps: mirror.rewrites.iter().filter(is_of_file).collect(),
            removed,
            renamed: mirror.renamed().filter(|&(id, _)| was_here(id)).collect(),
            added: mirror.added().filter(|&id| is_here(id)).collect(),
        };
        let count = work.steps.len() + work.removed.len() + work.renamed.len() + work.added.len();
        (count > 0).then_some(work)
    }
}

/// The `original` text of the file at `path`, with all that `mirror` has changed of it.
pub fn revise(mirror: &Mirror, path: &Path, original: &str) -> Result<String> {
    let Some(work) = Work::of(mirror, path) else { return Ok(original.to_owned()) };
    let (document, syntax) = (&mirror.document, SyntaxNode::parse(original)?);
    let blocks = Blocks::of(&syntax, &mirror.opened);
    let mut by_root: HashMap<BlockId, Vec<&Rewrite>> = HashMap::new();
    work.steps.iter().for_each(|step| by_root.entry(step.root).or_default().push(step));

    let Upgrade { rewrites, mut splices } = Upgrade::of(mirror, path, original)?;
    rewrites.keys().chain(&work.removed).for_each(|&root| _ = by_root.entry(root).or_default());
    // A removed block's steps are still made, since they may edit a labelled block that stays.
    let make =
        |patch: &mut Patch, step: &Rewrite, key: &str| match work.removed.contains(&step.root) {
            true => patch.step_in_place(step, key).map(drop),
            false => patch.step(step, key),
        };
    let finish = |patch: &mut Patch, root: BlockId, key: &str| {
        if work.removed.contains(&root) {
            return patch.delete(key);
        }
        let mut all = rewrites.get(&root).into_iter().flatten();
        all.try_for_each(|at| patch.rewrite(at, key).map_err(|error| refusal(error, at)))
    };

    let mut tangled = BTreeMap::new();
    for (root, steps) in by_root {
        let (key, node) = blocks.find(root)?;
        let Some((mut bytes, heading)) = node.and_then(|it| blocks.excerpt(original, it)) else {
            tangled.insert(root, key);
            continue;
        };
        let mut patch = Patch::new(document, path, [heading, &original[bytes.clone()]].concat());
        lasting(steps).into_iter().try_for_each(|step| make(&mut patch, step, key))?;
        finish(&mut patch, root, key)?;
        let mut text = patch.text.split_off(heading.len());
        if text.trim().is_empty() {
            // The blank lines above a table go with it.
            bytes.start =
                next_line(original, original[..bytes.start].trim_end().len()).min(bytes.start);
            text.clear();
        }
        splices.push((bytes, text));
    }
    let mut patch = Patch::new(document, path, assemble(original, splices));
    for step in &work.steps {
        tangled.get(&step.root).map_or(Ok(()), |key| make(&mut patch, step, key))?;
    }
    tangled.iter().try_for_each(|(&root, key)| finish(&mut patch, root, key))?;
    if !tangled.is_empty() {
        patch.drop_unused(&labels_in_use(&syntax))?;
    }
    if !work.renamed.is_empty() {
        let names = work.renamed.iter().map(|&(id, name)| Ok((blocks.find(id)?.0, name)));
        patch.text = rename_blocks(&patch.text, &names.collect::<Result<_>>()?);
    }
    if !work.added.is_empty() {
        patch.add(&work.added, blocks.last_label())?;
    }
    SyntaxNode::parse(&patch.text).map(|_| patch.text)
}

/// Leaves out the steps whose value a later one replaces, which would only disturb its layout.
fn lasting(mut steps: Vec<&Rewrite>) -> Vec<&Rewrite> {
    let mut replaced: HashSet<&[Key]> = HashSet::new();
    steps.reverse();
    steps.retain(|step| {
        let path = &step.edit.at.path;
        if (1..=path.len()).any(|count| replaced.contains(&path[..count])) {
            return false;
        }
        match step.edit.action {
            Action::Set(_) => _ = replaced.insert(path),
            Action::Remove => replaced.clear(),
            _ => {}
        }
        true
    });
    steps.reverse();
    steps
}

struct Blocks<'a> {
    syntax: &'a SyntaxNode,
    /// What the text says.
    scene: &'a Scene,
    by_key: HashMap<&'a str, &'a SyntaxNode>,
    keys_by_start: HashMap<usize, &'a str>,
}

impl<'a> Blocks<'a> {
    fn of(syntax: &'a SyntaxNode, scene: &'a Scene) -> Self {
        let all = || syntax.get("blocks").into_iter().flat_map(SyntaxNode::entries);
        Self {
            syntax,
            scene,
            by_key: all().map(|(key, node)| (&**key, node)).collect(),
            keys_by_start: all().map(|(key, node)| (node.span.start, &**key)).collect(),
        }
    }

    /// The key of a block, which for an unnamed one is its label, and its text if any.
    fn find(&self, id: BlockId) -> Result<(&'a str, Option<&'a SyntaxNode>)> {
        let label = || self.keys_by_start.get(&spot_of(self.scene, id)?.1).copied();
        let key = name_of(self.scene, id).or_else(label);
        let key = key.ok_or_else(|| Error::invalid("the block is not in the file"))?;
        let is_settings = id == self.scene.settings();
        Ok((key, if is_settings { self.syntax.get(key) } else { self.by_key.get(key).copied() }))
    }

    fn last_label(&self) -> usize {
        let numbers =
            self.by_key.keys().filter_map(|key| key.strip_prefix('@')?.parse::<u32>().ok());
        numbers.max().unwrap_or_default() as usize
    }

    /// The lines that hold all of a block and nothing else, and what makes them a file by themselves.
    fn excerpt(&self, text: &str, block: &SyntaxNode) -> Option<(Range<usize>, &'static str)> {
        let is_in_braces =
            self.syntax.get("blocks").and_then(SyntaxNode::form) == Some(Form::Inline);
        if is_in_braces || block.form()? == Form::Implied || !labels_in_use(block).is_empty() {
            return None;
        }
        let extent = block.extent()?;
        let bytes = line_start(text, extent.start)..next_line(text, extent.end);
        let is_alone = |heading: &&str| {
            let syntax = SyntaxNode::parse(&[heading, &text[bytes.clone()]].concat());
            match syntax.as_ref().map(SyntaxNode::entries) {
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
