//! The Geometry and Wireframe nodes.

use scene_core::prelude::*;

use super::spaces::{pixel_width, radial_tangent};

/// A fact about the surface. Vectors are in world space, and normals on the viewer's side.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Output {
    /// The point.
    Position,
    /// The shading normal.
    Normal,
    /// The way round the object's Z axis, or along a curve.
    Tangent,
    /// The normal of the face itself.
    TrueNormal,
    /// The way to the viewer.
    Incoming,
    /// The weights of a triangle's first two corners.
    Parametric,
    /// 1 where the back is seen.
    Backfacing,
    /// The object's origin.
    Location,
}

/// The surface at the shading point.
#[derive(Configurable)]
#[block(name = "cycles_geometry", role = Shader<Vec3>)]
struct GeometryInfo {
    /// The fact that it gives.
    output: Output,
}

impl Shader<Vec3> for GeometryInfo {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        Ok(match self.output {
            Output::Position => state.point().to_vec(),
            Output::Normal => state.normal(),
            Output::Tangent if state.triangle().is_some() => radial_tangent(state, 2),
            Output::Tangent => state.tangents("").dpdu.normalize_or_zero(),
            Output::TrueNormal => state.geometric_normal(),
            Output::Incoming => state.view(),
            Output::Parametric => state.triangle().map_or(Vec3::ZERO, |corners| {
                let [a, b, c] = corners.map(|corner| corner - state.point());
                let areas = Vec3::from([b.cross(c), c.cross(a), a.cross(b)].map(Vec3::length));
                areas.with_z(0.0) / areas.element_sum().max(f32::MIN_POSITIVE)
            }),
            Output::Backfacing => Vec3::splat((!state.is_front()).into()),
            Output::Location => state.object_to_world().translation(),
        })
    }
}

/// 1 near the edges of each triangle, and 0 elsewhere.
#[derive(Configurable)]
#[block(name = "cycles_wireframe", role = Shader<f32>)]
struct Wireframe {
    /// The width of a line.
    #[param(default = 0.01)]
    size: Input<f32>,
    /// Whether that is in pixels, and not in metres.
    use_pixel_size: bool,
}

impl Shader<f32> for Wireframe {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        let Some([a, b, c]) = state.triangle() else { return Ok(0.0) };
        let width = self.size.eval(state)?.abs()
            * if self.use_pixel_size { pixel_width(state) } else { 1.0 };
        let distance = |(from, to): (Point, Point)| {
            (state.point() - from).cross((to - from).normalize_or_zero()).length()
        };
        Ok([(a, b), (b, c), (c, a)].into_iter().any(|edge| distance(edge) < 0.5 * width).into())
    }
}
