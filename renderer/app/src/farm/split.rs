//! Cuts a render into tasks: every run of frames with every part of a frame.

use std::ops::{Range, RangeInclusive};

use raytracer::Region;
use scene_core::{Error, ErrorKind, Result};

use crate::frames::Frames;
use crate::identity::{digest, region_text};

/// The most values that Open Job Description allows a task parameter.
const MOST_PIECES: u32 = 1024;

/// A range as the command line takes it.
pub fn span_text(span: &RangeInclusive<u32>) -> String {
    format!("{}-{}", span.start(), span.end())
}

/// The values of each flag by which tasks differ. A list is empty where its flag is not needed.
pub struct Split {
    frames: Vec<String>,
    bands: Vec<String>,
    sample_ranges: Vec<String>,
}

/// The pixels and samples of a frame that one task renders.
pub struct Part<'a> {
    pub region: Option<&'a str>,
    pub sample_range: Option<&'a str>,
    pub file_name: String,
}

impl Split {
    pub fn new(frames: &Frames, per_task: u32) -> Result<Self> {
        let last = *frames.numbers().end();
        let firsts = frames.0.clone().into_iter().flat_map(|all| all.step_by(per_task as usize));
        let run = |first: u32| span_text(&(first..=last.min(first.saturating_add(per_task - 1))));
        let frames: Vec<_> = firsts.take(MOST_PIECES as usize + 1).map(run).collect();
        if frames.len() > MOST_PIECES as usize {
            let message = format!("a job has at most {MOST_PIECES} runs of frames");
            return Err(Error::new(ErrorKind::Limit, message).with_help("raise --frames-per-task"));
        }
        Ok(Self { frames, bands: Vec::new(), sample_ranges: Vec::new() })
    }

    pub fn with_bands(self, given: Option<Region>, whole: Region, count: u32) -> Result<Self> {
        let region = given.unwrap_or(whole);
        if region.x.saturating_add(region.width) > whole.width
            || region.y.saturating_add(region.height) > whole.height
        {
            let (region, Region { width, height, .. }) = (region_text(region), whole);
            return Err(Error::invalid(format!(
                "the region {region} is not inside the {width}x{height} picture"
            )));
        }
        let band = |rows: Range<u32>| {
            region_text(Region { y: region.y + rows.start, height: rows.len() as u32, ..region })
        };
        let bands = pieces(region.height, count, "rows")?.filter(|_| count > 1 || given.is_some());
        Ok(Self { bands: bands.map(band).collect(), ..self })
    }

    pub fn with_sample_ranges(self, samples: u32, count: u32) -> Result<Self> {
        if self.bands.len().max(1) as u64 * u64::from(count) > MOST_PIECES.into() {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("a frame has at most {MOST_PIECES} parts"),
            ));
        }
        let ranges = pieces(samples, count, "samples")?.filter(|_| count > 1);
        Ok(Self {
            sample_ranges: ranges.map(|range| span_text(&(range.start + 1..=range.end))).collect(),
            ..self
        })
    }

    pub(super) fn frames(&self) -> impl Iterator<Item = Option<&str>> {
        each_or_none(&self.frames)
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        let pairs = each_or_none(&self.bands)
            .flat_map(|region| each_or_none(&self.sample_ranges).map(move |range| (region, range)));
        let number = if self.frames.is_empty() { "" } else { ".####" };
        // Named for its region and samples, so that another split in the same folder never meets
        // its checkpoint.
        pairs.map(move |(region, sample_range)| {
            let region_name =
                region.map_or(String::new(), |region| format!("_{}", region.replace(',', "-")));
            let range_name = sample_range.map_or(String::new(), |range| format!("_s{range}"));
            Part {
                region,
                sample_range,
                file_name: format!("part{region_name}{range_name}{number}.exr"),
            }
        })
    }

    pub(super) fn digest(&self) -> String {
        digest(format!("{:?} {:?} {:?}", self.frames, self.bands, self.sample_ranges))
    }

    pub(super) fn task_count(&self) -> usize {
        self.frames().count() * self.parts().count()
    }
}

fn each_or_none(values: &[String]) -> impl Iterator<Item = Option<&str>> {
    (0..values.len().max(1)).map(|at| values.get(at).map(String::as_str))
}

/// `0..total` in `count` ranges whose lengths differ by one at most.
fn pieces(total: u32, count: u32, of: &str) -> Result<impl Iterator<Item = Range<u32>>> {
    if count > total {
        return Err(Error::invalid(format!("cannot split {total} {of} into {count} parts")));
    }
    let edge = move |piece: u32| (u64::from(total) * u64::from(piece) / u64::from(count)) as u32;
    Ok((0..count).map(move |piece| edge(piece)..edge(piece + 1)))
}
