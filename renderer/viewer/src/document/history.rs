//! The steps since the scene was opened: those that stand, those undone, and the way from the files.

use std::sync::Arc;

use super::change::Change;
use super::edit::{Action, Edit, Step};

#[derive(Default)]
pub struct History {
    pub done: Vec<Arc<Step>>,
    pub undone: Vec<Arc<Step>>,
    /// What leads from the files as last saved to the scene as it is. Only its end ever changes.
    pub unsaved: Vec<Arc<Change>>,
    /// The step that each of those makes or undoes.
    unsaved_steps: Vec<Arc<Step>>,
    gesture: Option<String>,
}

impl History {
    /// The change that `edit` goes on with. Those of one `gesture`, such as a drag, become one.
    pub fn continued_by(&self, edit: &Edit, gesture: Option<&str>) -> Option<&Change> {
        let last = self.unsaved.last()?;
        let sets = [&last.edit, edit].iter().all(|edit| matches!(edit.action, Action::Set(_)));
        let goes_on = gesture.is_some() && gesture == self.gesture.as_deref();
        (goes_on && sets && last.edit.at == edit.at).then_some(last)
    }

    pub fn push(&mut self, mut step: Step, change: Change, gesture: Option<String>) {
        if self.continued_by(&step.edit, gesture.as_deref()).is_some()
            && let Some(first) = self.done.pop()
        {
            self.unsaved.pop();
            self.unsaved_steps.pop();
            let Step { inverse, hops, .. } = Arc::unwrap_or_clone(first);
            step = Step { inverse, hops, ..step };
        }
        self.undone.clear();
        self.undone.push(Arc::new(step));
        self.step_forward(change);
        self.gesture = gesture;
    }

    /// Records that `change` undid the last step.
    pub fn step_back(&mut self, change: Change) {
        let Some(step) = self.done.pop() else { return };
        self.note(&step, change);
        self.undone.push(step);
    }

    pub fn step_forward(&mut self, change: Change) {
        let Some(step) = self.undone.pop() else { return };
        self.note(&step, change);
        self.done.push(step);
    }

    /// A step that is passed twice in a row has been made and undone, which leaves nothing.
    fn note(&mut self, step: &Arc<Step>, change: Change) {
        if self.unsaved_steps.pop_if(|last| Arc::ptr_eq(last, step)).is_some() {
            self.unsaved.pop();
        } else {
            self.unsaved_steps.push(Arc::clone(step));
            self.unsaved.push(Arc::new(change));
        }
        self.gesture = None;
    }

    pub fn mark_saved(&mut self) {
        self.unsaved.clear();
        self.unsaved_steps.clear();
        self.gesture = None;
    }
}
