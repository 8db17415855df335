//! The rays that vertices scatter, by their BSDF or by the guide's advice.

use scene_core::{Color, Ray, RayKind, Vec2, Vec3};

use super::tries::{Tries, Try};
use super::vertex::{Attempt, MATTE};
use super::wave::{Harvest, Leg, Vertices};
use super::{Path, Tracer};
use crate::sampling::{reuse, widest};
use crate::sieve::Sieve;
use crate::world::World;

#[derive(Clone, Copy, Default)]
pub(super) struct Bounce {
    pub direction: Vec3,
    /// The BSDF times the cosine. For a mirror-like bounce, the weight.
    value: Color,
    /// Zero for a mirror-like bounce.
    pub bsdf_pdf: f32,
    /// The relative index of refraction that a mirror-like bounce crosses.
    eta: f32,
    vertex: u16,
    pub number: u16,
    is_delta: bool,
    is_rough: bool,
}

#[derive(Default)]
pub(super) struct Bounces {
    guided: Sieve<Try>,
    unguided: Sieve<Try>,
    list: Sieve<Bounce>,
}

impl<'a> Tracer<'a> {
    pub(super) fn scatter(
        &self,
        vertices: &Vertices<'a>,
        tries: &mut Tries,
        bounces: &mut Bounces,
        harvest: &mut Harvest<'a>,
    ) {
        widest(
            #[inline(always)]
            || {
                let tries = tries.draw(&vertices.list, Attempt::Ray);
                harvest.make_up(&vertices.list, tries, Attempt::Ray);
                bounces.guided.restart(tries.len());
                bounces.unguided.restart(tries.len());
                bounces.list.restart(tries.len());
                for &attempt in tries {
                    let vertex = &vertices.list[usize::from(attempt.vertex)];
                    let is_guided = attempt.random[0] < vertex.share;
                    bounces.guided.offer(attempt, is_guided);
                    bounces.unguided.offer(attempt, !is_guided);
                    harvest.trail.try_ray(vertex.step, attempt.number == 0);
                }
                bounces.draw_guided(vertices);
                bounces.draw_unguided(vertices);
                for bounce in &*bounces.list {
                    harvest.send(bounce, vertices, &self.setup.contents.world);
                }
            },
        );
        for (vertex, scattering) in vertices.list.iter().zip(&vertices.scatterings) {
            self.check_bsdf(vertex, scattering);
        }
    }
}

impl Bounces {
    #[inline(always)]
    fn draw_guided(&mut self, vertices: &Vertices) {
        for &Try { random: [x, y, _], vertex: index, number } in &*self.guided {
            let (vertex, scattering) =
                (&vertices.list[usize::from(index)], &vertices.scatterings[usize::from(index)]);
            let (Some(advice), random) = (vertex.advice, Vec2::new(reuse(x, 0.0, vertex.share), y))
            else {
                continue;
            };
            let Some(direction) = advice.sample(vertex.point(), random) else { continue };
            let eval = scattering.eval(direction);
            let bounce = Bounce {
                direction,
                value: eval.value,
                bsdf_pdf: eval.pdf,
                eta: 1.0,
                is_delta: false,
                vertex: index,
                number,
                is_rough: !vertex.is_glossy,
            };
            self.list
                .offer(bounce, (eval.value.average() > 0.0) & vertex.is_open_towards(direction));
        }
    }

    #[inline(always)]
    fn draw_unguided(&mut self, vertices: &Vertices) {
        for &Try { random: [x, y, choice], vertex, number } in &*self.unguided {
            let share = vertices.list[usize::from(vertex)].share;
            let random = Vec2::new(reuse(x, share, 1.0 - share), y);
            let Some(sample) = vertices.scatterings[usize::from(vertex)].sample(choice, random)
            else {
                continue;
            };
            let (scale, bsdf_pdf) = match sample.is_delta {
                true => ((1.0 - share).recip(), 0.0),
                false => (sample.pdf, sample.pdf),
            };
            let (direction, value) = (sample.direction, sample.weight * scale);
            let is_rough = !sample.is_delta && sample.roughness >= MATTE;
            let bounce = Bounce {
                direction,
                value,
                bsdf_pdf,
                eta: sample.eta,
                vertex,
                number,
                is_delta: sample.is_delta,
                is_rough,
            };
            let is_open = vertices.list[usize::from(vertex)].is_open_towards(direction);
            self.list.offer(bounce, (value.average() > 0.0) & is_open);
        }
    }
}

impl<'a> Harvest<'a> {
    #[inline(always)]
    fn send(&mut self, bounce: &Bounce, vertices: &Vertices<'a>, world: &World) {
        let index = usize::from(bounce.vertex);
        let (vertex, mut weight, mut pdf) = (&vertices.list[index], bounce.value, 0.0);
        if !bounce.is_delta {
            pdf = vertex.pdf(bounce.direction, bounce.bsdf_pdf).max(f32::MIN_POSITIVE);
            weight *= pdf.recip();
        }
        let (path, count) = (&vertex.path, vertex.quota(Attempt::Ray).count);
        let path = Path {
            sampler: vertex.sampler(Attempt::Ray, bounce.number),
            throughput: path.throughput * weight * count.recip(),
            branches: path.branches * count.max(1.0),
            depth: path.depth + 1,
            kind: if bounce.is_rough { RayKind::Diffuse } else { RayKind::Specular },
            wants_features: path.wants_features
                && !vertices.scatterings[index].has_smooth()
                && bounce.number == 0,
            ..*path
        };
        if path.wants_features {
            self.outcomes[usize::from(path.task)].note_bounce(&path, bounce.eta);
        }
        let start = vertex.departure.start(world, bounce.direction, path.moment);
        self.next.push(Leg {
            path,
            ray: Ray::new(start.point, bounce.direction),
            layer: start.layer,
            origin: vertex.origin(pdf),
            distance: 0.0,
            crossings: 0,
            step: self.trail.branch(vertex.step, bounce, weight, pdf),
        });
    }
}
