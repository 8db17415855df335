//! What is to be rendered.

use std::time::{Duration, Instant};

use raytracer::{Layer, Options, Region, Stage};
use scene_core::Snapshot;

use super::Orbit;
use crate::host::Denoise;

const MOST_SIDE: u32 = 4096;
/// A page says its size more often than this, even in a hidden tab, whose timers are slowed.
const PAGE_TIMEOUT: Duration = Duration::from_secs(150);

/// The pixels that one page has for the picture. `None` for as many as the scene asks.
pub type PageSize = Option<(u32, u32)>;

#[derive(Clone, Default)]
pub struct Order {
    pub snapshot: Option<Snapshot>,
    /// Goes up with each change of the scene or its frame.
    pub revision: u64,
    /// In place of the scene's camera.
    pub orbit: Option<Orbit>,
    /// Left, top, right and bottom, as fractions of the picture.
    pub region: Option<[f32; 4]>,
    /// Each open page, with when it was last heard of. The picture fits the largest.
    pages: Vec<(String, PageSize, Instant)>,
    /// `None` for the first frame.
    pub frame: Option<i32>,
    /// In place of the picture's colours.
    pub pass: Option<Layer>,
    pub denoiser: Option<Denoise>,
    pub is_profiled: bool,
    pub is_closed: bool,
}

impl Order {
    pub fn frame_number(&self) -> i32 {
        self.frame.unwrap_or(1)
    }

    pub fn seconds(&self) -> f64 {
        let time = |it: &Snapshot| it.settings().time_of_frame(self.frame_number().into());
        self.snapshot.as_ref().map_or(0.0, time)
    }

    /// With no `room`, the page has closed.
    pub(super) fn note_page(&mut self, page: String, room: Option<PageSize>) {
        // The last page to close may only be reloading, so its size is kept under an empty name.
        if room.is_none() && self.pages.len() == 1 && self.pages[0].0 == page {
            return self.pages[0].0.clear();
        }
        self.pages.retain(|(own, _, heard)| {
            *own != page && !own.is_empty() && heard.elapsed() < PAGE_TIMEOUT
        });
        self.pages.extend(room.map(|room| (page, room, Instant::now())));
    }

    pub(super) fn size(&self) -> Option<(u32, u32)> {
        let settings = self.snapshot.as_ref()?.settings();
        Some(self.fitted((settings.width(), settings.height())))
    }

    fn fitted(&self, (width, height): (u32, u32)) -> (u32, u32) {
        let scale_for = |room: PageSize| {
            let (room_x, room_y) = room.unwrap_or((width, height));
            let share = |room: u32, side: u32| f64::from(room.min(MOST_SIDE)) / f64::from(side);
            share(room_x, width).min(share(room_y, height))
        };
        let scale = self.pages.iter().map(|it| scale_for(it.1)).reduce(f64::max);
        let scale = scale.unwrap_or_else(|| scale_for(None));
        [width, height].map(|side| ((f64::from(side) * scale).round() as u32).max(1)).into()
    }

    /// For the whole picture.
    pub(super) fn options(&self, stage: &Stage) -> Options {
        let options = stage.options().without_crop();
        let (width, height) = self.fitted(options.size());
        let options = options.with_size(width, height);
        self.orbit.iter().fold(options, |options, it| options.with_camera_transform(it.camera))
    }

    /// The pixels that the region touches, in a picture of this size.
    pub(super) fn pixels(&self, (width, height): (u32, u32)) -> Option<Region> {
        let [left, top, right, bottom] = self.region?;
        let span = |from: f32, to: f32, side: u32| {
            let start = ((from * side as f32) as u32).min(side - 1);
            (start, ((to * side as f32).ceil() as u32).clamp(start + 1, side) - start)
        };
        let ((x, width), (y, height)) = (span(left, right, width), span(top, bottom, height));
        Some(Region { x, y, width, height })
    }
}
