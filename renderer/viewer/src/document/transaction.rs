//! Edits that are made together or not at all, and that one Undo takes back.

use scene_core::{Error, Result, Scene, Snapshot};

use super::change::{Change, Portable, Start};
use super::history::{Command, Gesture};
use super::{Document, Edit, Step};
use crate::paths::folder_of;

pub struct Transaction<'a> {
    document: &'a mut Document,
    snapshot: Option<Snapshot>,
    /// What the page calls it, unless it is the edit of one value.
    pub label: Option<String>,
    steps: Vec<Step>,
    edits: Vec<Portable>,
}

impl Transaction<'_> {
    pub fn document(&self) -> &Document {
        self.document
    }

    pub fn scene(&self) -> &Scene {
        &self.document.scene
    }

    /// The blocks that were in use as the transaction began.
    pub fn snapshot(&self) -> Result<&Snapshot> {
        let stuck = || Error::invalid("mend the scene's errors first");
        self.snapshot.as_ref().ok_or_else(stuck)
    }

    pub fn make(&mut self, edit: Edit) -> Result<()> {
        let folder = folder_of(self.document.file_of(&edit.at));
        let Document { scene, reviver, layout, .. } = &mut *self.document;
        let start = Start::of(scene, &edit, &folder)?;
        self.steps.push(edit.clone().record(scene, reviver)?);
        *layout += u64::from(edit.shifts());
        self.edits.push(Portable::new(scene, edit, start, &folder));
        Ok(())
    }
}

impl Document {
    /// Makes the edits of `build`. They take the place of the last ones if both are of one `gesture`.
    pub fn command<T>(
        &mut self,
        gesture: Option<String>,
        build: impl FnOnce(&mut Transaction) -> Result<T>,
    ) -> Result<T> {
        let resumed = self.gesture.take().filter(|last| Some(&last.id) == gesture.as_ref());
        let snapshot = match &resumed {
            Some(gesture) => self.undo().map(|()| gesture.snapshot.clone())?,
            None => self.snapshot.clone().filter(|_| !self.is_stuck),
        };
        match self.transact(snapshot.clone(), build) {
            Ok((answer, command, _)) if command.steps.is_empty() => {
                self.history.undone.pop_if(|_| resumed.is_some());
                Ok(answer)
            }
            Ok((answer, command, change)) => {
                self.history.push(command, change);
                self.gesture = gesture.map(|id| Gesture { id, snapshot });
                Ok(answer)
            }
            Err(error) => {
                resumed.iter().try_for_each(|_| self.redo())?;
                self.gesture = resumed;
                Err(error)
            }
        }
    }

    pub fn undo(&mut self) -> Result<()> {
        let command = self.history.done.last().cloned();
        let command = command.ok_or_else(|| Error::invalid("there is nothing to undo"))?;
        let label = command.label.as_ref().map(|label| format!("Undo \"{label}\""));
        let change = self.repeat(label, command.steps.iter().rev().map(|step| &step.inverse))?;
        self.layout += u64::from(command.steps.iter().any(|step| step.edit.shifts()));
        self.history.step_back(change);
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        let command = self.history.undone.last().cloned();
        let command = command.ok_or_else(|| Error::invalid("there is nothing to redo"))?;
        let edits = command.steps.iter().map(|step| &step.edit);
        let change = self.repeat(command.label.clone(), edits)?;
        self.history.step_forward(change);
        Ok(())
    }

    fn repeat<'a>(
        &mut self,
        label: Option<String>,
        mut edits: impl Iterator<Item = &'a Edit>,
    ) -> Result<Change> {
        self.gesture = None;
        let ((), _, change) = self.transact(None, |transaction| {
            transaction.label = label;
            edits.try_for_each(|edit| transaction.make(edit.clone()))
        })?;
        Ok(change)
    }

    fn transact<T>(
        &mut self,
        snapshot: Option<Snapshot>,
        build: impl FnOnce(&mut Transaction) -> Result<T>,
    ) -> Result<(T, Command, Change)> {
        let (layout, (label, steps, edits)) = (self.layout, Default::default());
        let mut transaction = Transaction { document: self, snapshot, label, steps, edits };
        let answer = build(&mut transaction);
        let Transaction { label, steps, edits, .. } = transaction;
        if answer.is_err() {
            for step in steps.iter().rev() {
                step.inverse.apply(&mut self.scene, &mut self.reviver)?;
            }
            self.layout = layout;
        }
        Ok((answer?, Command { label: label.clone(), steps }, Change { label, edits }))
    }
}
