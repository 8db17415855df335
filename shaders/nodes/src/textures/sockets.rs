//! The parameters that texture nodes share: their coordinates, dimensions and output.

use scene_core::prelude::*;

use crate::inputs::generated;

/// Where a texture is read.
#[derive(Configurable)]
pub struct Coordinates {
    /// Where it is read. Left out, at the generated coordinates.
    vector: Option<Input<Vec3>>,
}

impl Coordinates {
    #[inline]
    pub fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        self.vector.as_ref().map_or_else(|| Ok(generated(state)), |vector| vector.eval(state))
    }
}

/// Moves a face that lies at a whole coordinate off the edge of a stripe, where rounding would speckle it.
pub fn nudged(point: Vec3) -> Vec3 {
    (point + 1e-6) * 0.999_999
}

/// Which result of a texture is given.
#[derive(Clone, Copy, PartialEq, Configurable)]
pub enum Output {
    /// The colour.
    Color,
    /// The number.
    #[param(alias = "value")]
    Fac,
}

/// Which coordinates a texture varies with.
#[derive(Clone, Copy, PartialEq, Configurable)]
pub enum Dimensions {
    /// The vector.
    #[param(rename = "3d")]
    Three,
    /// Only `w`.
    #[param(rename = "1d")]
    One,
    /// The vector's x and y.
    #[param(rename = "2d")]
    Two,
    /// The vector and `w`.
    #[param(rename = "4d")]
    Four,
}

/// Where a texture of one to four dimensions is read.
#[derive(Configurable)]
pub struct Domain {
    /// Which coordinates it varies with.
    #[param(alias = "noise_dimensions", alias = "voronoi_dimensions")]
    pub dimensions: Dimensions,
    #[param(flatten, condition = dimensions != "1d")]
    pub vector: Coordinates,
    /// The first coordinate in one dimension, and the fourth in four.
    #[param(condition = dimensions == "1d" || dimensions == "4d")]
    pub w: Input<f32>,
}

/// Evaluates `$body` with `$point` bound to an array of as many coordinates as `$domain` has.
macro_rules! at_point {
    ($domain:expr, $state:expr, $point:ident => $body:expr) => {{
        use $crate::textures::sockets::Dimensions;
        let (domain, state) = (&$domain, $state);
        match domain.dimensions {
            Dimensions::One => {
                let $point = [domain.w.eval(state)?];
                $body
            }
            Dimensions::Two => {
                let $point = domain.vector.eval(state)?.truncate().to_array();
                $body
            }
            Dimensions::Three => {
                let $point = domain.vector.eval(state)?.to_array();
                $body
            }
            Dimensions::Four => {
                let $point = domain.vector.eval(state)?.extend(domain.w.eval(state)?).to_array();
                $body
            }
        }
    }};
}

pub(super) use at_point;
