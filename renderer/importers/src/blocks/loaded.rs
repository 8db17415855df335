//! The files behind `model` blocks.
//!
//! A block is initialised again whenever a material that it holds changes, and many blocks may
//! place one file. So a file is read once for as long as it is unchanged and any block has it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::SystemTime;

use scene_core::{Error, Material, Registry, Result, Snapshot, Warning};

use crate::limits::MODEL_DEPTH;
use crate::open::{Opened, open};
use crate::options::Options;
use crate::{files, lights};

static IN_USE: Mutex<Vec<(Request, Weak<Loaded>)>> = Mutex::new(Vec::new());

thread_local! {
    static NESTING: RefCell<Nesting> = RefCell::default();
}

/// The files that this thread is within, since reading a scene file initialises its `model` blocks.
#[derive(Default)]
struct Nesting {
    open: Vec<PathBuf>,
    /// Once an inner file has failed, the outermost will. Reading on could take exponential time.
    failure: Option<Error>,
}

/// Leaves the innermost file when it is dropped, even by a panic.
struct Visit;

impl Visit {
    fn new(path: &Path) -> Result<Self> {
        NESTING.with_borrow_mut(|nesting| {
            nesting.failure.clone().map_or(Ok(()), Err)?;
            MODEL_DEPTH.check(nesting.open.len() + 1)?;
            nesting.open.push(files::enter(path, &nesting.open)?);
            Ok(Self)
        })
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        NESTING.with_borrow_mut(|nesting| {
            nesting.open.pop();
            if nesting.open.is_empty() {
                nesting.failure = None;
            }
        });
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Request {
    pub path: PathBuf,
    pub options: Options,
    pub lights: bool,
}

pub(super) struct Loaded {
    pub snapshot: Snapshot,
    /// The name that each material has in the file, and the name of its block.
    pub materials: Vec<(String, String)>,
    pub warnings: Vec<Warning>,
    stamps: Vec<(PathBuf, Stamp)>,
}

type Stamp = Option<(SystemTime, u64)>;

fn stamp(file: &Path) -> Stamp {
    file.metadata().and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok()
}

impl Request {
    pub fn load(self, registry: &Registry) -> Result<Arc<Loaded>> {
        let in_use = || IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        let known = in_use()
            .iter()
            .rfind(|(request, _)| *request == self)
            .and_then(|(_, loaded)| loaded.upgrade());
        if let Some(loaded) = known.filter(|loaded| loaded.is_current(registry)) {
            return Ok(loaded);
        }
        let _visit = Visit::new(&self.path)?;
        let loaded = self.read(registry).map(Arc::new).map_err(|error| {
            NESTING.with_borrow_mut(|nesting| nesting.failure.get_or_insert(error).clone())
        })?;
        in_use().retain(|(_, loaded)| loaded.strong_count() > 0);
        in_use().push((self, Arc::downgrade(&loaded)));
        Ok(loaded)
    }

    fn read(&self, registry: &Registry) -> Result<Loaded> {
        let Opened { mut scene, mut warnings, mut files, materials, .. } =
            open(&self.path, registry, &self.options)?;
        if !self.lights {
            lights::all(&scene)
                .into_iter()
                .try_for_each(|light| lights::remove(&mut scene, light))?;
        }
        let snapshot = scene.snapshot()?;
        let given: std::collections::HashMap<_, _> =
            materials.into_iter().map(|(name, block)| (block, name)).collect();
        let materials = snapshot
            .blocks()
            .filter(|block| block.factory().plays::<Material>())
            .filter_map(|block| {
                let name = block.name()?.to_owned();
                Some((given.get(&block.id()).unwrap_or(&name).clone(), name))
            });
        warnings.extend(snapshot.warnings());
        warnings.truncate(crate::report::MOST_WARNINGS + 1);
        files.extend(snapshot.files());
        let stamps = files.into_iter().map(|file| (file.clone(), stamp(&file))).collect();
        Ok(Loaded { materials: materials.collect(), snapshot, warnings, stamps })
    }
}

impl Loaded {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.stamps.iter().map(|(file, _)| file)
    }

    /// Whether no file has changed, and no plugin has been loaded anew.
    fn is_current(&self, registry: &Registry) -> bool {
        let is_registered = |factory: &scene_core::BlockFactory| {
            registry.factory(factory.name()).is_ok_and(|own| own == factory)
        };
        self.stamps.iter().all(|(file, then)| stamp(file) == *then)
            && self.snapshot.blocks().all(|block| is_registered(block.factory()))
    }
}
