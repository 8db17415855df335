//! How a shader fails at a point.

use std::fmt;

use crate::error::{Error, ErrorKind};
use crate::layout::Layout;

/// What a shader returns.
pub type ShadeResult<T> = Result<T, ShadeError>;

/// A shader's failure at one point. Unless it is [fatal](Self::fatal), the render goes on, and
/// names the block afterwards.
#[derive(Clone, Debug)]
pub struct ShadeError(Option<Box<Unreported>>);

#[derive(Clone, Debug)]
struct Unreported(FaultKind, String);

impl ShadeError {
    /// A failure that has been reported to the renderer already, and is only being passed up.
    pub(crate) const REPORTED: Self = Self(None);

    /// A failure described by `message`, which starts in lower case and has no full stop.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Some(Box::new(Unreported(FaultKind::Failed, message.into()))))
    }

    /// A failure that ends the render, as when a file that the shader needs cannot be read.
    #[cold]
    pub fn fatal(error: Error) -> Self {
        Self(Some(Box::new(Unreported(FaultKind::Fatal, error.message().to_owned()))))
    }

    pub(crate) fn unreported(&self) -> Option<(FaultKind, &str)> {
        self.0.as_ref().map(|unreported| (unreported.0, unreported.1.as_str()))
    }
}

impl fmt::Display for ShadeError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.unreported().map_or("an input failed", |(_, message)| message))
    }
}

impl std::error::Error for ShadeError {}

/// How a block went wrong while shading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Layout)]
#[repr(u32)]
#[non_exhaustive]
pub enum FaultKind {
    /// It reported a failure.
    Failed,
    /// It gave NaN or an infinite number.
    NotFinite,
    /// It panicked, which fails the render.
    Panicked,
    /// It reported a [failure that ends the render](ShadeError::fatal).
    Fatal,
}

impl FaultKind {
    /// Whether it fails the render.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::Panicked | Self::Fatal)
    }

    /// The kind of the error that it becomes.
    pub fn error_kind(self) -> ErrorKind {
        match self {
            Self::Failed | Self::NotFinite => ErrorKind::Invalid,
            Self::Panicked => ErrorKind::Panic,
            Self::Fatal => ErrorKind::Io,
        }
    }
}
