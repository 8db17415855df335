//! Where a picture's bytes come from. A file must stay as it was when it was first named.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::SystemTime;

use scene_core::{Array, Error, ErrorKind, Result, Warning};

use crate::stats::Meter;

/// What tells one version of a file from the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        Self { length: metadata.len(), modified: metadata.modified().ok() }
    }
}

pub enum Origin {
    /// `path` is absolute, since the program may change its folder before the file is read.
    File {
        path: PathBuf,
        stamp: Stamp,
    },
    Embedded(Array<u8>),
}

pub struct Source {
    pub origin: Origin,
    /// For messages.
    pub name: String,
    pub meter: Arc<Meter>,
    has_warned: AtomicBool,
}

impl Source {
    pub fn new(origin: Origin, name: String) -> Self {
        Self { origin, meter: Meter::named(&name), name, has_warned: AtomicBool::new(false) }
    }

    pub fn length(&self) -> u64 {
        match &self.origin {
            Origin::File { stamp, .. } => stamp.length,
            Origin::Embedded(data) => data.len() as u64,
        }
    }

    pub fn open(&self) -> Result<Stream> {
        let inner: Box<dyn ReadSeek> = match &self.origin {
            Origin::File { path, .. } => Box::new(File::open(path).map_err(self.unreadable())?),
            Origin::Embedded(data) => Box::new(io::Cursor::new(Embedded(data.clone()))),
        };
        Ok(Stream { inner, meter: self.meter.clone() })
    }

    pub fn unreadable(&self) -> impl Fn(io::Error) -> Error {
        |cause| Error::io("cannot read the picture", Path::new(&self.name), &cause)
    }

    /// Puts the picture's name to a decoder's error.
    pub fn undecodable(&self) -> impl Fn(Error) -> Error {
        |cause| {
            Error::new(cause.kind(), format!("cannot decode {}: {}", self.name, cause.message()))
        }
    }

    /// What `read` gives, unless the file has changed by the time that it is done.
    pub fn unchanged<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let outcome = self.meter.timed(read);
        self.check_unchanged().and(outcome)
    }

    pub fn check_unchanged(&self) -> Result<()> {
        let Origin::File { path, stamp } = &self.origin else { return Ok(()) };
        if Stamp::of(&path.metadata().map_err(self.unreadable())?) == *stamp {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Io, format!("{} changed during the render", self.name)))
    }

    /// True only the first time, so that non-finite values are reported once.
    pub fn should_warn(&self) -> bool {
        !self.has_warned.swap(true, Relaxed)
    }

    pub fn non_finite_warning(&self, count: impl std::fmt::Display) -> Warning {
        Warning::new(format!("{count} values in {} are NaN or infinite", self.name))
            .with_help("infinity is read as 65504, and the rest as 0")
    }
}

struct Embedded(Array<u8>);

impl AsRef<[u8]> for Embedded {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

trait ReadSeek: Read + Seek + Send {}

impl<T: Read + Seek + Send> ReadSeek for T {}

/// An open source, whose bytes are counted as they are read.
pub struct Stream {
    inner: Box<dyn ReadSeek>,
    meter: Arc<Meter>,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|&count| self.meter.count_read(count))
    }
}

impl Seek for Stream {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.inner.seek(to)
    }
}
