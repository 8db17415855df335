//! The progressive picture: what is asked for, and what has been rendered of it.

mod frame;
mod orbit;
mod painter;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use frame::Frame;
use orbit::Lens;
pub use orbit::{Motion, Orbit};
use raytracer::{Options, Pick, Region, Stage};
use scene_core::{Error, Result, Snapshot};

use crate::host::Display;
use crate::signal::{Signal, lock};

const MOST_SIDE: u32 = 4096;

/// What is to be rendered.
#[derive(Clone, Default)]
pub struct Order {
    pub snapshot: Option<Snapshot>,
    /// In place of the scene's camera.
    pub orbit: Option<Orbit>,
    /// Left, top, right and bottom, as fractions of the picture.
    pub region: Option<[f32; 4]>,
    /// The picture is scaled to fit these pixels, in place of having the scene's size.
    pub fit: Option<(u32, u32)>,
    /// `None` for the first frame.
    pub frame: Option<i32>,
    pub is_closed: bool,
}

impl Order {
    pub fn frame_number(&self) -> i32 {
        self.frame.unwrap_or(1)
    }

    /// For the whole picture.
    fn options(&self, stage: &Stage) -> Options {
        let options = stage.options().without_crop();
        let (width, height) = options.size();
        let (room_x, room_y) = self.fit.unwrap_or((width, height));
        let room = |room: u32, side: u32| f64::from(room.min(MOST_SIDE)) / f64::from(side);
        let scale = room(room_x, width).min(room(room_y, height));
        let scaled = |side: u32| ((f64::from(side) * scale).round() as u32).max(1);
        let options = options.with_size(scaled(width), scaled(height));
        self.orbit
            .iter()
            .fold(options, |options, orbit| options.with_camera_transform(orbit.camera()))
    }

    /// The pixels that the region touches, in a picture of this size.
    fn pixels(&self, (width, height): (u32, u32)) -> Option<Region> {
        let [left, top, right, bottom] = self.region?;
        let span = |from: f32, to: f32, side: u32| {
            let start = ((from * side as f32) as u32).min(side - 1);
            (start, ((to * side as f32).ceil() as u32).clamp(start + 1, side) - start)
        };
        let ((x, width), (y, height)) = (span(left, right, width), span(top, bottom, height));
        Some(Region { x, y, width, height })
    }
}

/// What the painting thread shares with the others.
#[derive(Default)]
pub struct Easel {
    order: Signal<Order>,
    interrupt: AtomicBool,
    stage: Mutex<Option<Stage>>,
    pub frame: Signal<Frame>,
}

impl Easel {
    /// Starts the picture again.
    pub fn reorder(&self, change: impl FnOnce(&mut Order)) {
        self.order.update(change);
        self.interrupt.store(true, Ordering::Relaxed);
    }

    pub fn order(&self) -> Order {
        self.order.get()
    }

    /// The number of the latest order. A frame says which order it shows.
    pub fn order_number(&self) -> u64 {
        self.order.version()
    }

    /// The bytes of the next frame after the version `seen`, or of the present one.
    pub fn next_frame(
        &self,
        mut seen: u64,
        patience: Duration,
        stops: f32,
        display: &Display,
    ) -> Vec<u8> {
        // An outdated picture would hold up the next one. Only one is given up, in case none follows.
        let mut may_give_up = true;
        loop {
            let frame;
            (seen, frame) = self.frame.wait(seen, patience);
            let is_unwanted = || may_give_up && self.order_number() != frame.order;
            if let Some(bytes) = frame.encode(seen, stops, display, is_unwanted) {
                return bytes;
            }
            may_give_up = false;
        }
    }

    /// The stage and the options of the picture on show.
    fn shown(&self) -> Result<(Stage, Options)> {
        let stage =
            lock(&self.stage).clone().ok_or_else(|| Error::invalid("there is no picture yet"))?;
        let options = self.order().options(&stage);
        Ok((stage, options))
    }

    /// The object at a point given in fractions of the picture.
    pub fn pick(&self, x: f32, y: f32) -> Result<Option<Pick>> {
        let (stage, options) = self.shown()?;
        let (width, height) = options.size();
        let pixel = |fraction: f32, side: u32| ((fraction * side as f32) as u32).min(side - 1);
        stage.pick(&options, pixel(x, width), pixel(y, height))
    }

    pub fn move_camera(&self, motion: Motion) -> Result<()> {
        let orbit = match self.order().orbit {
            Some(orbit) => orbit,
            None => {
                let (stage, options) = self.shown()?;
                let ahead = self.pick(0.5, 0.5)?.map(|pick| pick.distance());
                let (width, height) = options.size();
                let camera = stage.view().camera().and_then(|holder| holder.camera());
                let lens = camera
                    .and_then(|camera| Lens::of(&**camera, width as f32 / height as f32))
                    .ok_or_else(|| Error::invalid("the camera sees nothing straight ahead"))?;
                Orbit::around(stage.camera_transform(&options)?, lens, ahead, stage.bounds())
            }
        };
        let moved =
            orbit.moved(motion).ok_or_else(|| Error::invalid("the camera cannot go that far"))?;
        self.reorder(|order| order.orbit = Some(moved));
        Ok(())
    }
}
