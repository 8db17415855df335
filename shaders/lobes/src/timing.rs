//! Times third parties' code that runs with no `State`, such as a BSDF, for a renderer's profile.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

thread_local! {
    static IS_ON: Cell<bool> = const { Cell::new(false) };
    /// The serial of a block, its calls and their time.
    static TIMINGS: RefCell<Vec<(u64, u32, Duration)>> = const { RefCell::new(Vec::new()) };
}

/// Says whether to time the calls that this thread makes from now on.
pub fn set_timing(is_on: bool) {
    IS_ON.set(is_on);
}

/// Hands over each block's serial, calls and time on this thread, since this was last called.
pub fn drain_timings(mut take: impl FnMut(u64, u32, Duration)) {
    TIMINGS.with_borrow_mut(|all| {
        all.drain(..).for_each(|(owner, calls, time)| take(owner, calls, time))
    });
}

/// Runs code of the block whose serial is `owner`.
#[inline(always)]
pub fn timed<T>(owner: u64, call: impl FnOnce() -> T) -> T {
    let start = IS_ON.get().then(Instant::now);
    let answer = call();
    if let Some(start) = start {
        add(owner, start.elapsed());
    }
    answer
}

#[cold]
fn add(owner: u64, time: Duration) {
    TIMINGS.with_borrow_mut(|timings| match timings.iter_mut().find(|it| it.0 == owner) {
        Some(sum) => *sum = (owner, sum.1.saturating_add(1), sum.2 + time),
        None => timings.push((owner, 1, time)),
    });
}
