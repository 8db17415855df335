//! The files behind `model` blocks.
//!
//! A block is initialised again whenever a material that it holds changes, and many blocks may
//! place one file. So a file is read once for as long as it is unchanged and any block has it.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use scene_core::__private::FileList;
use scene_core::{Error, Init, Instance, Material, Registry, Result, Snapshot, Warning};

use super::overrides::assign;
use super::shared::{Stamp, WeakCache, canonical_path, stamp};
use crate::limits::MODEL_DEPTH;
use crate::open::{Opened, open};
use crate::options::Options;
use crate::{files, lights};

static IN_USE: WeakCache<Request, Loaded> = WeakCache::new();

thread_local! {
    static NESTING: RefCell<Nesting> = RefCell::default();
}

/// The files that this thread is within, since reading a scene file initialises its `model` blocks.
#[derive(Default)]
struct Nesting {
    open: Vec<PathBuf>,
    /// Once an inner file has failed, the outermost will. So this is returned at once, as files
    /// that place one another many times could take exponential time to fail.
    failure: Option<Error>,
}

/// Leaves the innermost file when it is dropped, even by a panic.
struct NestingGuard;

impl NestingGuard {
    fn new(path: &Path) -> Result<Self> {
        NESTING.with_borrow_mut(|nesting| {
            nesting.failure.clone().map_or(Ok(()), Err)?;
            MODEL_DEPTH.check(nesting.open.len() + 1)?;
            nesting.open.push(files::enter(path, &nesting.open)?);
            Ok(Self)
        })
    }
}

impl Drop for NestingGuard {
    fn drop(&mut self) {
        NESTING.with_borrow_mut(|nesting| {
            nesting.open.pop();
            if nesting.open.is_empty() {
                nesting.failure = None;
            }
        });
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub path: PathBuf,
    pub options: Options,
    pub overrides: Vec<String>,
    pub lights: bool,
    pub as_first_released: bool,
}

pub(super) struct Loaded {
    pub snapshot: Snapshot,
    /// The name that each material has in the file, and the name of its block.
    pub materials: Vec<(String, String)>,
    warnings: Vec<Warning>,
    /// The file itself comes first.
    pub files: FileList,
    /// The stamp of each file that was read.
    stamps: Vec<Stamp>,
    /// To check that a scene which reuses it has the same block types.
    one_of_each_type: Vec<Instance>,
    /// The last [round](Init::round) in which it was found to be current.
    checked: AtomicU64,
    /// The last round in which its warnings were given.
    warned: AtomicU64,
}

impl Request {
    pub fn load(self, init: &Init) -> Result<Arc<Loaded>> {
        let key = Self { path: canonical_path(&self.path), ..self.clone() };
        if let Some(loaded) = IN_USE.get(&key).filter(|loaded| loaded.is_current(init)) {
            return Ok(loaded);
        }
        let _guard = NestingGuard::new(&self.path)?;
        let loaded = self.read(init).map_err(|error| {
            NESTING.with_borrow_mut(|nesting| nesting.failure.get_or_insert(error).clone())
        })?;
        Ok(IN_USE.insert(key, loaded))
    }

    fn read(&self, init: &Init) -> Result<Loaded> {
        let Opened { mut scene, mut warnings, materials, .. } =
            open(&self.path, init.registry(), &self.options)?;
        for assignment in &self.overrides {
            assign(&mut scene, assignment, files::folder_of(&self.path)).map_err(|error| {
                let advice = error.help().map(|help| format!("; {help}")).unwrap_or_default();
                let help = format!("`{assignment}` was tried on {}{advice}", self.path.display());
                error.with_param("overrides").with_help(help)
            })?;
        }
        let named = scene.named_files();
        if !self.lights {
            let all = lights::all(&scene);
            lights::remove(&mut scene, &all)?;
        }
        let snapshot =
            if self.as_first_released { scene.snapshot() } else { scene.snapshot_of_used([]) }?;
        let given: HashMap<_, _> =
            materials.into_iter().map(|(name, block)| (block, name)).collect();
        // Unused ones too, since `replace` may name any.
        let is_material =
            |&id: &_| scene.block(id).is_ok_and(|it| it.factory().plays::<Material>());
        let materials = scene.blocks().filter(is_material).filter_map(|id| {
            let name = scene.name(id).ok()??.to_owned();
            Some((given.get(&id).unwrap_or(&name).clone(), name))
        });
        warnings.extend(snapshot.warnings());
        warnings.truncate(crate::report::MOST_WARNINGS + 1);
        let own =
            FileList::new([&std::path::absolute(&self.path).unwrap_or(self.path.clone())], []);
        let files = FileList::union([&own, snapshot.named_files().list(), named.list()]);
        let by_type = snapshot.blocks().map(|block| (block.factory().name(), block));
        Ok(Loaded {
            materials: materials.collect(),
            stamps: files.read.iter().map(|file| stamp(file)).collect(),
            one_of_each_type: BTreeMap::from_iter(by_type).into_values().cloned().collect(),
            checked: init.round().into(),
            warned: 0.into(),
            snapshot,
            warnings,
            files,
        })
    }
}

impl Loaded {
    /// Gives its warnings, once for all the blocks of a snapshot that place it.
    pub fn warn(&self, init: &mut Init) {
        if init.round() == 0 || self.warned.swap(init.round(), Relaxed) != init.round() {
            self.warnings.iter().for_each(|warning| init.warn(warning.clone()));
        }
    }

    /// Whether no file has changed, and its block types are those of the scene that asks.
    fn is_current(&self, init: &Init) -> bool {
        if init.round() != 0 && self.checked.load(Relaxed) == init.round() {
            return true;
        }
        let is_current =
            self.files.read.iter().map(|file| stamp(file)).eq(self.stamps.iter().copied())
                && self.one_of_each_type.iter().all(|block| is_registered(block, init.registry()));
        if is_current {
            self.checked.store(init.round(), Relaxed);
        }
        is_current
    }
}

fn is_registered(block: &Instance, registry: &Registry) -> bool {
    let used = block.factory();
    registry.factory(used.name()).is_ok_and(|own| own == used && own.library() == used.library())
}
