//! The `raymason` binary, run as a user runs it.

mod denoise;
mod describe;
#[cfg(unix)]
mod farm;
#[cfg(unix)]
mod interrupt;
mod kit;
mod merge;
mod render;
mod resume;
mod sandbox;
mod stored;
mod usage;
