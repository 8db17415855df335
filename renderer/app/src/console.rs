//! Results on stdout and messages on stderr.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use scene_core::{Error, ErrorKind, Result, Warning};

/// Where the first panic happened.
static PANIC_SITE: OnceLock<String> = OnceLock::new();
static WARNINGS: AtomicUsize = AtomicUsize::new(0);

/// Prints a result and ends its line. A reader that has gone, as `head` does, is no failure.
pub fn print(text: impl Display) -> Result<()> {
    let text = text.to_string();
    match writeln!(io::stdout().lock(), "{}", text.strip_suffix('\n').unwrap_or(&text)) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io("cannot write to", Path::new("standard output"), &cause))
        }
        _ => Ok(()),
    }
}

/// Prints a message. Work goes on if nobody can read it.
pub fn note(text: impl Display) {
    _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// Prints a warning.
pub fn warn(warning: &Warning) {
    WARNINGS.fetch_add(1, Ordering::Relaxed);
    note(format_args!("warning: {warning}"));
}

/// How many warnings have been printed.
pub fn warnings() -> usize {
    WARNINGS.load(Ordering::Relaxed)
}

/// Prints each failure in `error`.
pub fn report(error: Error) {
    for failure in error.into_each() {
        note(format_args!("error: {failure}"));
        if let (ErrorKind::Panic, Some(site)) = (failure.kind(), PANIC_SITE.get()) {
            note(format_args!("  note: the panic was at {site}"));
        }
    }
}

/// Keeps Rust's own panic message back, since whoever catches a panic reports it as an error.
pub fn quieten_panics() {
    std::panic::set_hook(Box::new(|panic| {
        let Some(location) = panic.location() else { return };
        PANIC_SITE.get_or_init(|| match Backtrace::capture() {
            trace if trace.status() == BacktraceStatus::Captured => format!("{location}\n{trace}"),
            _ => location.to_string(),
        });
    }));
}

/// `count` and `noun`, in the plural where that is needed.
pub fn counted(count: impl Display, noun: &str) -> String {
    match count.to_string().as_str() {
        "1" => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}
