//! What samples leave for the film.

use scene_core::{Color, Vec3};

/// What one sample saw.
#[derive(Clone, Copy, Default)]
pub(crate) struct SampleResult {
    /// The light that scattered never, once, and more often.
    pub light: [Color; 3],
    pub coverage: f32,
    /// In rays. Unlike time, it is the same in every run.
    pub cost: f32,
    /// Of the first surface that is no mirror.
    pub albedo: Color,
    /// Of the first solid surface.
    pub normal: Vec3,
}

impl SampleResult {
    #[inline]
    pub fn total(&self) -> Color {
        self.light[0] + self.light[1] + self.light[2]
    }

    #[inline(always)]
    pub(super) fn add(&mut self, scatterings: u32, light: Color) {
        self.light[scatterings.min(2) as usize] += light;
    }
}

/// The results of some samples, in their order.
#[derive(Default)]
pub(crate) struct SampleResults {
    pub(super) list: Vec<SampleResult>,
    /// For each sample, the value of each shader that is a layer.
    shader_values: Vec<Color>,
    shaders: usize,
}

impl SampleResults {
    pub(super) fn restart(&mut self, samples: usize, shaders: usize) {
        self.shaders = shaders;
        self.list.clear();
        self.list.resize(samples, SampleResult::default());
        self.shader_values.clear();
        self.shader_values.resize(samples * shaders, Color::BLACK);
    }

    #[inline(always)]
    pub fn get(&self, sample: usize) -> (&SampleResult, &[Color]) {
        (&self.list[sample], &self.shader_values[sample * self.shaders..][..self.shaders])
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, sample: usize) -> (&mut SampleResult, &mut [Color]) {
        (&mut self.list[sample], &mut self.shader_values[sample * self.shaders..][..self.shaders])
    }
}
