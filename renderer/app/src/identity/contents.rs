//! Hashes of a scene and of the files and code that it uses, wherever they lie.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use scene_core::{Error, Instance, Registry, Result, Scene, Snapshot, Value};
use serde::{Deserialize, Serialize};

use super::digest;
use super::hashes::Hashes;

/// The crates whose code the version number stands for.
const BUILT_IN: [&str; 8] =
    ["importers", "media", "nodes", "objects", "scene_core", "show_edges", "standard", "textures"];

/// A scene, and what it was made from.
pub struct LoadedScene<'a> {
    pub scene: &'a Scene,
    pub snapshot: &'a Snapshot,
    /// The files that were turned into blocks.
    pub sources: &'a [PathBuf],
    /// The flags that changed it.
    pub edits: &'a [String],
    /// A time before any of the files was read.
    pub started: SystemTime,
}

/// The hashes by which a scene is known to be the same. Checkpoints store them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Contents {
    /// A hash of the blocks as they were loaded, which a comment or a reordering does not change.
    values: String,
    /// A hash of the bytes that were read and the edits that were asked for. Checkpoints depend on
    /// this staying the same in later releases, which may import or store a scene otherwise.
    inputs: String,
    /// The name without its folder, and the hash, of each file that a block read. Plugins are among them.
    files: Vec<(String, String)>,
    /// A hash of the program if it links block types of its own, and otherwise empty. `None` from
    /// release 0.1.
    #[serde(default)]
    program: Option<String>,
}

/// [`Contents`] whose textures are hashed only when first needed. Decoding a texture hashes it too,
/// so after a render that costs no second read.
pub struct LazyContents {
    sources: Vec<PathBuf>,
    assets: Vec<PathBuf>,
    edits: Vec<String>,
    hashes: Hashes,
    values: String,
    program: String,
    contents: OnceCell<Contents>,
}

impl LazyContents {
    /// The sample count is left out, as it may be raised.
    pub fn of(loaded: &LoadedScene) -> Result<Self> {
        let mut assets = loaded.snapshot.files();
        // A block may read the file of a parameter without saying so.
        let named = loaded.snapshot.blocks().flat_map(|block| paths_of(loaded.scene, block));
        let undeclared: Vec<_> =
            named.filter(|path| assets.binary_search(path).is_err() && path.is_file()).collect();
        assets.extend(undeclared);
        assets.sort();
        assets.dedup();
        let hashes = Hashes::of(loaded.sources.iter().chain(&assets), loaded.started)?;
        Ok(Self {
            sources: loaded.sources.to_vec(),
            assets,
            edits: loaded.edits.to_vec(),
            values: values(loaded, &hashes)?,
            hashes,
            program: own_code(loaded.scene.registry())?,
            contents: OnceCell::new(),
        })
    }

    /// The first call reads the textures that the render has not read yet.
    pub fn get(&self) -> &Contents {
        self.contents.get_or_init(|| {
            let (hashes, pictures) = self.hashes.completed();
            let values = digest(self.values.clone() + &pictures);
            let contents = Contents::new(&self.edits, &self.sources, &self.assets, &hashes, values);
            Contents { program: Some(self.program.clone()), ..contents }
        })
    }

    pub fn hashes(&self) -> &Hashes {
        &self.hashes
    }
}

impl Contents {
    /// What release 0.1 wrote, given a snapshot of all blocks. It knew of no plugin or spectrum file.
    pub fn as_first_released(loaded: &LoadedScene) -> Result<Self> {
        let factories = loaded.scene.registry().factories();
        let plugins: HashSet<_> = factories.filter_map(|factory| factory.library()).collect();
        let (mut sources, mut assets) = (loaded.sources.to_vec(), loaded.snapshot.files());
        for files in [&mut sources, &mut assets] {
            files.retain(|file| {
                !plugins.contains(&**file) && file.extension().is_none_or(|it| it != "spd")
            });
        }
        let hashes = Hashes::of_bytes(sources.iter().chain(&assets), loaded.started)?;
        let values = format!("{:016x}", loaded.scene.fingerprint()?);
        Ok(Self::new(loaded.edits, &sources, &assets, &hashes, values))
    }

    fn new(
        edits: &[String],
        sources: &[PathBuf],
        assets: &[PathBuf],
        hashes: &Hashes,
        values: String,
    ) -> Self {
        let edits: String = edits.iter().map(digest).collect();
        let inputs = digest(hashes.joined(sources.iter().chain(assets)) + &edits);
        let files = BTreeSet::from_iter(
            assets.iter().map(|path| (name_of(path), hashes.get(path).to_owned())),
        );
        Self { values, inputs, files: files.into_iter().collect(), program: None }
    }

    pub fn is_from_first_release(&self) -> bool {
        self.program.is_none()
    }

    /// A hash of all of it.
    pub fn digest(&self) -> String {
        let files = self.files.iter().map(|(_, hash)| hash.as_str());
        digest(
            files.chain([self.values.as_str()]).chain(self.program.as_deref()).collect::<String>(),
        )
    }

    /// What has changed since `earlier`, if anything.
    pub fn change_since(&self, earlier: &Self) -> Option<String> {
        if self.program != earlier.program {
            return Some("the program, which has block types of its own, has changed".to_owned());
        }
        if self.inputs == earlier.inputs {
            return None;
        }
        let names: HashSet<_> = self.files.iter().map(|(name, _)| name).collect();
        let is_edited = |file: &&(String, String)| {
            self.files.binary_search(file).is_err() && names.contains(&file.0)
        };
        if let Some((name, _)) = earlier.files.iter().find(is_edited) {
            return Some(format!("the file {name} has changed"));
        }
        // The hash of release 0.1 cannot tell apart files of one name in different folders, so
        // assume a change.
        let is_ambiguous = self.is_from_first_release() && names.len() < self.files.len();
        (is_ambiguous || self.digest() != earlier.digest())
            .then(|| "the scene has changed".to_owned())
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn paths_of<'a>(scene: &'a Scene, block: &Instance) -> impl Iterator<Item = PathBuf> + use<'a> {
    let leaves = scene.block(block.id()).into_iter().flat_map(|block| block.leaves());
    leaves.filter_map(|(_, value)| match value {
        Value::Path(path) => Some(path.to_path_buf()),
        _ => None,
    })
}

/// A hash of the scene's values, in which a path stands for all that its block read.
fn values(loaded: &LoadedScene, hashes: &Hashes) -> Result<String> {
    let mut by_list = HashMap::new();
    let mut by_path: HashMap<PathBuf, BTreeSet<String>> = HashMap::new();
    let mut pathless = BTreeSet::new();
    for block in loaded.snapshot.blocks().filter(|block| !block.files().is_empty()) {
        // All blocks that place one model share their list.
        let read = by_list
            .entry(block.files().as_ptr())
            .or_insert_with(|| digest(hashes.joined(block.files())));
        let paths: Vec<_> = paths_of(loaded.scene, block).collect();
        if paths.is_empty() {
            // Its files are named by strings, which are the same wherever the project lies.
            let own =
                block.files().iter().filter(|&file| Some(&**file) != block.factory().library());
            pathless.insert(format!("{} {:?} {read}", block.factory().name(), Vec::from_iter(own)));
        }
        paths
            .into_iter()
            .for_each(|path| _ = by_path.entry(path).or_default().insert(read.clone()));
    }
    let values = loaded.scene.fingerprint_with(|path| match hashes.get(path) {
        "" if !by_path.contains_key(path) => name_of(path),
        hash => digest(format!("{hash} {:?}", by_path.get(path))),
    })?;
    Ok(digest(format!("{values} {pathless:?}")))
}

fn own_code(registry: &Registry) -> Result<String> {
    if registry.factories().all(|it| it.library().is_some() || BUILT_IN.contains(&it.origin())) {
        return Ok(String::new());
    }
    // This is the running code even if the program has been built again since it started.
    let program = match cfg!(target_os = "linux") {
        true => Ok(PathBuf::from("/proc/self/exe")),
        false => std::env::current_exe(),
    };
    let code = program.and_then(std::fs::read);
    code.map(digest).map_err(|cause| Error::io("cannot read", Path::new("this program"), &cause))
}
