//! How a call ends, and the words that go with it.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::thread::LocalKey;

use scene_core::{Error, ErrorKind, Warning};

/// How a call ended. Later versions may add to these.
#[derive(Clone, Copy)]
#[repr(i32)]
#[expect(non_camel_case_types, reason = "these are the names in C")]
pub enum RmStatus {
    /// It succeeded.
    RM_OK = 0,
    /// A null pointer, text that is not UTF-8, or a struct whose `size` is too small.
    RM_BAD_ARGUMENT = 1,
    /// A handle to something that has gone, or to another sort of thing.
    RM_STALE_HANDLE = 2,
    /// No parameter, block or block type has this name.
    RM_UNKNOWN_NAME = 3,
    /// A value or a block of the wrong type.
    RM_WRONG_TYPE = 4,
    /// A value or an index out of range, or a number that is not finite.
    RM_OUT_OF_RANGE = 5,
    /// Values that make no sense together, or a missing one.
    RM_INVALID = 6,
    /// A name that is taken.
    RM_CLASH = 7,
    /// A connection that would make a block depend on itself.
    RM_CYCLE = 8,
    /// A file that is not well formed.
    RM_SYNTAX = 9,
    /// Something that this version cannot use.
    RM_UNSUPPORTED = 10,
    /// Input past a stated limit.
    RM_LIMIT = 11,
    /// A file that cannot be read or written.
    RM_IO = 12,
    /// Rust code panicked, most likely a block's.
    RM_PANIC = 13,
    /// The progress callback stopped a render.
    RM_CANCELLED = 14,
}

/// A call's status and its error text.
pub struct Failure(pub RmStatus, pub String);

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::StaleHandle => RmStatus::RM_STALE_HANDLE,
            ErrorKind::UnknownName => RmStatus::RM_UNKNOWN_NAME,
            ErrorKind::WrongType => RmStatus::RM_WRONG_TYPE,
            ErrorKind::OutOfRange => RmStatus::RM_OUT_OF_RANGE,
            ErrorKind::Clash => RmStatus::RM_CLASH,
            ErrorKind::Cycle => RmStatus::RM_CYCLE,
            ErrorKind::Syntax => RmStatus::RM_SYNTAX,
            ErrorKind::Unsupported => RmStatus::RM_UNSUPPORTED,
            ErrorKind::Limit => RmStatus::RM_LIMIT,
            ErrorKind::Io => RmStatus::RM_IO,
            ErrorKind::Panic => RmStatus::RM_PANIC,
            _ => RmStatus::RM_INVALID,
        };
        Self(status, error.to_string())
    }
}

/// Text that one thread may read until it is replaced.
pub type Slot = LocalKey<RefCell<CString>>;

thread_local! {
    static ERROR: RefCell<CString> = RefCell::default();
    static WARNINGS: RefCell<CString> = RefCell::default();
}

/// A zero within the text is spelt out, since it would end it.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// Puts `text` in `slot`, and points to it.
pub fn keep(slot: &'static Slot, text: &str) -> *const c_char {
    _ = slot.try_with(|kept| kept.replace(c_string(text)));
    kept(slot)
}

// A host's exit handlers may call after the thread's storage has gone.
fn kept(slot: &'static Slot) -> *const c_char {
    slot.try_with(|kept| kept.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub fn keep_warnings(warnings: &[Warning]) {
    keep(&WARNINGS, &Vec::from_iter(warnings.iter().map(Warning::to_string)).join("\n"));
}

/// Runs the body of a call. No panic gets past it.
pub fn guard(body: impl FnOnce() -> Outcome) -> RmStatus {
    // This shared library links its own copy of `std`, so this leaves a Rust host's hook alone.
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| panic::set_hook(Box::new(|_| {})));
    let outcome = panic::catch_unwind(AssertUnwindSafe(body))
        .unwrap_or_else(|panic| Err(Error::from_panic(&*panic).into()));
    let Err(Failure(status, text)) = outcome else { return RmStatus::RM_OK };
    keep(&ERROR, &text);
    status
}

/// Why this thread's latest failed call failed. It is never null, and valid until another fails.
#[unsafe(no_mangle)]
pub extern "C" fn rm_error_text() -> *const c_char {
    kept(&ERROR)
}

/// The warnings of this thread's latest `rm_scene_load` or `rm_render`, such as shaders that
/// failed. It is empty if there were none, and valid until the next of those calls.
#[unsafe(no_mangle)]
pub extern "C" fn rm_warning_text() -> *const c_char {
    kept(&WARNINGS)
}

pub fn past_the_end(index: usize, count: usize) -> Failure {
    Error::new(ErrorKind::OutOfRange, format!("the index {index} is not below {count}")).into()
}
