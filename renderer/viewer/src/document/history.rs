//! The undo and redo stacks, and the list of changes since the last save.

use std::sync::Arc;

use scene_core::Snapshot;

use super::change::Change;
use super::edit::Step;

/// What one Undo takes back.
pub struct Command {
    /// `None` for the edit of one value.
    pub label: Option<String>,
    pub steps: Vec<Step>,
}

#[derive(Default)]
pub struct History {
    pub done: Vec<Arc<Command>>,
    pub undone: Vec<Arc<Command>>,
    /// What leads from the files as last saved to the scene as it is. Only its end ever changes.
    pub unsaved: Vec<Arc<Change>>,
    /// The command that each of those makes or undoes.
    unsaved_commands: Vec<Arc<Command>>,
}

impl Command {
    pub fn title(&self) -> String {
        let address = || self.steps.first().map(|step| step.edit.at.to_string());
        self.label.clone().or_else(address).unwrap_or_default()
    }
}

impl History {
    pub fn push(&mut self, command: Command, change: Change) {
        self.undone = vec![Arc::new(command)];
        self.step_forward(change);
    }

    /// Records that `change` undid the last command.
    pub fn step_back(&mut self, change: Change) {
        let Some(command) = self.done.pop() else { return };
        self.note(&command, change);
        self.undone.push(command);
    }

    pub fn step_forward(&mut self, change: Change) {
        let Some(command) = self.undone.pop() else { return };
        self.note(&command, change);
        self.done.push(command);
    }

    /// Adds to the unsaved changes. A command that is made and undone in a row cancels out.
    fn note(&mut self, command: &Arc<Command>, change: Change) {
        if self.unsaved_commands.pop_if(|last| Arc::ptr_eq(last, command)).is_some() {
            self.unsaved.pop();
        } else {
            self.unsaved_commands.push(Arc::clone(command));
            self.unsaved.push(Arc::new(change));
        }
    }

    pub fn mark_saved(&mut self) {
        self.unsaved.clear();
        self.unsaved_commands.clear();
    }
}

/// A drag in progress. Each of its commands replaces the last, so that one Undo takes it all back.
pub(super) struct Gesture {
    pub id: String,
    /// Of the scene before it began.
    pub snapshot: Option<Snapshot>,
}
