//! What the program that shows a scene tells the viewer.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use raytracer::Picture;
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
    pub(crate) exposure: f32,
}

impl Opened {
    /// A scene with no warnings.
    pub fn new(scene: Scene) -> Self {
        Self {
            scene,
            warnings: Vec::new(),
            files: Vec::new(),
            finish: None,
            import: None,
            exposure: 0.0,
        }
    }

    /// Gives the warnings that the page is to show.
    pub fn with_warnings(self, warnings: Vec<Warning>) -> Self {
        Self { warnings, ..self }
    }

    /// Gives the files, beside the scene's sources, whose change opens the scene again.
    pub fn with_files(self, files: Vec<PathBuf>) -> Self {
        Self { files, ..self }
    }

    /// Gives the stops that the page's exposure has until the user changes it.
    pub fn with_exposure(self, exposure: f32) -> Self {
        Self { exposure, ..self }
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
pub(crate) type Denoise =
    Arc<dyn Fn(&Picture, &AtomicBool) -> Result<Option<Picture>> + Send + Sync>;

/// How a viewer listens, shows light and keeps unsaved edits.
#[derive(Clone)]
pub struct Options {
    pub(crate) port: Option<u16>,
    /// For when there are no `views`.
    display: Display,
    pub(crate) views: Vec<(String, Display)>,
    pub(crate) load_denoiser: Option<Arc<dyn Fn() -> Result<Denoise> + Send + Sync>>,
    pub(crate) model_extensions: Vec<String>,
    pub(crate) unsaved_folder: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        let encode = |linear: f32| (Color::encode_srgb(linear.min(1.0)) * 255.0).round() as u8;
        Self {
            port: None,
            display: Arc::new(move |linear: [f32; 3], _, _| linear.map(encode)),
            views: Vec::new(),
            load_denoiser: None,
            model_extensions: Vec::new(),
            unsaved_folder: crate::autosave::usual_folder(),
        }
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

    /// Adds a view transform for the page to choose, which turns the linear light of the pixel at
    /// x, y into sRGB bytes. The page starts with the first. With none, light is clipped.
    pub fn with_view(
        mut self,
        name: &str,
        display: impl Fn([f32; 3], u32, u32) -> [u8; 3] + Send + Sync + 'static,
    ) -> Self {
        self.views.push((name.to_owned(), Arc::new(display)));
        self
    }

    /// Lets the page turn on denoising, which calls `load`. What that gives cleans a picture that has
    /// the albedo and normal layers, or gives `None` if its flag is raised meanwhile.
    pub fn with_denoiser<Clean>(
        self,
        load: impl Fn() -> Result<Clean> + Send + Sync + 'static,
    ) -> Self
    where
        Clean: Fn(&Picture, &AtomicBool) -> Result<Option<Picture>> + Send + Sync + 'static,
    {
        Self { load_denoiser: Some(Arc::new(move || Ok(Arc::new(load()?)))), ..self }
    }

    /// Offers only the files with these extensions as models, in place of all.
    pub fn with_model_extensions(self, extensions: &[&str]) -> Self {
        Self { model_extensions: extensions.iter().map(|&it| it.to_owned()).collect(), ..self }
    }

    /// The view transform of this name, or else the first.
    pub(crate) fn display(&self, view: Option<&str>) -> &Display {
        let named = self.views.iter().find(|(name, _)| Some(&**name) == view);
        named.or(self.views.first()).map_or(&self.display, |(_, display)| display)
    }
}
