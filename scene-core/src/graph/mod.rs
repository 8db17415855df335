//! The scene: a mutable graph of blocks that hands out immutable snapshots.

mod connect;
mod cycle;
mod entries;
mod scene;
mod snapshot;
mod update;
mod used;

pub use scene::Scene;
pub use snapshot::Snapshot;
