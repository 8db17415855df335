//! Ramps and curves. Blender draws them in many ways, so they come as tables of their values.

use scene_core::prelude::*;

use crate::safe::Safe;

fn has_two(table: &Array<Color>) -> Result<()> {
    if table.len() < 2 { Err(Error::invalid("expected at least two colours")) } else { Ok(()) }
}

fn black_to_white() -> Array<Color> {
    vec![Color::BLACK, Color::WHITE].into()
}

/// The entries on either side of a place from 0 to 1, and how far it is past the first.
#[inline]
fn locate(table: &[Color], place: f32) -> (Color, Color, f32) {
    let place = place * (table.len() - 1) as f32;
    let index = (place as usize).min(table.len() - 2);
    (table[index], table[index + 1], place - index as f32)
}

/// Turns a number from 0 to 1 into a colour from a table.
#[derive(Configurable)]
#[block(name = "cycles_color_ramp", role = Shader<Color>)]
struct ColorRamp {
    /// The number.
    #[param(default = 0.5)]
    fac: Input<f32>,
    /// The colours, at even steps.
    #[param(default = black_to_white(), check = has_two)]
    table: Array<Color>,
    /// Whether they blend.
    #[param(default = true)]
    interpolate: bool,
}

impl Shader<Color> for ColorRamp {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let (below, above, share) = locate(&self.table, self.fac.eval(state)?.saturated());
        Ok(below.lerp(above, if self.interpolate { share } else { (share >= 1.0).into() }).finite())
    }

    fn varies(&self) -> bool {
        false
    }
}

/// Sends each channel of a colour or a vector, or a number, through a curve.
#[derive(Configurable)]
#[block(name = "cycles_curves", role = Shader<Color>)]
struct Curves {
    /// How much of the change is made.
    #[param(default = 1.0, alias = "factor", soft_min = 0.0, soft_max = 1.0)]
    fac: Input<f32>,
    /// What goes in.
    #[param(default = 1.0, alias = "vector", alias = "value")]
    color: Input<Color>,
    /// What comes out, at even steps over `range`.
    #[param(default = black_to_white(), check = has_two)]
    table: Array<Color>,
    /// What goes in for the first entry, and for the last.
    #[param(default = Vec2::Y)]
    range: Vec2,
    /// Whether the curves go on straight beyond that, and do not level off.
    #[param(default = true)]
    extrapolate: bool,
}

impl Shader<Color> for Curves {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let color = self.color.eval(state)?;
        let places = (color - self.range.x) / (self.range.y - self.range.x);
        let places = if self.extrapolate { places } else { places.saturated() }.to_array();
        let read = |place| {
            let (below, above, share) = locate(&self.table, place);
            below.lerp(above, share)
        };
        let curved = match places {
            [red, green, blue] if red == green && green == blue => read(red),
            [red, green, blue] => Color::new(read(red).r, read(green).g, read(blue).b),
        };
        Ok(color.lerp(curved, self.fac.eval(state)?).finite())
    }

    fn varies(&self) -> bool {
        false
    }
}
