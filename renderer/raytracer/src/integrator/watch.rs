//! The observer of each call of a block: the profiler, or the journal of one pixel.

use super::journal::Journal;
use crate::profile::Profiler;

pub(crate) enum Watch {
    Profiler(Profiler),
    Journal(Journal),
}
