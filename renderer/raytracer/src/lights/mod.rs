//! All that can be sampled for light: light blocks, and geometry that emits.

mod cluster;
mod emitter;
mod environment;
mod gather;
mod lamp;
mod patch;
mod sampler;
mod textured;
mod tree;
mod tree_node;

pub(crate) use emitter::{Emitter, Form, LightBlock, triangle_patch};
pub(crate) use lamp::LampBounds;
pub(crate) use patch::{Patch, sample_patches};
pub(crate) use sampler::{Environment, LightChoices, LightSampler, Lights};
pub(crate) use tree_node::LightSampleContext;
