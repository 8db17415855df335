//! Hashes of files, each of which is read once however many paths lead to it.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use scene_core::{Error, Result};
use xxhash_rust::xxh3::Xxh3Default;

pub struct Hashes(HashMap<PathBuf, String>);

impl Hashes {
    /// Of files that were loaded after the time `since`. One that has changed since then is refused,
    /// as its hash may not be of what was loaded.
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a PathBuf>, since: SystemTime) -> Result<Self> {
        let real = |path: &'a PathBuf| (path, path.canonicalize().unwrap_or_else(|_| path.clone()));
        let paths: Vec<_> = HashSet::<_>::from_iter(paths).into_iter().map(real).collect();
        let distinct: HashSet<_> = paths.iter().map(|(_, real)| real).collect();
        let hashes: HashMap<_, _> = distinct
            .into_par_iter()
            .map(|real| Ok((real, hash(real, since)?)))
            .collect::<Result<_>>()?;
        Ok(Self(paths.iter().map(|(path, real)| ((*path).clone(), hashes[real].clone())).collect()))
    }

    /// Empty for a file that is not among them.
    pub fn get(&self, path: &Path) -> &str {
        self.0.get(path).map_or("", String::as_str)
    }

    /// The hashes of `paths`, one after another.
    pub fn joined<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) -> String {
        paths.into_iter().map(|path| self.get(path)).collect()
    }
}

fn hash(path: &Path, since: SystemTime) -> Result<String> {
    let mut hasher = Xxh3Default::new();
    let mut read = || {
        let mut file = File::open(path)?;
        io::copy(&mut file, &mut hasher)?;
        file.metadata()
    };
    let metadata = read().map_err(|cause| Error::io("cannot read", path, &cause))?;
    // A time in the future comes from another machine's clock.
    if metadata.modified().is_ok_and(|time| since < time && time <= SystemTime::now()) {
        let message = format!("{} changed while the scene was loading", path.display());
        return Err(Error::invalid(message).with_help("run the command again"));
    }
    Ok(format!("{:032x}", hasher.digest128()))
}
