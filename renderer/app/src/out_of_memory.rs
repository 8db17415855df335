//! Ends the program with an error when memory runs out, where it would abort or be killed.
//!
//! What is known to be large is refused beforehand. This is for the rest.
#![expect(unsafe_code, reason = "an allocator cannot do without")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt::Arguments;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use scene_core::__private::memory::{self, Bytes};

/// The system's allocator, except that a refusal ends the program with status 1 and a message.
///
/// The `raymason` command has it. A program that calls [`main`](crate::main) can too:
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: renderer::Allocator = renderer::Allocator;
/// ```
pub struct Allocator;

// SAFETY: every call goes to the system's allocator as it is.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller makes the same promises.
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller makes the same promises.
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller makes the same promises.
        granted(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller makes the same promises.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        give_up(format_args!("the system refused {} more", Bytes(size as u64)));
    }
    block
}

/// Starts a thread that exits with a message just before Linux's OOM killer would strike. Linux
/// overcommits, so the allocator sees no refusal.
pub fn watch() {
    const INTERVAL: Duration = Duration::from_millis(25);
    let watch = || {
        while let Some(usage) = memory::usage() {
            // Memory that is short because of other programs is not ours to give back.
            if usage.free < (usage.used / 64).min(256 << 20) {
                give_up(format_args!("{} are in use, and no more is free", Bytes(usage.used)));
            }
            // Nothing fills more than about 10 GB a second.
            let safe_for = Duration::from_secs_f64(usage.free as f64 / 2e10);
            std::thread::sleep(safe_for.clamp(INTERVAL, 40 * INTERVAL));
        }
    };
    // Without the thread there is only no message.
    _ = std::thread::Builder::new().stack_size(256 << 10).spawn(watch);
}

/// Prints the error and exits, without allocating.
#[cold]
fn give_up(reason: Arguments) -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    if IS_ENDING.swap(true, SeqCst) {
        // Another thread is saying why.
        std::thread::sleep(Duration::from_secs(1));
    } else {
        let mut stderr = std::io::stderr();
        _ = writeln!(stderr, "error: out of memory: {reason}");
        memory::with_largest_claim(|what, bytes| {
            _ = writeln!(stderr, "  note: the largest thing was {what}, with {bytes} or more");
        });
    }
    signal_hook::low_level::exit(1)
}
