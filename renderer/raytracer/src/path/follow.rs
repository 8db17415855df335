//! A ray's way to the surface where it scatters, and the light that it meets on the way.

use scene_core::{Color, Ray, RayKind};

use super::{Features, Found, Origin, Path, Scratch, Tracer, Visit, mis_weight};

/// A ray ends after passing through this many transparent surfaces.
pub(super) const MOST_CROSSINGS: u32 = 1024;
/// The fork of a path's sampler that decides whether it passes through.
const CROSSING: u32 = 1 << 20;

impl Tracer<'_> {
    /// The light that comes back along `ray`. Passing through a surface is not a bounce.
    pub(super) fn follow(&self, ray: Ray, path: &Path, origin: Option<&Origin>) -> Found {
        self.with_scratch(
            #[inline(always)]
            |scratch| self.follow_in(scratch, ray, path, origin),
        )
    }

    #[inline(always)]
    fn follow_in(
        &self,
        scratch: &mut Scratch,
        first: Ray,
        path: &Path,
        origin: Option<&Origin>,
    ) -> Found {
        let (world, lights) = (&self.setup.contents.world, &self.setup.contents.lights);
        let (mut ray, mut carried, mut distance) = (first, Color::WHITE, 0.0);
        let mut emitted = Color::BLACK;
        for crossing in 0..MOST_CROSSINGS {
            self.rays.update(|rays| rays + 1);
            let hit = world.intersect(&ray, self.moment.get(), f32::INFINITY);
            let reach = hit.as_ref().map_or(f32::INFINITY, |hit| hit.distance);
            if hit.is_none() || lights.tree.has_hittable() {
                emitted +=
                    carried * self.lamps_along(&first, distance..distance + reach, path, origin);
            }
            distance += reach;
            let Some(hit) = hit else { break };

            let visit = Visit::new(self, &hit, -ray.direction, distance);
            self.shade(&visit, path, scratch);
            let lobes = &scratch.lobes;
            emitted += carried * lobes.shown();
            if !lobes.emitted().is_black() {
                let weight = origin
                    .map_or(1.0, |origin| mis_weight(origin.pdf, self.surface_pdf(origin, &visit)));
                emitted += carried * lobes.emitted() * weight;
            }
            let transparency = lobes.transparency();
            if path.kind == RayKind::Camera {
                self.cover(
                    &visit,
                    path,
                    scratch,
                    carried.average() * (1.0 - transparency.average()).max(0.0),
                );
            }
            let scatters = !scratch.lobes.is_empty();
            if !transparency.is_black() {
                let chance = if scatters { transparency.average().clamp(0.02, 0.98) } else { 1.0 };
                if !scatters || path.sampler.fork(CROSSING + crossing).number() < chance {
                    carried *= transparency / chance;
                    ray = visit.surface.spawn(ray.direction);
                    continue;
                }
                carried *= (1.0 - chance).recip();
            }
            let goes_on = scatters && path.depth + 1 < self.setup.max_depth;
            if goes_on || path.wants_features {
                scratch.scattering.prepare(&scratch.lobes, visit.view);
            }
            if path.wants_features {
                let albedo = path.throughput
                    * carried
                    * (scratch.scattering.albedo() + scratch.lobes.shown());
                let normal = scratch.lobes.iter().last().map_or(visit.normal, |lobe| lobe.normal());
                self.features.set(Features { albedo, normal });
            }
            if !goes_on {
                break;
            }
            let path = Path {
                throughput: path.throughput * carried,
                travelled: path.travelled + distance,
                ..*path
            };
            let found = self.scatter(&visit, &scratch.scattering, &path);
            return Found {
                emitted,
                direct: carried * found.direct,
                indirect: carried * found.indirect,
                smoothed: emitted.average() + carried.average() * found.smoothed,
                distance: distance + found.distance,
            };
        }
        Found { emitted, smoothed: emitted.average(), distance, ..Found::default() }
    }
}
