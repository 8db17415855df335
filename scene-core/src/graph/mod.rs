//! The scene: a mutable graph of blocks that hands out immutable snapshots.

mod connect;
mod cycle;
mod entries;
mod scene;
mod snapshot;
mod update;

pub(crate) use cycle::cycle_error;
pub use scene::Scene;
pub(crate) use scene::check_name;
pub use snapshot::Snapshot;
