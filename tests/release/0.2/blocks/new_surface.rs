use scene_core::prelude::*;

/// Matte paint under a varnish.
#[derive(Configurable)]
#[block(name = "new_surface", version = 1, role = Surface)]
pub struct NewSurface {
    /// The colour of the paint.
    #[param(default = Color::new(0.1, 0.3, 0.7), min = 0.0, max = 1.0)]
    color: Input<Color>,
    /// How blurred the varnish's reflection is.
    #[param(default = 0.2, min = 0.0, max = 1.0)]
    roughness: Input<f32>,
}

impl Surface for NewSurface {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let facets = Microfacets::ggx(self.roughness.eval(state)?.powi(2));
        let varnish =
            Lobe::reflection(state.normal(), Color::WHITE, facets, Fresnel::dielectric(1.5));
        let paint = Lobe::diffuse(state.normal(), self.color.eval(state)?);
        lobes.layered(varnish, |beneath| beneath.add(paint));
        Ok(())
    }
}

scene_core::export_plugin!();

#[test]
fn passes_verification() {
    verify::verify("new_surface").unwrap();
}

#[test]
fn the_varnish_takes_four_percent_from_the_paint() {
    let point = verify::ShadingPoint { light: Vec3::new(1.0, 0.0, 1.0), ..Default::default() };
    let seen = point.eval("type = 'new_surface'\n color = 1\n roughness = 0").unwrap().scattered;
    let expected = 0.96 * 0.5_f32.sqrt() / std::f32::consts::PI;
    assert!((seen.g - expected).abs() < 1e-3, "{seen:?}");
}
