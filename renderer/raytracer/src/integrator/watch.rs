//! What hears of each call of a block, when anything does.

use scene_core::{Channels, Instance};

use super::context::Context;
use super::journal::Journal;
use crate::profile::Profiler;

pub(crate) enum Watch {
    Profiler(Profiler),
    Journal(Journal),
}

impl Context<'_> {
    pub(super) fn enter(&self, block: &Instance) {
        match self.watch.borrow_mut().as_mut() {
            Some(Watch::Profiler(profiler)) => profiler.enter(block),
            Some(Watch::Journal(journal)) => journal.enter(block),
            None => {}
        }
    }

    pub(super) fn leave(&self) {
        match self.watch.borrow_mut().as_mut() {
            Some(Watch::Profiler(profiler)) => profiler.leave(),
            Some(Watch::Journal(journal)) => journal.leave(),
            None => {}
        }
    }

    pub(super) fn observe(&self, value: Channels) {
        self.log(|journal| journal.value(&value));
    }

    /// Writes to the journal, if one is kept.
    #[inline(always)]
    pub(super) fn log(&self, write: impl FnOnce(&mut Journal)) {
        if self.is_watched
            && let Some(Watch::Journal(journal)) = self.watch.borrow_mut().as_mut()
        {
            write(journal);
        }
    }
}
