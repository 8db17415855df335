//! The scene as a renderer sees it.
