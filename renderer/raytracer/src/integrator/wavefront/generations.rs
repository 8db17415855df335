//! The order of the stages.

use bytemuck::zeroed_box;

use super::direct::{self, ShadowQueue};
use super::escapes::{self, Radiances};
use super::factors::Learning;
use super::geometry::{self, SortedRays};
use super::ray_queue::RayQueue;
use super::sample_queue::{SampleQueue, technique};
use super::training::TrainingLog;
use super::vertex_queue::VertexQueue;
use super::wave::Wave;
use super::{camera, merging, scatter, splitting, surfaces};
use crate::guide::{Guide, Record};
use crate::integrator::context::Context;
use crate::integrator::path::CameraSample;
use crate::integrator::result::SampleResults;
use crate::world::{Closest, Coherence, RaySegment, RayStream};

/// Room for the paths of a wave. It is used over and over.
pub(crate) struct Wavefront {
    rays: RayQueue,
    next_rays: RayQueue,
    stream: RayStream,
    segments: Vec<RaySegment>,
    hits: Vec<Closest>,
    sorted: Box<SortedRays>,
    vertices: VertexQueue,
    queues: Box<[SampleQueue; technique::COUNT]>,
    shadows: ShadowQueue,
    radiances: Radiances,
    log: TrainingLog,
}

impl Wavefront {
    pub fn new() -> Self {
        Self {
            rays: RayQueue::new(),
            next_rays: RayQueue::new(),
            stream: RayStream::default(),
            segments: Vec::new(),
            hits: Vec::new(),
            sorted: zeroed_box(),
            vertices: VertexQueue::new(),
            queues: zeroed_box(),
            shadows: ShadowQueue::new(),
            radiances: Radiances::default(),
            log: TrainingLog::default(),
        }
    }

    /// Takes up to [`WAVE`](super::WAVE) samples, and adds to `records` if it is given them. No
    /// sample's bits depend on the others, unless they share a pixel.
    pub fn sample(
        &mut self,
        context: &Context,
        samples: &[CameraSample],
        (guide, mut learning): (&Guide, Option<Learning>),
        results: &mut SampleResults,
        records: Option<&mut Vec<Record>>,
    ) {
        let Self {
            rays,
            next_rays,
            stream,
            segments,
            hits,
            sorted,
            vertices,
            queues,
            shadows,
            radiances,
            log,
        } = self;
        let wave = &Wave { context, samples, guide };
        results.restart(samples.len(), &context.setup);
        context.forget_bodies();

        // Start a path at the camera for each sample.
        camera::start(wave, rays, results);
        log.restart(records.is_some(), rays.len);

        while rays.len > 0 {
            // Find the nearest surfaces.
            segments.clear();
            segments.extend(
                (0..rays.len).map(|ray| {
                    RaySegment::new(rays.ray(ray), rays.time(wave, ray), rays.reach(ray))
                }),
            );
            context.rays.update(|count| count + rays.len as u64);
            let coherence = if rays.depth == 0 { Coherence::High } else { Coherence::Low };
            context.world().intersect_each(segments, coherence, stream, hits);

            // Work out the points, and sort the rays by what their surfaces need.
            geometry::locate(wave, rays, hits, vertices, sorted, results);

            // Go through the media, run the shaders, and add the light that the rays meet.
            surfaces::shade(wave, (rays, hits), sorted, vertices, results, log);
            escapes::add_infinite_lights(wave, rays, &sorted.escaped, radiances, results, log);

            // Decide how many lights and directions each vertex samples: none, one or several.
            splitting::split(wave, learning.as_mut(), rays, vertices, queues, log);

            // Add the caustics that photons bring.
            merging::merge(wave, (rays, vertices, sorted), results, log);

            // Sample the lights, and add those that are not in shadow.
            let room = (&mut *shadows, &mut *stream, &mut *radiances);
            direct::sample_lights(
                wave,
                (rays, vertices, &queues[technique::LIGHT]),
                room,
                results,
                log,
            );

            // Sample the directions, which are the next generation's rays.
            scatter::scatter(wave, (rays, vertices, queues), next_rays, log);
            surfaces::report_faults(wave, rays, vertices, sorted);
            log.next_generation(rays.len);
            std::mem::swap(rays, next_rays);
        }

        // Carry each path's light back to its vertices, for the guide.
        if let Some(records) = records {
            log.write_records(guide, records);
        }
    }
}
