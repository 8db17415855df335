//! All that can be sampled for light: light blocks, and geometry that emits.

mod cluster;
mod emitter;
mod environment;
mod gather;
mod patch;
mod sampler;
mod textured;
mod tree;

pub(crate) use emitter::{Emitter, Form, LightBlock, triangle_patch};
pub(crate) use patch::{Patch, sample_patches};
pub(crate) use sampler::{Environment, LightChoices, LightSampler, Lights};
pub(crate) use tree::{LampBounds, LightSampleContext};
