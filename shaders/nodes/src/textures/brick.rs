use scene_core::prelude::*;

use super::sockets::{Coordinates, Output};
use crate::safe::{Safe, smoothstep};

/// Rows of bricks in the XY plane.
#[derive(Configurable)]
#[block(name = "cycles_brick_texture", role = Shader<Color>)]
struct BrickTexture {
    /// Which result it gives. The number is 1 in the mortar.
    output: Output,
    #[param(flatten)]
    vector: Coordinates,
    /// Each brick is a random blend of this and the next.
    #[param(default = 0.8)]
    color1: Input<Color>,
    /// The other colour of bricks.
    #[param(default = 0.2)]
    color2: Input<Color>,
    /// The colour between them.
    mortar: Input<Color>,
    /// Multiplies the coordinates.
    #[param(default = 5.0)]
    scale: Input<f32>,
    /// Half the width of a joint.
    #[param(default = 0.02, soft_min = 0.0, soft_max = 0.125)]
    mortar_size: Input<f32>,
    /// The share of a joint over which it fades in.
    #[param(default = 0.1, soft_min = 0.0, soft_max = 1.0)]
    mortar_smooth: Input<f32>,
    /// Towards the first colour at -1, and the second at 1.
    #[param(soft_min = -1.0, soft_max = 1.0)]
    bias: Input<f32>,
    /// The length of a brick.
    #[param(default = 0.5)]
    brick_width: Input<f32>,
    /// Its height.
    #[param(default = 0.25)]
    row_height: Input<f32>,
    /// How far some rows are shifted, in bricks.
    #[param(default = 0.5)]
    offset: f32,
    /// One row in so many is shifted.
    #[param(default = 2, min = 1, max = 99)]
    offset_frequency: i32,
    /// Multiplies the width of the bricks in some rows.
    #[param(default = 1.0)]
    squash: f32,
    /// One row in so many is squashed.
    #[param(default = 2, min = 1, max = 99)]
    squash_frequency: i32,
}

/// From 0 to 1, by the integer noise of Hugo Elias.
fn shade_of(row: i32, column: i32) -> f32 {
    const MASK: u32 = i32::MAX as u32;
    let key = ((row as u32) << 16 | column as u32 & 0xffff).wrapping_add(1013) & MASK;
    let key = key ^ key >> 13;
    let square = key.wrapping_mul(key).wrapping_mul(60_493).wrapping_add(19_990_303);
    (key.wrapping_mul(square).wrapping_add(1_376_312_589) & MASK) as f32 / MASK as f32
}

impl Shader<Color> for BrickTexture {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let point = self.vector.eval(state)?.truncate() * self.scale.eval(state)?;
        let height = self.row_height.eval(state)?;
        let row = (point.y / height).floor() as i32;
        let width = self.brick_width.eval(state)?
            * if row % self.squash_frequency == 0 { self.squash } else { 1.0 };
        let along =
            point.x + if row % self.offset_frequency == 0 { width * self.offset } else { 0.0 };
        let (column, size) = ((along / width).floor() as i32, Vec2::new(width, height));
        let within = point.with_x(along) - size * Vec2::new(column as f32, row as f32);
        let (gap, joint) = (within.min(size - within).min_element(), self.mortar_size.eval(state)?);
        let mortar = match self.mortar_smooth.eval(state)? {
            _ if gap >= joint => 0.0,
            0.0 => 1.0,
            smooth => smoothstep((1.0 - gap / joint) / smooth).finite(),
        };
        if self.output == Output::Fac {
            return Ok(Color::grey(mortar));
        }
        let shade = (shade_of(row, column) + self.bias.eval(state)?).saturated();
        let brick = self.color1.eval(state)?.lerp(self.color2.eval(state)?, shade);
        Ok(brick.lerp(self.mortar.eval(state)?, mortar).finite())
    }
}
