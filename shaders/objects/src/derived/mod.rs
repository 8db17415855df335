//! Meshes that are made from other meshes.
//!
//! Each block computes its shape on first use and caches it, so a snapshot that is never rendered
//! costs no mesh work.

mod dicing;
mod morph;
mod rebuild;
mod skin;
mod subdivision;
