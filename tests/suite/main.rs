//! The tests that need only public API, as one program, since each further one is compiled and
//! linked anew. All block types that they define are in one registry, so each needs its own name.

mod animation;
mod importing;
mod lobe_maths;
mod object_blocks;
mod plugins;
mod rendering;
mod shader_kit;
mod standard_blocks;
