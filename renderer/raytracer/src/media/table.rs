//! [`Media`]: what fills each material and the scene.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use scene_core::view::RenderView;
use scene_core::{
    Bounds, Coefficients, Color, Error, Head, Host, Medium, Point, Ref, Result, State, Transform,
    Vec2, Vec3,
};

use super::majorants::MajorantGrid;
use super::phase::{MOST_ANISOTROPY, PhaseTable};
use crate::lights::Lights;

/// The cells of all the scene's majorant grids, and the most along one side of each kind.
const ALL_CELLS: f32 = (1 << 19) as f32;
const MOST_BOUNDED: f32 = 64.0;
const MOST_PROBED: f32 = 32.0;

pub(crate) struct Interior {
    pub medium: Ref<dyn Medium>,
    /// Its coefficients, if it is homogeneous.
    pub uniform: Option<Coefficients>,
    pub phase: Option<PhaseTable>,
}

#[derive(Default)]
pub(crate) struct Media {
    /// By material, and then the scene's.
    interiors: Vec<Option<Interior>>,
    /// By material: whether no light can lie within its bodies.
    holds_no_light: Vec<bool>,
    /// By holder, and then the scene's. Empty if all media are homogeneous.
    grids: Vec<Option<Arc<MajorantGrid>>>,
    /// The box that the scene's medium fills, and the number that stands for its holder.
    pub atmosphere: Option<(Bounds, u32)>,
    /// Around all bodies.
    bounds: Bounds,
}

/// `coefficients` with nothing negative.
#[inline(always)]
pub(crate) fn sanitized(coefficients: Coefficients) -> Coefficients {
    let positive = |color: Color| color.map(|channel| if channel > 0.0 { channel } else { 0.0 });
    Coefficients::new(positive(coefficients.absorption), positive(coefficients.scattering))
        .with_emission(positive(coefficients.emission))
        .with_anisotropy(coefficients.anisotropy.clamp(-MOST_ANISOTROPY, MOST_ANISOTROPY))
}

/// Runs a medium's code, and names it if that fails.
fn guarded<T>(medium: &Ref<dyn Medium>, ask: impl FnOnce() -> Result<T>) -> Result<T> {
    let answer =
        catch_unwind(AssertUnwindSafe(ask)).unwrap_or_else(|it| Err(Error::from_panic(&*it)));
    let block = medium.instance();
    answer.map_err(|error| error.with_block(block).with_place(block.place().cloned()))
}

impl Interior {
    fn new(medium: &Ref<dyn Medium>) -> Result<Self> {
        guarded(medium, || {
            let ask = || {
                State::detached(Head::default(), |state| medium.coefficients(state, Point::ORIGIN))
            };
            let uniform =
                (medium.is_homogeneous() && medium.bounds().is_none()).then(ask).transpose()?;
            if uniform.is_some_and(|it| !it.is_finite()) {
                return Err(Error::invalid("gave NaN or an infinite number"));
            }
            let phase = PhaseTable::new(&**medium)?;
            Ok(Self { medium: medium.clone(), uniform: uniform.map(sanitized), phase })
        })
    }
}

/// Whether a ball reaches into `bounds` or lies under them, where water with an open surface is.
fn reaches(bounds: &Bounds, center: Point, radius: f32) -> bool {
    let below = (bounds.min - center).with_y(0.0);
    !bounds.is_empty() && below.max(center - bounds.max).max(Vec3::ZERO).length() <= radius
}

impl Media {
    /// `bodies` says which holders are bodies.
    pub fn new(view: &RenderView, bodies: &[bool], lights: &Lights) -> Result<Self> {
        let filling = view.snapshot().settings().medium();
        if bodies.is_empty() && filling.is_none() {
            return Ok(Self::default());
        }
        let media = view.materials().iter().map(|material| material.interior()).chain([filling]);
        let interiors = media.map(|medium| medium.map(Interior::new).transpose());
        let mut boxes = vec![Bounds::EMPTY; view.materials().len()];
        for (holder, _) in view.holders().zip(bodies).filter(|(_, is_body)| **is_body) {
            let all = &mut boxes[holder.material_index().unwrap_or_default()];
            *all = all.union(holder.bounds());
        }
        let holds_no_light = |bounds: &Bounds| {
            lights.all_cast_shadows()
                && !lights.tree.lamps().any(|lamp| reaches(bounds, lamp.center, lamp.radius))
        };
        let mut media = Self {
            interiors: interiors.collect::<Result<_>>()?,
            holds_no_light: boxes.iter().map(holds_no_light).collect(),
            grids: Vec::new(),
            atmosphere: filling.map(|_| (atmosphere(view, lights), view.holders().len() as u32)),
            bounds: boxes.into_iter().fold(Bounds::EMPTY, Bounds::union),
        };
        media.grids = media.majorant_grids(view, bodies)?;
        Ok(media)
    }

    fn majorant_grids(
        &self,
        view: &RenderView,
        bodies: &[bool],
    ) -> Result<Vec<Option<Arc<MajorantGrid>>>> {
        let varying =
            |material: usize| self.interiors[material].as_ref().filter(|it| it.uniform.is_none());
        let placed = view.holders().zip(bodies).filter(|(_, is_body)| **is_body).filter_map(
            |(holder, _)| {
                let (interior, original) = (varying(holder.material_index()?)?, holder.original());
                Some((holder.index(), interior, holder.transform(), original.bounds()))
            },
        );
        let of_scene = self.atmosphere.zip(varying(view.materials().len()));
        let of_scene =
            of_scene.map(|((bounds, at), it)| (at as usize, it, Transform::IDENTITY, bounds));
        let placed: Vec<_> = placed.chain(of_scene).collect();
        let mut grids = vec![None; if placed.is_empty() { 0 } else { view.holders().len() + 1 }];
        let (mut shared, side) =
            (HashMap::new(), (ALL_CELLS / placed.len() as f32).cbrt().max(1.0));
        let seconds = view.shutter().open() as f32;
        for (holder, Interior { medium, .. }, to_world, around) in placed {
            grids[holder] = guarded(medium, || {
                let bounds = medium.bounds().unwrap_or(around);
                if bounds.size().min_element() <= 0.0 || !bounds.size().is_finite() {
                    return Ok(None);
                }
                let span = bounds.transformed(&to_world).size().length();
                // A medium's own bounds hold wherever it is placed, but its shaders may not.
                let corners = [bounds.min, bounds.max].map(|it| it.to_array().map(f32::to_bits));
                let bounded =
                    shared.entry((medium.instance().serial(), corners)).or_insert_with(|| {
                        let sizes = (span, (4.0 * side).min(MOST_BOUNDED));
                        let majorant =
                            |region| medium.majorant(region).filter(Coefficients::is_finite);
                        MajorantGrid::bounded(bounds, sizes, |region| {
                            majorant(region).map(sanitized)
                        })
                        .map(Arc::new)
                    });
                let probe = |point| probe(medium, &Placed(to_world), point, seconds);
                let probed =
                    || Arc::new(MajorantGrid::probed(bounds, (span, side.min(MOST_PROBED)), probe));
                Ok(Some(bounded.clone().unwrap_or_else(probed)))
            })?;
        }
        Ok(grids)
    }

    pub fn are_in_use(&self) -> bool {
        !self.interiors.is_empty()
    }

    #[inline(always)]
    pub fn interior(&self, material: u32) -> Option<&Interior> {
        self.interiors[material as usize].as_ref()
    }

    #[inline(always)]
    pub fn grid(&self, holder: u32) -> Option<&MajorantGrid> {
        self.grids[holder as usize].as_deref()
    }

    #[inline(always)]
    pub fn holds_no_light(&self, material: u32) -> bool {
        self.holds_no_light[material as usize]
    }

    /// False if a point is surely in no body.
    #[inline]
    pub fn may_hold(&self, point: Point) -> bool {
        reaches(&self.bounds, point, 0.0)
    }
}

/// A little more than the box around all shapes, lamps and cameras.
fn atmosphere(view: &RenderView, lights: &Lights) -> Bounds {
    let cameras =
        view.cameras().flat_map(|it| it.transform_keys()).map(|it| it.translation().into());
    let bounds = Bounds::around(cameras).union(view.bounds()).union(lights.tree.bounds());
    let margin =
        Vec3::splat(0.01 * bounds.size().min_element() + 1e-4 * bounds.size().max_element());
    Bounds { min: bounds.min - margin, max: bounds.max + margin }
}

struct Placed(Transform);

impl Host for Placed {
    fn object_to_world(&self) -> Transform {
        self.0
    }
}

/// What fails here fails again in the render, which names it.
fn probe(medium: &Ref<dyn Medium>, placed: &Placed, point: Point, seconds: f32) -> Coefficients {
    let mut head = Head::new(placed.0.point(point), Vec3::Z, Vec2::ZERO);
    head.time = seconds;
    let state = State::new(head, placed);
    let found = state.guard(medium.instance(), || medium.coefficients(&state, point));
    found.ok().filter(Coefficients::is_finite).map_or(Coefficients::EMPTY, sanitized)
}
