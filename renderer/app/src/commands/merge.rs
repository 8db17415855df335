//! `merge`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use raytracer::Region;
use scene_core::{Error, Result};

use super::arguments;
use super::context::{Failure, Outcome, refuse_if};
use super::output::OutputArgs;
use crate::frames::Frames;
use crate::job::Output;
use crate::{atomic, console, plate, signals};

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
    /// The rectangle that the parts make up [default: the whole picture].
    #[arg(long, value_name = "X,Y,W,H", value_parser = arguments::region)]
    region: Option<Region>,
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
        // A frame that cannot be merged does not hold the others back.
        let mut failures = Vec::new();
        for frame in frames.numbers() {
            let _unsaved = signals::UnsavedWork::begin();
            failures.extend(self.merge(&frames, frame, &output).err());
            if signals::is_stopping() {
                return Err(Failure::Interrupted);
            }
        }
        Ok(Error::all(failures)?)
    }

    fn merge(&self, frames: &Frames, frame: u32, output: &Output) -> Result<()> {
        let parts: Vec<_> = self.parts.iter().map(|part| frames.path(part, frame)).collect();
        let path = output.path(frame);
        atomic::check_spares([path.clone()], &parts)?;
        atomic::remove_abandoned_drafts(&path);
        let mut plate = plate::merge(&parts, self.region)?;
        let found = plate.record.share.as_ref().map(|share| share.frame);
        if let Some(found) = found.filter(|&found| self.frames.is_some() && found != frame) {
            return Err(Error::invalid(format!(
                "{} holds frame {found}, not {frame}",
                parts[0].display()
            )));
        }
        if output.finish(&mut plate, frame)? {
            console::print(path.display())?;
        }
        Ok(())
    }
}
