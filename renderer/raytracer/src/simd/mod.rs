//! Eight numbers at a time, on `fearless_simd`.
//!
//! A kernel is written once, generic over `S: Simd`, and [`vectorized!`] runs it with the best
//! instructions that the processor has. All that a kernel calls must be `#[inline(always)]`, or it
//! is compiled without them. The width is that of a BVH node on every instruction set.

mod column;
mod lanes;
mod math;
mod row;
mod vector;

pub(crate) use column::{CAPACITY, Column, Column3, Indices, PlaceList};
pub(crate) use fearless_simd::prelude::*;
pub(crate) use lanes::{
    Float, LANES, Mask, Uint, count, first_lanes, gather, gather_whole, lane_numbers, lanes_of,
    lanes_where, prefetch, splat, to_float, to_whole, vectorized,
};
pub(crate) use math::{atan2, exp, ln, sin_cos};
pub(crate) use row::{ROW, Row, VectorRow};
pub(crate) use vector::Vector;
