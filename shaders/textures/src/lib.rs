//! Raymason's pictures: the `image` block, its file formats and the texture cache.
//!
//! A picture is read when a ray first needs it. All pictures of a process share one cache, whose size
//! [`set_memory`] bounds. No lookup depends on what the cache holds, so neither does a render.
//!
//! ```
//! textures::set_memory(512_000_000);
//! // Open a scene and render it. Then:
//! for warning in textures::take_warnings() {
//!     eprintln!("warning: {warning}");
//! }
//! assert!(textures::stats().peak <= 512_000_000);
//! ```

mod cache;
mod channel;
mod coding;
mod depth;
mod formats;
mod image;
mod level;
mod picture;
mod pyramid;
mod raster;
mod shared;
mod source;
mod stats;
mod tiled;
mod udim;
mod uv;
mod warnings;
mod wrap;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::image::Image;
pub use cache::set_memory;
pub use channel::Channel;
pub use picture::TextureFile;
pub use shared::{find, pictures};
pub use stats::{Cost, Stats, stats};
pub use uv::{UvMap, read_uv, uv_step};
pub use warnings::take_warnings;

/// No lock here is held while its value is half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
