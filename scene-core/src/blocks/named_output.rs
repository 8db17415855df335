use std::fmt;
use std::sync::{Arc, LazyLock};

use glam::Vec3;

use crate::block::{Block, BlockFactory, BlockId, Ref, Registrable};
use crate::config::{AnyRole, Init, Value};
use crate::error::Result;
use crate::math::Color;
use crate::shading::{OutputPort, ShadeResult, Shader, ShaderOutput, State};

/// One named output of a block. Where a shader fits, `"cells.distance"` is short for one of these.
#[derive(crate::Configurable)]
#[block(name = "named_output", role = Shader<Color>, role = Shader<f32>, role = Shader<Vec3>, init = Self::connect)]
pub struct NamedOutput {
    /// The block that has the output.
    of: Ref<AnyRole>,
    /// The name of the output.
    output: String,
    #[param(skip)]
    port: Option<OutputPort>,
}

impl NamedOutput {
    fn connect(&mut self, _: &mut Init) -> Result<()> {
        let port = OutputPort::connect(self.of.instance(), &self.output);
        self.port = Some(port.map_err(|error| error.with_param("output"))?);
        Ok(())
    }

    /// The block that stands for `output` of `source`, which the scene knows as `id`.
    pub(crate) fn block(id: BlockId, source: &Block, output: &str) -> Result<Block> {
        static FACTORY: LazyLock<Arc<BlockFactory>> =
            LazyLock::new(|| Arc::new(NamedOutput::factory()));
        source.factory().output_row(output)?;
        let mut block = Block::new(source.registry().clone(), Arc::clone(&FACTORY));
        block.set("of", id)?;
        block.set("output", output)?;
        Ok(block)
    }

    /// What `find` gives for the first part of `BLOCK.OUTPUT`, and the second part. `None` if it
    /// finds the whole name, since a block's name may have dots.
    #[doc(hidden)]
    pub fn split<T>(name: &str, find: impl Fn(&str) -> Option<T>) -> Option<(T, &str)> {
        let (source, output) = name.rsplit_once('.').filter(|_| find(name).is_none())?;
        Some((find(source)?, output))
    }

    /// The block and the output that `block` stands for, if it is of this type.
    pub fn parts(block: &Block) -> Option<(BlockId, &str)> {
        let mut values = block.values().filter(|_| block.factory().plays::<Self>());
        match (values.next()?.1, values.next()?.1) {
            (&Value::Link(source), Value::String(output)) => Some((source, output)),
            _ => None,
        }
    }
}

impl fmt::Display for NamedOutput {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "`{}` of {}", self.output, self.of.instance())
    }
}

impl<T: ShaderOutput> Shader<T> for NamedOutput {
    fn eval(&self, state: &State) -> ShadeResult<T> {
        self.port.as_ref().map_or(Ok(T::default()), |port| port.eval(state))
    }
}
