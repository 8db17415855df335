use std::fmt;

use crate::layout::Layout;

/// What a shader returns.
pub type ShadeResult<T> = Result<T, ShadeError>;

/// A shader's failure at one point. The render goes on, and names the block afterwards.
#[derive(Clone, Debug)]
pub struct ShadeError(Option<Box<Unreported>>);

#[derive(Clone, Debug)]
struct Unreported(String);

impl ShadeError {
    /// The failure of an input, which the renderer has heard of already.
    pub(crate) const REPORTED: Self = Self(None);

    /// A failure described by `message`, which starts in lower case and has no full stop.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Some(Box::new(Unreported(message.into()))))
    }

    pub(crate) fn unreported(&self) -> Option<&str> {
        self.0.as_ref().map(|unreported| unreported.0.as_str())
    }
}

impl fmt::Display for ShadeError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.unreported().unwrap_or("an input failed"))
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
}
