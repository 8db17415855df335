//! The built-in shaders and objects as a plugin.

#[path = "../../allocator.rs"]
mod allocator;

scene_core::export_plugin!(standard, textures, objects, media);
