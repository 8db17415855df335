//! The scene that is saved: what the files say with the user's steps, and none of the host's changes.

use std::collections::HashSet;

use scene_core::{BlockId, Camera, Error, Result, Scene};

use super::address::{is_root, name_of, spot_of, strays};
use super::bearings::Bearings;
use super::draft::Reviver;
use super::value_hash::ValueHasher;
use super::{Action, Address, Addresses, Document, Draft, Edit, Hop, Rewrite};
use crate::hierarchy::plays;
use crate::paths::folder_of;

pub struct Mirror {
    pub document: Document,
    /// What the files say, with the same handles.
    pub opened: Scene,
    pub rewrites: Vec<Rewrite>,
    /// The blocks that have been made, renamed or deleted, first to last.
    changed: Vec<BlockId>,
    /// The blocks whose TOML table must be written anew, such as those that lost their name.
    uprooted: HashSet<BlockId>,
}

impl Mirror {
    /// Makes the steps of `shown` in `plain`, which is its scene as opened without the host's changes.
    pub fn new(plain: Document, shown: &Document) -> Result<Self> {
        let (rewrites, changed, uprooted) = Default::default();
        let opened = plain.scene.clone();
        let mut mirror = Self { document: plain, opened, rewrites, changed, uprooted };
        // The shown scene is rewound and then replayed in step with the mirror. Where a step needs
        // a block that only the host made, the mirror copies it from there.
        let (mut replay, mut reviver) = (shown.scene.clone(), shown.reviver.clone());
        shown.steps().rev().try_for_each(|step| step.inverse.apply(&mut replay, &mut reviver))?;
        let mut edited = HashSet::new();
        for step in shown.steps() {
            let at = mirror.prepare(&replay, &step.edit)?;
            let roots = step.edit.at.root_id(&replay).ok().zip(at.root_id(mirror.scene()).ok());
            edited.extend(roots);
            mirror.make(Edit { at, action: step.edit.action.clone() }).map_err(needs_flags)?;
            step.edit.apply(&mut replay, &mut reviver)?;
        }
        mirror.clear_included_settings();
        mirror.document.finish()?;
        if shown.steps().any(|step| matches!(step.edit.action, Action::Create(_))) {
            mirror.keep_camera(&replay)?;
        }
        mirror.check(&replay, &edited).map(|()| mirror)
    }

    pub fn scene(&self) -> &Scene {
        &self.document.scene
    }

    /// Whether the block has a table in the files, and keeps it.
    pub fn keeps(&self, id: BlockId) -> bool {
        is_root(&self.opened, id) && self.scene().contains(id) && !self.uprooted.contains(&id)
    }

    /// The blocks that need a new table.
    pub fn added(&self) -> impl Iterator<Item = BlockId> {
        self.changed().filter(|&id| is_root(self.scene(), id) && !self.keeps(id))
    }

    /// The blocks whose table goes.
    pub fn removed(&self) -> impl Iterator<Item = BlockId> {
        self.changed().filter(|&id| is_root(&self.opened, id) && !self.keeps(id))
    }

    /// The blocks that keep their table under another name.
    pub fn renamed(&self) -> impl Iterator<Item = (BlockId, &str)> {
        let named = self.changed().filter_map(|id| Some((id, name_of(self.scene(), id)?)));
        named.filter(|&(id, name)| self.keeps(id) && name_of(&self.opened, id) != Some(name))
    }

    fn changed(&self) -> impl Iterator<Item = BlockId> {
        let mut seen = HashSet::new();
        self.changed.iter().copied().filter(move |&id| seen.insert(id))
    }

    /// Takes from `replay` all that an edit needs and the files lack. Gives the edit's address here.
    fn prepare(&mut self, replay: &Scene, edit: &Edit) -> Result<Address> {
        self.borrow_for(replay, &edit.action)?;
        let mut own = edit.at.clone();
        if own.is_stray() {
            own.root = self.own_stray(replay, &edit.at)?;
        } else if replay.has_name(&own.root) {
            self.borrow(replay, &own.root)?;
        }
        if let Some(at) = self.lacking(replay, edit, &own)? {
            let source = Address { root: edit.at.root.clone(), path: at.path.clone() };
            let Edit { action, .. } = Edit::copying(replay, &source)?;
            self.borrow_for(replay, &action)?;
            self.make(Edit { at, action })?;
        }
        Ok(own)
    }

    fn make(&mut self, edit: Edit) -> Result<()> {
        let apply = |scene: &mut Scene| edit.apply(scene, &mut Reviver::default());
        let scene = &mut self.document.scene;
        if !edit.action.is_of_block() {
            let hops = edit.at.hops(scene)?;
            apply(scene)?;
            return self.note(edit, hops);
        }
        let before = edit.at.block(scene);
        apply(scene)?;
        let id = before.or_else(|_| edit.at.block(scene))?;
        self.changed.push(id);
        if let Action::Rename(name) = &edit.action {
            self.uprooted.extend(name.is_none().then_some(id));
            let first = self.rewrites.len();
            for at in self.mentions(id) {
                let hops = at.hops(self.scene())?;
                self.note(Edit::copying(self.scene(), &at)?, hops)?;
            }
            if name.is_none() && self.rewrites[first..].iter().any(|it| it.text.is_none()) {
                self.uproot_around(id);
            }
        }
        Ok(())
    }

    /// An unnamed block that is shared or big cannot be written into a table that stands. So each table
    /// that has it is written anew, and so is each that shares an unnamed block with those.
    fn uproot_around(&mut self, id: BlockId) {
        let scene = &self.document.scene;
        let is_unnamed = |id: &BlockId| name_of(scene, *id).is_none();
        let (mut seen, mut pending) = (HashSet::new(), vec![id]);
        while let Some(id) = pending.pop() {
            if id != scene.settings() && seen.insert(id) {
                pending.extend(scene.dependencies(id).into_iter().flatten().filter(is_unnamed));
                pending
                    .extend(scene.dependants(id).into_iter().flatten().filter(|_| is_unnamed(&id)));
                self.changed.push(id);
            }
        }
        self.uprooted.extend(seen);
    }

    fn note(&mut self, edit: Edit, hops: Vec<Hop>) -> Result<()> {
        let folder = folder_of(self.document.file_of(&edit.at));
        self.rewrites.push(Rewrite::new(self.scene(), edit, hops, &folder)?);
        Ok(())
    }

    /// Settings are saved in the main file, and an included one must not go on naming what has gone.
    fn clear_included_settings(&mut self) {
        if self.opened.sources().len() < 2 || self.removed().count() + self.renamed().count() == 0 {
            return;
        }
        let is_link = |it: &&Rewrite| {
            it.root == self.opened.settings() && it.hops[0].param.kind().is_connectable()
        };
        let resets: Vec<_> = self.rewrites.iter().filter(is_link).map(Rewrite::reset).collect();
        self.rewrites.splice(..0, resets);
    }

    /// The values whose text has the block's name in it.
    fn mentions(&self, id: BlockId) -> Vec<Address> {
        let (scene, mut addresses) = (self.scene(), Addresses::new(self.scene()));
        let whole = |at: Address| {
            let owner = at.first(at.path.len() - 1);
            let is_output = owner.block(scene).is_ok_and(|it| scene.output_name(it).is_some());
            if is_output && !owner.path.is_empty() { owner } else { at }
        };
        addresses.of_uses(id).into_iter().map(whole).collect()
    }

    fn borrow_for(&mut self, replay: &Scene, action: &Action) -> Result<()> {
        let (Action::Set(draft) | Action::Push(draft) | Action::Create(draft)) = action else {
            return Ok(());
        };
        draft.names().into_iter().try_for_each(|name| self.borrow(replay, name))
    }

    /// Copies the block of this name unless it is there, with all that it needs.
    fn borrow(&mut self, replay: &Scene, name: &str) -> Result<()> {
        if self.scene().has_name(name) {
            return Ok(());
        }
        let action = Action::Create(Draft::of_block(replay, replay.find(name)?)?);
        self.borrow_for(replay, &action)?;
        self.make(Edit { at: Address::named(name), action })
    }

    /// Saves the host's camera too. Without one the file would be framed anew on opening, and might
    /// not show what the user has built.
    fn keep_camera(&mut self, replay: &Scene) -> Result<()> {
        let camera = |scene: &Scene| scene.blocks().find(|&id| plays::<dyn Camera>(scene, id));
        let lent = camera(replay).filter(|_| camera(self.scene()).is_none());
        match lent.and_then(|id| Addresses::new(replay).of(id)) {
            Some(at) if !at.is_stray() => self.borrow(replay, &at.root),
            _ => Ok(()),
        }
    }

    /// What the unnamed block that `at` starts at in `replay` is called here.
    fn own_stray(&self, replay: &Scene, at: &Address) -> Result<String> {
        let (own, spot) = (self.scene(), spot_of(replay, at.root_id(replay)?));
        match strays(own).position(|id| spot.is_some() && spot_of(own, id) == spot) {
            Some(number) => Ok(format!("@{number}")),
            None => Bearings::find_root(replay, &at.root, own).map_err(|_| {
                Error::invalid("the block is not in the file").with_param(&at.to_string())
            }),
        }
    }

    /// The prefix of `at` whose value the host has replaced, if any. It must be copied from
    /// `replay` before `edit` can be made.
    fn lacking(&self, replay: &Scene, edit: &Edit, at: &Address) -> Result<Option<Address>> {
        if at.path.is_empty() {
            return Ok(None);
        }
        let resizes = matches!(edit.action, Action::Push(_) | Action::Remove);
        for (count, shown) in (1..).zip(edit.at.hops(replay)?) {
            let own = at.whole(count).last_hop(self.scene()).ok();
            let Some(own) = own.filter(|own| own.owner_type == shown.owner_type) else {
                return Ok(Some(at.first((count - 1).max(1))));
            };
            let is_too_short = shown.index.is_some_and(|index| index >= own.length);
            if is_too_short || (resizes && count == at.path.len() && own.length != shown.length) {
                return Ok(Some(at.whole(count)));
            }
        }
        let kind =
            |scene, at: &Address| Some(ValueHasher::new(scene).of(&at.value(scene).ok()?).kind);
        let is_other =
            edit.action.is_of_block() && kind(replay, &edit.at) != kind(self.scene(), at);
        Ok(is_other.then(|| at.clone()))
    }

    /// An edit may make sense only with one of the host's changes, which the files will not have.
    fn check(&mut self, replay: &Scene, edited: &HashSet<(BlockId, BlockId)>) -> Result<()> {
        let [mut theirs, mut ours] = [replay, self.scene()].map(ValueHasher::new);
        let mut blocks = edited.iter().filter(|(shown, _)| *shown != replay.settings());
        // The check is slow, and is not needed if the edited blocks are the same in both scenes.
        if blocks.all(|&(shown, own)| theirs.of_block(shown) == ours.of_block(own)) {
            return Ok(());
        }
        self.document.check().map_err(needs_flags)
    }
}

fn needs_flags(error: Error) -> Error {
    Error::invalid(format!("not saved, as the file would not open without the flags: {error}"))
        .with_help("edit the value that a flag has set too, and it is saved with the rest")
}
