//! The way of rays to the surfaces where they scatter, and the light that they meet on the way.

use lobes::{Scattering, Situation};
use scene_core::lobe::Lobes;
use scene_core::{Color, Ray, RayKind};

use super::vertex::Vertex;
use super::wave::{Arrivals, Harvest, Leg, Vertices};
use super::{Path, Scratch, Tracer, Visit, mis_weight};
use crate::sampling::widest;
use crate::world::Probe;

/// A ray ends after passing through this many transparent surfaces.
pub(super) const MOST_CROSSINGS: u32 = 1024;
/// The fork of a path's sampler that decides whether it passes through.
const CROSSING: u32 = 1 << 20;

impl<'a> Tracer<'a> {
    /// Traces `legs`, gathers what shines along them, and lists the `vertices` where they scatter.
    pub(super) fn follow(
        &self,
        legs: &[Leg<'a>],
        arrivals: &mut Arrivals<'a>,
        vertices: &mut Vertices<'a>,
        harvest: &mut Harvest<'a>,
    ) {
        let Arrivals { hits, visits, scratch } = arrivals;
        let contents = self.setup.contents;
        self.rays.update(|rays| rays + legs.len() as u64);
        let probe = |leg: &Leg| Probe::new(leg.ray, leg.path.moment, f32::INFINITY);
        hits.clear();
        hits.extend(legs.iter().map(|leg| contents.world.intersect(&probe(leg))));

        visits.clear();
        visits.reserve(legs.len());
        vertices.list.clear();
        vertices.list.reserve(legs.len());
        if vertices.scatterings.len() < legs.len() {
            vertices.scatterings.resize_with(legs.len().next_power_of_two(), Scattering::new);
        }
        widest(
            #[inline(always)]
            || {
                let has_hittable = contents.lights.tree.has_hittable();
                for (index, (leg, hit)) in legs.iter().zip(hits).enumerate() {
                    let Some(hit) = hit else {
                        harvest.trail.reach(leg.step, f32::INFINITY);
                        harvest.shine_on(leg, self.lamps_on_leg(leg, f32::INFINITY));
                        continue;
                    };
                    let twins = self.settle(&leg.ray, hit, leg.layer, &leg.path);
                    let end = leg.distance + hit.distance;
                    harvest.trail.reach(leg.step, end);
                    let matters = self.matters(leg, hit.holder);
                    let meets_lamps = has_hittable && leg.layer == 0;
                    if !(matters || meets_lamps) {
                        continue;
                    }
                    // A visit is large, so it is finished where it lies.
                    let surface = contents.world.surface(hit, leg.path.moment);
                    let visit = Visit { twins, ..Visit::new(surface, -leg.ray.direction, end) };
                    let (_, visit) = visits.push_mut((index, visit));
                    visit.surface.refine(&leg.ray, hit.distance);
                    // A lamp that lies in the surface is met before it.
                    if meets_lamps {
                        harvest.shine_on(leg, self.lamps_on_leg(leg, visit.far_side(&leg.ray)));
                    }
                    if !matters {
                        visits.pop();
                    }
                }
                for (index, visit) in &*visits {
                    let leg = &legs[*index];
                    if let Some(color) = self.plain_color(visit, &leg.path) {
                        self.meet_plain(leg, visit, color, vertices, harvest);
                        continue;
                    }
                    self.shade(visit, &leg.path, scratch);
                    if leg.path.kind == RayKind::Camera {
                        self.cover(visit, &leg.path, scratch, harvest);
                    }
                    self.meet(leg, visit, scratch, vertices, harvest);
                }
            },
        );
    }

    /// The last ray of a path needs only the surfaces that shine or let light through.
    #[inline(always)]
    fn matters(&self, leg: &Leg, holder: u32) -> bool {
        let path = &leg.path;
        self.rays_left(path) > 0
            || path.kind == RayKind::Camera
            || path.wants_features
            || self.setup.contents.materials.of(holder).matte.is_none()
    }

    #[inline(never)]
    fn lamps_on_leg(&self, leg: &Leg, end: f32) -> Color {
        let from = if leg.crossings == 0 { leg.ray.origin } else { leg.origin.receiver.point };
        let ray = Ray::new(from, leg.ray.direction);
        self.lamps_along(&ray, leg.distance..end, &leg.path, leg.origin.if_lit())
    }

    /// The colour of a plain diffuse surface, if nothing else is wanted of it.
    #[inline(always)]
    fn plain_color(&self, visit: &Visit, path: &Path) -> Option<Color> {
        let finish = self.setup.contents.materials.of(visit.surface.holder);
        let is_plain = (visit.is_front | finish.is_two_sided)
            && !path.wants_features
            && self.setup.shaders.is_empty();
        finish.matte.filter(|_| is_plain)
    }

    #[inline(always)]
    fn meet_plain(
        &self,
        leg: &Leg<'a>,
        visit: &Visit,
        color: Color,
        vertices: &mut Vertices<'a>,
        harvest: &mut Harvest<'a>,
    ) {
        let path = &leg.path;
        if path.kind == RayKind::Camera {
            harvest.outcomes[usize::from(path.task)].coverage += path.throughput.average();
        }
        if self.rays_left(path) > 0 && !color.is_black() {
            let scattering = &mut vertices.scatterings[vertices.list.len()];
            scattering.prepare_diffuse(visit.normal, color);
            let finish = self.setup.contents.materials.of(visit.surface.holder);
            vertices.list.push(Vertex::new(visit, finish, scattering, *path, leg.step));
        }
    }

    #[inline(always)]
    fn meet(
        &self,
        leg: &Leg<'a>,
        visit: &Visit,
        Scratch { lobes, passed, .. }: &Scratch,
        vertices: &mut Vertices<'a>,
        harvest: &mut Harvest<'a>,
    ) {
        if !(lobes.emitted() + lobes.shown()).is_black() {
            harvest.shine_on(leg, self.glow(leg, visit, lobes));
        }
        let mut path = leg.path;
        if path.wants_features && path.kind == RayKind::Camera && leg.crossings == 0 {
            harvest.outcomes[usize::from(path.task)].normal = self.solid_normal(leg, visit, lobes);
        }
        if !passed.is_black() {
            let Some(weight) = harvest.cross(leg, visit, lobes, *passed) else { return };
            path.throughput *= weight;
        }
        let goes_on = !lobes.is_empty() && self.rays_left(&path) > 0;
        if !(goes_on || path.wants_features) {
            return;
        }
        let scattering = &mut vertices.scatterings[vertices.list.len()];
        let finish = self.setup.contents.materials.of(visit.surface.holder);
        let situation = Situation::new(visit.view)
            .with_horizon(finish.fits_normals.then_some(visit.normal))
            .with_panes_passed(finish.traits.is_transparent());
        scattering.prepare_in(lobes, &situation);
        if path.wants_features {
            harvest.outcomes[path.task as usize].note_surface(&path, lobes, scattering);
        }
        if goes_on && !scattering.is_empty() {
            vertices.list.push(Vertex::new(visit, finish, scattering, path, leg.step));
        }
    }

    /// What a surface sends along a ray by itself, weighted against sampling it as a light.
    #[inline(never)]
    fn glow(&self, leg: &Leg, visit: &Visit, lobes: &Lobes) -> Color {
        let origin = leg.origin.if_lit().filter(|_| !lobes.emitted().is_black());
        let weight = origin.map_or(1.0, |origin| {
            mis_weight(origin.pdf, self.surface_pdf(origin, visit, leg.path.moment))
        });
        lobes.shown() + lobes.emitted() * weight
    }
}

impl<'a> Harvest<'a> {
    #[inline(always)]
    fn shine_on(&mut self, leg: &Leg, light: Color) {
        self.outcomes[leg.path.task as usize].add(leg.path.depth, leg.path.throughput * light);
        self.trail.shine(leg.step, light);
    }

    /// Lets a ray through a transparent surface, which is not a bounce, or else gives the weight
    /// with which it scatters there.
    #[inline(never)]
    fn cross(
        &mut self,
        leg: &Leg<'a>,
        visit: &Visit,
        lobes: &Lobes,
        transparency: Color,
    ) -> Option<f32> {
        let chance = if lobes.is_empty() { 1.0 } else { transparency.average().clamp(0.02, 0.98) };
        if chance < 1.0 && leg.path.sampler.fork(CROSSING + leg.crossings).number() >= chance {
            let weight = (1.0 - chance).recip();
            self.trail.carry(leg.step, Color::grey(weight));
            return Some(weight);
        }
        if leg.crossings + 1 < MOST_CROSSINGS {
            let weight = transparency / chance;
            self.trail.carry(leg.step, weight);
            let (ray, layer, distance) = visit.onward(&leg.ray, leg.layer, leg.distance);
            self.next.push(Leg {
                path: Path { throughput: leg.path.throughput * weight, ..leg.path },
                ray,
                layer,
                distance,
                crossings: leg.crossings + 1,
                ..*leg
            });
        }
        None
    }
}
