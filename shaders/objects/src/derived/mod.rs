//! Meshes that are made from other meshes.
//!
//! Each block computes its shape when it is first asked, and keeps it. So a snapshot at a time
//! that no renderer looks at costs no vertex.

mod dicing;
mod morph;
mod rebuild;
mod skin;
mod subdivision;
