//! Raymason's path tracer.

mod accel;
mod world;
