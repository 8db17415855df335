//! What samples leave for the film.

use bytemuck::{Pod, Zeroable};
use scene_core::{Color, Vec3};

use super::context::{Context, PassSetup};
use super::history::LobeShares;
use super::light_pass;

/// No path is brighter, so that its square is finite.
const BRIGHTEST: f32 = 1e18;

/// What one sample saw.
#[derive(Clone, Copy, Default)]
pub(crate) struct SampleResult {
    /// The light that scattered never, once, and more often.
    pub light: [Color; 3],
    pub coverage: f32,
    /// The share that holdouts cover, which is not in `coverage`.
    pub held_out: f32,
    /// In rays. Unlike time, it is the same in every run.
    pub cost: f32,
    /// Of the first surface that is no mirror.
    pub albedo: Color,
    /// Of the first solid surface.
    pub normal: Vec3,
    /// Whether it lies in a negative lobe of the pixel's filter.
    pub is_negative: bool,
}

impl SampleResult {
    #[inline]
    pub fn total(&self) -> Color {
        self.light[0] + self.light[1] + self.light[2]
    }

    /// Takes off the alpha of a ray that meets a transparent background through glass with this
    /// `tint`.
    pub(super) fn uncover(&mut self, depth: u32, tint: Color) {
        if depth > 0 {
            self.coverage -= tint.average();
        }
    }
}

/// What a sample saw of shadow catchers, as the channels of their layer.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Caught {
    /// Their light as it is, which is also in the sample's.
    pub with: Color,
    /// Their light if only they and the lamps were there.
    pub without: Color,
    /// The background that they hide.
    pub behind: Color,
    pub coverage: f32,
}

/// How much of a sample a holder covers.
#[derive(Clone, Copy)]
pub(crate) struct Cover {
    pub sample: u32,
    pub holder: u32,
    pub share: f32,
}

/// One light pass of one sample: what the clamp leaves alone, and the indirect light.
pub(crate) type LightPass = [Color; 2];

/// The results of some samples, in their order. All but the first list are empty unless wanted.
#[derive(Default)]
pub(crate) struct SampleResults {
    pub(super) list: Vec<SampleResult>,
    /// For each sample, the value of each shader that is a layer.
    shader_values: Vec<Color>,
    shaders: usize,
    lights: Vec<LightPass>,
    light_passes: usize,
    caught: Vec<Caught>,
    pub covers: Vec<Cover>,
    wants_covers: bool,
}

fn refill<T: Clone + Default>(list: &mut Vec<T>, length: usize) {
    list.clear();
    list.resize(length, T::default());
}

impl SampleResults {
    pub(super) fn restart(&mut self, samples: usize, setup: &PassSetup) {
        (self.shaders, self.light_passes) = (setup.shaders.len(), setup.light_passes);
        self.wants_covers = setup.wants_covers;
        refill(&mut self.list, samples);
        refill(&mut self.shader_values, samples * self.shaders);
        refill(&mut self.lights, samples * self.light_passes);
        refill(
            &mut self.caught,
            samples * usize::from(setup.contents.materials.rules.has_catchers),
        );
        self.covers.clear();
    }

    #[inline(always)]
    pub fn get(&self, sample: usize) -> &SampleResult {
        &self.list[sample]
    }

    pub fn shader_value(&self, sample: usize, shader: usize) -> Color {
        self.shader_values[sample * self.shaders + shader]
    }

    pub fn light_pass(&self, sample: usize, pass: usize) -> LightPass {
        self.lights[sample * self.light_passes + pass]
    }

    pub fn caught(&self, sample: usize) -> Caught {
        self.caught[sample]
    }

    #[inline(always)]
    pub(super) fn recorder(&mut self, sample: usize) -> Recorder<'_> {
        Recorder {
            result: &mut self.list[sample],
            shader_values: &mut self.shader_values[sample * self.shaders..][..self.shaders],
            lights: &mut self.lights[sample * self.light_passes..][..self.light_passes],
            caught: self.caught.get_mut(sample),
            covers: self.wants_covers.then_some((sample as u32, &mut self.covers)),
        }
    }

    /// As [`Recorder::add`], and quicker if there are no light passes.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        sample: usize,
        scatterings: u32,
        light: Color,
        origin: impl FnOnce() -> (u8, LobeShares),
    ) {
        self.list[sample].light[scatterings.min(2) as usize] += light;
        if self.light_passes > 0 {
            let passes = &mut self.lights[sample * self.light_passes..][..self.light_passes];
            split(passes, scatterings, light, origin());
        }
    }

    /// A holder covers all of a sample.
    #[inline(always)]
    pub(super) fn cover(&mut self, sample: u32, holder: u32) {
        self.list[sample as usize].coverage += 1.0;
        if self.wants_covers {
            self.covers.push(Cover { sample, holder, share: 1.0 });
        }
    }
}

/// Where one sample's results go.
pub(super) struct Recorder<'r> {
    pub result: &'r mut SampleResult,
    pub shader_values: &'r mut [Color],
    lights: &'r mut [LightPass],
    pub caught: Option<&'r mut Caught>,
    covers: Option<(u32, &'r mut Vec<Cover>)>,
}

impl<'r> Recorder<'r> {
    /// One that keeps no passes.
    pub fn bare(result: &'r mut SampleResult) -> Self {
        Self { result, shader_values: &mut [], lights: &mut [], caught: None, covers: None }
    }

    /// Adds light from this light `group`, whose first scattering had these `shares`.
    #[inline]
    pub fn add(&mut self, scatterings: u32, light: Color, (group, shares): (u8, LobeShares)) {
        self.result.light[scatterings.min(2) as usize] += light;
        if !self.lights.is_empty() {
            split(self.lights, scatterings, light, (group, shares));
        }
    }

    #[inline(always)]
    pub fn cover(&mut self, holder: u32, share: f32) {
        self.result.coverage += share;
        if let Some((sample, covers)) = self.covers.as_mut().filter(|_| share > 0.0) {
            covers.push(Cover { sample: *sample, holder, share });
        }
    }
}

#[inline(never)]
fn split(
    passes: &mut [LightPass],
    scatterings: u32,
    light: Color,
    (group, shares): (u8, LobeShares),
) {
    let mut add = |pass: usize, light| passes[pass][usize::from(scatterings > 1)] += light;
    add(light_pass::GROUPS + usize::from(group), light);
    match scatterings {
        0 => {}
        _ if shares.is_volume => add(light_pass::VOLUME, light),
        _ if shares.is_transmitted => add(light_pass::TRANSMISSION, light),
        _ => {
            add(light_pass::DIFFUSE, light * shares.diffuse);
            add(light_pass::SPECULAR, light * (Color::WHITE - shares.diffuse));
        }
    }
}

impl Context<'_> {
    /// A sample's `light` as the film takes it, and what its indirect light was scaled by.
    ///
    /// It is black, with no scale, if it has overflowed along the path. Faults in blocks are caught
    /// where they happen.
    #[inline(always)]
    pub fn clamped(&self, mut light: [Color; 3]) -> ([Color; 3], Option<f32>) {
        if !(0.0..BRIGHTEST).contains(&(light[0] + light[1] + light[2]).map(f32::abs).average()) {
            return Default::default();
        }
        let mut scale = 1.0;
        if self.setup.most_indirect < BRIGHTEST && light[2].max_channel() > self.setup.most_indirect
        {
            scale = self.setup.most_indirect / light[2].max_channel();
            light[2] *= scale;
        }
        (light, Some(scale))
    }
}
