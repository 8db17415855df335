//! Raymason's geometry, controllers and duplicators.
