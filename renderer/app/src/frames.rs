//! Numbered files: `shot.####.exr`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// The frames that a command is about. Without `--frames` that is frame 1.
#[derive(Clone, Debug, Default)]
pub struct Frames(pub Option<RangeInclusive<u32>>);

impl Frames {
    pub fn numbers(&self) -> RangeInclusive<u32> {
        self.0.clone().unwrap_or(1..=1)
    }

    pub fn are_several(&self) -> bool {
        self.numbers().start() != self.numbers().end()
    }

    /// `pattern` with `frame` in place of the last run of `#` in its file name.
    /// Without `--frames`, a lone `#` is just a letter.
    pub fn path(&self, pattern: &Path, frame: u32) -> PathBuf {
        match around_number(pattern) {
            Some((before, digits, after)) if self.0.is_some() || digits > 1 => {
                pattern.with_file_name(format!("{before}{frame:0digits$}{after}"))
            }
            _ => pattern.to_owned(),
        }
    }

    /// Whether `pattern` gives each frame a file of its own.
    pub fn fit(&self, pattern: &Path) -> bool {
        !self.are_several() || around_number(pattern).is_some()
    }
}

fn around_number(pattern: &Path) -> Option<(&str, usize, &str)> {
    let (start, after) = pattern.file_name()?.to_str()?.rsplit_once('#')?;
    let before = start.trim_end_matches('#');
    Some((before, start.len() - before.len() + 1, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_run_in_the_file_name_is_numbered() {
        let frames = Frames(Some(1..=2));
        let path = |pattern: &str, frame| frames.path(Path::new(pattern), frame);
        assert_eq!(path("a#/take#2.###.exr", 7), Path::new("a#/take#2.007.exr"));
        assert_eq!(path("#.png", 12345), Path::new("12345.png"));
        assert!(!frames.fit(Path::new("##/shot.exr")));
        assert_eq!(Frames(None).path(Path::new("take#2.exr"), 1), Path::new("take#2.exr"));
        assert_eq!(Frames(None).path(Path::new("a.##.exr"), 1), Path::new("a.01.exr"));
    }
}
