//! Running a surface's shaders.

use lobes::{Scattering, pane_transmittance};
use scene_core::lobe::Lobe;
use scene_core::{Color, FaultKind, Head, Instance, Memo, RayKind, State, Vec2, Vec3};

use super::host::SurfaceHost;
use super::vertex::Vertex;
use super::wave::Harvest;
use super::{Path, Scratch, Tracer, Visit};
use crate::materials::Finish;

/// Bounds the work of shaders that trace rays to shaders that trace rays.
const NESTED_RAYS: u32 = 1024;

impl<'a> Tracer<'a> {
    /// Fills the lobes of `scratch`. A surface that fails is black.
    #[inline(always)]
    pub(super) fn shade(&self, visit: &Visit, path: &Path, scratch: &mut Scratch) {
        let finish = self.setup.contents.materials.of(visit.surface.holder);
        scratch.lobes.clear();
        scratch.passed = Color::BLACK;
        if !(visit.is_front || finish.is_two_sided) {
            return;
        }
        match finish.matte {
            Some(color) => scratch.lobes.add(Lobe::diffuse(visit.normal, color)),
            None => self.run_surface(finish, visit, path, scratch),
        }
    }

    #[inline(never)]
    fn run_surface(&self, finish: &Finish, visit: &Visit, path: &Path, scratch: &mut Scratch) {
        let Some(surface) = &finish.surface else { return };
        let Scratch { lobes, passed, memo } = scratch;
        lobes.set_seed(path.sampler.seed() ^ u64::from(visit.distance.to_bits()));
        let host = self.host(visit, path, memo);
        let head = self.head(visit, path, finish.is_textured || path.kind == RayKind::Camera);
        if surface.scatter(&State::new(head, &host), lobes).is_err() {
            lobes.clear();
        }
        if finish.traits.is_transparent() {
            *passed = lobes.transparency() + pane_transmittance(lobes, visit.view);
        }
    }

    #[inline(always)]
    fn host<'h>(&'h self, visit: &'h Visit, path: &'h Path, memo: &'h Memo) -> SurfaceHost<'h, 'a> {
        if path.nesting == 0 {
            self.allowance.set(NESTED_RAYS);
        }
        SurfaceHost::new(self, visit, path, memo)
    }

    /// How much light passes straight through a surface.
    pub(super) fn transparency(&self, visit: &Visit, path: &Path) -> Color {
        if !self.setup.contents.materials.of(visit.surface.holder).traits.is_transparent() {
            return Color::BLACK;
        }
        self.with_scratch(|scratch| {
            self.shade(visit, path, scratch);
            scratch.passed
        })
    }

    /// Notes how much of what the camera sees is covered by a surface that was just shaded.
    #[inline(always)]
    pub(super) fn cover(
        &self,
        visit: &Visit,
        path: &Path,
        scratch: &Scratch,
        harvest: &mut Harvest,
    ) {
        let opacity = (1.0 - scratch.passed.average()).max(0.0);
        let (share, task) = (path.throughput.average() * opacity, usize::from(path.task));
        harvest.outcomes[task].coverage += share;
        let shaders = self.setup.shaders;
        for (index, shader) in shaders.iter().enumerate() {
            let host = self.host(visit, path, &scratch.memo);
            let value = shader.eval(&State::new(self.head(visit, path, true), &host));
            harvest.shader_values[task * shaders.len() + index] +=
                value.unwrap_or_default() * share;
        }
    }

    #[inline(always)]
    fn head(&self, visit: &Visit, path: &Path, wants_footprint: bool) -> Head {
        let mut head = Head::new(visit.surface.point, visit.normal, visit.surface.uv);
        head.time = self.seconds(path);
        if wants_footprint {
            (head.point_derivatives, head.uv_derivatives) = self.footprint(visit, path);
        }
        head
    }

    /// After Igehy, "Tracing Ray Differentials" (1999). Past the first surface the beam is taken
    /// to be round and to widen as it did from the camera, as it does behind a flat mirror.
    fn footprint(&self, visit: &Visit, path: &Path) -> ([Vec3; 2], [Vec2; 2]) {
        let (beam, distance) = (self.beam.get(), path.travelled + visit.distance);
        let mut offsets = [0, 1].map(|axis| beam.origins[axis] + beam.directions[axis] * distance);
        if path.kind != RayKind::Camera {
            let (width, (across, along)) = (offsets[0].length(), visit.view.any_orthonormal_pair());
            offsets = [across * width, along * width];
        }
        let normal = visit.surface.geometric_normal;
        let cosine = normal.dot(visit.view);
        let slide = visit.view * cosine.abs().max(1e-3).copysign(cosine).recip();
        let steps = offsets.map(|offset| offset - slide * normal.dot(offset));
        let (dpdu, dpdv) = visit.surface.derivatives();
        let (for_u, for_v) = (dpdv.cross(normal), normal.cross(dpdu));
        let scale = Some(for_u.dot(dpdu).recip()).filter(|scale| scale.is_finite()).unwrap_or(0.0);
        (steps, steps.map(|step| Vec2::new(for_u.dot(step), for_v.dot(step)) * scale))
    }

    /// Names the block whose own BSDF went wrong, if one did.
    #[inline]
    pub(super) fn check_bsdf(&self, vertex: &Vertex, scattering: &Scattering) {
        let Some(fault) = scattering.fault() else { return };
        let surface =
            self.setup.contents.materials.of(vertex.departure.facet.holder).surface.as_ref();
        let Some(top) = surface.and_then(|surface| surface.block()) else { return };
        let block = find_block(top, fault.owner).unwrap_or(top);
        match fault.panicked {
            true => self.report(&vertex.path, block, FaultKind::Panicked, "its BSDF panicked"),
            false => self.report(
                &vertex.path,
                block,
                FaultKind::NotFinite,
                "its BSDF gave a value that is NaN, infinite or negative",
            ),
        }
    }
}

#[cold]
fn find_block(top: &Instance, serial: u64) -> Option<&Instance> {
    let (mut waiting, mut seen) = (vec![top], std::collections::HashSet::new());
    while let Some(block) = waiting.pop() {
        if block.serial() == serial {
            return Some(block);
        }
        waiting.extend(block.dependencies().iter().filter(|below| seen.insert(below.serial())));
    }
    None
}
