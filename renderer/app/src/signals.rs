//! Ctrl-C, SIGTERM, SIGHUP and Ctrl-Break: they end the process at once, unless there is work to save first.
//!
//! Either way it dies of the signal, since only then does a shell stop the script that it is running.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread::sleep;
use std::time::Duration;

use scene_core::{Error, ErrorKind, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// Raised by any of the signals.
pub static STOP: AtomicBool = AtomicBool::new(false);
static LAST_SIGNAL: AtomicUsize = AtomicUsize::new(SIGINT as usize);
static NOTHING_TO_SAVE: AtomicBool = AtomicBool::new(true);
static CTRL_C_QUITS: AtomicBool = AtomicBool::new(false);

/// Takes over the signals for the rest of the process.
pub fn install() -> Result<()> {
    let register = || {
        die_if(SIGINT, &CTRL_C_QUITS)?;
        for signal in [SIGINT, SIGTERM].into_iter().chain(own_signal()) {
            die_if(signal, &NOTHING_TO_SAVE)?;
            flag::register_usize(signal, &LAST_SIGNAL, signal as usize)?;
            flag::register(signal, &STOP)?;
        }
        std::thread::Builder::new().spawn(let_second_ctrl_c_quit).map(drop)
    };
    register().map_err(|cause| Error::new(ErrorKind::Io, format!("cannot catch signals: {cause}")))
}

/// Has a write past `ulimit -f` fail, as one to a full disk does, where it would kill the process.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    {
        static IS_PAST_LIMIT: AtomicBool = AtomicBool::new(false);
        _ = flag::register(signal_hook::consts::SIGXFSZ, &IS_PAST_LIMIT);
    }
}

/// SIGHUP, unless the process was told to ignore it, as by `nohup`.
#[cfg(unix)]
#[expect(unsafe_code, reason = "only libc can ask how a signal is handled")]
fn own_signal() -> Option<c_int> {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only reads the present one.
    let present = unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut present);
        present
    };
    (present.sa_sigaction != libc::SIG_IGN).then_some(libc::SIGHUP)
}

/// Ctrl-Break, which is how Open Job Description cancels a task on Windows.
#[cfg(windows)]
fn own_signal() -> Option<c_int> {
    Some(signal_hook::consts::SIGBREAK)
}

/// Process 1, as in a container, cannot die of a signal that it sends itself.
fn can_die() -> bool {
    cfg!(unix) && std::process::id() != 1
}

/// What a shell shows for a process that died of `signal`.
fn status_for(signal: c_int) -> c_int {
    128 + signal
}

fn die_if(signal: c_int, condition: &'static AtomicBool) -> io::Result<()> {
    match can_die() {
        true => flag::register_conditional_default(signal, condition).map(drop),
        false => {
            flag::register_conditional_shutdown(signal, status_for(signal), condition).map(drop)
        }
    }
}

/// Dies of the signal that asked the command to stop.
pub fn die() -> u8 {
    let signal = LAST_SIGNAL.load(SeqCst) as c_int;
    if can_die() {
        _ = low_level::emulate_default_handler(signal);
    }
    status_for(signal) as u8
}

/// Whether a signal has asked the command to stop.
pub fn is_stopping() -> bool {
    STOP.load(SeqCst)
}

/// While it lives, a signal only raises [`STOP`].
pub struct UnsavedWork(());

impl UnsavedWork {
    pub fn begin() -> Self {
        NOTHING_TO_SAVE.store(false, SeqCst);
        Self(())
    }
}

impl Drop for UnsavedWork {
    fn drop(&mut self) {
        NOTHING_TO_SAVE.store(true, SeqCst);
    }
}

/// Lets Ctrl-C quit at once from a moment after the first signal, whatever the other threads are
/// stuck in. The moment is for `timeout` and its like, which send one signal twice: to the process
/// and then to its group.
fn let_second_ctrl_c_quit() {
    const MOMENT: Duration = Duration::from_millis(20);
    while !is_stopping() {
        sleep(MOMENT);
    }
    sleep(MOMENT);
    CTRL_C_QUITS.store(true, SeqCst);
}
