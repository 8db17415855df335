//! Samples a rectangle uniformly by solid angle: Ureña et al. 2013, "An Area-Preserving
//! Parametrization for Spherical Rectangles".

use std::f32::consts::TAU;

use scene_core::procedural::lerp;
use scene_core::{Point, Vec2};

use super::panel::Panel;

pub struct SphericalRectangle {
    /// Two corners, from the foot of the viewer on the plane, in units of the viewer's height.
    low: Vec2,
    high: Vec2,
    /// The normals' Z of the planes through the viewer and the low and high sides in Y.
    tilts: [f32; 2],
    start: f32,
    solid_angle: f32,
}

impl SphericalRectangle {
    /// `None` if the panel is skewed, or looks so small that choosing by area does as well.
    pub fn new(panel: &Panel, from: Point) -> Option<Self> {
        let (offset, [x, y]) = (panel.centre - from, panel.arms);
        let (height, half) = (-offset.dot(panel.normal), Vec2::new(x.length(), y.length()));
        let is_skewed = x.dot(y).abs() > 1e-4 * half.element_product();
        if height <= 0.0 || is_skewed || offset.length_squared() > 16.0 * half.length_squared() {
            return None;
        }
        let centre = Vec2::new(offset.dot(x), offset.dot(y)) / half;
        let (low, high) = ((centre - half) / height, (centre + half) / height);
        let sides = [-low.y, high.x, high.y, -low.x].map(|side| side / (1.0 + side * side).sqrt());
        let corner =
            |index: usize| (-sides[index] * sides[(index + 1) % 4]).clamp(-1.0, 1.0).acos();
        let start = TAU - corner(2) - corner(3);
        let solid_angle = corner(0) + corner(1) - start;
        (solid_angle > 0.02).then_some(Self {
            low,
            high,
            tilts: [sides[0], sides[2]],
            start,
            solid_angle,
        })
    }

    pub fn pdf(&self) -> f32 {
        self.solid_angle.recip()
    }

    /// A place on the panel.
    pub fn sample(&self, random: Vec2) -> Vec2 {
        let Self { low, high, tilts: [below, above], .. } = *self;
        let (sin, cos) = (self.start + random.x * self.solid_angle).sin_cos();
        let slant = (cos * below - above) / sin;
        let x = ((slant * slant + below * below - 1.0).max(1e-12).sqrt().recip()).copysign(slant);
        let x = x.max(low.x).min(high.x);
        let reach2 = 1.0 + x * x;
        let sine = |y: f32| y / (reach2 + y * y).sqrt();
        let chosen = lerp(sine(low.y), sine(high.y), random.y);
        let y = chosen * (reach2 / (1.0 - chosen * chosen).max(1e-12)).sqrt();
        ((Vec2::new(x, y) - low) / (high - low) * 2.0 - 1.0).clamp(Vec2::NEG_ONE, Vec2::ONE)
    }
}
