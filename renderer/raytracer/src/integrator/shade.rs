//! Running a surface's shaders.

use lobes::{BsdfFault, Situation, SurfaceBsdf, pane_transmittance};
use scene_core::lobe::{Lobe, Lobes};
use scene_core::{Color, FaultKind, Head, Memo, RayKind, State, Vec2, Vec3};

use super::context::{Context, Guessing, Scratch};
use super::host::SurfaceHost;
use super::interaction::SurfaceInteraction;
use super::path::{PathState, fork};
use super::result::Recorder;
use crate::block_graph::find_block;
use crate::materials::MaterialRecord;

/// Bounds the work of shaders that trace rays to shaders that trace rays.
const NESTED_RAYS: u32 = 1024;
/// After a bounce that spreads more than this, textures may always be coarse: no lens or curved
/// mirror could bring their detail back.
const ROUGH_SPREAD: f32 = 1.0 / 64.0;

impl<'a> Context<'a> {
    /// Fills the lobes of `scratch`. A surface that fails is black.
    #[inline(always)]
    pub(super) fn shade(
        &self,
        interaction: &SurfaceInteraction,
        path: &PathState,
        scratch: &mut Scratch,
    ) {
        let material = self.material(interaction.surface.holder);
        scratch.lobes.clear();
        scratch.passed = Color::BLACK;
        if !self.setup.shaders.is_empty() && path.kind == RayKind::Camera {
            self.written.borrow_mut().clear();
        }
        if !(interaction.is_front || material.is_two_sided) {
            return;
        }
        match material.lambertian {
            Some(color) => scratch.lobes.add(Lobe::diffuse(interaction.normal, color)),
            None => self.run_surface(material, interaction, path, scratch),
        }
    }

    #[inline(never)]
    fn run_surface(
        &self,
        material: &MaterialRecord,
        interaction: &SurfaceInteraction,
        path: &PathState,
        scratch: &mut Scratch,
    ) {
        let Scratch { lobes, passed, memo, .. } = scratch;
        let Some(surface) = &material.surface else {
            // It only bounds a medium.
            *passed = Color::WHITE;
            return lobes.transparent(Color::WHITE);
        };
        lobes.set_seed(path.sampler.seed() ^ u64::from(interaction.distance.to_bits()));
        let host = self.host(interaction, path, memo);
        let head =
            self.head(interaction, path, material.is_textured || path.kind == RayKind::Camera);
        if surface.scatter(&State::new(head, &host), lobes).is_err() {
            lobes.clear();
        }
        if path.history.least_alpha > 0.0 {
            lobes.roughen(path.history.least_alpha);
        }
        if material.traits.is_transparent() {
            *passed = lobes.transparency() + pane_transmittance(lobes, interaction.view);
        }
    }

    #[inline(always)]
    fn host<'h>(
        &'h self,
        interaction: &'h SurfaceInteraction,
        path: &'h PathState,
        memo: &'h Memo,
    ) -> SurfaceHost<'h, 'a> {
        if path.nesting == 0 {
            self.allowance.set(NESTED_RAYS);
        }
        SurfaceHost::new(self, interaction, path, memo)
    }

    /// How much light passes straight through a surface.
    pub(super) fn transparency(&self, interaction: &SurfaceInteraction, path: &PathState) -> Color {
        if !self.material(interaction.surface.holder).traits.is_transparent() {
            return Color::BLACK;
        }
        self.with_scratch(|scratch| {
            self.shade(interaction, path, scratch);
            scratch.passed
        })
    }

    /// Makes the lobes of a surface ready for its viewer.
    #[inline(always)]
    pub(super) fn prepare_bsdf(
        &self,
        interaction: &SurfaceInteraction,
        lobes: &Lobes,
        bsdf: &mut SurfaceBsdf,
    ) {
        let material = self.material(interaction.surface.holder);
        let situation = Situation::new(interaction.view)
            .with_horizon(material.fits_normals.then_some(interaction.normal))
            .with_panes_passed(material.traits.is_transparent());
        bsdf.prepare_in(lobes, &situation);
    }

    /// Notes and gives how much of what the camera sees is covered by a surface that was just shaded.
    #[inline(always)]
    pub(super) fn cover(
        &self,
        interaction: &SurfaceInteraction,
        path: &PathState,
        scratch: &Scratch,
        out: &mut Recorder,
    ) -> f32 {
        let share = scratch.covered(path);
        out.cover(interaction.surface.holder, share);
        let shader_values = &mut *out.shader_values;
        if shader_values.is_empty() {
            return share;
        }
        // What the surface wrote is read first, since the shaders of other passes may write too.
        for (pass, sum) in shader_values.iter_mut().enumerate() {
            *sum += self.written.borrow().mean(pass) * share;
        }
        let host = self.host(interaction, path, &scratch.memo);
        let state = State::new(self.head(interaction, path, true), &host);
        for (pass, sum) in self.setup.shaders.iter().zip(shader_values) {
            *sum += pass.eval(&state).and_then(Result::ok).unwrap_or_default() * share;
        }
        share
    }

    #[inline(always)]
    fn head(
        &self,
        interaction: &SurfaceInteraction,
        path: &PathState,
        wants_footprint: bool,
    ) -> Head {
        let mut head =
            Head::new(interaction.surface.point, interaction.normal, interaction.surface.uv)
                .with_watching(self.is_watched)
                .with_guessing(self.guessing == Guessing::Pictures);
        if self.guessing == Guessing::AllInputs {
            head = head.with_random_inputs();
        }
        head.time = self.seconds(path);
        if wants_footprint {
            let (offsets, spread) = self.pixel_offsets(interaction, path);
            (head.point_derivatives, head.uv_derivatives) = footprint(interaction, offsets);
            head = head.with_spread(spread);
        }
        head
    }

    /// The offsets to the rays of two neighbouring pixels, and the spread if textures may be coarse
    /// here.
    ///
    /// After Igehy, "Tracing Ray Differentials" (1999). Past the first surface the footprint is taken to be
    /// round, and to widen as it did from the camera unless a rough bounce makes it wider.
    fn pixel_offsets(
        &self,
        interaction: &SurfaceInteraction,
        path: &PathState,
    ) -> ([Vec3; 2], f32) {
        let (differentials, distance) =
            (&path.camera.differentials, path.travelled + interaction.distance);
        let offsets = [0, 1]
            .map(|axis| differentials.origins[axis] + differentials.directions[axis] * distance);
        if path.kind == RayKind::Camera {
            return (offsets, 0.0);
        }
        let (narrow, wide) = (offsets[0].length(), path.spread * interaction.distance);
        let is_coarse = (wide > narrow || path.spread > ROUGH_SPREAD)
            && self.material(interaction.surface.holder).may_be_coarse;
        let (width, spread) =
            if is_coarse { (wide.max(narrow), path.spread) } else { (narrow, 0.0) };
        let (across, along) = interaction.view.any_orthonormal_pair();
        ([across * width, along * width], spread)
    }

    /// Names the block whose own BSDF went wrong on a holder's surface.
    #[cold]
    pub(super) fn report_bsdf(&self, fault: BsdfFault, holder: u32, pixel: (u32, u32)) {
        let surface = self.material(holder).surface.as_ref();
        let Some(top) = surface.and_then(|surface| surface.block()) else { return };
        let (kind, message) = match fault.panicked {
            true => (FaultKind::Panicked, "its BSDF panicked"),
            false => {
                (FaultKind::NotFinite, "its BSDF gave a value that is NaN, infinite or negative")
            }
        };
        let owner = find_block([top], |block| block.serial() == fault.owner);
        self.report(pixel, owner.unwrap_or(top), kind, message);
    }
}

/// Where the rays at these `offsets` meet the surface's plane, in space and in UV.
fn footprint(interaction: &SurfaceInteraction, offsets: [Vec3; 2]) -> ([Vec3; 2], [Vec2; 2]) {
    let normal = interaction.surface.geometric_normal;
    let cosine = normal.dot(interaction.view);
    let slide = interaction.view * cosine.abs().max(1e-3).copysign(cosine).recip();
    let steps = offsets.map(|offset| offset - slide * normal.dot(offset));
    let (dpdu, dpdv) = interaction.surface.derivatives();
    let (for_u, for_v) = (dpdv.cross(normal), normal.cross(dpdu));
    let scale = Some(for_u.dot(dpdu).recip()).filter(|scale| scale.is_finite()).unwrap_or(0.0);
    (steps, steps.map(|step| Vec2::new(for_u.dot(step), for_v.dot(step)) * scale))
}

/// What a ray does at a surface that may be transparent, and the weight of that choice.
pub(super) enum Passage {
    Through(Color),
    Stopped(f32),
}

impl Scratch {
    /// How much of a camera's `path` the surface stops.
    #[inline(always)]
    pub fn covered(&self, path: &PathState) -> f32 {
        path.throughput.average() * (1.0 - self.passed.average()).max(0.0)
    }

    /// Decides for a ray that has passed so many `crossings` before this surface.
    #[inline(always)]
    pub fn passage(&self, path: &PathState, crossings: u32) -> Passage {
        if self.passed.is_black() {
            return Passage::Stopped(1.0);
        }
        let chance =
            if self.lobes.is_empty() { 1.0 } else { self.passed.average().clamp(0.02, 0.98) };
        match chance == 1.0 || path.sampler.fork(fork::CROSSING + crossings).number() < chance {
            true => Passage::Through(self.passed / chance),
            false => Passage::Stopped((1.0 - chance).recip()),
        }
    }
}
