//! A picture, which is read when it is first needed, and the lookups across its levels.

use std::io::Read;
use std::sync::{Arc, OnceLock};

use scene_core::glam::{UVec2, Vec4};
use scene_core::{Error, ErrorKind, Result, Vec2, Warning};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use crate::cache::Permit;
use crate::coding::Coding;
use crate::formats::{self, Admission, MOST_BYTES};
use crate::level::{Level, Lookup};
use crate::pyramid::{SUBSAMPLING, halved, subsampled};
use crate::raster::{Raster, area};
use crate::source::{Origin, Source};
use crate::{tiled, warnings};

/// A picture within both limits is read at once, so that its faults are found before any ray.
const SMALL_FILE: u64 = 64 << 10;
const SMALL_TEXELS: u64 = 512 * 512;
/// No level with a shorter long side is used. It would save no reading, and would blend distant
/// parts of the picture.
const LEAST_SIDE: u32 = 64;

/// A file, shared by every block that reads it.
pub struct TextureFile {
    source: Arc<Source>,
    content: OnceLock<Result<Content>>,
    digest: OnceLock<u128>,
    is_small: bool,
}

/// What there is to know once a picture has been opened.
pub struct Content {
    pub base: Level,
    pub coding: Coding,
    pub is_float: bool,
    smaller: Smaller,
    /// How many values were NaN or infinite.
    non_finite: usize,
}

enum Smaller {
    /// The file's own mipmap.
    Given(Vec<Level>),
    Made {
        subsampled: Vec<Level>,
        /// For linear and for sRGB reading, each made when it is first needed.
        means: Box<[OnceLock<Result<Vec<Level>>>; 2]>,
    },
}

impl TextureFile {
    pub(crate) fn new(source: Source) -> Result<Self> {
        let (content, digest) = Default::default();
        let mut picture = Self { source: Arc::new(source), content, digest, is_small: false };
        if picture.source.length() > SMALL_FILE {
            return picture.source.open().map(|_| picture);
        }
        let mut admission = Admission::up_to(SMALL_TEXELS);
        match picture.load(&mut admission) {
            Err(_) if admission.was_refused() => {}
            content => {
                let content = content?;
                picture.is_small = area(content.base.size) <= SMALL_TEXELS;
                picture.content = Ok(content).into();
            }
        }
        Ok(picture)
    }

    /// Whether it costs next to nothing to read. That depends on its file alone.
    pub(crate) fn is_small(&self) -> bool {
        self.is_small
    }

    /// What is amiss with a small picture.
    pub(crate) fn warning(&self) -> Option<Warning> {
        let content = self.content.get()?.as_ref().ok().filter(|_| self.is_small)?;
        (content.non_finite > 0).then(|| self.source.non_finite_warning(content.non_finite))
    }

    #[inline(always)]
    pub(crate) fn content(&self) -> Result<&Content> {
        match self.content.get() {
            Some(Ok(content)) => Ok(content),
            _ => self.load_once(),
        }
    }

    #[cold]
    fn load_once(&self) -> Result<&Content> {
        let load = || {
            self.load(&mut Admission::up_to(u64::MAX)).inspect(|content| {
                if content.non_finite > 0 {
                    warnings::warn(self.source.non_finite_warning(content.non_finite));
                }
            })
        };
        self.content.get_or_init(load).as_ref().map_err(Clone::clone)
    }

    fn load(&self, admission: &mut Admission) -> Result<Content> {
        self.source.unchanged(|| {
            let Some(mipmap) = tiled::probe(&self.source)? else { return self.decode(admission) };
            if let Some(summary) = tiled::summary(&mipmap, &self.source)? {
                _ = self.digest.set(summary);
            }
            let mut smaller = tiled::levels(&mipmap, &self.source);
            let (base, coding, is_float) = (smaller.remove(0), mipmap.coding, mipmap.is_float);
            Ok(Content { base, coding, is_float, smaller: Smaller::Given(smaller), non_finite: 0 })
        })
    }

    fn decode(&self, admission: &mut Admission) -> Result<Content> {
        let source = &self.source;
        let (mut raster, coding) = match &source.origin {
            Origin::Embedded(data) => formats::decode(data, admission),
            Origin::File { .. } => formats::decode(&self.read_file(admission)?, admission),
        }
        .map_err(source.undecodable())?;
        let (non_finite, is_float) = (raster.make_finite(), raster.is_float());
        let smaller = Vec::from_iter(std::iter::successors(subsampled(&raster), subsampled));
        let base = Level::keep(raster, source)?;
        let smaller = Smaller::Made { subsampled: self.keep(smaller)?, means: Box::default() };
        Ok(Content { base, coding, is_float, smaller, non_finite })
    }

    fn read_file(&self, admission: &mut Admission) -> Result<Vec<u8>> {
        let (source, length) = (&self.source, self.source.length());
        if length > MOST_BYTES {
            let message = format!("{} is larger than {} GiB", source.name, MOST_BYTES >> 30);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        admission.admit_file(length, &source.name)?;
        let mut bytes = vec![0; length as usize];
        source.open()?.read_exact(&mut bytes).map_err(source.unreadable())?;
        source.check_unchanged()?;
        _ = self.digest.set(xxh3_128(&bytes));
        Ok(bytes)
    }

    fn keep(&self, rasters: Vec<Raster>) -> Result<Vec<Level>> {
        rasters.into_iter().map(|raster| Level::keep(raster, &self.source)).collect()
    }

    /// A hash of its file, which is not read again for this if it has been opened.
    ///
    /// A file that has changed or gone gives a hash of the error, which matches no file.
    pub fn digest(&self) -> u128 {
        let source = &self.source;
        let read = || {
            // What keeps it from being decoded is for the rays that need it to report.
            let mipmap = tiled::probe(source).ok().flatten();
            if let Some(summary) = mipmap.map_or(Ok(None), |it| tiled::summary(&it, source))? {
                return Ok(summary);
            }
            let mut hasher = Xxh3Default::new();
            std::io::copy(&mut source.open()?, &mut hasher).map_err(source.unreadable())?;
            Ok(hasher.digest128())
        };
        let of_error = |error: Error| xxh3_128(error.message().as_bytes());
        *self.digest.get_or_init(|| source.unchanged(read).unwrap_or_else(of_error))
    }

    /// Reads all of it, to find what is damaged.
    pub fn check(&self) -> Result<()> {
        let content = self.content()?;
        let Smaller::Given(smaller) = &content.smaller else { return Ok(()) };
        std::iter::once(&content.base).chain(smaller).try_for_each(Level::check)
    }

    /// Fails if its file is not as it was when a block first named it.
    pub fn check_unchanged(&self) -> Result<()> {
        self.source.check_unchanged()
    }

    /// Linear RGBA at `uv`, averaged over about `width` texels: Williams 1983, "Pyramidal
    /// Parametrics".
    #[inline]
    pub(crate) fn trilinear(&self, uv: Vec2, width: f32, lookup: Lookup) -> Result<Vec4> {
        let content = self.content()?;
        if width <= 1.0 {
            return content.base.bilinear(uv, lookup);
        }
        let means = match &content.smaller {
            Smaller::Given(means) => means,
            Smaller::Made { means, .. } => means[usize::from(lookup.is_srgb)]
                .get_or_init(|| self.means(&content.base, lookup.is_srgb))
                .as_ref()
                .map_err(Clone::clone)?,
        };
        let depth = width.log2().min(means.len() as f32);
        let (finer, fraction) = (depth as usize, depth.fract());
        let read = |depth| content.level(means, depth).bilinear(uv, lookup);
        if fraction == 0.0 {
            read(finer)
        } else {
            Ok(read(finer)?.lerp(read(finer + 1)?, fraction))
        }
    }

    #[cold]
    fn means(&self, base: &Level, is_srgb: bool) -> Result<Vec<Level>> {
        const USUAL_BYTES_A_TEXEL: u64 = 6;
        let mut permit = Permit::default();
        permit.grow(area(base.size) * USUAL_BYTES_A_TEXEL);
        let halve = |raster: &Raster| halved(raster, is_srgb);
        self.keep(std::iter::successors(base.with_raster(halve)?, halve).collect())
    }
}

impl Content {
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.base.size.as_vec2()
    }

    /// The widest footprint, in texels, that the file's own levels are worth using for. One if it has none.
    #[inline]
    pub fn widest_given(&self) -> f32 {
        match self.smaller {
            Smaller::Given(_) => (1 << deepest(self.base.size)) as f32,
            Smaller::Made { .. } => 1.0,
        }
    }

    /// Linear RGBA near `uv` from a smaller level, for a ray after a rough bounce, whose footprint
    /// is `width` texels.
    #[inline]
    pub fn coarse(&self, uv: Vec2, width: f32, lookup: Lookup) -> Result<Vec4> {
        let halvings = (width as u32).max(1).ilog2();
        match &self.smaller {
            Smaller::Given(means) => {
                let depth = halvings.min(deepest(self.base.size));
                self.level(means, depth as usize).bilinear(uv, lookup)
            }
            Smaller::Made { subsampled, .. } => match (halvings / SUBSAMPLING.ilog2()) as usize {
                depth @ 1.. if !subsampled.is_empty() => {
                    self.level(subsampled, depth).nearest(uv, lookup)
                }
                _ => self.base.bilinear(uv, lookup),
            },
        }
    }

    #[inline]
    fn level<'a>(&'a self, smaller: &'a [Level], depth: usize) -> &'a Level {
        depth.min(smaller.len()).checked_sub(1).map_or(&self.base, |at| &smaller[at])
    }
}

/// How often `size` can be halved before it is less than the least.
fn deepest(size: UVec2) -> u32 {
    (size.max_element() / LEAST_SIDE).max(1).ilog2()
}
