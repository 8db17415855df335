use scene_core::prelude::*;

/// Draws stripes across the texture coordinates.
#[derive(Configurable)]
#[block(name = "new_color", version = 1, role = Shader<Color>)]
pub struct NewColor {
    /// How many stripes there are.
    #[param(default = 8.0, min = 0.0)]
    count: Input<f32>,
    /// The colour of the stripes.
    #[param(default = Color::new(0.9, 0.3, 0.05), min = 0.0)]
    stripe: Input<Color>,
    /// The colour between them.
    #[param(default = 0.8, min = 0.0)]
    ground: Input<Color>,
}

impl Shader<Color> for NewColor {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let phase = (state.uv().x * self.count.eval(state)?).rem_euclid(1.0);
        if phase < 0.5 { self.stripe.eval(state) } else { self.ground.eval(state) }
    }
}

scene_core::export_plugin!();

#[test]
fn passes_verification() {
    verify::verify("new_color").unwrap();
}

#[test]
fn the_stripes_start_at_zero() {
    let at = |u| {
        let point = verify::ShadingPoint { uv: Vec2::new(u, 0.0), ..Default::default() };
        point.eval("type = 'new_color'\n count = 2\n stripe = 1\n ground = 0").unwrap().number()
    };
    assert_eq!([at(0.1), at(0.24), at(0.26), at(0.6)], [1.0, 1.0, 0.0, 1.0]);
}
