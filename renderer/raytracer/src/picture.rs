//! The result of a render, copied out of the film.

use scene_core::__private::NamedFiles;
use scene_core::{Color, Error, Result};

use crate::layer::Layer;
use crate::metadata::Metadata;
use crate::options::Region;

/// The pixels of a render. They cover its region, in rows from the top, and are never NaN.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub(crate) size: (u32, u32),
    pub(crate) region: Region,
    pub(crate) rgba: Vec<[f32; 4]>,
    pub(crate) samples: Vec<u32>,
    pub(crate) layers: Vec<(Layer, Vec<f32>)>,
    pub(crate) metadata: Metadata,
    pub(crate) inputs: Inputs,
}

/// The files that a picture's scene names. Comparing pictures ignores them.
#[derive(Clone, Debug)]
pub(crate) struct Inputs(pub NamedFiles);

impl PartialEq for Inputs {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// All that a [`Picture`] holds, for a program that keeps it in another form.
#[doc(hidden)]
pub struct PictureParts {
    pub size: (u32, u32),
    pub region: Region,
    pub rgba: Vec<[f32; 4]>,
    pub samples: Vec<u32>,
    pub layers: Vec<(Layer, Vec<f32>)>,
    pub metadata: Metadata,
    pub inputs: NamedFiles,
}

impl Picture {
    #[doc(hidden)]
    pub fn into_parts(self) -> PictureParts {
        let Self { size, region, rgba, samples, layers, metadata, inputs: Inputs(inputs) } = self;
        PictureParts { size, region, rgba, samples, layers, metadata, inputs }
    }

    /// Refuses parts that do not cover the region.
    #[doc(hidden)]
    pub fn from_parts(parts: PictureParts) -> Result<Self> {
        let PictureParts { size, region, rgba, samples, layers, metadata, inputs } = parts;
        let pixels = region.width as usize * region.height as usize;
        let fits =
            |(layer, values): &(Layer, Vec<f32>)| values.len() == pixels * layer.channels().len();
        if [rgba.len(), samples.len()] != [pixels; 2] || !layers.iter().all(fits) {
            return Err(Error::invalid("the picture's arrays do not have its size"));
        }
        Ok(Self { size, region, rgba, samples, layers, metadata, inputs: Inputs(inputs) })
    }

    /// The width and height of the whole picture, of which the region may be a part.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// The files that its scene names, none of which it may be saved over.
    #[doc(hidden)]
    pub fn inputs(&self) -> &NamedFiles {
        &self.inputs.0
    }

    /// The part that was rendered.
    pub fn region(&self) -> Region {
        self.region
    }

    /// Its camera, and the names of its ids.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// Linear colour, and how much of each pixel geometry covers. The colour includes the background
    /// unless the settings make that transparent.
    pub fn rgba(&self) -> &[[f32; 4]] {
        &self.rgba
    }

    /// The colour at a pixel of the whole picture, which is black outside the region.
    pub fn pixel(&self, x: u32, y: u32) -> Color {
        let (column, row) = (x.wrapping_sub(self.region.x), y.wrapping_sub(self.region.y));
        if column >= self.region.width || row >= self.region.height {
            return Color::BLACK;
        }
        let [r, g, b, _] = self.rgba[(row * self.region.width + column) as usize];
        Color::new(r, g, b)
    }

    /// How many samples each pixel has taken: its weight when pictures are merged.
    pub fn samples(&self) -> &[u32] {
        &self.samples
    }

    /// The channels of `layer`, interleaved, if it was asked for.
    pub fn layer(&self, layer: &Layer) -> Option<&[f32]> {
        self.layers().find(|(recorded, _)| *recorded == layer).map(|(_, values)| values)
    }

    /// Each layer that was recorded, with its channels interleaved.
    pub fn layers(&self) -> impl Iterator<Item = (&Layer, &[f32])> {
        self.layers.iter().map(|(layer, values)| (layer, values.as_slice()))
    }
}
