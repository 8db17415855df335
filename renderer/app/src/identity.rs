//! What decides a render's pixels, kept so that a change can be noticed and named.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use importers::Opened;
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

/// The files that a scene is made from.
#[derive(Default)]
pub struct Files {
    /// Those that were turned into blocks.
    pub sources: Vec<PathBuf>,
    /// Those that blocks read, such as textures.
    pub assets: Vec<PathBuf>,
}

impl Files {
    pub fn of(opened: &Opened, snapshot: &Snapshot) -> Self {
        Self { sources: opened.files.clone(), assets: snapshot.files() }
    }

    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.iter().chain(&self.assets)
    }
}

/// Hashes of a scene and of the files that it reads, wherever they lie.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contents {
    /// Of the blocks as they were loaded, which a comment or a reordering does not change.
    values: String,
    /// Of the very bytes that were read and the edits that were asked for. Checkpoints depend on
    /// this staying the same in later releases, which may import or store a scene otherwise.
    inputs: String,
    /// Each asset's name without its folder, and its hash.
    files: Vec<(String, String)>,
}

impl Contents {
    /// Of `scene`, which was made from `files` and `edits`. The sample count is left out, as it
    /// may be raised.
    pub fn of(scene: &Scene, files: &Files, edits: &[String]) -> Result<Self> {
        let hash_all =
            |paths: &[PathBuf]| paths.par_iter().map(|path| hash_file(path)).collect::<Result<_>>();
        let (sources, mut assets): (Vec<_>, Vec<_>) =
            (hash_all(&files.sources)?, hash_all(&files.assets)?);
        let hashes = sources.iter().chain(&assets).map(|(_, hash)| hash.clone());
        let inputs = digest(hashes.chain(edits.iter().map(digest)).collect::<String>());
        assets.sort();
        assets.dedup();
        Ok(Self { values: format!("{:016x}", scene.fingerprint()?), inputs, files: assets })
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
        if now.inputs == then.inputs {
            return None;
        }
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
