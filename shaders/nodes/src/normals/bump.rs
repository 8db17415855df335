use scene_core::prelude::*;

use crate::inputs::{Normal, pixel_width};

/// The normal that a height gives, by Mikkelsen's "Bump Mapping Unparametrized Surfaces on the GPU" (2010).
///
/// The slope is taken over a part of a pixel, so fine bumps flatten with distance.
#[derive(Configurable)]
#[block(name = "cycles_bump", role = Shader<Vec3>)]
struct Bump {
    /// How much of the change is made.
    #[param(default = 1.0, soft_min = 0.0, soft_max = 1.0)]
    strength: Input<f32>,
    /// How far a height of 1 is.
    #[param(default = 0.001, unit = "m")]
    distance: Input<f32>,
    /// The width over which the slope is taken.
    #[param(default = 0.1, min = 0.001, soft_max = 10.0, unit = "pixels")]
    filter_width: f32,
    /// The height, which is evaluated three times.
    #[param(default = 1.0)]
    height: Input<f32>,
    /// Whether it digs in.
    invert: bool,
    /// Whether it is measured where the point was before a `diced_mesh` displaced it.
    undisplaced: bool,
    #[param(flatten)]
    normal: Normal,
}

impl Bump {
    /// The height, and where it is measured.
    fn measure(&self, state: &State) -> ShadeResult<(f32, Point)> {
        match self.undisplaced.then(|| state.attribute("undisplaced")).flatten().as_deref() {
            Some(&[x, y, z]) => {
                let point = state.object_to_world().point(Point::new(x, y, z));
                Ok((self.height.eval(&state.with_point(point))?, point))
            }
            _ => Ok((self.height.eval(state)?, state.point())),
        }
    }
}

impl Shader<Vec3> for Bump {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        let (normal, strength) = (self.normal.eval(state)?, self.strength.eval(state)?);
        if strength <= 0.0 || self.height.constant().is_some() {
            return Ok(normal);
        }
        // A wide step finds another slope in each direction, so these are the directions that Cycles takes.
        let face = state.geometric_normal();
        let across = Vec3::ONE.cross(face).normalize_or(Vec3::new(0.0, 1.0, -1.0).normalize());
        let least = 4.0 * f32::EPSILON * state.point().to_vec().abs().max_element();
        let width = (pixel_width(state) * self.filter_width).max(least);
        let (height, point) = self.measure(state)?;
        let step = |direction: Vec3| {
            let (there, place) = self.measure(&state.stepped(direction * width))?;
            ShadeResult::Ok((there - height, (place - point) / width))
        };
        let ((rise_x, x), (rise_y, y)) = (step(across)?, step(face.cross(across))?);
        let (dual_x, dual_y) = (y.cross(normal), normal.cross(x));
        let distance = self.distance.eval(state)? * if self.invert { -1.0 } else { 1.0 };
        let slope = (dual_x * rise_x + dual_y * rise_y) * (distance / (width * x.dot(dual_x)));
        let bumped = (normal - slope).normalize_or(normal);
        Ok(normal.lerp(bumped, strength).normalize_or(normal))
    }
}
