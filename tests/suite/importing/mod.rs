//! Files of each format, as people really have them, from the disk to geometry and pictures.

mod common;
mod corruption;
mod gltf;
mod images;
mod mitsuba;
mod mitsuba_oracle;
mod obj;
mod placing;
mod ply;
mod staging;
