//! Calls across the boundary. A failure or a panic is caught on one side and raised on the other.

use std::any::Any;
use std::cell::Cell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::parcel::{ReceiveBlock, SendBlock, lend};
use super::record::{Record, record, unreadable};
use super::rust_abi::{Datum, Reply, Slot, Status};
use crate::config::Value;
use crate::error::{Error, ErrorKind, Result};
use crate::shading::ShadeError;

const DONE: Status = Status(0);
/// The reply holds the errors.
const FAILED: Status = Status(1);
/// A shader's input failed, and the renderer has heard of it.
const REPORTED: Status = Status(2);
/// The reply holds the panic's text.
const PANICKED: Status = Status(3);

#[repr(C)]
struct Mailbox {
    slot: Slot,
    receive_block: Option<ReceiveBlock>,
    letter: Option<Box<Result<Value>>>,
}

unsafe extern "C" fn receive(mailbox: *mut c_void, datum: &Datum) {
    // SAFETY: this function is only ever put into a mailbox of this binary.
    let mailbox = unsafe { &mut *mailbox.cast::<Mailbox>() };
    // SAFETY: `Reply::send` lends the datum.
    let copied = catch_unwind(AssertUnwindSafe(|| unsafe { datum.copy(mailbox.receive_block) }));
    let letter = copied.unwrap_or_else(|panic| Err(Error::from_panic(&*panic)));
    mailbox.letter = Some(Box::new(letter));
}

impl Reply<'_> {
    fn send(self, value: &Value, send_block: Option<SendBlock>) -> Result<()> {
        // SAFETY: the mailbox outlives the call, and starts with its function.
        lend(value, send_block, |datum| unsafe { ((*self.0).receive)(self.0.cast(), datum) })
    }

    /// Runs `work`, and tells the caller how it ended.
    #[inline(always)]
    pub fn run(self, work: impl FnOnce() -> Result<(), Failure>) -> Status {
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(())) => DONE,
            Ok(Err(failure)) => self.fail(failure),
            Err(panic) => self.forward_panic(panic),
        }
    }

    /// As [`run`](Self::run), for a result with a fixed layout.
    #[inline(always)]
    pub fn fill<T>(
        self,
        out: &mut MaybeUninit<T>,
        work: impl FnOnce() -> Result<T, Failure>,
    ) -> Status {
        self.run(|| work().map(|result| _ = out.write(result)))
    }

    /// As [`run`](Self::run), for a result that is sent as a value.
    pub fn answer(self, work: impl FnOnce() -> Result<Value>) -> Status {
        self.run(|| Ok(self.send(&work()?, None)?))
    }

    /// The same for a value that may hold blocks.
    pub fn answer_with(
        self,
        send_block: SendBlock,
        work: impl FnOnce() -> Result<Value>,
    ) -> Status {
        self.run(|| Ok(self.send(&work()?, Some(send_block))?))
    }

    #[cold]
    fn fail(self, failure: Failure) -> Status {
        let Failure(Some(error)) = failure else { return REPORTED };
        _ = self.send(&Value::List(error.into_each().map(describe_error).collect()), None);
        FAILED
    }

    #[cold]
    fn forward_panic(self, panic: Box<dyn Any + Send>) -> Status {
        let error = Error::from_panic(&*panic);
        let text = error.message().trim_start_matches("panicked: ");
        let place = PANIC_PLACE.try_with(Cell::take).ok().flatten().unwrap_or_default();
        _ = self.send(&format!("{text}{place}").into(), None);
        PANICKED
    }
}

thread_local! {
    static PANIC_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// Has a plugin's panics name their place in the error, and print nothing.
///
/// A plugin has a standard library of its own, so this leaves the host's hook alone.
pub fn silence_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| format!(" (at {place})"));
        _ = PANIC_PLACE.try_with(|latest| latest.set(place));
    }));
}

/// An error, or else a failure of shading that has been reported.
pub struct Failure(Option<Error>);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(Some(error))
    }
}

impl From<ShadeError> for Failure {
    #[cold]
    fn from(error: ShadeError) -> Self {
        Self(error.unreported().map(|(kind, message)| Error::new(kind.error_kind(), message)))
    }
}

// Not `From`: a further conversion into a public error would spoil inference for `?` in closures.
impl Failure {
    pub fn into_error(self) -> Error {
        self.0.unwrap_or_else(|| Error::invalid(ShadeError::REPORTED.to_string()))
    }

    #[cold]
    pub fn into_shade_error(self) -> ShadeError {
        self.0.map_or(ShadeError::REPORTED, |error| match error.kind() {
            ErrorKind::Io => ShadeError::fatal(error),
            _ => ShadeError::new(error.message()),
        })
    }

    /// For a method that has no way to fail but to panic.
    pub fn raise(self) -> ! {
        resume_unwind(Box::new(self.into_error().to_string()))
    }
}

/// Calls the other binary. A panic there goes on here.
#[inline(always)]
fn exchange(
    receive_block: Option<ReceiveBlock>,
    call: impl FnOnce(Reply) -> Status,
) -> Result<Option<Box<Result<Value>>>, Failure> {
    let mut mailbox = Mailbox { slot: Slot { receive }, receive_block, letter: None };
    match call(Reply((&raw mut mailbox).cast(), PhantomData)) {
        DONE => Ok(mailbox.letter),
        status => Err(failure(status, mailbox.letter)),
    }
}

#[cold]
fn failure(status: Status, letter: Option<Box<Result<Value>>>) -> Failure {
    let letter = letter.and_then(|letter| letter.ok()).unwrap_or_default();
    match status {
        REPORTED => Failure(None),
        PANICKED => resume_unwind(Box::new(letter.as_str().unwrap_or_default().to_owned())),
        _ => {
            Error::all(Record::each(letter).map(read_error)).err().unwrap_or_else(unreadable).into()
        }
    }
}

/// The caller's side of [`Reply::run`].
#[inline(always)]
pub fn call(call: impl FnOnce(Reply) -> Status) -> Result<(), Failure> {
    exchange(None, call).map(drop)
}

/// As [`call`], for work that is not shading.
pub fn order(callee: impl FnOnce(Reply) -> Status) -> Result<()> {
    call(callee).map_err(Failure::into_error)
}

/// The caller's side of [`Reply::fill`].
///
/// # Safety
/// The callee must fill its result unless it fails.
#[inline(always)]
pub unsafe fn fetch<T>(
    callee: impl FnOnce(&mut MaybeUninit<T>, Reply) -> Status,
) -> Result<T, Failure> {
    let mut result = MaybeUninit::uninit();
    call(|reply| callee(&mut result, reply))?;
    // SAFETY: the callee has not failed.
    Ok(unsafe { result.assume_init() })
}

/// The caller's side of [`Reply::answer`].
pub fn ask(call: impl FnOnce(Reply) -> Status) -> Result<Value> {
    *exchange(None, call).map_err(Failure::into_error)?.ok_or_else(unreadable)?
}

/// The caller's side of [`Reply::answer_with`].
pub fn ask_with(receive_block: ReceiveBlock, call: impl FnOnce(Reply) -> Status) -> Result<Value> {
    *exchange(Some(receive_block), call).map_err(Failure::into_error)?.ok_or_else(unreadable)?
}

/// A kind travels as its position here.
pub const ERROR_KINDS: [ErrorKind; 12] = {
    use ErrorKind::*;
    [
        Invalid,
        UnknownName,
        WrongType,
        OutOfRange,
        Clash,
        Cycle,
        StaleHandle,
        Syntax,
        Unsupported,
        Limit,
        Io,
        Panic,
    ]
};

fn describe_error(error: Error) -> Value {
    let kind = ERROR_KINDS.iter().position(|&kind| kind == error.kind());
    let place = error.place().map(|place| format!("{place}: ")).unwrap_or_default();
    record![kind, place + error.message(), error.block(), error.param(), error.help()]
}

fn read_error(mut record: Record) -> Error {
    let kind = record.optional::<usize>().and_then(|kind| ERROR_KINDS.get(kind).copied());
    let [message, block, param, help] = [(); 4].map(|()| record.optional::<String>());
    let error = Error::new(kind.unwrap_or(ErrorKind::Invalid), message.unwrap_or_default());
    let error = block.iter().fold(error, Error::with_block);
    let error = param.as_deref().into_iter().fold(error, Error::with_param);
    help.into_iter().fold(error, Error::with_help)
}
