//! Checks and claims the memory for a picture before it is decoded.

use scene_core::__private::memory;
use scene_core::glam::UVec2;
use scene_core::{Error, ErrorKind, Result};

use super::limits::check_size;
use crate::cache::Permit;

/// A decoder asks this before it allocates. It holds the [`Permit`] until decoding is done.
pub struct Admission {
    most_pixels: u64,
    was_refused: bool,
    permit: Permit,
}

impl Admission {
    pub fn up_to(most_pixels: u64) -> Self {
        Self { most_pixels, was_refused: false, permit: Permit::default() }
    }

    /// Whether a picture had more pixels than were allowed, and nothing else was wrong with it.
    pub fn was_refused(&self) -> bool {
        self.was_refused
    }

    pub fn admit_file(&mut self, length: u64, name: &str) -> Result<()> {
        self.permit.grow(length);
        memory::claim(length, name)
    }

    /// As [`check_size`], and then waits until there is room.
    pub fn admit(&mut self, size: [u64; 2], bytes_a_pixel: u64, room: u64) -> Result<UVec2> {
        check_size(size, bytes_a_pixel, room)?;
        let [width, height] = size;
        self.was_refused = width * height > self.most_pixels;
        if self.was_refused {
            return Err(Error::new(ErrorKind::Limit, "it is not small"));
        }
        self.permit.grow(width * height * bytes_a_pixel);
        memory::claim(
            width * height * bytes_a_pixel,
            format_args!("a {width} x {height} picture"),
        )?;
        Ok(UVec2::new(width as u32, height as u32))
    }
}
