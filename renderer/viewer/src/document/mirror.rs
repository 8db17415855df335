//! The scene that is saved: what the files say with the user's steps, and none of the host's changes.

use std::collections::{HashMap, HashSet};

use scene_core::{BlockId, Error, Result};

use super::address::{name_of, strays};
use super::bearings::Bearings;
use super::likeness::Likenesses;
use super::{Action, Address, Document, Draft, Edit, Step};

pub struct Mirror {
    pub document: Document,
    /// Named blocks that only the host has, but that the user has edited or connected.
    borrowed: Vec<BlockId>,
}

impl Mirror {
    /// `plain` is the scene as it was opened, without what the host changed.
    pub fn new(plain: Document) -> Self {
        Self { document: plain, borrowed: Vec::new() }
    }

    /// Makes the steps of `shown`, in place of those made so far.
    pub fn follow(&mut self, shown: &Document) -> Result<()> {
        while !self.document.steps().is_empty() {
            self.document.undo()?;
        }
        self.borrowed.drain(..).try_for_each(|id| self.document.scene.remove(id))?;
        let steps = shown.steps();
        let shifted: HashSet<_> =
            steps.iter().filter(|it| it.edit.shifts()).map(|it| &it.edit.at.root).collect();
        let mut roots = self.strays_by_place(shown);
        // Where the files lack what a step was made on, the value is copied as it is in the end.
        let (mut copies, mut is_copied) = (Vec::new(), HashSet::new());
        let mut borrowed = HashSet::new();
        for step in steps {
            let at = &step.edit.at;
            if !at.is_stray() {
                borrowed.extend(self.borrow(shown, &at.root)?);
            }
            let is_within = |count| {
                is_copied.contains(&at.first(count)) || is_copied.contains(&at.whole(count))
            };
            if borrowed.contains(&at.root) || (1..=at.path.len()).any(is_within) {
                continue;
            }
            let own = self.own_address(shown, at, &mut roots)?;
            let Some(mut lacking) = self.lacking(step, &own) else {
                borrowed.extend(self.edit(shown, Edit { at: own, ..step.edit.clone() })?);
                continue;
            };
            let first_list = lacking.path.iter().position(|key| key.1.is_some());
            if let Some(depth) = first_list.filter(|_| shifted.contains(&at.root)) {
                lacking = lacking.whole(depth + 1);
            }
            let source = Address { root: at.root.clone(), path: lacking.path.clone() };
            is_copied.insert(source.clone());
            copies.push((source, lacking));
        }
        for (source, at) in copies {
            // A later step may have replaced the block that had it.
            if let Ok(copy) = Edit::copying(&shown.scene, &source)
                && at.hops(&self.document.scene).is_ok()
            {
                self.edit(shown, Edit { at, ..copy })?;
            }
        }
        self.document.finish()?;
        self.check(shown, &roots)
    }

    /// The blocks that only the host has, and that the files therefore need.
    pub fn borrowed(&self) -> impl Iterator<Item = &str> {
        self.borrowed.iter().filter_map(|&id| name_of(&self.document.scene, id))
    }

    /// Gives the names that it had to borrow for it.
    fn edit(&mut self, shown: &Document, edit: Edit) -> Result<Vec<String>> {
        let mut borrowed = Vec::new();
        if let Action::Set(draft) | Action::Push(draft) = &edit.action {
            for name in draft.names() {
                borrowed.extend(self.borrow(shown, name)?);
            }
        }
        self.document.edit(edit, None).map(|()| borrowed)
    }

    /// Copies the block of this name unless it is there, with all that it needs. Gives their names.
    fn borrow(&mut self, shown: &Document, name: &str) -> Result<Vec<String>> {
        if self.document.scene.has_name(name) {
            return Ok(Vec::new());
        }
        let block = shown.scene.block(shown.scene.find(name)?)?;
        let bare = shown.scene.registry().create_bare(block.factory().name())?;
        let id = self.document.scene.add(name, bare)?;
        self.borrowed.push(id);
        let mut names = vec![name.to_owned()];
        for (param, value) in block.values() {
            let draft = Draft::of(&shown.scene, value)?;
            for name in draft.names() {
                names.extend(self.borrow(shown, name)?);
            }
            let Document { scene, reviver, .. } = &mut self.document;
            reviver.with_value(scene, &draft, |scene, value| scene.set(id, param.name(), value))?;
        }
        Ok(names)
    }

    /// Its own root for each root of `shown` that is an unnamed block of a file.
    fn strays_by_place(&self, shown: &Document) -> HashMap<String, String> {
        let places = |document: &Document| {
            let numbered = strays(&document.scene).enumerate().filter_map(|(number, id)| {
                let place = document.scene.block(id).ok()?.place()?;
                Some(((place.source().path().to_owned(), place.bytes()), format!("@{number}")))
            });
            numbered.collect::<HashMap<_, _>>()
        };
        let mut own = places(&self.document);
        let pairs = places(shown).into_iter();
        pairs.filter_map(|(place, root)| Some((root, own.remove(&place)?))).collect()
    }

    fn own_address(
        &self,
        shown: &Document,
        at: &Address,
        roots: &mut HashMap<String, String>,
    ) -> Result<Address> {
        if !roots.contains_key(&at.root) {
            let root = Bearings::find_root(&shown.scene, &at.root, &self.document.scene).map_err(
                |_| Error::invalid("the block is not in the file").with_param(&at.to_string()),
            )?;
            roots.insert(at.root.clone(), root);
        }
        Ok(Address { root: roots[&at.root].clone(), path: at.path.clone() })
    }

    /// The start of `at` that the host has put something else in, so that `step` cannot be made.
    fn lacking(&self, step: &Step, at: &Address) -> Option<Address> {
        let resizes = matches!(step.edit.action, Action::Push(_) | Action::Remove);
        for (count, shown) in (1..).zip(&step.hops) {
            let own = at.whole(count).last_hop(&self.document.scene).ok();
            let Some(own) = own.filter(|own| own.owner_type == shown.owner_type) else {
                return Some(at.first((count - 1).max(1)));
            };
            let is_too_short = shown.index.is_some_and(|index| index >= own.length);
            if is_too_short || (resizes && count == at.path.len() && own.length != shown.length) {
                return Some(at.whole(count));
            }
        }
        None
    }

    /// An edit may make sense only with one of the host's changes, which the files will not have.
    fn check(&mut self, shown: &Document, roots: &HashMap<String, String>) -> Result<()> {
        let own = &self.document.scene;
        let mut likenesses = [Likenesses::new(&shown.scene), Likenesses::new(own)];
        let edited: HashSet<_> = shown.steps().iter().map(|step| &step.edit.at.root).collect();
        let mut differs = false;
        for root in edited.into_iter().filter(|&root| root != "settings") {
            let Some(own_root) = roots.get(root) else { continue };
            let theirs = likenesses[0].of_block(Address::named(root).root_id(&shown.scene)?);
            differs |= theirs != likenesses[1].of_block(Address::named(own_root).root_id(own)?);
        }
        // Checking reads every texture once more, which is spared where nothing can be amiss.
        if !differs {
            return Ok(());
        }
        self.document.check().map_err(|error| {
            let reason = error.to_string();
            Error::invalid(format!(
                "not saved, as the file would not open without the flags: {reason}"
            ))
            .with_help("edit the value that a flag has set too, and it is saved with the rest")
        })
    }
}
