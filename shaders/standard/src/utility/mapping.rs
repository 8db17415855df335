use scene_core::glam::EulerRot;
use scene_core::prelude::*;

use crate::inputs::Space;

/// Evaluates a shader at coordinates that are scaled, then turned, then moved.
#[derive(Configurable)]
#[block(name = "mapping", role = Shader<Color>, init = Self::prepare)]
struct Mapping {
    /// The shader.
    input: Input<Color>,
    /// The coordinates to change. Use `uv` for an `image` or a `checker`.
    space: Space,
    /// Added to the coordinates. Connect a pattern to distort them.
    translate: Input<Vec3>,
    /// Turns the coordinates about X, then Y, then Z.
    #[param(unit = "degrees")]
    rotate: Vec3,
    /// Multiplies the coordinates, so a larger number gives a finer pattern.
    #[param(default = Vec3::ONE, uniform)]
    scale: Vec3,
    #[param(skip)]
    linear: Transform,
}

impl Mapping {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        let [x, y, z] = self.rotate.to_array().map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::ZYX, z, y, x);
        self.linear = Transform::from_parts(self.scale, rotation, Vec3::ZERO);
        Ok(())
    }
}

impl Shader<Color> for Mapping {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let point = self.linear.point(self.space.point(state)) + self.translate.eval(state)?;
        self.input.eval(&match self.space {
            Space::Object => state.with_point(state.object_to_world().point(point)),
            Space::World => state.with_point(point),
            Space::Uv => {
                let stretch = |step: Vec2| self.linear.vector(step.extend(0.0)).truncate();
                let footprint = state.uv_derivatives().map(stretch);
                state.with_uv(point.to_vec().truncate()).with_uv_derivatives(footprint)
            }
        })
    }

    fn varies(&self) -> bool {
        self.input.constant().is_none()
    }
}
