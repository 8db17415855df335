//! The layers that shaders fill.

use scene_core::view::RenderView;
use scene_core::{
    Color, Error, ErrorKind, Input, Instance, NamedOutput, OutputPort, Result, ShadeResult, State,
};

use crate::block_graph::find_block;

const HELP: &str = "a layer is alpha, holdout, albedo, normal, depth, object_id, position, uv, \
    motion, cryptomatte, light_groups, emission, direct, indirect, diffuse, specular, transmission, \
    volume, the name of a shader block, `BLOCK.OUTPUT`, or a pass that a block writes";

/// Where a [`Layer::Shader`](crate::Layer::Shader) gets its value.
pub(crate) enum ShaderPass {
    Block(Input<Color>),
    Output(OutputPort),
    /// What shaders write under this name.
    Written(String),
}

impl ShaderPass {
    /// A block of that very name comes first.
    pub fn find(view: &RenderView, name: &str) -> Result<Self> {
        let snapshot = view.snapshot();
        let block = snapshot.find(name);
        if let Some(input) = block.and_then(Input::connect) {
            return Ok(Self::Block(input));
        }
        if let Some((source, output)) = NamedOutput::split(name, |name| snapshot.find(name)) {
            return OutputPort::connect(source, output).map(Self::Output);
        }
        let surfaces = view.materials().iter().filter_map(|it| it.surface()?.block());
        let writes = |block: &Instance| block.factory().passes().iter().any(|pass| pass == name);
        if find_block(surfaces, writes).is_some() {
            return Ok(Self::Written(name.to_owned()));
        }
        let (kind, message) = match block {
            Some(block) => {
                (ErrorKind::WrongType, format!("{block} gives no number, colour or vector"))
            }
            None => (ErrorKind::UnknownName, format!("there is no layer or block called `{name}`")),
        };
        Err(Error::new(kind, message).with_help(HELP))
    }

    /// `None` for one that is written.
    pub(super) fn eval(&self, state: &State) -> Option<ShadeResult<Color>> {
        match self {
            Self::Block(input) => Some(input.eval(state)),
            Self::Output(port) => Some(port.eval(state)),
            Self::Written(_) => None,
        }
    }
}

/// The values that were written at one point, for each pass.
#[derive(Default)]
pub(super) struct Written(Vec<(usize, Color)>);

impl Written {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn add(&mut self, passes: &[ShaderPass], name: &str, value: Color) {
        let is_named = |pass: &ShaderPass| matches!(pass, ShaderPass::Written(it) if it == name);
        self.0.extend(passes.iter().position(is_named).map(|pass| (pass, value)));
    }

    pub fn mean(&self, pass: usize) -> Color {
        let values = self.0.iter().filter(|(written, _)| *written == pass).map(|(_, value)| *value);
        let (sum, count) =
            values.fold((Color::BLACK, 0.0), |(sum, count), it| (sum + it, count + 1.0));
        sum / f32::max(count, 1.0)
    }
}
