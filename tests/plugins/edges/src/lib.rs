//! `show_edges` as a plugin.

#[path = "../../allocator.rs"]
mod allocator;

scene_core::export_plugin!(show_edges);
