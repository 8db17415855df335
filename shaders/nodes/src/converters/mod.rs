//! The nodes that compute on numbers and vectors, or turn them into colours.

mod components;
mod math;
mod range;
mod spectrum;
mod tables;
mod transform;
mod vector_math;
