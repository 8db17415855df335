//! The media of a scene, made ready for rays.

mod bodies;
mod lattice;
mod majorants;
mod phase;
mod probing;
mod table;

pub(crate) use bodies::{BodyRecord, find_bodies};
pub(crate) use majorants::March;
pub(crate) use phase::{Phase, PhaseTable};
pub(crate) use table::{Interior, Media, sanitized};
