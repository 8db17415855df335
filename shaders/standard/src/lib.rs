//! Raymason's patterns, surfaces, lights and cameras.
