//! What has been rendered so far, and the bytes that carry it to the page.

use std::sync::Arc;

use raytracer::{Layer, Picture, Profile, Region};
use serde_json::json;

use super::pass::Colors;
use crate::host::Display;

/// How often `encode` asks whether to give up. It is more than a first sketch has, so that each of
/// those is shown during a drag.
const PIXELS_AT_A_TIME: u32 = 8192;

#[derive(Clone, Default)]
pub struct Frame {
    /// The number of the order that it shows.
    pub order: u64,
    /// The order's [`revision`](super::Order::revision).
    pub revision: u64,
    pub pass: Option<Layer>,
    pub size: (u32, u32),
    pub region: Option<Region>,
    /// The last whole picture, which stays around a region.
    pub backdrop: Option<Arc<Picture>>,
    /// From coarse to fine. Each shows through where the next has no samples yet.
    pub pictures: Vec<Arc<Picture>>,
    pub samples: u32,
    pub most_samples: u32,
    pub seconds: f32,
    pub is_finished: bool,
    pub is_denoised: bool,
    /// Whether the scene may differ in another frame. That of a `model` shows only once it is placed.
    pub is_animated: bool,
    pub profile: Option<Arc<Profile>>,
    pub trees_built: usize,
    /// Why the latest order cannot be rendered.
    pub error: Option<String>,
    pub warnings: Vec<String>,
}

fn numbers(region: Region) -> [u32; 4] {
    [region.x, region.y, region.width, region.height]
}

impl Frame {
    /// The length of a JSON header in four little-endian bytes, the header, and each picture's RGBA.
    ///
    /// `None` if a large picture is given up because it `is_unwanted`.
    pub fn encode(
        &self,
        version: u64,
        stops: f32,
        display: &Display,
        is_unwanted: impl Fn() -> bool,
    ) -> Option<Vec<u8>> {
        let pictures = || self.backdrop.iter().chain(&self.pictures);
        let describe = |picture: &Arc<Picture>| json!({ "size": picture.size(), "region": numbers(picture.region()) });
        let header = json!({
            "version": version,
            "order": self.order,
            "revision": self.revision,
            "toPicture": self.pictures.first().and_then(|it| it.metadata().world_to_ndc).map(|it| it.to_cols_array()),
            "size": self.size,
            "region": self.region.map(numbers),
            "hasBackdrop": self.backdrop.is_some(),
            "pictures": pictures().map(describe).collect::<Vec<_>>(),
            "samples": self.samples,
            "mostSamples": self.most_samples,
            "seconds": self.seconds,
            "isFinished": self.is_finished,
            "isDenoised": self.is_denoised,
            "isAnimated": self.is_animated,
            "treesBuilt": self.trees_built,
            "error": self.error,
            "warnings": self.warnings,
        })
        .to_string();
        let mut bytes = [&(header.len() as u32).to_le_bytes(), header.as_bytes()].concat();
        let gain = stops.exp2();
        for picture in pictures() {
            let Region { x, y, width, .. } = picture.region();
            bytes.reserve(4 * picture.rgba().len());
            let colors = Colors::of(picture, self.pass.as_ref());
            for (&samples, index) in picture.samples().iter().zip(0..) {
                if (index + 1) % PIXELS_AT_A_TIME == 0 && is_unwanted() {
                    return None;
                }
                bytes.extend(if samples == 0 {
                    [0; 4]
                } else {
                    let place = (x + index % width, y + index / width);
                    let [r, g, b] = colors.bytes(index as usize, place, gain, display);
                    [r, g, b, u8::MAX]
                });
            }
        }
        Some(bytes)
    }
}
