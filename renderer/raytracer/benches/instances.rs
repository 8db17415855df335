//! Set-up time and memory for many instances.

fn main() {}
