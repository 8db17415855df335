//! The flags that say where a picture goes and how it is finished.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use scene_core::Result;

use super::arguments;
use super::outcome::{Failure, Outcome, refuse_if};
use crate::frames::Frames;
use crate::job::Output;
use crate::output_image::{
    ColorSpace, Compression, Denoiser, Encoding, Format, Look, ViewTransform,
};

#[derive(clap::Args, Clone)]
pub struct LookArgs {
    /// Brighten a PNG or JPEG by this many stops [default: 0, or less if a model's own lights would wash it out].
    #[arg(long, help_heading = "Output", value_name = "STOPS", allow_negative_numbers = true, value_parser = arguments::stops)]
    exposure: Option<f32>,
    /// The view transform of a PNG or JPEG [default: neutral, which is Khronos PBR Neutral].
    #[arg(long, help_heading = "Output", value_name = "TRANSFORM", value_parser = view_parser())]
    view: Option<ViewTransform>,
}

fn view_parser() -> impl TypedValueParser<Value = ViewTransform> {
    let named = |name: String| ViewTransform::ALL.into_iter().find(|view| view.name() == name);
    PossibleValuesParser::new(ViewTransform::ALL.map(ViewTransform::name))
        .map(move |name| named(name).unwrap_or_default())
}

impl LookArgs {
    /// Whether the exposure is to be metered, since none was given.
    pub fn is_metered(&self) -> bool {
        self.exposure.is_none()
    }

    pub fn stops(&self) -> f32 {
        self.exposure.unwrap_or(0.0)
    }

    pub fn view_transform(&self) -> ViewTransform {
        self.view.unwrap_or_default()
    }

    pub fn look(&self) -> Look {
        Look::default().with_view_transform(self.view_transform()).with_exposure(self.stops())
    }
}

#[derive(clap::Args)]
pub struct DenoiserArgs {
    /// Open Image Denoise's library [default: that of the conda environment or the system].
    #[arg(
        long,
        help_heading = "Output",
        value_name = "LIBRARY",
        env = "RAYMASON_OIDN",
        hide_env_values = true
    )]
    oidn: Option<PathBuf>,
}

impl DenoiserArgs {
    pub fn load(&self) -> Result<Denoiser> {
        Denoiser::load(self.oidn.as_deref(), rayon::current_num_threads())
    }
}

#[derive(clap::Args)]
pub struct OutputArgs {
    /// The picture to write: .exr, .png or .jpg. With --frames, #### stands for the frame's number.
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    #[command(flatten)]
    look: LookArgs,
    /// Write an EXR's colours as 16-bit floats. Ids, depth and places keep 32 bits.
    #[arg(long, help_heading = "Output")]
    half: bool,
    /// How an EXR is compressed [default: zip].
    #[arg(long, help_heading = "Output", value_name = "METHOD")]
    compression: Option<Compression>,
    /// The colour space of an EXR [default: rec709].
    #[arg(long, help_heading = "Output", value_name = "SPACE", ignore_case = true)]
    color_space: Option<ColorSpace>,
    /// Remove the noise with Open Image Denoise.
    #[arg(long, help_heading = "Output")]
    pub denoise: bool,
    #[command(flatten)]
    denoiser: DenoiserArgs,
}

impl OutputArgs {
    /// Refuses flags that would have no effect on this output, and returns its format.
    pub fn check(&self, frames: &Frames) -> Outcome<Format> {
        let format = Format::of(&self.output).map_err(|error| Failure::Usage(error.to_string()))?;
        refuse_if(
            format == Format::Exr && (self.look.exposure.is_some() || self.look.view.is_some()),
            "--exposure and --view are for .png and .jpg; an .exr holds linear light",
        )?;
        refuse_if(
            format != Format::Exr
                && (self.half || self.compression.is_some() || self.color_space.is_some()),
            "--half, --compression and --color-space are for .exr",
        )?;
        refuse_if(
            !frames.fit(&self.output),
            "with several frames the output's name needs a place for their number, as in shot.####.exr",
        )?;
        Ok(format)
    }

    pub fn denoiser(&self) -> Result<Option<Denoiser>> {
        self.denoise.then(|| self.denoiser.load()).transpose()
    }

    /// Fails if the denoiser is given by a path, which other machines will see too, and is not there.
    pub fn check_named_denoiser(&self) -> Result<()> {
        let is_path =
            self.denoiser.oidn.as_ref().is_some_and(|library| library.components().count() > 1);
        if is_path { self.denoiser().map(drop) } else { Ok(()) }
    }

    /// Finds out now whether the pictures can be finished and written.
    pub fn prepare(&self, frames: &Frames) -> Result<Output> {
        let output = Output::new(&self.output, frames, self.look.look(), self.denoiser()?)?;
        let encoding = Encoding::default()
            .with_half(self.half)
            .with_compression(self.compression.unwrap_or_default())
            .with_color_space(self.color_space.unwrap_or_default());
        Ok(output.with_metering(self.look.is_metered()).with_encoding(encoding))
    }
}
