//! Prepares a scene that Python edits for rendering, and reuses what has not changed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use pyo3::FromPyObject;
use renderer::importers::{Opened, Staging, needs_staging, stage_after};
use renderer::raytracer::{Layer, Stage};
use renderer::scene_core::{BlockId, Result, Scene, Snapshot, Warning};

/// All that a stage depends on, but for its scene and layers.
#[derive(Clone, PartialEq, FromPyObject)]
#[pyo3(from_item_all)]
pub struct Shot {
    pub size: Option<(u32, u32)>,
    pub frame: u32,
    pub camera: Option<String>,
    pub environment: Option<PathBuf>,
    pub studio: bool,
}

impl Shot {
    fn staging(&self) -> Staging {
        let staging = self.camera.iter().fold(Staging::default(), Staging::with_camera);
        let staging = self.environment.iter().fold(staging, Staging::with_environment);
        let staging = if self.studio { staging } else { staging.without_studio() };
        if self.size.is_some() { staging.keeping_size() } else { staging }
    }

    /// Gives a scene this size, and the camera and lights that it lacks.
    pub fn apply(&self, opened: &mut Opened, previous: Option<&Stage>) -> Result<()> {
        if let Some((width, height)) = self.size {
            opened.scene.set(opened.scene.settings(), "width", width)?;
            opened.scene.set(opened.scene.settings(), "height", height)?;
        }
        stage_after(opened, &self.staging(), previous.map(Stage::view))
    }
}

type Stamp = Option<(u64, SystemTime)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// A scene, with what its last render prepared.
pub struct Document {
    pub opened: Opened,
    stage: Option<Stage>,
    /// What the stage is for, unless the scene has been edited since.
    request: Option<(Shot, Vec<Layer>, Option<u32>)>,
    /// Whether the last render had to add a camera or lights.
    was_staged: bool,
    /// Each file of the stage as it was read, and the blocks that read it.
    files: HashMap<PathBuf, (Stamp, Vec<BlockId>)>,
    /// The warnings that have been given.
    warned: HashSet<String>,
}

impl Document {
    pub fn new(opened: Opened) -> Self {
        let (stage, request, was_staged, files, warned) = Default::default();
        Self { opened, stage, request, was_staged, files, warned }
    }

    pub fn scene(&self) -> &Scene {
        &self.opened.scene
    }

    pub fn scene_mut(&mut self) -> &mut Scene {
        self.request = None;
        &mut self.opened.scene
    }

    /// Those of `warnings` that this scene has not given before.
    pub fn new_warnings(&mut self, warnings: impl IntoIterator<Item = Warning>) -> Vec<String> {
        let texts = warnings.into_iter().map(|warning| warning.to_string());
        texts.filter(|text| self.warned.insert(text.clone())).collect()
    }

    /// For a picture of so many `samples` in each pixel, or those of the settings.
    pub fn prepare(
        &mut self,
        shot: &Shot,
        layers: &[Layer],
        samples: Option<u32>,
    ) -> Result<(Stage, Vec<Warning>)> {
        self.refresh_changed_files();
        let request = Some((shot.clone(), layers.to_vec(), samples));
        if let Some(stage) = self.stage.as_ref().filter(|_| self.request == request) {
            return Ok((stage.clone(), Vec::new()));
        }
        let snapshot = renderer::snapshot_for(&mut self.opened.scene, layers)?;
        self.note_files(&snapshot);
        let settings = snapshot.settings();
        let (width, height) = shot.size.unwrap_or((settings.width(), settings.height()));
        let samples = (u64::from(width) * u64::from(height))
            .saturating_mul(samples.unwrap_or(settings.samples()).into());
        if !self.was_staged {
            let stage =
                Stage::prepare_for(&snapshot, shot.frame.into(), self.stage.as_ref(), samples)?;
            let view = if snapshot.is_animated() { &stage.view().at(0.0)? } else { stage.view() };
            self.was_staged = needs_staging(&self.opened, &shot.staging(), view);
            self.stage = Some(stage);
        }
        let mut warnings = Vec::new();
        let stage = match self.stage.clone().filter(|_| !self.was_staged) {
            Some(stage) => stage,
            None => {
                // On a copy, since the user may yet add a light or a camera, or ask for another size.
                let mut copy = self.opened.clone();
                shot.apply(&mut copy, self.stage.as_ref())?;
                let snapshot = renderer::snapshot_for(&mut copy.scene, layers)?;
                self.note_files(&snapshot);
                warnings = copy.warnings;
                Stage::prepare_for(&snapshot, shot.frame.into(), self.stage.as_ref(), samples)?
            }
        };
        warnings.extend(stage.view().snapshot().warnings());
        warnings.extend_from_slice(stage.warnings());
        (self.stage, self.request) = (Some(stage.clone()), request);
        Ok((stage, warnings))
    }

    fn note_files(&mut self, snapshot: &Snapshot) {
        let mut known = std::mem::take(&mut self.files);
        for block in snapshot.blocks() {
            for path in block.files() {
                let mut as_read =
                    || known.remove(path).map_or_else(|| stamp(path), |(stamp, _)| stamp);
                let stamped = || (as_read(), Vec::new());
                self.files.entry(path.clone()).or_insert_with(stamped).1.push(block.id());
            }
        }
        // A block that is out of use keeps what it read, and may come back.
        known.retain(|_, (_, blocks)| blocks.iter().any(|&id| self.opened.scene.contains(id)));
        self.files.extend(known);
    }

    /// Has blocks read changed files again: a script may write a new texture under the old name for
    /// each picture.
    fn refresh_changed_files(&mut self) {
        for (_, (_, blocks)) in self.files.extract_if(|path, (then, _)| stamp(path) != *then) {
            self.request = None;
            // One that has been freed has nothing to read again.
            blocks.into_iter().for_each(|block| _ = self.opened.scene.refresh(block));
        }
    }
}
