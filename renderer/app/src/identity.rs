//! What decides a render's pixels, kept so that a change can be noticed and named.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use raytracer::{Options, Region};
use scene_core::{Error, Result, Scene, Snapshot};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

/// A hash of `bytes`, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    format!("{:032x}", xxh3_128(bytes.as_ref()))
}

/// A region as the command line takes it.
pub fn region_text(Region { x, y, width, height }: Region) -> String {
    format!("{x},{y},{width},{height}")
}

/// Hashes of a scene's values and of the files that it reads, wherever they lie.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contents {
    values: String,
    /// Each file's name without its folder, and its hash.
    files: Vec<(String, String)>,
}

impl Contents {
    /// Of `scene`, which gave `snapshot`. The sample count is left out, as it may be raised.
    pub fn of(scene: &Scene, snapshot: &Snapshot) -> Result<Self> {
        Self::new(format!("{:016x}", scene.fingerprint()?), &snapshot.files())
    }

    pub fn new(values: String, files: &[PathBuf]) -> Result<Self> {
        let mut files = files.par_iter().map(|path| hash_file(path)).collect::<Result<Vec<_>>>()?;
        files.sort();
        files.dedup();
        Ok(Self { values, files })
    }

    pub fn digest(&self) -> String {
        let files = self.files.iter().map(|(_, hash)| hash.as_str());
        digest(files.chain([self.values.as_str()]).collect::<String>())
    }
}

fn hash_file(path: &Path) -> Result<(String, String)> {
    let mut hasher = Xxh3Default::new();
    File::open(path)
        .and_then(|mut file| io::copy(&mut file, &mut hasher))
        .map_err(|cause| Error::io("cannot read", path, &cause))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok((name, format!("{:032x}", hasher.digest128())))
}

/// All that the samples of one frame depend on. How many are taken is no part of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    settings: BTreeMap<String, String>,
    contents: Contents,
}

impl Identity {
    pub fn new(contents: &Contents, frame: u32, options: &Options, learning: bool) -> Self {
        let (width, height) = options.size();
        let passes: Vec<_> = options.layers().iter().map(|layer| layer.name()).collect();
        let settings = [
            ("size", format!("{width}x{height}")),
            ("region", region_text(options.region())),
            ("frame", frame.to_string()),
            ("seed", options.seed().to_string()),
            ("first sample", (options.sample_range().start + 1).to_string()),
            ("noise level", options.noise().map_or("none".into(), |level| level.to_string())),
            ("learning", if learning { "on" } else { "off" }.into()),
            ("list of passes", if passes.is_empty() { "none".into() } else { passes.join(",") }),
        ];
        let settings = settings.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Self { settings, contents: contents.clone() }
    }

    /// What has changed since `earlier`, if anything.
    pub fn change_since(&self, earlier: &Self) -> Option<String> {
        let setting = earlier.settings.iter().filter_map(|(name, then)| {
            let now = self.settings.get(name).map_or("unknown", String::as_str);
            (now != then).then(|| format!("the {name} was {then} and is now {now}"))
        });
        let changes: Vec<_> = setting.collect();
        if !changes.is_empty() {
            return Some(changes.join("; "));
        }
        let (now, then) = (&self.contents, &earlier.contents);
        let is_edited = |file: &&(String, String)| {
            now.files.binary_search(file).is_err()
                && now.files.iter().any(|other| other.0 == file.0)
        };
        match then.files.iter().find(is_edited) {
            Some((name, _)) => Some(format!("the file {name} has changed")),
            None => (now.digest() != then.digest()).then(|| "the scene has changed".to_owned()),
        }
    }

    /// A hash of this and of the `rest` of what was asked for.
    pub fn recipe(&self, rest: &str) -> String {
        let settings = self.settings.iter().map(|(name, value)| format!("{name}={value}\n"));
        digest(settings.chain([self.contents.digest(), rest.to_owned()]).collect::<String>())
    }
}
