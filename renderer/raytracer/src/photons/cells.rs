//! The cells in which photons and the points of paths meet.
//!
//! A point merges with the photons of its own cube, so it takes one look in one table. The grid is
//! shifted at random for each sample, which makes that a tent filter in the mean. Cubes grow with the
//! distance from the camera, in powers of two, and so look about equally wide.

use scene_core::glam::DVec3;
use scene_core::{Point, Vec2, Vec3};

use super::strand::Strand;
use crate::sampling::{Sampler, mix};
use crate::simd::*;
use crate::world::{Cone, Hit, Place, SurfaceCoords, World};

/// The width in pixels of the first sample's cells.
const FIRST_WIDTH: f32 = 2.5;
/// It shrinks by this power of the samples, which balances blur and noise (Knaus and Zwicker 2011).
const SHRINKING: f32 = 1.0 / 6.0;
/// The spans that the shutter is cut into at first, if anything moves.
const FIRST_SPANS: f32 = 4.0;
/// A cell in a medium is so many levels larger, since a volume holds fewer photons.
const MEDIUM_LEVELS: u32 = 1;
const TOP_LEVEL: u32 = 24;

/// What the size of cells follows from: how wide a pixel is at each distance from the camera.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    pub eye: Point,
    /// At the camera, and how much that grows with distance.
    pub width: f32,
    pub spread: f32,
    /// Little that is in view is nearer than this, so nearer cells are no smaller.
    pub near: f32,
    /// Whether anything changes while the shutter is open.
    pub has_motion: bool,
}

impl Footprint {
    pub fn pixel_at(&self, point: Point) -> f32 {
        self.width + self.spread * point.distance(self.eye)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub key: u64,
    /// What the power of its photons is spread over: an area or a volume, times a share of the shutter.
    pub measure: f32,
    /// Set if it is a piece of a curve, and no cube.
    pub strand: Option<Strand>,
}

pub(crate) struct CellGrid {
    footprint: Footprint,
    /// The width of the smallest cells.
    width: f32,
    /// The grid's random offset, in smallest cells.
    shift: DVec3,
    /// That of the pieces of curves, in lengths of one.
    stagger: f32,
    /// The level at a distance `d`, in smallest cells, is `log2(growth[0] + growth[1] * d)`.
    growth: [f64; 2],
    spans: f32,
    /// How many of the footprint's pixels a cell is wide, in the mean.
    pixels: f32,
}

/// The mean area of a plane within the unit cube that holds one of its points.
fn mean_section(normal: Vec3) -> f32 {
    let sizes = normal.abs();
    let (a, c) = (sizes.max_element(), sizes.min_element());
    let b = (sizes.element_sum() - a - c).max(1e-4);
    let excess = (b + c - a).max(0.0);
    let tail = excess * (excess * excess / (b * c.max(1e-4))).powi(2) / 60.0;
    (1.0 - (b / 3.0 + c * c / b * (1.0 / 6.0 - c / (30.0 * b)) - tail) / a) / a
}

impl CellGrid {
    /// For a sample that comes after so many `samples` worth of work, with cells so many times `widened`.
    pub fn new(footprint: Footprint, sampler: Sampler, samples: f32, widened: f32) -> Self {
        let (shrunk, Footprint { width, spread, near, has_motion, .. }) =
            ((1.0 + samples).powf(-SHRINKING), footprint);
        let (pixels, jitter) = (FIRST_WIDTH * shrunk * widened, sampler.fork(0).number().exp2());
        // The widths at one place range over an octave, about the one that is wanted.
        let smallest = pixels * (width + spread * near) * jitter / 2f32.sqrt();
        let per_width = f64::from(pixels * 2f32.sqrt() / smallest);
        let within = sampler.pair().extend(sampler.number()).as_dvec3();
        let whole = [1, 2, 3].map(|axis| (sampler.fork(axis).number() * 4096.0).floor().into());
        let whole = DVec3::from(whole);
        Self {
            footprint,
            pixels,
            width: smallest,
            shift: within + whole,
            stagger: within.x as f32,
            growth: [width, spread * smallest].map(|it| f64::from(it) * per_width),
            spans: if has_motion { (FIRST_SPANS / shrunk).round() } else { 1.0 },
        }
    }

    pub fn footprint(&self) -> &Footprint {
        &self.footprint
    }

    #[inline(always)]
    fn level_at(&self, offset: DVec3) -> u32 {
        let wanted = self.growth[0] + self.growth[1] * offset.length();
        (wanted as u32).max(1).ilog2().min(TOP_LEVEL)
    }

    /// The key and the width of the cube around a point, in a `span` of the shutter.
    #[inline(always)]
    fn cube(&self, point: Point, span: u32, more_levels: u32) -> (u64, f32) {
        let offset = (point.to_vec().as_dvec3() - self.footprint.eye.to_vec().as_dvec3())
            * f64::from(self.width.recip());
        let smallest = (offset + self.shift).floor().to_array().map(|it| it as i64);
        // A cube goes by its middle, so that all its points agree on their level.
        let fits = |level: u32| {
            let shift = level + more_levels;
            let corner = DVec3::from(smallest.map(|it| (it >> shift << shift) as f64));
            let middle = corner + 0.5 * f64::from(1u32 << shift);
            self.level_at(middle - self.shift) >= level
        };
        let own = self.level_at(offset);
        let level = if fits(own + 1) { own + 1 } else { own - u32::from(!fits(own)) } + more_levels;
        let [x, y, z] = smallest.map(|it| (it >> level) as u64);
        let kind = u64::from(span) << 8 | u64::from(level << 2 | more_levels);
        (mix(mix(x << 32 ^ y & 0xffff_ffff, z), kind), self.width * (1u32 << level) as f32)
    }

    #[inline(always)]
    fn span(&self, time: f32) -> u32 {
        (time * self.spans) as u32
    }

    #[inline(always)]
    fn middle_of(&self, span: u32) -> f32 {
        (span as f32 + 0.5) / self.spans
    }

    /// A surface that moves is taken where it is in the middle of the span.
    #[inline(always)]
    pub fn on_surface(&self, world: &World, place: &Place) -> Cell {
        let (span, coords) = (self.span(place.time), &place.coords);
        if world.has_curves()
            && let Some(cone) = world.cone(coords.holder, coords.primitive, self.middle_of(span))
        {
            return self.on_curve(world, place, &cone);
        }
        let point = match self.spans > 1.0 && world.is_moving(place.coords.holder) {
            true => world.carried(place, self.middle_of(span)),
            false => place.point,
        };
        let (key, width) = self.cube(point, span, 0);
        Cell { key, measure: width * width / self.spans * mean_section(place.front), strand: None }
    }

    /// A segment is cut into pieces about as long as the cubes at its middle are wide.
    #[inline(never)]
    fn on_curve(&self, world: &World, place: &Place, cone: &Cone) -> Cell {
        let (span, SurfaceCoords { holder, primitive, weights }) =
            (self.span(place.time), place.coords);
        let center = Hit::on_triangle(holder, primitive, Vec2::new(0.5, 0.0));
        let center = world.surface(&center, self.middle_of(span)).point;
        let width = self.cube(center, span, 0).1;
        let count = cone.slant / width;
        // What is left over at the ends joins the pieces there.
        let last = (count - self.stagger - 1.0).floor().max(0.0);
        let piece = (weights.x * count - self.stagger).floor().clamp(0.0, last);
        let from = if piece > 0.0 { (piece + self.stagger) / count } else { 0.0 };
        let to = if piece < last { (piece + 1.0 + self.stagger) / count } else { 1.0 };
        let middle = 0.5 * (from + to);
        let segment = u64::from(holder) << 32 | u64::from(primitive);
        Cell {
            key: mix(mix(segment, piece as u64), span.into()),
            measure: cone.area_at(middle) * (to - from) / self.spans,
            strand: Some(Strand::new(cone, cone.radius_at(middle), width)),
        }
    }

    #[inline(always)]
    pub fn in_medium(&self, point: Point, time: f32) -> Cell {
        let (key, width) = self.cube(point, self.span(time), MEDIUM_LEVELS);
        Cell { key, measure: width * width * width / self.spans, strand: None }
    }

    /// About the area of the cells at a point. In a medium, it is that of a cell on a surface which is as
    /// likely to hold a photon.
    pub fn area_at(&self, point: Point, is_medium: bool) -> f32 {
        vectorized!(simd => self.areas_at(Vector::splat(simd, point), Mask::splat(simd, is_medium))[0])
    }

    /// [`Self::area_at`] in each lane.
    #[inline(always)]
    pub fn areas_at<S: Simd>(&self, point: Vector<S>, is_medium: Mask<S>) -> Float<S> {
        /// A guess at how many photons a ray would leave over the footprint's `near`.
        const PER_NEAR: f32 = 16.0;
        let Footprint { eye, width, spread, near, .. } = self.footprint;
        let distance = (point - Vector::splat(is_medium.token(), eye)).length().max(near);
        let width = (distance * spread + width) * self.pixels;
        let area = width * width * self.spans.recip();
        is_medium.select(area * width * (PER_NEAR * (1 << (3 * MEDIUM_LEVELS)) as f32 / near), area)
    }
}

#[test]
fn the_mean_section_is_that_of_shifted_cubes() {
    const COUNT: u32 = 1 << 14;
    for normal in [Vec3::Y, Vec3::ONE, Vec3::new(0.0, -1.0, 2.0), Vec3::new(0.9, 0.5, -0.7)] {
        let (across, along) = normal.normalize().any_orthonormal_pair();
        let shared = |index| {
            let Vec2 { x, y } = 4.0 * Sampler::new(0, index).pair() - 2.0;
            (1.0 - (across * x + along * y).abs()).max(Vec3::ZERO).element_product()
        };
        let measured = 16.0 * (0..COUNT).map(shared).sum::<f32>() / COUNT as f32;
        assert!((mean_section(normal.normalize()) - measured).abs() < 2e-3, "{normal}");
    }
}
