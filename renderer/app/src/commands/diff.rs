//! `diff`: compares two pictures.

use std::path::PathBuf;

use scene_core::__private::{Destination, NamedFiles};
use scene_core::{Error, Result};

use super::arguments;
use crate::console;
use crate::output_image::{Look, Pace, Pixels, ViewTransform};

#[derive(clap::Args)]
pub struct Args {
    /// A picture: an EXR with any layers, a PNG, a JPEG or the like.
    #[arg(value_name = "A")]
    first: PathBuf,
    /// Another of the same size.
    #[arg(value_name = "B")]
    second: PathBuf,
    /// Exit with status 1 if the worst tile differs by more than this, from 0 to 1.
    ///
    /// That is the mean relative difference over 8x8 pixels, so 0.02 is about 2%.
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = arguments::tolerance)]
    tolerance: f32,
    /// B rendered with another seed. Differences of the size of that noise do not count.
    #[arg(long, value_name = "PICTURE")]
    noise: Option<PathBuf>,
    /// Write the size of the difference to this picture: .exr, .png or .jpg.
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let inputs =
            Vec::from_iter([&self.first, &self.second].into_iter().chain(&self.noise).cloned());
        NamedFiles::from(&inputs[..]).check_spared(&self.output)?;
        let pictures = inputs.iter().map(|path| Pixels::read(path)).collect::<Result<Vec<_>>>()?;
        let difference = pictures[0].compare(&pictures[1], pictures.get(2))?;
        console::print(&difference)?;
        if let Some(path) = &self.output {
            let look = Look::default().with_view_transform(ViewTransform::Srgb);
            difference.image().save(
                Destination::new(path),
                (&look, Default::default()),
                Pace::Thorough,
            )?;
        }
        let (measure, lone) = (difference.measure(), difference.unmatched.join(", "));
        let failures = [
            (!lone.is_empty()).then(|| format!("only one of the pictures has the channels {lone}")),
            (measure > self.tolerance).then(|| {
                format!("the pictures differ by {measure}, and the tolerance is {}", self.tolerance)
            }),
        ];
        Error::all(failures.into_iter().flatten().map(Error::invalid))
    }
}
