use scene_core::prelude::*;

/// Mist that lies in level bands.
#[derive(Configurable)]
#[block(name = "new_medium", version = 1, role = Medium)]
pub struct NewMedium {
    /// How much of each colour is turned in a metre where it is densest, as a rate.
    #[param(default = Color::new(3.0, 5.0, 8.0), min = 0.0, max = 1000.0)]
    scattering: Color,
    /// How many bands there are in a metre.
    #[param(default = 2.0, min = 0.0, max = 100.0)]
    bands: f32,
}

impl Medium for NewMedium {
    fn coefficients(&self, _state: &State, point: Point) -> ShadeResult<Coefficients> {
        let density = (point.y * self.bands * std::f32::consts::PI).cos().powi(8);
        Ok(Coefficients::new(Color::BLACK, self.scattering * density))
    }

    fn majorant(&self, _region: Bounds) -> Option<Coefficients> {
        Some(Coefficients::new(Color::BLACK, self.scattering))
    }
}

scene_core::export_plugin!();

#[test]
fn passes_verification() {
    verify::verify("new_medium").unwrap();
}

#[test]
fn it_is_clear_between_two_bands() {
    let scattering = |height| {
        let point = verify::ShadingPoint { point: Point::new(0.0, height, 0.0), ..Default::default() };
        point.eval("type = 'new_medium'\n scattering = 2").unwrap().medium.scattering.g
    };
    assert!(scattering(0.0) == 2.0 && scattering(0.25) < 1e-6);
}
