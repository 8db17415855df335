//! What an MTL file leaves unsaid about a picture, and only its pixels tell.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use image::{DynamicImage, GenericImageView, ImageDecoder, ImageReader};
use scene_core::__private::memory;

/// Each picture that has been looked at.
#[derive(Default)]
pub(super) struct Pictures(HashMap<PathBuf, Content>);

#[derive(Clone, Copy, Default)]
pub(super) struct Content {
    mean: [u8; 3],
    /// Whether its alpha is anywhere below one.
    pub has_holes: bool,
}

impl Pictures {
    /// A picture that cannot be read is left for its `image` block to report.
    pub fn content(&mut self, path: PathBuf) -> Content {
        *self.0.entry(path).or_insert_with_key(|path| Content::of(path).unwrap_or_default())
    }
}

impl Content {
    fn of(path: &Path) -> Option<Self> {
        let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format).ok()?;
        let decoder = reader.into_decoder().ok()?;
        let (has_alpha, bytes) = (decoder.color_type().has_alpha(), decoder.total_bytes());
        if bytes > 1 << 30 {
            return Some(Self { has_holes: has_alpha, ..Self::default() });
        }
        memory::claim(bytes, path.display()).ok()?;
        let picture = DynamicImage::from_decoder(decoder).ok()?;
        let has_holes = has_alpha && picture.pixels().any(|(_, _, pixel)| pixel[3] < u8::MAX);
        // `thumbnail` averages correctly only for integer pixels, so convert first.
        let mean = DynamicImage::from(picture.into_rgb8()).thumbnail_exact(1, 1);
        Some(Self { mean: mean.into_rgb8().get_pixel(0, 0).0, has_holes })
    }

    /// Whether its mean colour is that of a tangent-space normal map.
    pub fn is_pale_blue(self) -> bool {
        let [r, g, b] = self.mean;
        b > 160 && b.saturating_sub(r.max(g)) > 24
    }

    /// Whether its mean colour is that of a height map.
    pub fn is_grey(self) -> bool {
        let [r, g, b] = self.mean;
        r.max(g).max(b) - r.min(g).min(b) < 8
    }
}
