//! How a command can fail.

use scene_core::Error;

/// Why a command did not succeed. Each has its own exit status.
pub enum Failure {
    Input(Error),
    /// Flags that make no sense together, whatever the files hold.
    Usage(String),
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

/// Refuses the command line with `message` if `is_misused`.
pub fn refuse_if(is_misused: bool, message: &str) -> Outcome {
    if is_misused { Err(Failure::Usage(message.to_owned())) } else { Ok(()) }
}
