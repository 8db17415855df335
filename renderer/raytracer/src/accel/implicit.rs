//! Surfaces that intersect themselves with a ray.

use scene_core::geometry::Implicit;
use scene_core::glam::{Vec2, Vec3};
use scene_core::{Point, Ray};

use super::aabb::ROUNDING;
use super::query::{Hit, Query};
use super::traverse::LocalRay;

/// A ray that asks for every crossing is shown no more than these.
const MOST_CROSSINGS: usize = 64;

/// How far off the surface a ray starts, in the object's space.
pub(crate) fn clearance(implicit: &Implicit) -> f32 {
    let corners = implicit.bounds();
    let magnitude = corners.min.to_vec().abs().max(corners.max.to_vec().abs()).max_element();
    4.0 * implicit.tolerance() + 32.0 * ROUNDING * magnitude
}

/// Reports where the ray crosses the surface, and says whether the query stopped.
#[inline(never)]
pub(super) fn trace<Q: Query>(
    implicit: &Implicit,
    ray: &LocalRay,
    holder: u32,
    query: &mut Q,
) -> bool {
    let (direction, scale) = Vec3::from(ray.direction).normalize_and_length();
    let (mut ray, mut travelled) = (Ray::new(Vec3::from(ray.origin).into(), direction), 0.0);
    for _ in 0..MOST_CROSSINGS {
        let Some(crossing) = implicit.intersect(ray, query.reach() * scale - travelled) else {
            break;
        };
        let point = ray.at(crossing.distance);
        travelled += crossing.distance;
        let hit = Hit::on_implicit(holder, point, crossing.normal, crossing.uv);
        if query.report(Hit { distance: travelled / scale, ..hit }) {
            return true;
        }
        if Q::ORDERED {
            break;
        }
        let step = crossing.normal * clearance(implicit).copysign(crossing.normal.dot(direction));
        (ray.origin, travelled) = (point + step, travelled + step.dot(direction));
    }
    false
}

/// A hit has no room for a second vector, so the normal takes the place of the primitive, in the
/// octahedral form of Cigolle et al., "A Survey of Efficient Representations for Independent Unit
/// Vectors" (2014).
impl Hit {
    fn on_implicit(holder: u32, point: Point, normal: Vec3, uv: Vec2) -> Self {
        let normal = normal / normal.abs().element_sum();
        let flat = if normal.z < 0.0 { folded(normal.truncate()) } else { normal.truncate() };
        let [x, y] = (flat * f32::from(i16::MAX)).round().to_array().map(|it| it as i16 as u16);
        let packed = u32::from(x) << 16 | u32::from(y);
        Self { outward: point.to_vec(), ..Self::on_triangle(holder, packed, uv) }
    }

    /// On an implicit surface: the point and the outward normal, in the object's space.
    pub fn implicit_place(&self) -> (Vec3, Vec3) {
        let halves = [self.primitive >> 16, self.primitive];
        let flat = Vec2::from(halves.map(|it| f32::from(it as i16))) / f32::from(i16::MAX);
        let z = 1.0 - flat.abs().element_sum();
        (self.outward, if z < 0.0 { folded(flat) } else { flat }.extend(z).normalize())
    }
}

fn folded(flat: Vec2) -> Vec2 {
    (1.0 - Vec2::new(flat.y, flat.x).abs()).copysign(flat)
}

#[test]
fn a_normal_survives_its_packing() {
    let steps = [-1.0, -0.3, 0.0, 0.7];
    for normal in (0..64).map(|it| Vec3::new(steps[it % 4], steps[it / 4 % 4], steps[it / 16])) {
        let normal = normal.normalize_or(Vec3::Z);
        let hit = Hit::on_implicit(0, Point::ORIGIN, normal, Vec2::ZERO);
        assert!(hit.implicit_place().1.abs_diff_eq(normal, 1e-4), "{normal}");
    }
}
