//! The maths of Raymason's built-in scattering lobes.
