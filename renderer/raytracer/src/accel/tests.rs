//! The kernels against brute force.
