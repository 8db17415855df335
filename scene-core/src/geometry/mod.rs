//! The shapes that a renderer is given.
