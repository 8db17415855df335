//! Raymason's path tracer.
