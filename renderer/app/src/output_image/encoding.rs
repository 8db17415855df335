//! How an EXR holds its numbers.

use exr::meta::attribute::Chromaticities;
use exr::prelude::Vec2;
use scene_core::glam::{Mat3, Vec3};

/// The primaries and the white of an EXR's colours. Rendering is in Rec. 709 either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum ColorSpace {
    /// Linear, with the primaries of Rec. 709 and sRGB.
    #[default]
    Rec709,
    /// Linear, with the AP1 primaries and the white of ACES.
    Acescg,
}

/// How an EXR is compressed. None of these loses a bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Compression {
    /// The quickest to write and to read.
    None,
    /// Runs of one value, which suits mattes.
    Rle,
    /// Deflate, a row at a time, which compositors read quickly.
    Zips,
    /// Deflate, 16 rows at a time.
    #[default]
    Zip,
    /// Wavelets, which suit noisy pictures in half floats.
    Piz,
}

/// How an EXR holds its numbers. The default is 32-bit floats in Rec. 709, with ZIP compression.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    pub(super) is_half: bool,
    pub(super) compression: Compression,
    pub(super) color_space: ColorSpace,
}

impl Encoding {
    /// Whether all but ids, places and counts are 16-bit floats, which end at 65504.
    pub fn with_half(self, is_half: bool) -> Self {
        Self { is_half, ..self }
    }

    /// Chooses the compression.
    pub fn with_compression(self, compression: Compression) -> Self {
        Self { compression, ..self }
    }

    /// Chooses the colour space of the picture, its light passes and its albedo.
    pub fn with_color_space(self, color_space: ColorSpace) -> Self {
        Self { color_space, ..self }
    }
}

impl From<Compression> for exr::prelude::Compression {
    fn from(compression: Compression) -> Self {
        match compression {
            Compression::None => Self::Uncompressed,
            Compression::Rle => Self::RLE,
            Compression::Zips => Self::ZIP1,
            Compression::Zip => Self::ZIP16,
            Compression::Piz => Self::PIZ,
        }
    }
}

/// With Bradford's adaptation from D65, as OpenColorIO's ACES configurations have it.
pub(super) const TO_ACESCG: Mat3 = Mat3::from_cols(
    Vec3::new(0.613_097_4, 0.070_193_73, 0.020_615_593),
    Vec3::new(0.339_523_15, 0.916_353_9, 0.109_569_77),
    Vec3::new(0.047_379_45, 0.013_452_398, 0.869_814_63),
);

impl ColorSpace {
    pub(super) fn chromaticities(self) -> Chromaticities {
        let [red, green, blue, white] = match self {
            Self::Rec709 => [(0.64, 0.33), (0.3, 0.6), (0.15, 0.06), (0.3127, 0.329)],
            Self::Acescg => [(0.713, 0.293), (0.165, 0.83), (0.128, 0.044), (0.32168, 0.33767)],
        }
        .map(Vec2::from);
        Chromaticities { red, green, blue, white }
    }
}
