//! An initialised block, which is immutable and shared.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::build::{Identity, Recipe};
use super::factory::{BlockFactory, Settled};
use super::id::BlockId;
use super::reference::Ref;
use super::retime::Retimer;
use super::role_class::Controller;
use crate::config::{AnyRole, Init, Route, Value};
use crate::error::{Result, Warning};
use crate::file_list::FileList;
use crate::place::Place;

/// One initialised block: immutable, and shared by cloning. Its `exit` runs when the last clone goes.
#[derive(Clone)]
pub struct Instance(pub(super) Arc<Built>);

pub(super) struct Built {
    pub identity: Identity,
    pub serial: u64,
    /// `None` only while it is dropped.
    pub object: Option<Arc<AnyRole>>,
    pub dependencies: Box<[Instance]>,
    pub shader_depth: u32,
    pub is_constant: bool,
    pub is_shared: AtomicBool,
    pub animation: Option<Box<Animation>>,
    pub notes: Option<Box<Notes>>,
}

/// What it takes to build the block again for another time.
pub(super) struct Animation {
    pub recipe: Recipe,
    /// The values that it was built from, after the controllers were read.
    pub values: Settled,
}

/// What few blocks have, boxed so that the others stay small.
pub(super) struct Notes {
    pub warnings: Vec<Warning>,
    pub files: FileList,
    pub original: Option<Box<dyn Original>>,
}

/// The real block behind an instance that is a proxy across the plugin boundary.
pub(crate) trait Original: Any + Send + Sync {
    /// The same block as a struct of this binary, where there can be one.
    fn local(&self) -> Option<&Instance>;
    fn dependencies(&self) -> &[Instance];
    fn is_animated(&self) -> bool;
    fn at(&self, seconds: f64) -> Result<Instance>;
    fn controllers(&self, name: &str) -> Vec<Ref<dyn Controller>>;
}

impl Instance {
    /// Its type.
    pub fn factory(&self) -> &BlockFactory {
        &self.0.identity.factory
    }

    /// The block in the scene that it was made from.
    pub fn id(&self) -> BlockId {
        self.0.identity.id
    }

    /// The block's name.
    pub fn name(&self) -> Option<&str> {
        self.0.identity.name.as_deref()
    }

    /// Where the block was written.
    pub fn place(&self) -> Option<&Place> {
        self.0.identity.place.as_ref()
    }

    /// A number that no other instance has. It lasts as long as the block is unchanged.
    #[inline]
    pub fn serial(&self) -> u64 {
        self.0.serial
    }

    /// The block as the role `R`, which is a `dyn Trait` or its own struct.
    pub fn role<R: ?Sized + 'static>(&self) -> Option<Ref<R>> {
        let cast = |block: &Self| block.factory().cast(block.0.object.as_ref()?);
        let object = cast(self).or_else(|| cast(self.original()?.local()?))?;
        Some(Ref::new(object, self.clone()))
    }

    /// The block as its own struct.
    pub fn downcast<T: 'static>(&self) -> Option<&T> {
        self.0.object.as_ref()?.downcast_ref().or_else(|| self.original()?.local()?.downcast())
    }

    /// The blocks that it is connected to, once for each connection.
    pub fn dependencies(&self) -> &[Instance] {
        self.original().map_or(&self.0.dependencies, Original::dependencies)
    }

    /// Whether a controller drives it, or anything that it depends on.
    pub fn is_animated(&self) -> bool {
        self.0.animation.is_some() || self.original().is_some_and(Original::is_animated)
    }

    /// The block at another time. Only what the controllers change is built again.
    pub fn at(&self, seconds: f64) -> Result<Self> {
        match self.original() {
            Some(original) => original.at(seconds),
            None => Retimer::new(seconds).retime(self),
        }
    }

    /// The controllers that drive the parameter at `path`, or parts of it.
    pub fn controllers(&self, path: &str) -> Vec<Ref<dyn Controller>> {
        if let Some(original) = self.original() {
            return original.controllers(path);
        }
        let find = || {
            let (params, values) =
                (self.factory().params(), &self.0.animation.as_ref()?.recipe.values);
            let (row, rest) = params.split(path).ok()?;
            let (root, (_, value)) = (&params[row], values.iter().find(|(at, _)| *at == row)?);
            let route =
                Route::new(root, "", value, rest).ok().filter(|route| route.rest.is_none())?;
            let leaves = route.param(root, value).leaves(route.stored(value)?);
            let role = |(_, leaf): (_, &Value)| {
                if let Value::Instance(it) = leaf { it.role() } else { None }
            };
            Some(leaves.filter_map(role).collect())
        };
        find().unwrap_or_default()
    }

    /// What its `init` warned of.
    pub fn warnings(&self) -> &[Warning] {
        self.0.notes.as_ref().map_or(&[], |notes| &notes.warnings)
    }

    /// The files that its `init` read.
    pub fn files(&self) -> &[PathBuf] {
        self.file_list().map_or(&[], |files| &files.read)
    }

    pub(crate) fn file_list(&self) -> Option<&FileList> {
        self.0.notes.as_ref().map(|notes| &notes.files).filter(|files| !files.is_empty())
    }

    /// An instance that is in no scene of this binary, for the plugin boundary.
    pub(crate) fn unlisted(
        identity: Identity,
        serial: u64,
        object: Arc<AnyRole>,
        is_constant: bool,
        original: Option<Box<dyn Original>>,
    ) -> Self {
        Self(Arc::new(Built {
            identity,
            serial,
            object: Some(object),
            dependencies: Box::default(),
            shader_depth: 0,
            is_constant,
            is_shared: AtomicBool::new(false),
            animation: None,
            notes: Some(Box::new(Notes {
                warnings: Vec::new(),
                files: FileList::default(),
                original,
            })),
        }))
    }

    /// Makes and initialises a nameless [`unlisted`](Self::unlisted) instance.
    pub(crate) fn make_unlisted(
        factory: &Arc<BlockFactory>,
        values: Settled,
        init: &mut Init,
    ) -> Result<Self> {
        let (object, factory) = ((factory.make)(values, init)?, Arc::clone(factory));
        let identity = Identity { factory, id: BlockId::foreign(0), name: None, place: None };
        Ok(Self::unlisted(identity, 0, object, false, None))
    }

    pub(crate) fn original(&self) -> Option<&dyn Original> {
        self.0.notes.as_ref()?.original.as_deref()
    }

    /// Whether it is a shader that gives the same result everywhere.
    pub(crate) fn is_constant(&self) -> bool {
        self.0.is_constant
    }

    /// Whether several connections lead to it, so that its result is worth remembering.
    #[inline]
    pub(crate) fn is_shared(&self) -> bool {
        self.0.is_shared.load(Ordering::Relaxed)
    }

    pub(crate) fn set_shared(&self, is_shared: bool) {
        self.0.is_shared.store(is_shared, Ordering::Relaxed);
    }
}

impl Built {
    /// Exits and frees the user's struct, and hands over what it depended on.
    fn dismantle(&mut self) -> Box<[Instance]> {
        self.animation = None;
        if let Some(mut object) = self.object.take() {
            let exit = self.identity.factory.exit;
            // A `Ref` drops its object before its instance, so this is the last owner. Nobody is
            // left to hear of a panic, and one during unwinding would abort.
            _ = catch_unwind(AssertUnwindSafe(move || Arc::get_mut(&mut object).map(exit)));
        }
        std::mem::take(&mut self.dependencies)
    }
}

impl Drop for Built {
    // A loop in place of recursion, since chains of blocks can be millions long.
    fn drop(&mut self) {
        let mut released = self.dismantle().into_vec();
        while let Some(Instance(shared)) = released.pop() {
            if let Some(mut last) = Arc::into_inner(shared) {
                released.extend(last.dismantle());
            }
        }
    }
}

impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        self.serial() == other.serial()
    }
}

impl Eq for Instance {}

/// How messages name a block.
pub(crate) struct Label<'a> {
    pub name: Option<&'a str>,
    pub factory: &'a BlockFactory,
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.name {
            Some(name) => write!(out, "`{name}` ({})", self.factory.name()),
            None => write!(out, "an unnamed `{}`", self.factory.name()),
        }
    }
}

/// Its name and type, as messages give them.
impl fmt::Display for Instance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.identity.label().fmt(out)
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
