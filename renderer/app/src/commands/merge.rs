//! `merge`: joins the parts of a split render, frame by frame.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use raytracer::Region;
use scene_core::__private::NamedFiles;
use scene_core::{Error, Result};

use super::arguments;
use super::outcome::{Outcome, refuse_if};
use super::output::OutputArgs;
use crate::farm::Ticket;
use crate::frames::Frames;
use crate::job::Output;
use crate::{console, output_image, signals};

#[derive(clap::Args)]
pub struct Args {
    /// EXR files from `render --region` or `render --sample-range`, in any order.
    #[arg(required = true, value_name = "PART")]
    parts: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
    /// Merge each of these frames. #### stands for its number in the parts' names too.
    #[arg(long, value_name = "A-B", value_parser = arguments::frames)]
    frames: Option<RangeInclusive<u32>>,
    /// The rectangle that the parts make up [default: the whole picture, or the scene's crop].
    #[arg(long, value_name = "X,Y,W,H", value_parser = arguments::region)]
    region: Option<Region>,
    /// The ticket of the farm job that this is the merge of.
    #[arg(long, hide = true)]
    job: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Outcome {
        let frames = Frames(self.frames.clone());
        self.output.check(&frames)?;
        refuse_if(
            !self.parts.iter().all(|part| frames.fit(part)),
            "with several frames each part's name needs a place for their number, as in top.####.exr",
        )?;
        signals::install()?;
        let output = self.output.prepare(&frames)?;
        let ticket = self.job.as_deref().map(Ticket::read).transpose()?;
        let parts = |frame| Vec::from_iter(self.parts.iter().map(|part| frames.path(part, frame)));
        let inputs: Vec<_> = frames.numbers().flat_map(parts).collect();
        NamedFiles::from(&inputs[..]).check_spared(output.paths())?;
        let job = ticket.as_ref().map(|ticket| ticket.id.as_str());
        // A frame that cannot be merged does not hold the others back.
        let mut failures = Vec::new();
        for frame in frames.numbers().take_while(|_| !signals::is_stopping()) {
            let _unsaved = signals::UnsavedWork::begin();
            failures.extend(self.merge(&parts(frame), frame, job, &output).err());
        }
        Ok(Error::all(failures)?)
    }

    fn merge(
        &self,
        parts: &[PathBuf],
        frame: u32,
        job: Option<&str>,
        output: &Output,
    ) -> Result<()> {
        let path = output.path(frame);
        let mut image = output_image::merge(parts, self.region, job)?;
        let found = image.record.render_info.as_ref().map(|render_info| render_info.frame);
        if let Some(found) = found.filter(|&found| self.frames.is_some() && found != frame) {
            return Err(Error::invalid(format!(
                "{} holds frame {found}, not {frame}",
                parts[0].display()
            )));
        }
        if output.finish(&mut image, frame)? {
            console::print(path.display())?;
        }
        Ok(())
    }
}
