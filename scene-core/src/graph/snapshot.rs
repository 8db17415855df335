//! The initialised blocks of a scene at one time.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::block::{BlockId, Instance, Ref, Retimer};
use crate::blocks::Settings;
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::file_list::FileList;
use crate::named_files::NamedFiles;

/// Members are kept in copy-on-write pages of this size, so an edit copies only its own page.
const PAGE: usize = 128;

#[derive(Clone)]
struct Member {
    instance: Instance,
    is_held: bool,
}

#[derive(Clone, Default)]
pub(super) struct Members {
    pages: Arc<Vec<Arc<[Option<Member>; PAGE]>>>,
    animated: Arc<BTreeSet<usize>>,
}

impl Members {
    fn get(&self, index: usize) -> Option<&Member> {
        self.pages.get(index / PAGE)?[index % PAGE].as_ref()
    }

    fn iter(&self) -> impl Iterator<Item = &Member> + Clone {
        self.pages.iter().flat_map(|page| page.iter().flatten())
    }

    pub fn put(&mut self, index: usize, instance: Option<Instance>, is_held: bool) {
        let is_animated = instance.as_ref().is_some_and(Instance::is_animated);
        if is_animated != self.animated.contains(&index) {
            let animated = Arc::make_mut(&mut self.animated);
            _ = if is_animated { animated.insert(index) } else { animated.remove(&index) };
        }
        let pages = Arc::make_mut(&mut self.pages);
        while pages.len() <= index / PAGE {
            pages.push(Arc::new([const { None }; PAGE]));
        }
        Arc::make_mut(&mut pages[index / PAGE])[index % PAGE] =
            instance.map(|instance| Member { instance, is_held });
    }
}

/// The initialised blocks of a scene at one time. Immutable, cheap to clone, and safe to keep
/// using on any thread while the scene is edited.
///
/// ```
/// use scene_core::prelude::*;
///
/// let mut scene = Scene::new(Registry::linked()?);
/// scene.set(scene.settings(), "width", 100)?;
/// let before = scene.snapshot()?;
/// scene.set(scene.settings(), "width", 200)?;
/// assert_eq!(before.settings().width(), 100);
/// assert_eq!(scene.snapshot()?.settings().width(), 200);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot {
    members: Members,
    settings: Ref<Settings>,
    /// The files that the scene names, other than those that the members list themselves.
    other_files: NamedFiles,
    seconds: f64,
}

impl Snapshot {
    pub(super) fn new(
        members: Members,
        settings: BlockId,
        other_files: NamedFiles,
        seconds: f64,
    ) -> Result<Self> {
        let settings = members.get(settings.index()).and_then(|member| member.instance.role());
        let settings = settings.ok_or_else(|| Error::invalid("the scene has no settings"))?;
        Ok(Self { members, settings, other_files, seconds })
    }

    /// The time that the controllers were read at, in seconds.
    pub fn time(&self) -> f64 {
        self.seconds
    }

    /// The scene's settings.
    pub fn settings(&self) -> &Ref<Settings> {
        &self.settings
    }

    /// Every block.
    pub fn blocks(&self) -> impl Iterator<Item = &Instance> + Clone {
        self.members.iter().map(|member| &member.instance)
    }

    /// The blocks that no other block places. The nodes, lights and cameras among them are the
    /// top level of the scene.
    pub fn unheld(&self) -> impl Iterator<Item = &Instance> + Clone {
        self.members.iter().filter(|member| !member.is_held).map(|member| &member.instance)
    }

    /// The instance of a block of the scene.
    pub fn get(&self, id: BlockId) -> Result<&Instance> {
        let instance = self.members.get(id.index()).map(|member| &member.instance);
        let stale = || Error::new(ErrorKind::StaleHandle, "the block is not in this snapshot");
        instance.filter(|instance| instance.id() == id).ok_or_else(stale)
    }

    /// The block called `name`. This looks at every block.
    pub fn find(&self, name: &str) -> Option<&Instance> {
        self.blocks().find(|instance| instance.name() == Some(name))
    }

    /// Whether any block has a controller.
    pub fn is_animated(&self) -> bool {
        !self.members.animated.is_empty()
    }

    /// The scene at another time. A block whose values are the same then keeps its instance.
    pub fn at(&self, seconds: f64) -> Result<Self> {
        if !seconds.is_finite() {
            return Err(Error::new(
                ErrorKind::OutOfRange,
                format!("expected a finite time, found {seconds}"),
            ));
        }
        let mut members = self.members.clone();
        if seconds != self.seconds {
            let mut retimer = Retimer::new(seconds);
            for (index, member) in self
                .members
                .animated
                .iter()
                .filter_map(|&index| Some((index, self.members.get(index)?)))
            {
                members.put(index, Some(retimer.retime(&member.instance)?), member.is_held);
            }
        }
        Self::new(members, self.settings.instance().id(), self.other_files.clone(), seconds)
    }

    /// What the blocks' `init` hooks warned of.
    pub fn warnings(&self) -> Vec<Warning> {
        self.blocks().flat_map(Instance::warnings).cloned().collect()
    }

    /// The files that the blocks read, sorted and each once.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = self.file_list().read.to_vec();
        files.sort();
        files
    }

    fn file_list(&self) -> FileList {
        FileList::union(self.blocks().filter_map(Instance::file_list))
    }

    /// Every file that its scene names.
    #[doc(hidden)]
    pub fn named_files(&self) -> NamedFiles {
        let list = FileList::union([&self.other_files.list, &self.file_list()]);
        NamedFiles { list, registry: self.other_files.registry.clone() }
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Snapshot({} blocks at {} s)", self.blocks().count(), self.seconds)
    }
}
