//! The memory that pictures take, and what is done when it runs short.
//!
//! Decoded levels stay whole while they fit in half of it. The rest go to a temporary file. Their
//! tiles, and those of tiled files, share what is left.

mod budget;
mod decoding;
mod per_thread;
mod spill;
mod tiles;

pub use budget::{Held, Resident, for_readers, memory, peak, set_memory};
pub use decoding::Permit;
pub use spill::Spilled;
pub use tiles::{Backing, Tiles};
