//! What the program that shows a scene tells the viewer.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use scene_core::{Color, Registry, Result, Scene, Warning};

/// Opens the scene, at the start and whenever its files change.
pub trait Host {
    /// The scene file or the model.
    fn file(&self) -> &Path;

    /// The block types, with the plugins as they are now.
    fn registry(&self) -> Result<Registry>;

    /// The scene as it is on disk now.
    fn open(&self, registry: &Registry) -> Result<Opened>;

    /// The scene in `file`, which a model has been saved as, and which stands for it from then on.
    fn open_saved(&self, registry: &Registry, file: &Path) -> Result<Opened> {
        let (scene, warnings) = Scene::load(registry.clone(), file)?;
        Ok(Opened::new(scene).with_warnings(warnings))
    }

    /// The libraries whose change calls for a new registry.
    fn plugins(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

pub(crate) type Finish = Box<dyn FnOnce(&mut Scene) -> Result<()> + Send + Sync>;
pub(crate) type Import = Box<dyn Fn() -> Result<Opened> + Send + Sync>;

/// A scene that a [`Host`] has opened. One that has no [sources](Scene::sources) was imported.
///
/// What the host has changed in a scene file's scene is shown, and saved only where it is edited.
pub struct Opened {
    pub(crate) scene: Scene,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) finish: Option<Finish>,
    pub(crate) import: Option<Import>,
}

impl Opened {
    /// A scene with no warnings.
    pub fn new(scene: Scene) -> Self {
        Self { scene, warnings: Vec::new(), files: Vec::new(), finish: None, import: None }
    }

    /// Gives the warnings that the page is to show.
    pub fn with_warnings(self, warnings: Vec<Warning>) -> Self {
        Self { warnings, ..self }
    }

    /// Gives the files, beside the scene's sources, whose change opens the scene again.
    pub fn with_files(self, files: Vec<PathBuf>) -> Self {
        Self { files, ..self }
    }

    /// For a scene with errors: gives what is left to do once the user has mended them.
    pub fn with_finish(
        self,
        finish: impl FnOnce(&mut Scene) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { finish: Some(Box::new(finish)), ..self }
    }

    /// For a model that the host has changed: imports it without those changes, to be saved.
    pub fn with_plain_import(
        self,
        import: impl Fn() -> Result<Self> + Send + Sync + 'static,
    ) -> Self {
        Self { import: Some(Box::new(import)), ..self }
    }
}

impl fmt::Debug for Opened {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Opened").field("scene", &self.scene).finish_non_exhaustive()
    }
}

pub(crate) type Display = Arc<dyn Fn([f32; 3], u32, u32) -> [u8; 3] + Send + Sync>;

/// How a viewer listens, shows light and keeps unsaved edits.
#[derive(Clone)]
pub struct Options {
    pub(crate) port: Option<u16>,
    pub(crate) display: Display,
    pub(crate) unsaved_folder: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        let encode = |linear: f32| (Color::encode_srgb(linear.min(1.0)) * 255.0).round() as u8;
        let display = Arc::new(move |linear: [f32; 3], _, _| linear.map(encode));
        Self { port: None, display, unsaved_folder: crate::keep::usual_folder() }
    }
}

impl Options {
    /// Listens on this port, in place of any free one.
    pub fn with_port(self, port: u16) -> Self {
        Self { port: Some(port), ..self }
    }

    /// Keeps unsaved edits in this folder, in place of the user's own for Raymason's state.
    pub fn with_unsaved_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { unsaved_folder: Some(folder.into()), ..self }
    }

    /// Turns the linear light of the pixel at x, y into sRGB bytes, in place of clipping it.
    pub fn with_display(
        self,
        display: impl Fn([f32; 3], u32, u32) -> [u8; 3] + Send + Sync + 'static,
    ) -> Self {
        Self { display: Arc::new(display), ..self }
    }
}
