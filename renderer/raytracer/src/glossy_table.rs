//! The BSDF of a uniform glossy surface at every angle of view, so that its shader need not run.

use lobes::{Glossy, SurfaceBsdf};
use scene_core::glam::Vec3A;
use scene_core::lobe::Lobes;
use scene_core::{Color, Head, Point, State, SurfacePort, Vec2, Vec3};

/// Steps along the square root of the cosine. The energy tables of `lobes` have a fourth as many.
const STEPS: usize = 124;
/// A surface keeps its shader if blending two steps is wrong by more than this.
const TOLERANCE: f32 = 1e-3;

pub(crate) struct GlossyTable {
    /// All that does not depend on the view.
    head_on: Glossy,
    /// The four colours that do.
    rows: [[Vec3A; 4]; STEPS + 1],
}

fn row_of(glossy: &Glossy) -> [Vec3A; 4] {
    [glossy.tint, glossy.reflection_albedo, glossy.base, glossy.base_albedo]
        .map(|color| color.to_array().into())
}

impl GlossyTable {
    /// A view that grazes more than this is left to the shader.
    pub const LEAST_COSINE: f32 = 1e-3;

    /// `None` unless the surface does nothing but scatter as a [`Glossy`].
    pub fn new(surface: &SurfacePort) -> Option<Box<Self>> {
        let (mut lobes, mut bsdf) = (Box::<Lobes>::default(), Box::<SurfaceBsdf>::default());
        State::detached(Head::new(Point::ORIGIN, Vec3::Z, Vec2::ZERO), |state| {
            surface.scatter(state, &mut lobes)
        })
        .ok()?;
        if !(lobes.emitted() + lobes.shown() + lobes.transparency()).is_black() {
            return None;
        }
        let cosine_at = |step: f32| (step / STEPS as f32).powi(2).max(2e-4);
        let mut seen_at = |cosine: f32| {
            bsdf.prepare(&lobes, Vec3::new((1.0 - cosine * cosine).sqrt(), 0.0, cosine));
            bsdf.as_glossy(Vec3::Z)
        };
        let mut table =
            Box::new(Self { head_on: seen_at(1.0)?, rows: [[Vec3A::ZERO; 4]; STEPS + 1] });
        for (step, row) in table.rows.iter_mut().enumerate() {
            *row = row_of(&seen_at(cosine_at(step as f32))?);
        }
        let halfway = (0..STEPS).map(|step| cosine_at(step as f32 + 0.5));
        for cosine in halfway.filter(|&cosine| cosine >= Self::LEAST_COSINE) {
            let (blended, exact) = (row_of(&table.at(cosine)), row_of(&seen_at(cosine)?));
            blended
                .iter()
                .zip(exact)
                .all(|(blended, exact)| blended.abs_diff_eq(exact, TOLERANCE))
                .then_some(())?;
        }
        Some(table)
    }

    /// Seen at this `cosine` to the normal.
    #[inline(always)]
    pub fn at(&self, cosine: f32) -> Glossy {
        let position = cosine.sqrt() * STEPS as f32;
        let step = (position as u32 as usize).min(STEPS - 1);
        let (from, to, share) = (&self.rows[step], &self.rows[step + 1], position - step as f32);
        let blend = |part: usize| Color::from(from[part].lerp(to[part], share).to_array());
        let mut glossy = self.head_on;
        (glossy.tint, glossy.reflection_albedo, glossy.base, glossy.base_albedo) =
            (blend(0), blend(1), blend(2), blend(3));
        glossy
    }
}
