//! What hears of each call of a block, when anything does.

use super::journal::Journal;
use crate::profile::Profiler;

pub(crate) enum Watch {
    Profiler(Profiler),
    Journal(Journal),
}
