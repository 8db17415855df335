//! A photon's way, from a caster through sharp bounces.
//!
//! It starts as direct light does: a point on a caster samples a light and traces a shadow ray. So it
//! never misses, and every light that can be sampled sends photons.

use lobes::{PhotonSample, SurfaceBsdf};
use scene_core::view::Holder;
use scene_core::{Color, Point, Ray, RayKind, Vec3};

use super::context::{Context, Guessing, PassSetup, Scratch};
use super::history::History;
use super::interaction::{Flight, SurfaceInteraction};
use super::normals::RaySpawner;
use super::path::{NO_PIXEL, PathState, fork};
use super::shade::Passage;
use super::shadow::{ShadowEnd, ShadowRay};
use super::track::Among;
use crate::contents::Contents;
use crate::lighting::ray;
use crate::lights::LightSampleContext;
use crate::photons::{Casters, Cell, CellGrid, EmissionGuide, Launch, LaunchRecord, Photon, SHARP};
use crate::sampling::{Sampler, around};
use crate::world::{Place, ShapePoint, SurfacePoint, probes};

/// The types of ray that a bounce can send.
const SCATTERED: u8 = ray::DIFFUSE | ray::GLOSSY | ray::TRANSMISSION | ray::VOLUME;
/// A material is tested for sharp lobes at `PROBES` points. A textured one is first tested at
/// `GUESSES` points, without reading its pictures.
const PROBES: u32 = 48;
const GUESSES: u32 = 4 * PROBES;
/// One that may have a delta lobe anywhere is tried with so many random sets of inputs.
const RANDOM_TRIALS: u32 = 512;
const MOST_BOUNCES: u32 = 64;
/// Roulette brings a photon that has less than this of its power up to it.
const LEAST_WEIGHT: f32 = 0.25;
/// A ray leaves so many photons in a medium.
const MEDIUM_PHOTONS: u32 = 4;

/// What sends photons.
#[derive(Clone, Copy)]
pub(crate) struct PhotonSource<'s> {
    pub casters: &'s Casters,
    pub guide: &'s EmissionGuide,
    pub grid: &'s CellGrid,
}

/// A photon that is being followed. Its path's throughput is the share of its power that is left.
struct PhotonPath<'p> {
    photon: Photon,
    path: PathState<'p>,
    flight: Flight,
}

fn light_path(camera: &super::CameraSample) -> PathState<'_> {
    let history = History { ray: ray::GLOSSY, ..History::default() };
    PathState { depth: 1, kind: RayKind::Specular, ..PathState::start(camera, false, history) }
}

/// The scene's casters. What casts no shadow lets direct light through, and so casts no caustic.
pub(crate) fn find_casters(setup: PassSetup) -> Casters {
    let Contents { view, world, materials, lights, .. } = setup.contents;
    let may_cast = |holder| {
        let material = materials.of(holder);
        material.lambertian.is_none()
            && !(material.is_boundary
                || material.lighting.is_shadow_linked
                || material.lighting.is_hidden_from(ray::SHADOW))
    };
    let casts = |holders: &[Holder]| {
        let is_ever = |test: fn(&Context, SurfacePoint, Sampler) -> bool, guessing, count| {
            let mut context = Context::new(setup);
            context.guessing = guessing;
            probes(world, holders, count).any(|(point, sampler)| test(&context, point, sampler))
        };
        let first = holders[0].index() as u32;
        // If the probes miss a caster, paths still find its light, unless both lobe and light are deltas.
        if lights.has_deltas() && is_ever(has_delta, Guessing::AllInputs, RANDOM_TRIALS) {
            return true;
        }
        // Hair is sharp in places, and paths find that light well. No picture is read for a
        // material that no picture could make sharp.
        !world.is_curves(first)
            && (!materials.of(first).is_textured || is_ever(is_sharp, Guessing::Pictures, GUESSES))
            && is_ever(is_sharp, Guessing::No, PROBES)
    };
    Casters::new(view, may_cast, casts)
}

fn has_delta(context: &Context, surface: SurfacePoint, sampler: Sampler) -> bool {
    context.probe_bsdf(surface, sampler, |_, _, bsdf| bsdf.has_delta())
}

fn is_sharp(context: &Context, surface: SurfacePoint, sampler: Sampler) -> bool {
    context.probe_bsdf(surface, sampler, |interaction, path, bsdf| {
        context.sharp_bounce(interaction, path, bsdf).is_some()
    })
}

impl<'a> Context<'a> {
    /// Applies a `test` to a point's BSDF, as a photon from a random direction meets it.
    fn probe_bsdf(
        &self,
        surface: SurfacePoint,
        sampler: Sampler,
        test: impl FnOnce(&SurfaceInteraction, &mut PathState, &mut SurfaceBsdf) -> bool,
    ) -> bool {
        let (camera, random) =
            (self.camera_sample(NO_PIXEL, sampler, Default::default()), sampler.pair());
        let view = around(surface.geometric_normal, 0.5 * random.x, random.y);
        let (interaction, mut path) =
            (SurfaceInteraction::new(surface, view, 0.0), light_path(&camera));
        self.with_scratch(|scratch| {
            self.shade(&interaction, &path, scratch);
            self.prepare_bsdf(&interaction, &scratch.lobes, &mut scratch.bsdf);
            test(&interaction, &mut path, &mut scratch.bsdf)
        })
    }

    /// Where a photon goes from a surface with this `bsdf`, if it bounces sharply, and the type of
    /// the ray that would come back that way. It becomes the `path`'s next vertex.
    fn sharp_bounce(
        &self,
        interaction: &SurfaceInteraction,
        path: &mut PathState,
        bsdf: &mut SurfaceBsdf,
    ) -> Option<(PhotonSample, Flight, u8)> {
        let (sampler, holder) = (path.sampler.fork(fork::BSDF), interaction.surface.holder);
        let vectors = [interaction.view, interaction.surface.geometric_normal];
        let sample = bsdf.sample_photon(vectors, sampler.number(), sampler.pair())?;
        if sample.sharpness <= SHARP || !interaction.is_open(bsdf, sample.direction) {
            return None;
        }
        let spawner = RaySpawner::new(interaction, self.material(holder).fits_normals);
        let (inside, tint) = self.leaving(path, holder, !spawner.is_above(sample.direction));
        let is_dispersed = path.history.is_dispersed || tint != Color::WHITE;
        path.history = History { inside, is_dispersed, ..light_path(path.camera).history };
        (path.sampler, path.depth) = (sampler, path.depth + 1);
        path.throughput *= sample.weight * tint;
        let start = spawner.start(self.world(), sample.direction, path.time());
        let flight = Flight::new(Ray::new(start.point, sample.direction), start.face_rank);
        let is_reflected = interaction.normal.dot(sample.direction) >= 0.0;
        Some((sample, flight, if is_reflected { ray::GLOSSY } else { ray::TRANSMISSION }))
    }

    /// Sends the photon with the `sampler`'s number, and gives `leave` all that it leaves.
    pub fn send_photon(
        &self,
        source: &PhotonSource,
        sampler: Sampler,
        leave: &mut impl FnMut(Point, Cell, Photon),
    ) -> Option<LaunchRecord> {
        self.forget_bodies();
        let launch = source
            .guide
            .launch(sampler.index, sampler.fork(fork::FILM).fork(sampler.index).number());
        let mut camera = self.camera_sample(NO_PIXEL, sampler, Default::default());
        let start = source.casters.point(
            self.world(),
            (launch.position, sampler.fork(fork::LOBE).number()),
            camera.time,
        )?;
        // Textures are filtered as the camera sees them there.
        camera.differentials.origins[0] =
            Vec3::X * source.grid.footprint().pixel_at(start.surface.point);
        self.with_scratch(|scratch| {
            let (photon_path, record) =
                self.start_photon(source, (launch, start), light_path(&camera), scratch)?;
            if photon_path.photon.advantage.per_area > 0.0 {
                self.follow_photon(source, photon_path, scratch, leave);
            }
            Some(record)
        })
    }

    fn start_photon<'p>(
        &self,
        source: &PhotonSource,
        (Launch { entry, group, length, .. }, start): (Launch, ShapePoint),
        mut path: PathState<'p>,
        scratch: &mut Scratch,
    ) -> Option<(PhotonPath<'p>, LaunchRecord)> {
        // Sample a light.
        let sampler = path.sampler.fork(fork::LIGHT);
        let (surface, holder) = (start.surface, start.surface.holder);
        let from = LightSampleContext { point: surface.point, normal: Vec3::ZERO };
        let (_, light) =
            self.sample_group(group, &from, sampler.number(), sampler.pair(), &path)?;
        let (origin, lighting) = (
            surface.ray_offset().origin_towards(light.direction),
            &self.material(light.holder).lighting,
        );
        let shadow = ShadowRay::towards(origin, light.direction, light.end, path.time());
        if matches!(light.end, ShadowEnd::None) {
            return None;
        }
        self.shadow_rays.update(|rays| rays + 1);
        let occluder = self.world().occluder(&shadow.segment);
        let is_plain = |holder| self.material(holder).is_plain;
        if occluder
            .is_some_and(|it| is_plain(it.holder) && self.surely_blocks(it, shadow.sure_until, 0))
        {
            return None;
        }

        // Bounce.
        let interaction = SurfaceInteraction::new(surface, light.direction, 0.0);
        path.history.inside = self.bodies_seen_from(source.grid.footprint().eye, origin, &path);
        let arriving = path;
        self.shade(&interaction, &path, scratch);
        if self.setup.has_bodies && self.meet_body(&interaction, &mut path, &mut scratch.lobes) {
            return None;
        }
        self.prepare_bsdf(&interaction, &scratch.lobes, &mut scratch.bsdf);
        let (bounce, flight, ray) =
            self.sharp_bounce(&interaction, &mut path, &mut scratch.bsdf)?;
        // A curve is met only from outside, so no path comes back along a ray into it.
        let is_inward = surface.geometric_normal.dot(flight.ray.direction) < 0.0;
        if is_inward && self.world().is_curves(holder)
            || !lighting.shines_on(ray, self.material(holder).lighting.unlinked)
        {
            return None;
        }

        // Past a delta, a path meets the light with its own ray and not with a shadow ray.
        let shadow = match bounce.sharpness {
            f32::INFINITY => ShadowRay { seen_as: ray, ..shadow },
            _ => shadow.linked_to(lighting),
        };
        let irradiance =
            light.radiance * self.transmittance_past(&shadow, occluder, &arriving) / light.pdf;
        let power = irradiance
            * (surface.geometric_normal.dot(light.direction).abs() * start.area * length);
        let photon = Photon {
            direction: Vec3::ZERO,
            power,
            advantage: source.guide.advantage(entry, light.brightness(), bounce.sharpness),
            entry,
            emitter: light.holder,
            normal: [0; 3],
            bounces: 1,
            later_transmissions: 0,
            rays: SCATTERED & !self.material(holder).lighting.hidden_from,
        };
        let record =
            LaunchRecord { entry, power: power.average(), irradiance: irradiance.average() };
        record.power.is_normal().then_some((PhotonPath { photon, path, flight }, record))
    }

    fn follow_photon(
        &self,
        source: &PhotonSource,
        mut photon_path: PhotonPath,
        scratch: &mut Scratch,
        leave: &mut impl FnMut(Point, Cell, Photon),
    ) {
        let most_bounces = self.setup.max_depth.saturating_sub(2).min(MOST_BOUNCES);
        while u32::from(photon_path.photon.bounces) <= most_bounces && photon_path.photon.rays != 0
        {
            // Find the nearest surface, and go through the media before it.
            let PhotonPath { photon, path, flight } = &mut photon_path;
            self.rays.update(|rays| rays + 1);
            let hit = self.world().intersect(&flight.segment(path.time()));
            let interaction = hit.map(|hit| self.interaction(flight, &hit, path));
            photon.direction = -flight.ray.direction;
            if self.may_be_in_medium(path.history.inside)
                && (flight.face_rank == 0 || hit.is_none())
            {
                let reach = interaction.map_or(f32::INFINITY, |it| it.segment_length);
                self.light_media(source.grid, (photon, path), (&flight.ray, reach), leave);
            }
            let Some(interaction) = interaction else { return };
            if path.throughput.is_black()
                || !self.meet_photon(source, &mut photon_path, &interaction, scratch, leave)
            {
                return;
            }
        }
    }

    /// Leaves a photon on a surface that can scatter it to a path, and says whether it goes on.
    fn meet_photon(
        &self,
        source: &PhotonSource,
        PhotonPath { photon, path, flight }: &mut PhotonPath,
        interaction: &SurfaceInteraction,
        scratch: &mut Scratch,
        leave: &mut impl FnMut(Point, Cell, Photon),
    ) -> bool {
        let (place, holder) = (interaction.surface.place(), interaction.surface.holder);
        let (material, casts) = (self.material(holder), source.casters.casts(holder));
        let (hidden, seen) = (
            photon.rays & material.lighting.hidden_from,
            SCATTERED & !material.lighting.hidden_from,
        );
        let is_shaded = casts || material.body.is_some() || material.traits.is_transparent();
        if is_shaded {
            self.shade(interaction, path, scratch);
            if self.setup.has_bodies && self.meet_body(interaction, path, &mut scratch.lobes) {
                return flight.skip(interaction);
            }
            self.prepare_bsdf(interaction, &scratch.lobes, &mut scratch.bsdf);
        }
        if (!is_shaded || scratch.bsdf.has_smooth()) && self.keeps(photon, &place) {
            let normal = (place.front * 127.0).round().to_array().map(|it| it as i8);
            let left = Photon { power: photon.power * path.throughput, normal, ..*photon };
            leave(place.point, source.grid.on_surface(self.world(), &place), left);
        }

        // The photon stands for several types of ray. It passes by for those that the surface is
        // hidden from, and interacts for the others. If both can go on, a coin decides.
        let may_go_on = is_shaded && (casts && seen != 0 || !scratch.passed.is_black());
        let sampler = path.sampler.fork(fork::ROULETTE).fork(flight.faces_passed());
        if hidden != 0 && may_go_on {
            path.throughput *= 2.0;
        }
        if hidden != 0 && (!may_go_on || sampler.pair().x < 0.5) {
            photon.rays = hidden;
            self.pass_face(interaction, path);
            return flight.skip(interaction);
        }
        if !may_go_on {
            return false;
        }

        // Pass through what is transparent, or else bounce.
        match scratch.passage(path, flight.crossings) {
            Passage::Through(weight) => {
                (path.throughput, photon.rays) = (path.throughput * weight, photon.rays & !hidden);
                self.pass_face(interaction, path);
                return flight.cross(interaction);
            }
            Passage::Stopped(weight) => path.throughput *= weight,
        }
        let bounce =
            casts.then(|| self.sharp_bounce(interaction, path, &mut scratch.bsdf)).flatten();
        let Some((_, next, ray)) = bounce.filter(|(.., ray)| photon.rays & ray != 0) else {
            return false;
        };
        (*flight, photon.rays, photon.bounces) = (next, seen, photon.bounces + 1);
        photon.later_transmissions += u8::from(ray == ray::TRANSMISSION);
        let survival = (path.throughput.max_channel() / LEAST_WEIGHT).min(1.0);
        path.throughput *= survival.recip();
        sampler.number() < survival
    }

    /// Whether a `photon` is stored at a `place`. Curves keep only the light that paths cannot find, and
    /// only on their sides, whose area is known.
    #[inline]
    fn keeps(&self, photon: &Photon, Place { coords, time, .. }: &Place) -> bool {
        let is_on_side = || {
            let has_side = self.world().own_cone(coords.holder, coords.primitive, *time).is_some();
            !has_side || coords.weights.x.fract() > 0.0
        };
        !self.world().is_curves(coords.holder)
            || photon.advantage.per_area == f32::INFINITY && is_on_side()
    }

    /// Leaves photons along a ray in the media that scatter, and dims its path up to `reach`.
    fn light_media(
        &self,
        grid: &CellGrid,
        (photon, path): (&Photon, &mut PathState),
        (ray, reach): (&Ray, f32),
        leave: &mut impl FnMut(Point, Cell, Photon),
    ) {
        let within = (path.history.inside, ray::SHADOW, Among::All);
        let Some(track) = self.track(within, ray, 0.0..reach, path.time()) else { return };
        let scatters = !(track.is_homogeneous() && track.uniform.scattering.is_black());
        let (mut span, length) = (track.span.clone(), track.span.end - track.span.start);
        let rate = track.uniform.extinction().min_channel().max(1e-4 / length);
        drop(track);
        let (start, stopped) = (span.start, -(-rate * length).exp_m1() / MEDIUM_PHOTONS as f32);
        let offset = path.sampler.fork(fork::MEDIUM).fork(start.to_bits()).number();
        let mut dim_until = |distance: f32, path: &mut PathState| {
            let part = std::mem::replace(&mut span.start, distance)..distance;
            path.throughput *= self.medium_transmittance(within, ray, part, path);
        };
        for number in (0..MEDIUM_PHOTONS).filter(|_| scatters) {
            let lost = stopped * (number as f32 + offset).min(MEDIUM_PHOTONS as f32 - 1e-4);
            let distance = start - (-lost).ln_1p() / rate;
            dim_until(distance, path);
            let power = photon.power * path.throughput * (stopped / (rate * (1.0 - lost)));
            let point = ray.at(distance);
            leave(point, grid.in_medium(point, path.time()), Photon { power, ..*photon });
        }
        dim_until(start + length, path);
    }
}
