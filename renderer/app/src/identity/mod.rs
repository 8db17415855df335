//! What decides a render's pixels, kept so that a change can be noticed and named.

mod contents;
mod hashes;

use std::collections::BTreeMap;
use std::path::PathBuf;

use raytracer::{Integrator, Options, Region};
use scene_core::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

pub use contents::{Contents, LazyContents, LoadedScene};
pub use hashes::Hashes;

/// A hash of `bytes`, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    format!("{:032x}", xxh3_128(bytes.as_ref()))
}

/// A region as the command line takes it.
pub fn region_text(Region { x, y, width, height }: Region) -> String {
    format!("{x},{y},{width},{height}")
}

/// All that the samples of one frame depend on. How many are taken is no part of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    settings: BTreeMap<String, String>,
    contents: Contents,
}

impl Identity {
    pub fn new(contents: &Contents, frame: u32, options: &Options) -> Self {
        let (width, height) = options.size();
        let passes: Vec<_> = options.layers().iter().map(|layer| layer.name()).collect();
        let learning = match (options.integrator(), options.is_learning()) {
            (Integrator::Reference, _) => "off, with the reference integrator",
            (_, true) if options.has_photons() => "on",
            (_, false) if options.has_photons() => "off",
            (_, true) => "on, with no photons",
            (_, false) => "off, with no photons",
        };
        let settings = [
            ("size", format!("{width}x{height}")),
            ("region", region_text(options.region())),
            ("frame", frame.to_string()),
            ("seed", options.seed().to_string()),
            ("first sample", (options.sample_range().start + 1).to_string()),
            ("noise level", options.noise().map_or("none".into(), |level| level.to_string())),
            ("learning", learning.into()),
            ("list of passes", if passes.is_empty() { "none".into() } else { passes.join(",") }),
        ];
        let settings = settings.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Self { settings, contents: contents.clone() }
    }

    /// With the files that an animated block reads at this frame alone.
    pub fn with_frame_files(mut self, files: &[PathBuf], hashes: &Hashes) -> Self {
        if !files.is_empty() {
            let hash = digest(hashes.completed().0.joined(files));
            self.settings.insert("hash of the frame's own files".into(), hash);
        }
        self
    }

    pub fn is_from_first_release(&self) -> bool {
        self.contents.is_from_first_release()
    }

    /// What has changed since `earlier`, if anything. If release 0.1 wrote that, it is compared with
    /// what `as_first_released` gives.
    pub fn change_since(
        &self,
        earlier: &Self,
        as_first_released: impl FnOnce() -> Result<Contents>,
    ) -> Option<String> {
        let setting = earlier.settings.iter().filter_map(|(name, then)| {
            let now = self.settings.get(name).map_or("unknown", String::as_str);
            (now != then).then(|| format!("the {name} was {then} and is now {now}"))
        });
        let changes: Vec<_> = setting.collect();
        if !changes.is_empty() {
            return Some(changes.join("; "));
        }
        if !earlier.is_from_first_release() {
            return self.contents.change_since(&earlier.contents);
        }
        match as_first_released() {
            Ok(contents) => contents.change_since(&earlier.contents),
            Err(error) => Some(error.message().to_owned()),
        }
    }

    /// A hash of this, of the release, and of the `rest` of what was asked for. A finished picture
    /// stores it as its recipe, by which `--resume` knows that there is nothing to do.
    pub fn recipe(&self, rest: &str) -> String {
        let settings = self.settings.iter().map(|(name, value)| format!("{name}={value}\n"));
        let others = [self.contents.digest(), env!("CARGO_PKG_VERSION").into(), rest.into()];
        digest(settings.chain(others).collect::<String>())
    }
}
