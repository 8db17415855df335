//! How two pictures differ.

use std::collections::BTreeMap;
use std::fmt;

use raytracer::Region;
use scene_core::{Error, Result};

use super::channel::Channel;
use super::{COLOR, OutputImage, Record};

/// The side of the squares in which differences are averaged, in pixels.
const TILE: usize = 8;
/// Differences between values much darker than this count for little.
const DARK: f32 = 0.1;
/// Noise explains a tile's absolute differences up to this multiple of its own.
const NOISE_SIZES: f32 = 2.0;
/// Noise explains a tile's mean difference up to this many standard errors.
const STANDARD_ERRORS: f32 = 4.0;

/// The channels of any picture file, in linear light.
pub struct Pixels {
    pub(super) name: String,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) channels: BTreeMap<String, Vec<f32>>,
}

/// Statistics over the channels that both pictures have.
pub struct Difference {
    width: usize,
    height: usize,
    differing_pixels: usize,
    mean: f64,
    root_mean_square: f64,
    largest: Peak,
    worst_tile: Peak,
    /// The channels that only one has, but for alpha.
    pub unmatched: Vec<String>,
    /// For each pixel and colour, the largest over the layers.
    sizes: Vec<[f32; 3]>,
}

/// A value, and the channel and pixel at which it was found.
#[derive(Default)]
struct Peak(f32, String, (usize, usize));

impl Peak {
    fn raise(&mut self, value: f32, channel: &str, pixel: (usize, usize)) {
        if value > self.0 {
            *self = Self(value, channel.to_owned(), pixel);
        }
    }
}

impl fmt::Display for Peak {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self(value, channel, (x, y)) = self;
        if *value == 0.0 {
            write!(out, "0")
        } else {
            write!(out, "{value:.6} in {channel} at {x},{y}")
        }
    }
}

/// Signed, and at most 1 in size, so that no firefly outweighs its tile.
fn relative(a: f32, b: f32) -> f32 {
    match (a - b) / (a.abs().max(b.abs()) + DARK) {
        _ if a == b || a.is_nan() && b.is_nan() => 0.0,
        share if share.is_finite() => share.clamp(-1.0, 1.0),
        _ => 1.0,
    }
}

impl Pixels {
    fn check_size(&self, other: &Self) -> Result<()> {
        let size = |it: &Self| format!("{} is {}x{}", it.name, it.width, it.height);
        let refusal = || Error::invalid(format!("{}, but {}", size(self), size(other)));
        Error::all(((self.width, self.height) != (other.width, other.height)).then(refusal))
    }

    /// `noise` is `other` rendered with another seed.
    pub fn compare(&self, other: &Self, noise: Option<&Self>) -> Result<Difference> {
        self.check_size(other)?;
        noise.map_or(Ok(()), |noise| other.check_size(noise))?;
        let (width, height) = (self.width, self.height);
        let is_lone = |name: &&String| {
            *name != "A"
                && !(self.channels.contains_key(*name) && other.channels.contains_key(*name))
        };
        let names = self.channels.keys().chain(other.channels.keys());
        let mut found = Difference {
            width,
            height,
            differing_pixels: 0,
            mean: 0.0,
            root_mean_square: 0.0,
            largest: Peak::default(),
            worst_tile: Peak::default(),
            unmatched: names.filter(is_lone).cloned().collect(),
            sizes: vec![[0.0; 3]; width * height],
        };
        let mut values = 0;
        for (name, first) in &self.channels {
            let Some(second) = other.channels.get(name) else { continue };
            found.add_pixels(name, first, second);
            found.add_tiles(
                name,
                first,
                second,
                noise.and_then(|it| it.channels.get(name)).unwrap_or(second),
            );
            values += first.len();
        }
        found.mean /= values.max(1) as f64;
        found.root_mean_square = (found.root_mean_square / values.max(1) as f64).sqrt();
        found.differing_pixels = found.sizes.iter().filter(|size| **size != [0.0; 3]).count();
        Ok(found)
    }
}

impl Difference {
    /// What a tolerance is held against: the mean relative difference in the worst tile, less what
    /// noise explains.
    pub fn measure(&self) -> f32 {
        self.worst_tile.0
    }

    fn add_pixels(&mut self, name: &str, first: &[f32], second: &[f32]) {
        let color = COLOR.iter().position(|color| name.rsplit('.').next() == Some(color));
        for (at, (&a, &b)) in first.iter().zip(second).enumerate() {
            let size = Some((a - b).abs()).filter(|it| it.is_finite()).unwrap_or(relative(a, b));
            self.mean += f64::from(size);
            self.root_mean_square += f64::from(size).powi(2);
            self.largest.raise(size, name, (at % self.width, at / self.width));
            for shown in &mut self.sizes[at][color.map_or(0..3, |color| color..color + 1)] {
                *shown = shown.max(size);
            }
        }
    }

    /// Tests each tile twice. Absolute differences catch a pattern that has moved. The signed mean
    /// catches a slight change of brightness, which is lost in the noise of any one pixel.
    fn add_tiles(&mut self, name: &str, first: &[f32], second: &[f32], reseeded: &[f32]) {
        // The last tile overlaps the one before, so that none has too few pixels to judge by.
        let starts =
            |side: usize| (0..side).step_by(TILE).map(move |it| it.min(side.saturating_sub(TILE)));
        let (width, height) = (self.width, self.height);
        for (top, left) in starts(height).flat_map(|top| starts(width).map(move |left| (top, left)))
        {
            let rows = (top..height).take(TILE);
            let pixels = rows.flat_map(|y| (left..width).take(TILE).map(move |x| y * width + x));
            let [mut count, mut sum, mut size, mut noise_size, mut noise_squares] = [0.0_f32; 5];
            for at in pixels {
                let (found, noise) =
                    (relative(first[at], second[at]), relative(reseeded[at], second[at]));
                (count, sum, size) = (count + 1.0, sum + found, size + found.abs());
                (noise_size, noise_squares) =
                    (noise_size + noise.abs(), noise_squares + noise * noise);
            }
            let by_size = size - NOISE_SIZES * noise_size;
            let by_mean = sum.abs() - STANDARD_ERRORS * noise_squares.sqrt();
            self.worst_tile.raise(by_size.max(by_mean) / count, name, (left, top));
        }
    }

    /// The size of the difference at each pixel.
    pub fn image(&self) -> OutputImage<'static> {
        let size = (self.width as u32, self.height as u32);
        let region = Region { x: 0, y: 0, width: size.0, height: size.1 };
        let alpha = ("A".to_owned(), Channel::Stored(vec![1.0; self.sizes.len()]));
        let mut image = OutputImage {
            channels: [alpha].into(),
            ..OutputImage::empty(size, region, Record::new(0))
        };
        image.set_layer(COLOR, &self.sizes);
        image
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "pixels that differ  {} of {}", self.differing_pixels, self.sizes.len())?;
        writeln!(out, "mean                {:.6}", self.mean)?;
        writeln!(out, "root mean square    {:.6}", self.root_mean_square)?;
        writeln!(out, "largest             {}", self.largest)?;
        writeln!(out, "worst tile          {}", self.worst_tile)
    }
}
