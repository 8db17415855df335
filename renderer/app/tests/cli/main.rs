//! The `raymason` binary, run as a user runs it.

mod compositing;
mod cost;
mod debugging;
mod denoise;
mod describe;
#[cfg(unix)]
mod farm;
#[cfg(target_os = "linux")]
mod interrupt;
mod kit;
mod large_pictures;
#[cfg(unix)]
mod lost_work;
mod merge;
mod passes;
mod render;
mod resume;
mod sandbox;
mod stale;
mod stored;
mod textures;
mod usage;
#[cfg(all(unix, feature = "viewer"))]
mod view;
