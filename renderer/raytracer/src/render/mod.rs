//! A render in progress: passes over blocks of tiles, with learning between them.

mod adaptive;
mod channel;
mod debug_pixel;
mod dispatch;
mod film;
mod layers;
mod layout;
mod motion;
mod names;
mod photon_budget;
mod photon_pass;
mod photon_pilot;
mod photon_state;
mod save;
mod schedule;
mod steps;
mod worker;

pub use channel::Channel;
pub use steps::{Progress, Render, RenderStats, Status};
