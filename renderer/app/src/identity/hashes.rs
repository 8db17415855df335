//! Hashes of files, each of which is read once however many paths lead to it.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;
use scene_core::{Error, Result};
use textures::TextureFile;
use xxhash_rust::xxh3::Xxh3Default;

/// Hashes by path. A texture is hashed as it is decoded, so it has a placeholder number until
/// [`completed`](Self::completed).
#[derive(Default)]
pub struct Hashes {
    by_path: HashMap<PathBuf, String>,
    /// In the order of their numbers, which does not depend on where the project lies.
    pictures: Vec<(PathBuf, Arc<TextureFile>)>,
}

impl Hashes {
    /// Hashes files that were loaded after the time `since`. One that has changed since then is
    /// refused, as its hash may not be of what was loaded.
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a PathBuf>, since: SystemTime) -> Result<Self> {
        let (mut pictures, mut others) = (Vec::new(), Vec::new());
        for path in HashSet::<_>::from_iter(paths) {
            match textures::find(path) {
                Some(picture) => pictures.push((path.clone(), picture)),
                None => others.push(path),
            }
        }
        pictures.sort_by(|(a, _), (b, _)| (a.file_name(), a).cmp(&(b.file_name(), b)));
        let mut by_path = Self::of_bytes(others, since)?.by_path;
        let numbered = pictures.iter().enumerate();
        by_path.extend(numbered.map(|(number, (path, _))| (path.clone(), format!("#{number};"))));
        Ok(Self { by_path, pictures })
    }

    /// As [`of`](Self::of), but pictures too are read now, and whole.
    pub fn of_bytes<'a>(
        paths: impl IntoIterator<Item = &'a PathBuf>,
        since: SystemTime,
    ) -> Result<Self> {
        let real = |path: &'a PathBuf| (path, path.canonicalize().unwrap_or_else(|_| path.clone()));
        let paths: Vec<_> = HashSet::<_>::from_iter(paths).into_iter().map(real).collect();
        let distinct: HashSet<_> = paths.iter().map(|(_, real)| real).collect();
        let hashes: HashMap<_, _> = distinct
            .into_par_iter()
            .map(|real| Ok((real, hash(real, since)?)))
            .collect::<Result<_>>()?;
        let by_path = paths.iter().map(|(path, real)| ((*path).clone(), hashes[real].clone()));
        Ok(Self { by_path: by_path.collect(), pictures: Vec::new() })
    }

    /// A copy with each placeholder replaced by its hash, and those hashes joined in order. This
    /// reads the pictures that no ray has needed.
    pub fn completed(&self) -> (Self, String) {
        let hashed = |(path, picture): &(PathBuf, Arc<TextureFile>)| {
            (path.clone(), format!("{:032x}", picture.digest()))
        };
        let pictures: Vec<_> = self.pictures.par_iter().map(hashed).collect();
        let joined = pictures.iter().map(|(_, hash)| hash.as_str()).collect();
        let by_path = self.by_path.clone().into_iter().chain(pictures).collect();
        (Self { by_path, pictures: Vec::new() }, joined)
    }

    /// Fails if one of the pictures is not as it was when the scene was loaded.
    pub fn check_pictures_unchanged(&self) -> Result<()> {
        Error::all(self.pictures.iter().filter_map(|(_, picture)| picture.check_unchanged().err()))
    }

    /// Empty for a file that is not among them.
    pub fn get(&self, path: &Path) -> &str {
        self.by_path.get(path).map_or("", String::as_str)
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
