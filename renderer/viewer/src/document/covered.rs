//! The constant that a connection took the place of, which comes back when it is disconnected.

use std::collections::HashMap;

use scene_core::Value;

use super::address::Address;
use super::draft::Draft;
use super::edit::{Action, Step};

#[derive(Clone, Default)]
pub struct Covered(HashMap<Address, Draft>);

fn is_constant(draft: &Draft) -> bool {
    match draft {
        Draft::Constant(value) => *value != Value::None,
        Draft::List(numbers) => numbers.iter().all(is_constant),
        Draft::Named(_) | Draft::Unnamed(_) | Draft::Table(_) => false,
    }
}

impl Covered {
    /// The constant that the connection at `at` replaced. Searches `steps` backwards, following
    /// renames and removed elements.
    pub fn under<'a>(
        &'a self,
        steps: impl DoubleEndedIterator<Item = &'a Step>,
        at: &Address,
    ) -> Option<&'a Draft> {
        let mut at = at.clone();
        for Step { edit, inverse, .. } in steps.rev() {
            if matches!(edit.action, Action::Rename(Some(_))) && inverse.at.root == at.root {
                at = edit.at.along(&at.path);
            }
            let depth = edit.at.path.len();
            if edit.action.is_of_block() || depth > at.path.len() || edit.whole() != at.whole(depth)
            {
                continue;
            }
            let removed = edit.at.path[depth - 1].1;
            let own = &mut at.path[depth - 1].1;
            match (&edit.action, &inverse.action) {
                (Action::Push(_), _) => {}
                (Action::Remove, _) => *own = own.map(|index| index + usize::from(removed <= *own)),
                _ if removed.is_some() && removed != *own => {}
                // One connection took the place of another.
                (_, Action::Set(Draft::Named(_) | Draft::Unnamed(_))) if edit.at == at => {}
                (_, Action::Set(old)) if inverse.at == at && is_constant(old) => return Some(old),
                _ => return None,
            }
        }
        self.0.get(&at)
    }

    /// Adds the constants that `steps` replaced, before a reload forgets those steps. Addresses
    /// with an index are left out, since elements may move.
    pub fn after<'a>(&self, steps: impl Iterator<Item = &'a Step>) -> Self {
        let mut covered = self.0.clone();
        for step in steps.filter(|it| !it.edit.at.is_positional() && !it.edit.action.is_of_block())
        {
            match &step.inverse.action {
                Action::Set(Draft::Named(_) | Draft::Unnamed(_)) => {}
                Action::Set(old) if is_constant(old) => {
                    covered.insert(step.inverse.at.clone(), old.clone());
                }
                _ => _ = covered.remove(&step.edit.at),
            }
        }
        Self(covered)
    }
}
