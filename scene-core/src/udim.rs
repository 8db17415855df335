//! Paths that stand for a set of files, with `<UDIM>` where each has the number of its tile.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

/// The number of the tile from UV 0, 0 to 1, 1. Each step in u adds one, and each in v ten.
pub const FIRST: u32 = 1001;
/// The greatest number of four digits.
pub const LAST: u32 = 9999;

/// What comes before and after the `<UDIM>` in `text`, which may be in either case.
pub fn split(text: &str) -> Option<(&str, &str)> {
    const TOKEN: &str = "<udim>";
    let start = text.to_ascii_lowercase().find(TOKEN)?;
    Some((&text[..start], &text[start + TOKEN.len()..]))
}

/// The names in a folder, or none if it cannot be listed.
pub fn names_in(folder: &Path) -> Vec<OsString> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name()).collect()
}

/// A path whose file name holds `<UDIM>`.
pub struct Pattern {
    path: PathBuf,
    before: String,
    after: String,
}

impl Pattern {
    /// `None` if `path` names a single file.
    pub fn of(path: &Path) -> Option<Self> {
        let (before, after) = split(path.file_name()?.to_str()?)?;
        Some(Self { path: path.to_owned(), before: before.to_owned(), after: after.to_owned() })
    }

    /// Where the tiles are.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// The path that the tile with this number would have.
    pub fn tile(&self, number: u32) -> PathBuf {
        self.path.with_file_name(format!("{}{number}{}", self.before, self.after))
    }

    /// The number and path of each tile among the `names` of its folder, in order.
    pub fn tiles_among(&self, names: &[OsString]) -> Vec<(u32, PathBuf)> {
        let number = |name: &OsString| {
            let digits = name.to_str()?.strip_prefix(&self.before)?.strip_suffix(&self.after)?;
            digits.parse().ok().filter(|number| digits.len() == 4 && *number >= FIRST)
        };
        let mut numbers: Vec<u32> = names.iter().filter_map(number).collect();
        numbers.sort_unstable();
        numbers.into_iter().map(|number| (number, self.tile(number))).collect()
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.path.display().fmt(out)
    }
}

/// The files that `path` stands for: its tiles, or else itself.
pub fn files(path: &Path) -> Vec<PathBuf> {
    let Some(pattern) = Pattern::of(path) else { return vec![path.to_owned()] };
    pattern.tiles_among(&names_in(pattern.folder())).into_iter().map(|(_, path)| path).collect()
}
