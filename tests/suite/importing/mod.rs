//! Files of each format, as people really have them, from the disk to geometry and pictures.

mod blender;
mod common;
mod corruption;
mod gltf;
mod images;
mod mitsuba;
mod mitsuba_oracle;
mod mitsuba_values;
mod names;
mod obj;
mod openexr;
mod placing;
mod ply;
mod staging;
mod tiled;
mod volumes;
