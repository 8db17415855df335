//! Errors as exceptions. `_errors.py` has their classes.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::prelude::*;
use renderer::scene_core::{Error, ErrorKind, Result};

pub enum Failure {
    Own(Error),
    Python(PyErr),
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Own(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

fn class_of(error: &Error) -> &'static str {
    match (error.kind(), error.io_kind()) {
        (ErrorKind::WrongType, _) => "WrongTypeError",
        (ErrorKind::Panic, _) => "BlockPanicError",
        (ErrorKind::Io, Some(io::ErrorKind::NotFound)) => "MissingFileError",
        (ErrorKind::Io, Some(io::ErrorKind::PermissionDenied)) => "ForbiddenFileError",
        (ErrorKind::Io, _) => "FileError",
        _ => "InvalidError",
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let error = match failure {
            Failure::Own(error) => error,
            Failure::Python(error) => return error,
        };
        Python::attach(|py| {
            let class = py.import("raymason._errors").and_then(|it| it.getattr(class_of(&error)));
            let made = class.and_then(|class| class.call1((error.to_string(),)));
            made.map_or_else(|error| error, Self::from_value)
        })
    }
}

/// What `work` gives, or the error that its panic stands for.
pub fn caught<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(Error::from_panic(&*panic)))
}

pub fn wrong_type(message: String) -> Error {
    Error::new(ErrorKind::WrongType, message)
}
