//! Shading with no renderer, as for constant folding, displacement and tests.

use std::cell::{Cell, RefCell};

use super::failure::{FaultKind, ShadeResult};
use super::head::Head;
use super::host::Host;
use super::memo::Memo;
use super::state::State;
use crate::block::Instance;
use crate::error::{Error, Result};

impl State<'_> {
    /// Evaluates shaders at `head` with no renderer: there are no lights, and rays meet nothing.
    ///
    /// The error names the first block that went wrong.
    pub fn detached<T>(head: Head, shade: impl FnOnce(&State) -> ShadeResult<T>) -> Result<T> {
        thread_local! {
            /// Reused, since lights come here for each sample and must not allocate.
            static SPARE: Cell<Memo> = Cell::default();
        }
        let memo = SPARE.try_with(Cell::take).unwrap_or_default();
        let host = Detached { memo, fault: RefCell::default() };
        let result = shade(&State::new(head, &host));
        host.memo.clear();
        _ = SPARE.try_with(|spare| spare.set(host.memo));
        match host.fault.into_inner() {
            Some(fault) => Err(fault),
            None => result.map_err(|error| {
                let kind = error.unreported().map_or(FaultKind::Failed, |(kind, _)| kind);
                Error::new(kind.error_kind(), error.to_string())
            }),
        }
    }
}

struct Detached {
    memo: Memo,
    fault: RefCell<Option<Error>>,
}

impl Host for Detached {
    fn memo(&self) -> Option<&Memo> {
        Some(&self.memo)
    }

    fn report(&self, block: &Instance, kind: FaultKind, message: &str) {
        let kind = kind.error_kind();
        let fault =
            || Error::new(kind, message).with_block(block).with_place(block.place().cloned());
        self.fault.borrow_mut().get_or_insert_with(fault);
    }
}
