//! Plugins loaded at run time, and the C ABI that they cross.
