//! The geometry of a scene, ready for rays.
