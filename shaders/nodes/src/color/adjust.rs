//! The Hue/Saturation/Value, Brightness/Contrast, Gamma and Invert Color nodes.

use scene_core::prelude::*;

use super::ColorModel::Hsv;
use crate::safe::Safe;

/// Shifts the hue of a colour, and scales its saturation and value.
#[derive(Configurable)]
#[block(name = "cycles_hue_saturation_value", role = Shader<Color>)]
struct HueSaturationValue {
    /// In turns. A half changes nothing.
    #[param(default = 0.5, soft_min = 0.0, soft_max = 1.0)]
    hue: Input<f32>,
    /// Multiplies the saturation.
    #[param(default = 1.0)]
    saturation: Input<f32>,
    /// Multiplies the value.
    #[param(default = 1.0)]
    value: Input<f32>,
    /// How much of the change is made.
    #[param(default = 1.0, soft_min = 0.0, soft_max = 1.0)]
    fac: Input<f32>,
    /// The colour.
    #[param(default = 0.8)]
    color: Input<Color>,
}

impl Shader<Color> for HueSaturationValue {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let color = self.color.eval(state)?;
        let [hue, saturation, value] = Hsv.separate(color);
        let changed = Hsv.combine([
            hue + self.hue.eval(state)? + 0.5,
            (saturation * self.saturation.eval(state)?).saturated(),
            value * self.value.eval(state)?,
        ]);
        Ok(color.lerp(changed, self.fac.eval(state)?).non_negative().finite())
    }

    fn varies(&self) -> bool {
        false
    }
}

/// Adds to a colour, and stretches it about a half.
#[derive(Configurable)]
#[block(name = "cycles_brightness_contrast", role = Shader<Color>)]
struct BrightnessContrast {
    /// The colour.
    #[param(default = 1.0)]
    color: Input<Color>,
    /// What is added.
    #[param(alias = "bright")]
    brightness: Input<f32>,
    /// How much it is stretched. At -1 it is flat.
    contrast: Input<f32>,
}

impl Shader<Color> for BrightnessContrast {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let color = self.color.eval(state)?;
        let stretched = color + (color - 0.5) * self.contrast.eval(state)?;
        Ok((stretched + self.brightness.eval(state)?).non_negative().finite())
    }

    fn varies(&self) -> bool {
        false
    }
}

/// Raises each positive channel to a power.
#[derive(Configurable)]
#[block(name = "cycles_gamma", role = Shader<Color>)]
struct Gamma {
    /// The colour.
    #[param(default = 1.0)]
    color: Input<Color>,
    /// The power.
    #[param(default = 1.0)]
    gamma: Input<f32>,
}

impl Shader<Color> for Gamma {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let (color, gamma) = (self.color.eval(state)?, self.gamma.eval(state)?);
        Ok(color.map(|it| if it > 0.0 || gamma == 0.0 { it.powf(gamma) } else { it }).finite())
    }

    fn varies(&self) -> bool {
        false
    }
}

/// Takes a colour from white.
#[derive(Configurable)]
#[block(name = "cycles_invert_color", role = Shader<Color>)]
struct InvertColor {
    /// How much of the change is made.
    #[param(default = 1.0, soft_min = 0.0, soft_max = 1.0)]
    fac: Input<f32>,
    /// The colour.
    color: Input<Color>,
}

impl Shader<Color> for InvertColor {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let color = self.color.eval(state)?;
        Ok(color.lerp(1.0 - color, self.fac.eval(state)?).finite())
    }

    fn varies(&self) -> bool {
        false
    }
}
