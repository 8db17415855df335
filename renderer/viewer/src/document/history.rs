//! The steps since the scene was opened: those that stand, those undone, and those saved.

use std::sync::Arc;

use super::address::Address;
use super::edit::{Action, Edit, Step};

#[derive(Default)]
pub struct History {
    pub done: Vec<Arc<Step>>,
    pub undone: Vec<Arc<Step>>,
    saved: Vec<Arc<Step>>,
    gesture: Option<String>,
}

/// An edit that the files on disk do not have.
pub struct Unsaved {
    pub edit: Edit,
    /// The parameter, and its text before and after.
    pub at: Address,
    pub from: Option<String>,
    pub to: Option<String>,
}

impl History {
    /// Adds a step. Those of one `gesture`, such as the drag of a slider, become one.
    pub fn push(&mut self, mut step: Step, gesture: Option<String>) {
        let goes_on = gesture.is_some() && gesture == self.gesture;
        let is_same_value = |last: &mut Arc<Step>| {
            let sets =
                [&**last, &step].iter().all(|step| matches!(step.edit.action, Action::Set(_)));
            goes_on && sets && last.edit.at == step.edit.at
        };
        if let Some(first) = self.done.pop_if(is_same_value) {
            let Step { inverse, hops, before, .. } = Arc::unwrap_or_clone(first);
            step = Step { inverse, hops, before, ..step };
        }
        self.done.push(Arc::new(step));
        self.undone.clear();
        self.gesture = gesture;
    }

    /// Records that the last step was undone.
    pub fn step_back(&mut self) {
        self.undone.extend(self.done.pop());
        self.gesture = None;
    }

    pub fn step_forward(&mut self) {
        self.done.extend(self.undone.pop());
    }

    pub fn mark_saved(&mut self) {
        self.saved.clone_from(&self.done);
        self.gesture = None;
    }

    fn shared_with_saved(&self) -> usize {
        self.done
            .iter()
            .zip(&self.saved)
            .take_while(|(done, saved)| Arc::ptr_eq(done, saved))
            .count()
    }

    pub fn is_saved(&self) -> bool {
        self.shared_with_saved() == self.done.len().max(self.saved.len())
    }

    /// What leads from the files as last saved to the scene as it is.
    pub fn unsaved(&self) -> Vec<Unsaved> {
        let shared = self.shared_with_saved();
        let between =
            |step: &Step, edit: &Edit, from: &Option<String>, to: &Option<String>| Unsaved {
                edit: edit.clone(),
                at: step.edit.whole(),
                from: from.clone(),
                to: to.clone(),
            };
        let back = self.saved[shared..]
            .iter()
            .rev()
            .map(|step| between(step, &step.inverse, &step.after, &step.before));
        let forth = self.done[shared..]
            .iter()
            .map(|step| between(step, &step.edit, &step.before, &step.after));
        back.chain(forth).collect()
    }
}
