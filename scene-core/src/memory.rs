//! Estimates free memory, so that an allocation that cannot fit is refused with a message that
//! names it. Only Linux gives the figures. Elsewhere nothing is refused.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, ErrorKind, Result};

/// The system is asked again each time that this much has been claimed.
const CHECK_EVERY: u64 = 16 << 20;

static LARGEST: Mutex<Option<(u64, String)>> = Mutex::new(None);

/// A number of bytes that displays as MB or GB.
pub struct Bytes(pub u64);

impl Display for Bytes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            ..1_000_000_000 => write!(out, "{} MB", self.0.div_ceil(1_000_000)),
            bytes => write!(out, "{:.1} GB", bytes as f64 / 1e9),
        }
    }
}

/// Says that `what` is about to take at least `bytes`, and refuses if there are not so many.
pub fn claim(bytes: u64, what: impl Display) -> Result<()> {
    static UNCHECKED: AtomicU64 = AtomicU64::new(0);
    if UNCHECKED.fetch_add(bytes, Relaxed).saturating_add(bytes) < CHECK_EVERY {
        return Ok(());
    }
    UNCHECKED.store(0, Relaxed);
    let free = free();
    let mut largest = LARGEST.lock().unwrap_or_else(PoisonError::into_inner);
    let larger = largest.as_ref().filter(|(size, _)| *size >= bytes);
    let Some(free) = free.filter(|&free| free < bytes) else {
        if larger.is_none() {
            *largest = Some((bytes, what.to_string()));
        }
        return Ok(());
    };
    let (needed, free) = (Bytes(bytes), Bytes(free));
    let message =
        format!("out of memory: {what} would take at least {needed}, and {free} are free");
    let note = larger.map(|(size, other)| format!("{other} took {} or more", Bytes(*size)));
    Err(note.into_iter().fold(Error::new(ErrorKind::Limit, message), Error::with_help))
}

/// Shows the largest claim so far, without waiting or allocating, for when memory has run out.
pub fn with_largest_claim(show: impl FnOnce(&str, Bytes)) {
    if let Ok(largest) = LARGEST.try_lock()
        && let Some((bytes, what)) = &*largest
    {
        show(what, Bytes(*bytes));
    }
}

/// What this process has, and what it could still get.
pub struct Usage {
    /// In memory or swapped out.
    pub used: u64,
    /// How much more it can use before the system would kill it.
    pub free: u64,
    /// How much more address space it can get, as under `ulimit -v`.
    pub free_addresses: u64,
}

/// The current figures, or `None` where there is no `/proc`.
pub fn usage() -> Option<Usage> {
    let [status, system, limits] = ["self/status", "meminfo", "self/limits"]
        .map(|name| text_of(&Path::new("/proc").join(name)));
    let kibibytes = |text: &str, key| number_after(text, key).map(|count| count << 10);
    let resident = kibibytes(&status, "RssAnon:").or(kibibytes(&status, "VmRSS:"))?;
    let swap = kibibytes(&system, "SwapFree:").unwrap_or(0);
    // Subtract the process's own memory, since a cgroup's count includes page cache that can be
    // dropped.
    let in_group = group_limit().map_or(u64::MAX, |limit| limit.saturating_sub(resident));
    let under =
        |limit, used| Some(number_after(&limits, limit)?.saturating_sub(kibibytes(&status, used)?));
    let unreserved = [under("Max address space", "VmSize:"), under("Max data size", "VmData:")];
    Some(Usage {
        used: resident + kibibytes(&status, "VmSwap:").unwrap_or(0),
        free: kibibytes(&system, "MemAvailable:")?.min(in_group).saturating_add(swap),
        free_addresses: unreserved.into_iter().flatten().min().unwrap_or(u64::MAX),
    })
}

fn free() -> Option<u64> {
    usage().map(|usage| usage.free.min(usage.free_addresses))
}

/// The least limit of the control groups that the process is in, as in a container or a Slurm job.
fn group_limit() -> Option<u64> {
    let groups = text_of(Path::new("/proc/self/cgroup"));
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (top, file) = match controllers {
            "" => ("/sys/fs/cgroup", "memory.max"),
            "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group| number_after(&text_of(&Path::new(top).join(group).join(file)), "");
        Path::new(group).ancestors().filter_map(limit).min()
    });
    limits.min()
}

fn text_of(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_default()
}

fn number_after(text: &str, key: &str) -> Option<u64> {
    text.split_once(key)?.1.split_whitespace().next()?.parse().ok()
}
