//! The configuration framework, the block graph and the scene file, through public API.

mod configuration;
mod describing;
mod graph;
mod loading;
mod migrating;
mod misuse;
mod model;
mod parts;
mod plain;
mod registry;
mod round_trips;
mod saving;
mod shading;
mod shapes;
mod support;
mod writing;
