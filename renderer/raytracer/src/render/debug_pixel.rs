//! One pixel's paths, in words.

use scene_core::{Color, Error, ErrorKind, Result};

use super::steps::Render;
use super::worker::pixel_key;
use crate::integrator::{Context, Journal, PassSetup, SampleResults, Watch, rgb};
use crate::sampling::{Sampler, mix};

impl Render {
    /// Follows each sample of a pixel with the reference integrator, and gives `print` a line for
    /// each ray, hit, block, value and lobe. The picture is not changed.
    ///
    /// # Errors
    /// If the pixel is not in the picture, if a block panicked, or if `print` fails.
    pub fn debug_pixel(
        &self,
        pixel: (u32, u32),
        mut print: impl FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let ((x, y), (width, height)) = (pixel, self.options.size());
        if x >= width || y >= height {
            let message = format!("the pixel {x},{y} is outside the picture of {width}x{height}");
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        let setup = PassSetup::plain(&self.stage.contents, &self.camera);
        let setup = PassSetup { max_depth: self.options.longest_path(), ..setup };
        let (key, mut sum) = (pixel_key(mix(self.options.seed(), 0), pixel), Color::BLACK);
        for number in self.options.sample_range() {
            let context = Context::new(setup).with_watch(Some(Watch::Journal(Journal::default())));
            let sample = context.camera_sample(
                pixel,
                Sampler::new(key, number),
                context.differentials(pixel),
            );
            let mut results = SampleResults::default();
            context.sample_one_by_one(&[sample], &mut results);
            let light = results.get(0).total();
            sum += light;
            print(&format!("sample {} gives {}", number + 1, rgb(light)))?;
            if let Some(Watch::Journal(journal)) = context.watch.take() {
                journal.into_lines().iter().try_for_each(|line| print(line))?;
            }
            Error::all(context.panic.take().or_else(|| self.stage.contents.world.failure()))?;
        }
        print(&format!("pixel {x},{y} has the mean {}", rgb(sum / self.options.samples() as f32)))
    }
}
