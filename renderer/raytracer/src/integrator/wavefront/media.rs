//! What becomes of one ray in a medium or under a surface, and the vertex where a medium scatters it.

use scene_core::Color;

use super::ray_queue::ray_flag;
use super::surfaces::SurfaceStage;
use super::vertex_queue::vertex_flag;
use crate::integrator::context::Scratch;
use crate::integrator::interaction::{Flight, SurfaceInteraction};
use crate::integrator::path::PathState;
use crate::integrator::transit::Collision;
use crate::media::Phase;

impl<'a> SurfaceStage<'_, '_, 'a> {
    /// Takes a ray through its media. True if it gets through, neither scattered nor absorbed.
    #[inline(never)]
    pub(super) fn travel(
        &mut self,
        ray: usize,
        (flight, end): (&mut Flight, Option<&mut SurfaceInteraction<'a>>),
        path: &mut PathState,
    ) -> bool {
        let (context, columns) = (self.wave.context, &mut *self.rays.columns);
        context.step_cost.set(0.0);
        let out = &mut self.results.recorder(columns.sample[ray] as usize);
        let transit = context.travel((flight, end), (path, columns.eta_scale[ray]), out);
        if transit.has_turned {
            columns.origin.set(ray, flight.ray.origin);
            columns.direction.set(ray, flight.ray.direction);
            columns.pdf[ray] = 0.0;
            columns.set_caustic(ray, path.caustic);
        }
        self.log.note(ray, |segment| segment.emitted += segment.carried * transit.emitted);
        self.carry(ray, path, transit.weight);
        if let Some(collision) = &transit.collision
            && !transit.weight.is_black()
            && context.rays_left(path) > 0
        {
            self.add_collision(ray, collision, path);
        }
        transit.collision.is_none() && !transit.weight.is_black()
    }

    /// See [`Context::sample_subsurface`](crate::integrator::Context::sample_subsurface).
    #[inline(never)]
    pub(super) fn sample_subsurface(
        &mut self,
        ray: usize,
        interaction: &mut SurfaceInteraction<'a>,
        path: &mut PathState,
        scratch: &mut Scratch,
    ) {
        let (context, columns) = (self.wave.context, &*self.rays.columns);
        context.step_cost.set(0.0);
        let result = &mut self.results.list[columns.sample[ray] as usize];
        let weight =
            context.sample_subsurface(interaction, (path, columns.eta_scale[ray]), scratch, result);
        path.throughput *= weight;
        self.carry(ray, path, weight);
    }

    /// Stores a `path` whose throughput has been multiplied by `weight`, and adds the cost of its
    /// steps.
    #[inline(always)]
    fn carry(&mut self, ray: usize, path: &PathState, weight: Color) {
        let (columns, step_cost) = (&mut *self.rays.columns, self.wave.context.step_cost.take());
        columns.throughput.set(ray, path.throughput);
        if !path.wants_features {
            columns.flags[ray] &= !ray_flag::WANTS_FEATURES;
        }
        self.results.list[columns.sample[ray] as usize].cost += step_cost;
        self.log.note(ray, |segment| {
            (segment.carried, segment.cost) = (segment.carried * weight, segment.cost + step_cost)
        });
    }

    #[inline(always)]
    fn add_collision(&mut self, ray: usize, collision: &Collision, path: &PathState) {
        let (rays, columns) = (&mut *self.rays.columns, &mut *self.vertices.columns);
        let (anisotropy, table) = match collision.phase {
            Phase::HenyeyGreenstein(anisotropy) => (anisotropy, 0),
            Phase::Table(_) => (0.0, vertex_flag::TABULATED_PHASE),
        };
        columns.point.set(ray, collision.point);
        columns.normal.set(ray, rays.direction.get(ray));
        columns.face.set(ray, rays.direction.get(ray));
        columns.albedo.set(ray, Color::WHITE);
        (columns.clearance[ray], columns.coat_albedo[ray], columns.smooth_share[ray]) =
            (0.0, 0.0, 1.0);
        (columns.anisotropy[ray], columns.bsdf[ray]) = (anisotropy, collision.holder);
        columns.flags[ray] =
            vertex_flag::MEDIUM | vertex_flag::SMOOTH | vertex_flag::SMOOTH_TRANSMISSION | table;
        self.vertices.coords[ray].holder = collision.holder;
        rays.travelled[ray] += collision.distance;
        rays.history[ray] = path.history;
        self.log.note(ray, |segment| segment.distance = collision.distance);
        self.sorted.collided.offer(ray, true);
    }
}
