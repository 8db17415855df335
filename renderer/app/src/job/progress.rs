//! Progress on stderr: a bar on a terminal, and a line now and then in a log.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use raytracer::Progress;

use crate::console::{self, counted};

const BAR_STEPS: u64 = 1000;
const FIRST_LOG_LINE: Duration = Duration::from_secs(2);
const LONGEST_SILENCE: Duration = Duration::from_secs(300);

pub struct ProgressDisplay {
    label: String,
    bar: ProgressBar,
    /// Where a resumed render began, since only this run's pace tells the time left.
    start: Progress,
    next_log_line: Option<Duration>,
}

impl ProgressDisplay {
    pub fn new(label: &str, start: Progress, quiet: bool) -> Self {
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(BAR_STEPS) };
        if let Ok(style) = ProgressStyle::with_template("{prefix} {bar:24} {wide_msg}") {
            bar.set_style(style);
        }
        bar.set_prefix(label.to_owned());
        let next_log_line = (!quiet && bar.is_hidden()).then_some(FIRST_LOG_LINE);
        Self { label: label.to_owned(), bar, start, next_log_line }
    }

    pub fn show(&mut self, now: Progress) {
        let elapsed = now.elapsed.saturating_sub(self.start.elapsed);
        let gained = now.fraction - self.start.fraction;
        let left =
            Duration::try_from_secs_f32(elapsed.as_secs_f32() * (1.0 - now.fraction) / gained);
        let left = left.map_or_else(|_| String::new(), |left| format!(", {} left", duration(left)));
        let text = format!(
            "{:.0}%, {}{left}",
            (now.fraction * 100.0).floor(),
            counted(now.samples, "sample")
        );
        if self.next_log_line.is_some_and(|due| elapsed >= due) {
            console::note(format_args!("{}: {text}", self.label));
            self.next_log_line = Some(elapsed + elapsed.min(LONGEST_SILENCE));
        }
        self.bar.set_position((now.fraction * BAR_STEPS as f32) as u64);
        self.bar.set_message(text);
    }

    /// Takes the bar away while `print` runs.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// A time as people say it.
pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        0..10 => format!("{:.1} s", time.as_secs_f32()),
        seconds @ 10..60 => format!("{seconds} s"),
        seconds @ 60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}
