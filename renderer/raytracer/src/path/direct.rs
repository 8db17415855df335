//! The light that vertices take straight from the emitters.

use scene_core::{Color, Vec2, Vec3};

use super::tries::Tries;
use super::vertex::Attempt;
use super::wave::{Harvest, Vertices};
use super::{Tracer, mis_weight};
use crate::sampling::widest;
use crate::sieve::Sieve;
use crate::world::Probe;

/// Light that will reach a vertex unless something is in the way.
#[derive(Clone, Copy, Default)]
struct Shine {
    direction: Vec3,
    /// The estimate before shadows and before weighting against scattered rays.
    value: Color,
    /// Zero if no scattered ray can find this light.
    light_pdf: f32,
    bsdf_pdf: f32,
    vertex: u16,
    is_first: bool,
}

#[derive(Default)]
pub(super) struct Shines {
    list: Sieve<Shine>,
    /// The shadow ray of each.
    probes: Sieve<Probe>,
    /// The places of those that nothing opaque stops.
    unblocked: Sieve<u16>,
}

impl<'a> Tracer<'a> {
    pub(super) fn sample_lights(
        &self,
        vertices: &Vertices<'a>,
        tries: &mut Tries,
        shines: &mut Shines,
        harvest: &mut Harvest<'a>,
    ) {
        self.choose_lights(vertices, tries, shines, harvest);
        let Shines { list, probes, unblocked } = shines;
        unblocked.restart(list.len());
        for (index, (shine, probe)) in list.iter_mut().zip(&**probes).enumerate() {
            let passed = self.transmittance(probe, &vertices.list[usize::from(shine.vertex)].path);
            shine.value *= passed;
            unblocked.offer(index as u16, passed.average() > 0.0);
        }
        widest(
            #[inline(always)]
            || {
                for shine in unblocked.iter().map(|&index| &list[usize::from(index)]) {
                    let vertex = &vertices.list[usize::from(shine.vertex)];
                    let weight = match shine.light_pdf > 0.0 {
                        true => {
                            mis_weight(shine.light_pdf, vertex.pdf(shine.direction, shine.bsdf_pdf))
                        }
                        false => 1.0,
                    };
                    let (path, light) = (&vertex.path, shine.value * weight);
                    let share = path.throughput * vertex.quota(Attempt::Light).count.recip();
                    harvest.outcomes[path.task as usize].add(path.depth + 1, share * light);
                    harvest.trail.light(vertex.step, light, shine.is_first);
                }
            },
        );
    }

    fn choose_lights(
        &self,
        vertices: &Vertices<'a>,
        tries: &mut Tries,
        Shines { list, probes, .. }: &mut Shines,
        harvest: &mut Harvest<'a>,
    ) {
        widest(
            #[inline(always)]
            || {
                let world = &self.setup.contents.world;
                let tries = tries.draw(&vertices.list, Attempt::Light);
                harvest.make_up(&vertices.list, tries, Attempt::Light);
                list.restart(tries.len());
                probes.restart(tries.len());
                for attempt in tries {
                    let (index, is_first) = (usize::from(attempt.vertex), attempt.number == 0);
                    let (vertex, [x, y, choice]) = (&vertices.list[index], attempt.random);
                    let (origin, path) = (vertex.origin(0.0), &vertex.path);
                    let Some((group, probability, x)) = self.pick_group(&origin, x) else {
                        continue;
                    };
                    harvest.trail.try_light(vertex.step, is_first, group, probability);
                    let Some(candidate) =
                        self.candidate(group, &origin.receiver, choice, Vec2::new(x, y), path)
                    else {
                        continue;
                    };
                    let (direction, pdf) = (candidate.direction, candidate.pdf * probability);
                    let eval = vertices.scatterings[index].eval(direction);
                    let shine = Shine {
                        direction,
                        value: eval.value * candidate.radiance * pdf.recip(),
                        light_pdf: if candidate.is_hittable { pdf } else { 0.0 },
                        bsdf_pdf: eval.pdf,
                        vertex: attempt.vertex,
                        is_first,
                    };
                    let is_lit = (shine.value.average() > 0.0) & vertex.is_open_towards(direction);
                    // A ray that is not wanted points up, where its start costs least to find.
                    let heading = if is_lit { direction } else { vertex.normal };
                    let start = vertex.departure.start(world, heading, path.moment);
                    list.offer(shine, is_lit);
                    probes.offer(candidate.probe(start.point, path), is_lit);
                }
                if harvest.trail.is_recording() {
                    for shine in &**list {
                        harvest.trail.cast_shadow(vertices.list[usize::from(shine.vertex)].step);
                    }
                }
            },
        );
    }
}
