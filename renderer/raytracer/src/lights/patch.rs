//! Points on a flat emitter: by solid angle from near by, and by area, which is cheaper, from afar.

use scene_core::{Bounds, Point, Vec2, Vec3};

use crate::sampling::{SphericalRectangle, SphericalTriangle};

/// Rounding spoils the spherical formulas below this solid angle.
const LEAST_SOLID_ANGLE: f32 = 0.01;
/// A point is near within this many squared diagonals.
const NEAR: f32 = 2.0;

#[derive(Clone, Copy, PartialEq)]
enum Outline {
    Triangle,
    Rectangle,
}

#[derive(Clone, Copy)]
pub(crate) struct Patch {
    corner: Point,
    edges: [Vec3; 2],
    /// Of unit length, to the front.
    pub normal: Vec3,
    pub area: f32,
    outline: Outline,
}

enum Sight {
    Far,
    Triangle(SphericalTriangle),
    Rectangle(SphericalRectangle),
}

impl Patch {
    pub fn triangle([corner, second, third]: [Point; 3], normal: Vec3) -> Self {
        let edges = [second - corner, third - corner];
        Self {
            corner,
            edges,
            normal,
            area: 0.5 * edges[0].cross(edges[1]).length(),
            outline: Outline::Triangle,
        }
    }

    fn corners(&self) -> [Point; 3] {
        [self.corner, self.corner + self.edges[0], self.corner + self.edges[1]]
    }

    /// The rectangle that two triangles make, if they do.
    pub fn joined(&self, other: &Self) -> Option<Self> {
        let corners = self.corners();
        (0..3).find_map(|at| {
            let [corner, next, last] = [0, 1, 2].map(|step| corners[(at + step) % 3]);
            let edges = [next - corner, last - corner];
            let slack = 1e-4 * edges[0].length().min(edges[1].length());
            let is_shared =
                |point: Point| other.corners().iter().any(|it| it.distance(point) < slack);
            let is_rectangle = edges[0].dot(edges[1]).abs() < 2e-4 * self.area
                && self.normal.dot(other.normal) > 0.0
                && [next, last, next + edges[1]].into_iter().all(is_shared);
            is_rectangle.then_some(Self {
                corner,
                edges,
                area: 2.0 * self.area,
                outline: Outline::Rectangle,
                ..*self
            })
        })
    }

    pub fn bounds(&self) -> Bounds {
        let far = (self.outline == Outline::Rectangle).then(|| self.at(Vec2::ONE));
        Bounds::around(self.corners().into_iter().chain(far))
    }

    /// The point so far along each edge. For a triangle these are its barycentrics.
    #[inline]
    pub fn at(&self, along: Vec2) -> Point {
        self.corner + (self.edges[0] * along.x + self.edges[1] * along.y)
    }

    /// How far in front of the patch `point` is.
    #[inline]
    pub fn height(&self, point: Point) -> f32 {
        self.normal.dot(point - self.corner)
    }

    #[inline(always)]
    fn sight(&self, from: Point) -> Sight {
        let (corner, [x, y]) = (self.corner - from, self.edges);
        let reach = NEAR * (x.length_squared() + y.length_squared()).min(16.0 * self.area);
        if (corner + (x + y) * 0.5).length_squared() > reach {
            return Sight::Far;
        }
        match self.outline {
            Outline::Triangle => Some(SphericalTriangle::new([corner, corner + x, corner + y]))
                .filter(|it| it.solid_angle() > LEAST_SOLID_ANGLE)
                .map_or(Sight::Far, Sight::Triangle),
            Outline::Rectangle => Some(SphericalRectangle::new(corner, self.edges))
                .filter(|it| it.solid_angle() > LEAST_SOLID_ANGLE)
                .map_or(Sight::Far, Sight::Rectangle),
        }
    }

    #[inline]
    fn density(&self, sight: &Sight, from: Point, to: Point) -> f32 {
        match sight {
            Sight::Far => {
                let distance_squared = (to - from).length_squared();
                distance_squared * distance_squared.sqrt() / (self.area * self.height(from).abs())
            }
            Sight::Triangle(triangle) => triangle.solid_angle().recip(),
            Sight::Rectangle(rectangle) => rectangle.solid_angle().recip(),
        }
    }

    /// The density per solid angle with which [`Patch::sample`] gives the point `to`.
    #[inline]
    pub fn pdf(&self, from: Point, to: Point) -> f32 {
        self.density(&self.sight(from), from, to)
    }

    /// A place for [`Patch::at`], and its density per solid angle.
    #[inline(always)]
    pub fn sample(&self, from: Point, random: Vec2) -> (Vec2, f32) {
        let sight = self.sight(from);
        let along = match &sight {
            Sight::Far if self.outline == Outline::Rectangle => random,
            // Heitz, "A Low-Distortion Map Between Triangle and Square" (2019).
            Sight::Far => random - 0.5 * random.min_element(),
            Sight::Rectangle(rectangle) => rectangle.sample(random),
            Sight::Triangle(triangle) => {
                let (direction, offset, [x, y]) =
                    (triangle.sample(random), from - self.corner, self.edges);
                let along =
                    Vec2::new(offset.cross(y).dot(direction), x.cross(offset).dot(direction));
                let along = (along / x.cross(y).dot(direction)).max(Vec2::ZERO);
                along / along.element_sum().max(1.0)
            }
        };
        (along, self.density(&sight, from, self.at(along)))
    }
}
