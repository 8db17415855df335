//! Checks that a Raymason block type makes physical sense.
