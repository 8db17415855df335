use scene_core::prelude::*;

/// A matte surface that darkens towards its rim, after Minnaert.
#[derive(Configurable)]
#[block(name = "new_bsdf", version = 1, role = Surface)]
pub struct NewBsdf {
    /// The colour seen head-on.
    #[param(default = Color::new(0.8, 0.5, 0.2), min = 0.0, max = 1.0)]
    color: Input<Color>,
    /// How quickly it darkens.
    #[param(default = 0.5, min = 0.0, max = 4.0)]
    darkening: Input<f32>,
}

impl Surface for NewBsdf {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let bsdf = Minnaert { color: self.color.eval(state)?, power: self.darkening.eval(state)? };
        lobes.add(Lobe::custom(state.normal(), state.tangents("").tangent, bsdf));
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Minnaert {
    color: Color,
    power: f32,
}

// Z is the normal. `sample` and `pdf` follow the cosine unless you write them both.
impl Bsdf for Minnaert {
    fn eval(&self, view: Vec3, light: Vec3) -> Color {
        let cosine = light.z.max(0.0);
        self.color * (view.z * cosine).powf(self.power) * cosine / std::f32::consts::PI
    }
}

scene_core::export_plugin!();

#[test]
fn passes_verification() {
    verify::verify("new_bsdf").unwrap();
}

#[test]
fn it_darkens_under_a_low_light() {
    let light = Vec3::new(0.8, 0.0, 0.6);
    let point = verify::ShadingPoint { light, ..Default::default() };
    let seen = point.eval("type = 'new_bsdf'\n color = 1\n darkening = 1").unwrap().scattered;
    assert!((seen.g - 0.6 * 0.6 / std::f32::consts::PI).abs() < 1e-4, "{seen:?}");
}
