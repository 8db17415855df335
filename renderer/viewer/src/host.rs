//! What the program that shows a scene tells the viewer.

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

    /// The libraries whose change calls for a new registry.
    fn plugins(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

/// A scene that a [`Host`] has opened. One that has no [sources](Scene::sources) was imported.
#[derive(Debug)]
pub struct Opened {
    pub(crate) scene: Scene,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) files: Vec<PathBuf>,
}

impl Opened {
    /// A scene with no warnings.
    pub fn new(scene: Scene) -> Self {
        Self { scene, warnings: Vec::new(), files: Vec::new() }
    }

    /// Gives the warnings that the page is to show.
    pub fn with_warnings(self, warnings: Vec<Warning>) -> Self {
        Self { warnings, ..self }
    }

    /// Gives the files, beside the scene's sources, whose change opens the scene again.
    pub fn with_files(self, files: Vec<PathBuf>) -> Self {
        Self { files, ..self }
    }
}

pub(crate) type Display = Arc<dyn Fn([f32; 3], u32, u32) -> [u8; 3] + Send + Sync>;

/// How a viewer listens and shows light.
#[derive(Clone)]
pub struct Options {
    pub(crate) port: Option<u16>,
    pub(crate) display: Display,
}

impl Default for Options {
    fn default() -> Self {
        let encode = |linear: f32| (Color::encode_srgb(linear.min(1.0)) * 255.0).round() as u8;
        Self { port: None, display: Arc::new(move |linear, _, _| linear.map(encode)) }
    }
}

impl Options {
    /// Listens on this port, in place of any free one.
    pub fn with_port(self, port: u16) -> Self {
        Self { port: Some(port), ..self }
    }

    /// Turns the linear light of the pixel at x, y into sRGB bytes, in place of clipping it.
    pub fn with_display(
        self,
        display: impl Fn([f32; 3], u32, u32) -> [u8; 3] + Send + Sync + 'static,
    ) -> Self {
        Self { display: Arc::new(display), ..self }
    }
}
