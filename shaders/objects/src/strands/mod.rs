//! Geometry that is made of curves.

mod curves;
mod hair;
