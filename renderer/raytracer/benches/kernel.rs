//! Rays a second through the kernel.

fn main() {}
