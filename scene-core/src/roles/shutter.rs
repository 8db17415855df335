//! The shutter interval of a frame.

/// The stretch of time that one picture shows.
///
/// A *moment* is a time within it, from 0 when it opens to 1 when it closes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shutter {
    pub(crate) open: f64,
    pub(crate) duration: f64,
}

impl Shutter {
    /// Opens at `open` and stays so for `duration`, both in seconds.
    pub fn new(open: f64, duration: f64) -> Self {
        Self { open, duration: duration.max(0.0) }
    }

    /// When it opens, in seconds. This is the frame's time.
    pub fn open(&self) -> f64 {
        self.open
    }

    /// When it closes, in seconds.
    pub fn close(&self) -> f64 {
        self.time_at(1.0)
    }

    /// Whether it closes as it opens, so that nothing blurs.
    pub fn is_instant(&self) -> bool {
        self.duration == 0.0
    }

    /// The time in seconds of a `moment`.
    #[inline]
    pub fn time_at(&self, moment: f32) -> f64 {
        self.open + self.duration * f64::from(moment)
    }

    pub(crate) fn moment_at(&self, time: f64) -> f32 {
        ((time - self.open) / self.duration).clamp(0.0, 1.0) as f32
    }
}
