//! The Blackbody and Wavelength nodes.

use std::sync::LazyLock;

use scene_core::__private::color_of;
use scene_core::prelude::*;

use crate::safe::Safe;

type Fit = (f64, [f64; 3], [f64; 3], [f64; 4]);

/// Cycles' fit from each temperature up. Red and green are `a / t + b t + c`, and blue is a cubic.
#[rustfmt::skip]
const FITS: [Fit; 7] = [
    (800.0, [1619.191, -2.050109e-3, 5.029958], [-488.9997, 6.043308e-4, -0.0755808], [5.969453e-11, -4.857429e-8, -9.706222e-5, -0.0040794]),
    (965.0, [2488.455, -1.113309e-3, 3.226215], [-755.9943, 3.167301e-4, 0.4783061], [2.404304e-11, 5.550211e-8, -1.985037e-4, 0.0289313]),
    (1167.0, [3341.432, -4.865512e-4, 1.764868], [-1023.640, 1.202235e-4, 0.9366623], [-1.409497e-11, 1.89879e-7, -3.566328e-4, 0.0910768]),
    (1449.0, [4094.617, -1.274466e-4, 0.7257316], [-1265.713, 4.873409e-6, 1.270545], [-3.614609e-11, 2.84822e-7, -4.932113e-4, 0.1567234]),
    (1902.0, [4670.280, 2.912582e-5, 0.1267034], [-1425.293, -4.011504e-5, 1.439728], [-1.970757e-11, 1.753594e-7, -2.505428e-4, -0.0222783]),
    (3315.0, [4595.092, 2.874956e-5, 0.150345], [-1175.548, -2.16378e-5, 1.30408], [-1.61998e-13, -1.64216e-8, 3.862163e-4, -0.7380774]),
    (6365.0, [3787.175, 9.359078e-6, 0.3990759], [-500.7996, -4.59832e-6, 1.090988], [6.726503e-13, -2.730788e-8, 4.240983e-4, -0.7523357]),
];

/// The colour of a hot body, with a luminance of about 1.
#[derive(Configurable)]
#[block(name = "cycles_blackbody", role = Shader<Color>)]
struct Blackbody {
    /// Its colour changes from 800 to 12,000.
    #[param(default = 1500.0, unit = "K", soft_min = 800.0, soft_max = 12000.0)]
    temperature: Input<f32>,
}

impl Shader<Color> for Blackbody {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let kelvin = f64::from(self.temperature.eval(state)?.clamp(800.0, 12000.0));
        let (_, red, green, blue) = FITS[FITS.partition_point(|fit| fit.0 <= kelvin) - 1];
        let [red, green] = [red, green].map(|[a, b, c]| a / kelvin + b * kelvin + c);
        let blue = blue.into_iter().fold(0.0, |sum, factor| sum * kelvin + factor);
        Ok(Color::from([red, green, blue].map(|it| it as f32)).non_negative())
    }

    fn varies(&self) -> bool {
        false
    }
}

/// The colour of light of one wavelength.
#[derive(Configurable)]
#[block(name = "cycles_wavelength", role = Shader<Color>)]
struct Wavelength {
    /// It is black outside 380 to 780.
    #[param(default = 500.0, unit = "nm", soft_min = 380.0, soft_max = 780.0)]
    wavelength: Input<f32>,
}

impl Shader<Color> for Wavelength {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        /// From the share of white that one step of `color_of` has, to Cycles' scale.
        const GAIN: f32 = 106.857 / 2.0 / 2.52;
        static LINES: LazyLock<Vec<Color>> = LazyLock::new(|| {
            let line =
                |peak: u32| color_of(|it| ((it - f64::from(peak)).abs() < 1.0).into()) * GAIN;
            (379..=781).step_by(2).map(line).collect()
        });
        let wavelength = self.wavelength.eval(state)?;
        if !(380.0..780.0).contains(&wavelength) {
            return Ok(Color::BLACK);
        }
        let place = 0.5 * (wavelength - 379.0);
        Ok(LINES[place as usize].lerp(LINES[place as usize + 1], place.fract()))
    }

    fn varies(&self) -> bool {
        false
    }
}
