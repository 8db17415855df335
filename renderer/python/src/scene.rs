//! The native half of `raymason.Scene`, which hands out its blocks as [`Site`]s.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use renderer::importers::{self, Opened, Options, Provenance};
use renderer::scene_core::__private::FileList;
use renderer::scene_core::{self, BlockId, Color, Error, Head, Input, Result, State};

use crate::errors::{Outcome, caught};
use crate::handles::{Link, Site};
use crate::pool::{self, locked};
use crate::preparing::{Document, Shot};
use crate::registry::registry;
use crate::site::{Freed, freeing, relinked};

#[pyclass(frozen, module = "raymason._native")]
pub struct Scene(pub Arc<Mutex<Document>>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Choices {
    scene: Option<String>,
    animation: Option<String>,
    variant: Option<String>,
    defines: Vec<(String, String)>,
}

/// What a pickle needs beside the blocks: the source file, the cameras by block index, the
/// duration, and the files that are read and those that are only named.
#[derive(FromPyObject, IntoPyObject)]
struct History(PathBuf, Vec<(usize, [u32; 2])>, f64, Vec<PathBuf>, Vec<PathBuf>);

impl Scene {
    fn of(opened: Opened) -> Self {
        Self(Arc::new(Document::new(opened).into()))
    }

    fn sites_of(
        &self,
        py: Python<'_>,
        ids: impl FnOnce(&scene_core::Scene) -> Vec<BlockId>,
    ) -> Result<Vec<Site>> {
        let document = locked(py, &self.0);
        let scene = document.scene();
        ids(scene).into_iter().map(|id| Site::in_scene(&self.0, scene, id)).collect()
    }
}

#[pymethods]
impl Scene {
    #[new]
    fn new() -> Outcome<Self> {
        Ok(Self::of(Opened::new(scene_core::Scene::new(registry()?))))
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, choices: Choices) -> Outcome<(Self, Vec<String>)> {
        let mut options = choices.scene.into_iter().fold(Options::default(), Options::with_scene);
        options = choices.animation.into_iter().fold(options, Options::with_animation);
        options = choices.variant.into_iter().fold(options, Options::with_variant);
        options = choices
            .defines
            .into_iter()
            .fold(options, |it, (name, value)| it.with_define(name, value));
        let registry = registry()?;
        let mut opened = pool::run(py, None, |_| importers::open(path, &registry, &options))?;
        let warnings = opened.warnings.drain(..).map(|it| it.to_string()).collect();
        Ok((Self::of(opened), warnings))
    }

    fn sites(&self, py: Python<'_>) -> Outcome<Vec<Site>> {
        Ok(self.sites_of(py, |scene| scene.blocks().collect())?)
    }

    fn names(&self, py: Python<'_>) -> Vec<String> {
        let document = locked(py, &self.0);
        let scene = document.scene();
        scene.blocks().filter_map(|id| Some(scene.name(id).ok()??.to_owned())).collect()
    }

    fn find(&self, py: Python<'_>, name: &str) -> Outcome<Option<Site>> {
        let found = |scene: &scene_core::Scene| {
            Vec::from_iter(scene.has_name(name).then(|| scene.find(name).ok()).flatten())
        };
        Ok(self.sites_of(py, found)?.pop())
    }

    fn follow(&self, py: Python<'_>, link: &Link) -> Outcome<Site> {
        Ok(Site::in_scene(&self.0, locked(py, &self.0).scene(), link.0)?)
    }

    fn name_of(&self, py: Python<'_>, site: &Site) -> Outcome<Option<String>> {
        Ok(locked(py, &self.0).scene().name(site.id)?.map(str::to_owned))
    }

    /// Adds an unnamed copy of a block. `links` has the site that stands for each that it connects to.
    fn add(&self, py: Python<'_>, site: &Site, links: HashMap<u64, Py<Site>>) -> Outcome<Site> {
        let new = |old: BlockId| links.get(&old.to_number()).map_or(old, |site| site.get().id);
        let block = site.block(py).and_then(|block| caught(|| relinked(&block, &new)))?;
        let mut document = locked(py, &self.0);
        let id = document.scene_mut().add_unnamed(block)?;
        Ok(Site::in_scene(&self.0, document.scene(), id)?)
    }

    fn rename(&self, py: Python<'_>, site: &Site, name: &str) -> Outcome {
        Ok(locked(py, &self.0).scene_mut().rename(site.id, name)?)
    }

    /// It does nothing for a block that has gone already.
    fn remove(&self, py: Python<'_>, site: &Site) -> Outcome<Freed> {
        let mut document = locked(py, &self.0);
        if !document.scene().contains(site.id) {
            return Ok(Freed::new());
        }
        Ok(freeing(document.scene_mut(), vec![site.id], |scene| scene.remove(site.id))?)
    }

    /// A shader's colour at the origin, and whether it is that everywhere.
    fn evaluate(&self, py: Python<'_>, site: &Site) -> Outcome<([f32; 3], bool)> {
        let document = &mut *locked(py, &self.0);
        pool::run(py, None, |_| {
            let snapshot = document.scene_mut().snapshot()?;
            let input = Input::<Color>::connect(snapshot.get(site.id)?);
            let input = input.ok_or_else(|| Error::invalid("it is no shader"))?;
            let color = State::detached(Head::default(), |state| input.eval(state))?;
            Ok((color.to_array(), input.constant().is_some()))
        })
    }

    /// Fails if any block cannot be made from its values.
    fn check(&self, py: Python<'_>) -> Outcome {
        let document = &mut *locked(py, &self.0);
        pool::run(py, None, |_| document.scene_mut().snapshot().map(drop))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Outcome {
        let document = &*locked(py, &self.0);
        pool::run(py, None, |_| document.scene().save(path))
    }

    fn complete(&self, py: Python<'_>, shot: Shot) -> Outcome<(Freed, Vec<String>)> {
        let document = &mut *locked(py, &self.0);
        let mut copy = document.opened.clone();
        pool::run(py, None, |_| shot.apply(&mut copy, None))?;
        let warnings = document.new_warnings(copy.warnings.drain(..));
        let (scene, staged) = (document.scene_mut(), copy.scene);
        let replaced = scene.blocks().filter(|&id| !staged.contains(id)).collect();
        let freed = freeing(scene, replaced, |scene| {
            *scene = staged;
            Ok(())
        });
        Ok((freed?, warnings))
    }

    fn history(&self, py: Python<'_>) -> History {
        let document = locked(py, &self.0);
        let (scene, Provenance { path, viewpoints, duration }) =
            (document.scene(), document.opened.provenance());
        let placed = |(node, size)| Some((scene.blocks().position(|id| id == node)?, size));
        let FileList { read, unread } = scene.named_files().list().clone();
        let viewpoints = viewpoints.into_iter().filter_map(placed).collect();
        History(path, viewpoints, duration, read.to_vec(), unread.to_vec())
    }

    fn set_history(&self, py: Python<'_>, history: History) {
        let (History(path, viewpoints, duration, read, unread), mut document) =
            (history, locked(py, &self.0));
        let ids: Vec<_> = document.scene().blocks().collect();
        let viewpoints =
            viewpoints.into_iter().filter_map(|(at, size)| Some((*ids.get(at)?, size)));
        document.scene_mut().set_origin(FileList::new(&read, &unread));
        document.opened.set_provenance(Provenance {
            path,
            viewpoints: viewpoints.collect(),
            duration,
        });
    }
}
