//! Files on disk. Whatever Raymason writes goes through a [`Destination`].

mod destination;
mod draft;
mod read;

pub use destination::{Destination, vacant_path};
pub(crate) use read::read_source;
