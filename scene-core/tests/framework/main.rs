//! The configuration framework, the block graph and the scene file, through public API.

mod configuration;
mod describing;
mod graph;
mod loading;
mod misuse;
mod model;
mod registry;
mod saving;
mod shading;
mod support;
mod writing;
