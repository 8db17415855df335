//! Ctrl-C and SIGTERM: they end the process at once, unless there is work to save.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::sleep;
use std::time::Duration;

use scene_core::{Error, ErrorKind, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// The exit status of an interrupted command.
pub const INTERRUPTED: u8 = 130;

/// Raised by either signal.
pub static STOP: AtomicBool = AtomicBool::new(false);
static NOTHING_TO_SAVE: AtomicBool = AtomicBool::new(true);
static CTRL_C_QUITS: AtomicBool = AtomicBool::new(false);

/// Takes over both signals for the rest of the process.
pub fn install() -> Result<()> {
    let register = || {
        flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), &CTRL_C_QUITS)?;
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, INTERRUPTED.into(), &NOTHING_TO_SAVE)?;
            flag::register(signal, &STOP)?;
        }
        std::thread::Builder::new().spawn(let_second_ctrl_c_quit).map(drop)
    };
    register().map_err(|cause| Error::new(ErrorKind::Io, format!("cannot catch signals: {cause}")))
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
