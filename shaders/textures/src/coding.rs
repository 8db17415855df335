//! The primaries and premultiplied alpha of float pictures, and their conversion to Rec. 709.

use scene_core::Vec3;
use scene_core::glam::{Mat3, Vec2, Vec4};

/// The CIE x and y of red, green, blue and white.
pub type Primaries = [Vec2; 4];

pub const REC_709: Primaries =
    [Vec2::new(0.64, 0.33), Vec2::new(0.3, 0.6), Vec2::new(0.15, 0.06), Vec2::new(0.3127, 0.329)];

/// Applied at each lookup and not on loading, since the same texels may also be read as data.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coding {
    /// `None` if the picture is in Rec. 709 already.
    pub to_rec_709: Option<Mat3>,
    pub is_premultiplied: bool,
}

impl Coding {
    /// The colour of `rgba`, as it looks over black unless it is `divided` by its alpha.
    #[inline]
    pub fn color(&self, rgba: Vec4, divided: bool) -> Vec4 {
        let mut rgb = rgba.truncate();
        if let Some(matrix) = &self.to_rec_709 {
            rgb = (*matrix * rgb).max(Vec3::ZERO);
        }
        // Below this, the quotient is mostly the file's rounding.
        if self.is_premultiplied && divided && rgba.w > 1e-6 {
            rgb /= rgba.w.min(1.0);
        }
        rgb.extend(rgba.w)
    }
}

/// The XYZ of luminance 1 at a chromaticity.
fn tristimulus(xy: Vec2) -> Vec3 {
    xy.extend(1.0 - xy.x - xy.y) / xy.y
}

/// Not finite if the primaries lie in a line.
pub fn rgb_to_xyz([red, green, blue, white]: Primaries) -> Mat3 {
    let [red, green, blue] = [red, green, blue].map(|xy| xy.extend(1.0 - xy.x - xy.y));
    let axes = Mat3::from_cols(red, green, blue);
    axes * Mat3::from_diagonal(axes.inverse() * tristimulus(white))
}

/// From XYZ. The colour `neutral` becomes white, by Bradford's chromatic adaptation.
pub fn xyz_to_rec_709(neutral: Option<Vec2>) -> Mat3 {
    const TO_CONES: Mat3 = Mat3::from_cols(
        Vec3::new(0.8951, -0.7502, 0.0389),
        Vec3::new(0.2664, 1.7135, -0.0685),
        Vec3::new(-0.1614, 0.0367, 1.0296),
    );
    let white = REC_709[3];
    let [from, to] = [neutral.unwrap_or(white), white].map(|xy| TO_CONES * tristimulus(xy));
    (TO_CONES * rgb_to_xyz(REC_709)).inverse() * Mat3::from_diagonal(to / from) * TO_CONES
}
