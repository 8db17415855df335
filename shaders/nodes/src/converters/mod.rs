mod components;
mod math;
mod range;
mod spectrum;
mod tables;
mod transform;
mod vector_math;
