//! The Configurable derive of Raymason.
