//! What a picture's file says about how it was made.

use std::ops::Range;

use raytracer::Region;

/// How a picture was made.
#[derive(Clone, Debug)]
pub struct Record {
    /// The version of Raymason that wrote it.
    pub version: String,
    /// The most samples that any pixel took.
    pub samples: u32,
    pub render_info: Option<RenderInfo>,
    /// The stops for an 8-bit picture if none are given, where a model's lights would wash it out.
    pub exposure: Option<f32>,
    /// A hash of all that was asked for, once it is all done. `--resume` skips a frame by it.
    pub recipe: Option<String>,
}

impl Record {
    pub fn new(samples: u32) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            samples,
            render_info: None,
            exposure: None,
            recipe: None,
        }
    }
}

/// Which render a picture belongs to, and which of that render's samples it stands for.
#[derive(Clone, Debug)]
pub struct RenderInfo {
    /// A hash of the scene and the files that it reads.
    pub scene: String,
    /// A hash of what all frames and parts of one job have in common. Release 0.1 wrote none.
    pub job: Option<String>,
    pub frame: u32,
    pub seed: u64,
    /// The samples that it holds, counted from 0.
    pub range: Range<u32>,
    /// The samples a pixel of the whole render.
    pub total: u32,
    /// What all its parts make up, if the scene's settings crop the picture.
    pub crop: Option<Region>,
}

impl RenderInfo {
    /// Whether other samples of the same pixels are yet to be joined with it.
    pub fn is_partial(&self) -> bool {
        self.range != (0..self.total)
    }
}
