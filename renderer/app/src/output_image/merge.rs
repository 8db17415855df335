//! Joins the parts of a render that was split by regions, sample ranges or both.

use std::ops::Range;
use std::path::{Path, PathBuf};

use raytracer::Region;
use scene_core::{Error, Result};

use super::sum::Sum;
use super::{NOISY, OutputImage, Record, RenderInfo, openexr};
use crate::identity::{digest, region_text};

const MOST_PIXELS: u64 = 1 << 28;

/// Joins the EXR files at `paths`, which must hold each sample of each pixel of `region`, or of
/// all that the scene renders, exactly once. With a `job` they must all be of that.
pub fn merge(
    paths: &[PathBuf],
    region: Option<Region>,
    job: Option<&str>,
) -> Result<OutputImage<'static>> {
    let missing = paths.iter().filter(|path| !path.exists());
    Error::all(
        missing.map(|path| Error::invalid(format!("the part {} is missing", path.display()))),
    )?;
    if let ([only], None, None) = (paths, region, job)
        && openexr::read_header(only)?.record.render_info.is_none()
    {
        // `renderer::save` wrote it, so it is all there is.
        return openexr::read(only);
    }

    // A hundred parts may not fit in memory, so their pixels are read one part at a time.
    let part = |path| Part::new(path, &openexr::read_header(path)?);
    let parts: Vec<Part> = paths.iter().map(|path| part(path)).collect::<Result<_>>()?;
    let Some(first) = parts.first() else { return Err(Error::invalid("there are no parts")) };
    let is_stale = |part: &&Part| job.is_some() && part.render_info.job.as_deref() != job;
    Error::all(parts.iter().filter(is_stale).map(|part| {
        refused(part.path, "is missing: what is there is left from another submission")
            .with_help("its task has not finished; submit the job again")
    }))?;
    if let Some(part) = parts.iter().find(|part| part.is_denoised() && parts.len() > 1) {
        let help = "render the parts with `--pass albedo,normal`, and give --denoise to merge";
        return Err(refused(part.path, "was denoised by itself").with_help(help));
    }
    parts.iter().try_for_each(|part| part.check_belongs_with(first))?;
    let region = region.or(first.render_info.crop).unwrap_or(Region {
        x: 0,
        y: 0,
        width: first.size.0,
        height: first.size.1,
    });
    check_merge_size(region)?;
    check_cover(&parts, &Coverage::new(region, 0..first.render_info.total))?;
    add_up(parts, region)
}

/// Refuses a region that is too large to be merged.
pub fn check_merge_size(region: Region) -> Result<()> {
    if u64::from(region.width) * u64::from(region.height) > MOST_PIXELS {
        return Err(Error::invalid(format!("a merge has at most {MOST_PIXELS} pixels")));
    }
    Ok(())
}

fn refused(part: &Path, reason: &str) -> Error {
    Error::invalid(format!("the part {} {reason}", part.display()))
}

/// A range of samples over a rectangle of pixels: a box in three dimensions.
#[derive(Clone, PartialEq)]
struct Coverage {
    columns: Range<u32>,
    rows: Range<u32>,
    samples: Range<u32>,
}

impl Coverage {
    fn new(Region { x, y, width, height }: Region, samples: Range<u32>) -> Self {
        Self { columns: x..x.saturating_add(width), rows: y..y.saturating_add(height), samples }
    }

    fn common(&self, other: &Self) -> Option<Self> {
        let common = |a: &Range<u32>, b: &Range<u32>| {
            Some(a.start.max(b.start)..a.end.min(b.end)).filter(|common| !common.is_empty())
        };
        Some(Self {
            columns: common(&self.columns, &other.columns)?,
            rows: common(&self.rows, &other.rows)?,
            samples: common(&self.samples, &other.samples)?,
        })
    }

    /// What is left without `other`, as up to six boxes.
    fn without(self, other: &Self) -> Vec<Self> {
        let Some(common) = self.common(other) else { return vec![self] };
        let sides = |whole: &Range<u32>, cut: &Range<u32>| {
            [whole.start..cut.start, cut.end..whole.end].into_iter().filter(|side| !side.is_empty())
        };
        let rows = sides(&self.rows, &common.rows).map(|rows| Self { rows, ..self.clone() });
        let columns = sides(&self.columns, &common.columns).map(|columns| Self {
            columns,
            rows: common.rows.clone(),
            ..self.clone()
        });
        let samples =
            sides(&self.samples, &common.samples).map(|samples| Self { samples, ..common.clone() });
        rows.chain(columns).chain(samples).collect()
    }

    fn describe(&self) -> String {
        let (columns, rows) = (&self.columns, &self.rows);
        let (width, height) = (columns.len() as u32, rows.len() as u32);
        let region = region_text(Region { x: columns.start, y: rows.start, width, height });
        format!("samples {}-{} of region {region}", self.samples.start + 1, self.samples.end)
    }
}

/// All about a part but its pixels.
struct Part<'a> {
    path: &'a Path,
    size: (u32, u32),
    render_info: RenderInfo,
    coverage: Coverage,
    channels: Vec<String>,
    record: Record,
}

impl<'a> Part<'a> {
    fn new(path: &'a Path, image: &OutputImage) -> Result<Self> {
        let render_info = image.record.render_info.clone();
        let render_info = render_info.ok_or_else(|| refused(path, "does not name its render"))?;
        if image.record.recipe.is_none() {
            return Err(
                refused(path, "is unfinished").with_help("finish it with `render --resume`")
            );
        }
        let coverage = Coverage::new(image.region, render_info.range.clone());
        let channels = image.channels.keys().cloned().collect();
        Ok(Self {
            path,
            size: image.size,
            render_info,
            coverage,
            channels,
            record: image.record.clone(),
        })
    }

    fn is_denoised(&self) -> bool {
        self.channels.iter().any(|name| name == NOISY[0])
    }

    fn facts(&self) -> [(&'static str, String); 6] {
        [
            ("size", format!("{}x{}", self.size.0, self.size.1)),
            ("frame", self.render_info.frame.to_string()),
            ("seed", self.render_info.seed.to_string()),
            ("sample count", self.render_info.total.to_string()),
            ("scene", self.render_info.scene.clone()),
            ("set of channels", self.channels.join(" ")),
        ]
    }

    fn check_belongs_with(&self, first: &Self) -> Result<()> {
        match self.facts().into_iter().zip(first.facts()).find(|(ours, theirs)| ours != theirs) {
            None => Ok(()),
            Some(((fact, ours), (_, theirs))) => Err(Error::invalid(format!(
                "the part {} comes from another {fact} ({ours}) than {} ({theirs})",
                self.path.display(),
                first.path.display()
            ))),
        }
    }
}

fn check_cover(parts: &[Part], whole: &Coverage) -> Result<()> {
    let mut gaps = vec![whole.clone()];
    for (at, part) in parts.iter().enumerate() {
        let path = part.path.display();
        if part.coverage.common(whole).as_ref() != Some(&part.coverage) {
            let message =
                format!("the part {path} holds {}, outside --region", part.coverage.describe());
            return Err(Error::invalid(message));
        }
        for earlier in &parts[..at] {
            if let Some(common) = earlier.coverage.common(&part.coverage) {
                let (earlier, common) = (earlier.path.display(), common.describe());
                let message = format!("the parts {earlier} and {path} overlap: both hold {common}");
                return Err(Error::invalid(message));
            }
        }
        gaps = gaps.into_iter().flat_map(|gap| gap.without(&part.coverage)).collect();
    }
    let missing = |gap: &Coverage| {
        Error::invalid(format!("a part is missing: none holds {}", gap.describe()))
    };
    Error::all(gaps.iter().map(missing))
}

fn add_up(mut parts: Vec<Part>, region: Region) -> Result<OutputImage<'static>> {
    // Rounding must not depend on the order of the arguments.
    parts.sort_by_key(|part| {
        (part.coverage.samples.start, part.coverage.rows.start, part.coverage.columns.start)
    });
    let first = &parts[0];
    let mut sum = Sum::new(openexr::read_header(first.path)?, region)?;
    for part in &parts {
        let image = openexr::read(part.path)?;
        let again = Part::new(part.path, &image)?;
        if again.record.recipe != part.record.recipe || again.coverage != part.coverage {
            return Err(Error::invalid(format!(
                "{} changed during the merge",
                part.path.display()
            )));
        }
        sum.add(&image, &part.render_info);
    }
    let samples =
        parts.iter().map(|part| part.render_info.range.start.saturating_add(part.record.samples));
    let recipes: Vec<_> = parts.iter().filter_map(|part| part.record.recipe.as_deref()).collect();
    let record = Record {
        render_info: Some(RenderInfo {
            range: 0..first.render_info.total,
            ..first.render_info.clone()
        }),
        exposure: first.record.exposure,
        recipe: Some(digest(recipes.concat())),
        ..Record::new(samples.max().unwrap_or(0))
    };
    Ok(OutputImage { record, ..sum.finish() })
}
