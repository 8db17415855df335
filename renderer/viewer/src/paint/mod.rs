//! The progressive picture: what is asked for, and what has been rendered of it.

mod frame;
mod orbit;
mod order;
mod painter;
mod pass;
mod sight;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use frame::Frame;
pub use orbit::{Motion, Orbit};
pub use order::{Order, Room};
pub use pass::passes_of;
use raytracer::Stage;
use scene_core::{Error, Result};
pub use sight::Sight;

use crate::host::Display;
use crate::signal::{Signal, lock};

/// How long a call waits for the picture that is to replace an outdated one.
const SUCCESSOR_PATIENCE: Duration = Duration::from_millis(250);

/// What the painting thread shares with the others.
#[derive(Default)]
pub struct Easel {
    order: Signal<Order>,
    interrupt: AtomicBool,
    stage: Mutex<Option<Stage>>,
    pub frame: Signal<Frame>,
    /// Goes with every frame, and with every other change that the page should see.
    pub news: Signal<()>,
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

    /// Notes the `room` that a page has, or that it has closed. Only a new size restarts the picture.
    pub fn note_page(&self, page: String, room: Option<Room>) {
        let is_resized = self.order.amend(|order| {
            let size = order.size();
            order.note_page(page, room);
            order.size() != size
        });
        if is_resized {
            self.reorder(|_| ());
        }
    }

    fn publish(&self, change: impl FnOnce(&mut Frame)) {
        self.frame.update(change);
        self.news.update(|()| ());
    }

    /// The bytes of the present frame.
    pub fn encode_frame(&self, stops: f32, display: &Display) -> Vec<u8> {
        // An outdated picture would hold up the next one. Only one is given up, in case none follows.
        let (version, frame) = self.frame.wait(u64::MAX, Duration::ZERO);
        let is_outdated = || self.order_number() != frame.order;
        frame.encode(version, stops, display, is_outdated).unwrap_or_else(|| {
            let (version, frame) = self.frame.wait(version, SUCCESSOR_PATIENCE);
            frame.encode(version, stops, display, || false).unwrap_or_default()
        })
    }

    pub fn sight(&self) -> Result<Sight> {
        let stage =
            lock(&self.stage).clone().ok_or_else(|| Error::invalid("there is no picture yet"))?;
        let order = self.order();
        let options = order.options(&stage);
        Sight::new(stage, options, order.orbit)
    }

    pub fn move_camera(&self, motion: Motion) -> Result<()> {
        let sight = self.sight()?;
        let orbit = match self.order().orbit {
            Some(orbit) => orbit,
            None => Orbit::around(sight.to_world(), sight.target()?.distance),
        };
        let moved = orbit.moved(motion, sight.lens()?);
        let moved = moved.ok_or_else(|| Error::invalid("the camera cannot go that far"))?;
        self.reorder(|order| order.orbit = Some(moved));
        Ok(())
    }
}
