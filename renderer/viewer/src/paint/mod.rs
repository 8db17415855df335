//! The progressive picture: what is asked for, and what has been rendered of it.

mod frame;
mod orbit;
mod order;
mod painter;
mod pass;
mod viewport;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use frame::Frame;
pub use orbit::{Motion, Orbit};
pub use order::{Order, PageSize};
pub use pass::passes_of;
use raytracer::Stage;
use scene_core::{Error, Result};
pub use viewport::Viewport;

use crate::host::Display;
use crate::signal::{Signal, lock};

/// How long a call waits for the picture that is to replace an outdated one.
const NEXT_FRAME_TIMEOUT: Duration = Duration::from_millis(250);

/// What the painting thread shares with the others.
#[derive(Default)]
pub struct Preview {
    order: Signal<Order>,
    interrupt: AtomicBool,
    stage: Mutex<Option<Stage>>,
    pub frame: Signal<Frame>,
    /// Goes with every frame, and with every other change that the page should see.
    pub news: Signal<()>,
}

impl Preview {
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
    pub fn note_page(&self, page: String, room: Option<PageSize>) {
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
        // Encoding an outdated frame would delay the next, so it is abandoned. That is done only
        // once, in case no newer frame comes.
        let (version, frame) = self.frame.wait(u64::MAX, Duration::ZERO);
        let is_outdated = || self.order_number() != frame.order;
        frame.encode(version, stops, display, is_outdated).unwrap_or_else(|| {
            let (version, frame) = self.frame.wait(version, NEXT_FRAME_TIMEOUT);
            frame.encode(version, stops, display, || false).unwrap_or_default()
        })
    }

    pub fn viewport(&self) -> Result<Viewport> {
        let stage =
            lock(&self.stage).clone().ok_or_else(|| Error::invalid("there is no picture yet"))?;
        let order = self.order();
        let options = order.options(&stage);
        Viewport::new(stage, options, order.orbit)
    }

    pub fn move_camera(&self, motion: Motion) -> Result<()> {
        let viewport = self.viewport()?;
        let orbit = match self.order().orbit {
            Some(orbit) => orbit,
            None => Orbit::around(viewport.to_world(), viewport.target()?.distance),
        };
        let moved = orbit.moved(motion, viewport.frustum()?);
        let moved = moved.ok_or_else(|| Error::invalid("the camera cannot go that far"))?;
        self.reorder(|order| order.orbit = Some(moved));
        Ok(())
    }
}
