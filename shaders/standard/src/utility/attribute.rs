use scene_core::glam::Vec4;
use scene_core::prelude::*;

use crate::inputs::Channel;

/// The geometry's vertex colours, or any other attribute.
#[derive(Configurable)]
#[block(name = "attribute", role = Shader<Color>)]
struct Attribute {
    /// The attribute's name.
    #[param(default = "color")]
    name: String,
    /// Which part of it to take.
    channel: Channel,
    /// The result on geometry that has no such attribute.
    #[param(default = 1.0)]
    fallback: Input<Color>,
}

impl Shader<Color> for Attribute {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let rgba = match state.attribute(&self.name).as_deref() {
            Some(&[grey]) => Vec4::new(grey, grey, grey, 1.0),
            Some(&[u, v]) => Vec4::new(u, v, 0.0, 1.0),
            Some(&[r, g, b]) => Vec4::new(r, g, b, 1.0),
            Some(&[r, g, b, a]) => Vec4::new(r, g, b, a),
            _ => return self.fallback.eval(state),
        };
        Ok(self.channel.pick(rgba))
    }
}
