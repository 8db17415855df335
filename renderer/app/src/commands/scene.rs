//! The flags that open a file and edit its scene, which most commands share.

use std::path::PathBuf;

use importers::{Opened, Options, Staging};
use raytracer::Layer;
use scene_core::{Error, ErrorKind, Registry, Result, Scene, Snapshot};

use super::arguments;
use crate::console;

type Edit = fn(&mut Scene, &str) -> Result<()>;

#[derive(clap::Args, Clone)]
pub struct SceneArgs {
    /// A scene file (.toml), glTF (.gltf, .glb), .obj, .ply, .vdb or Mitsuba scene (.xml).
    pub file: PathBuf,
    /// Take exactly this many samples a pixel [default: the scene's].
    #[arg(long, help_heading = "Scene", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    samples: Option<u32>,
    /// Draw another set of random numbers.
    #[arg(long, help_heading = "Scene", value_name = "N")]
    seed: Option<u32>,
    /// The picture's width and height in pixels.
    #[arg(long, help_heading = "Scene", value_name = "WxH", value_parser = arguments::size)]
    size: Option<(u32, u32)>,
    /// Leave the background out, so that a PNG or an EXR can go over another picture.
    #[arg(long, help_heading = "Scene")]
    transparent: bool,
    /// Set a parameter. VALUE is written as in a scene file. MODEL/BLOCK is a block within a model.
    #[arg(long, help_heading = "Scene", value_name = "BLOCK.PARAM=VALUE")]
    set: Vec<String>,
    /// Add to a list, after every --set.
    #[arg(long, help_heading = "Scene", value_name = "BLOCK.PARAM=VALUE")]
    push: Vec<String>,
    /// Look through this camera.
    #[arg(long, help_heading = "Scene", value_name = "NAME")]
    camera: Option<String>,
    /// Light the scene with this panorama, in place of its own environment.
    #[arg(long, help_heading = "Scene", value_name = "FILE")]
    environment: Option<PathBuf>,
    /// Add no studio to a model that has no light, so that only its glowing surfaces light it.
    #[arg(long, help_heading = "Scene")]
    pub no_studio: bool,
    /// glTF: the scene to take, by name or number.
    #[arg(long, help_heading = "Import", value_name = "NAME")]
    scene: Option<String>,
    /// glTF: the animation to play, by name or number, or `none`.
    #[arg(long, help_heading = "Import", value_name = "NAME")]
    animation: Option<String>,
    /// glTF: the material variant, by name or number.
    #[arg(long, help_heading = "Import", value_name = "NAME")]
    variant: Option<String>,
    /// Mitsuba: the value of $NAME.
    #[arg(short = 'D', long, help_heading = "Import", value_name = "NAME=VALUE", value_parser = arguments::definition)]
    define: Vec<(String, String)>,
}

impl SceneArgs {
    /// Opens the file, gives it a camera and lights where it needs them, and applies the flags.
    pub fn open(&self, registry: &Registry) -> Result<Opened> {
        let mut opened = self.import(registry)?;
        self.adapt(&mut opened)?;
        Ok(opened)
    }

    /// Reads just what the file says.
    pub fn import(&self, registry: &Registry) -> Result<Opened> {
        importers::open(&self.file, registry, &self.options())
    }

    /// Whether a flag makes [`adapt`](Self::adapt) change what the file says.
    #[cfg(feature = "viewer")]
    pub fn changes_scene(&self) -> bool {
        self.samples.or(self.seed).is_some()
            || self.size.is_some()
            || self.transparent
            || self.set.len() + self.push.len() > 0
            || self.camera.is_some()
            || self.environment.is_some()
    }

    /// Applies the flags, and adds the camera and lights that the scene needs.
    pub fn adapt(&self, opened: &mut Opened) -> Result<()> {
        let scene = &mut opened.scene;
        let (width, height) = self.size.unzip();
        let settings =
            [("width", width), ("height", height), ("samples", self.samples), ("seed", self.seed)];
        let given = settings.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let mut failures: Vec<_> = given
            .filter_map(|(name, value)| scene.set(scene.settings(), name, value).err())
            .collect();
        if self.transparent {
            failures.extend(scene.set(scene.settings(), "transparent", true).err());
        }

        // Edits come before staging, since they may mend the scene or change what is framed.
        // One with an unknown name gets a second try, for the blocks that staging adds.
        let sets = self.set.iter().map(|text| (importers::set_text as Edit, text));
        let mut postponed = Vec::new();
        for (edit, text) in
            sets.chain(self.push.iter().map(|text| (Scene::push_text as Edit, text)))
        {
            match edit(scene, text) {
                Err(failure) if failure.kind() == ErrorKind::UnknownName => {
                    postponed.push((edit, text))
                }
                outcome => failures.extend(outcome.err()),
            }
        }
        let staged = importers::stage(opened, &self.staging());
        failures.extend(
            postponed.into_iter().filter_map(|(edit, text)| edit(&mut opened.scene, text).err()),
        );
        Error::all(failures).and(staged)
    }

    /// Opens the file and initialises all its blocks, printing the warnings.
    pub fn load(&self, registry: &Registry) -> Result<(Opened, Snapshot)> {
        self.load_with(registry, Scene::snapshot).inspect(|(opened, _)| note_studio(opened))
    }

    /// As [`load`](Self::load), for the blocks that a render with these layers uses.
    pub fn load_used(
        &self,
        registry: &Registry,
        layers: &mut [Layer],
    ) -> Result<(Opened, Snapshot)> {
        self.load_with(registry, |scene| {
            crate::prefer_shaders(layers, scene).iter().for_each(console::warn);
            crate::snapshot_for(scene, layers)
        })
    }

    fn load_with(
        &self,
        registry: &Registry,
        snapshot: impl FnOnce(&mut Scene) -> Result<Snapshot>,
    ) -> Result<(Opened, Snapshot)> {
        let mut opened = self.open(registry)?;
        opened.warnings.iter().for_each(console::warn);
        let snapshot = snapshot(&mut opened.scene)?;
        snapshot.warnings().iter().for_each(console::warn);
        Ok((opened, snapshot))
    }

    /// Whether the command line says how many samples to take.
    pub fn counts_samples(&self) -> bool {
        self.samples.is_some() || self.set.iter().any(|edit| sets_samples(edit))
    }

    /// The flags that change the scene, but for the size, seed and samples.
    /// A checkpoint holds their hash, so their form must stay as it is.
    pub fn edits(&self) -> Vec<String> {
        let sets = self.set.iter().filter(|edit| !sets_samples(edit));
        let choices = [
            ("camera", &self.camera),
            ("scene", &self.scene),
            ("animation", &self.animation),
            ("variant", &self.variant),
        ];
        (sets.map(|edit| format!("set {edit}")))
            .chain(self.push.iter().map(|edit| format!("push {edit}")))
            .chain(
                choices
                    .iter()
                    .filter_map(|(flag, name)| Some(format!("{flag} {}", name.as_ref()?))),
            )
            .chain(self.define.iter().map(|(name, value)| format!("define {name}={value}")))
            .chain(self.environment.iter().map(|path| format!("environment {}", path.display())))
            .chain(self.no_studio.then(|| "no studio".to_owned()))
            .chain(self.transparent.then(|| "transparent".to_owned()))
            .collect()
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options = self.scene.iter().fold(options, Options::with_scene);
        options = self.animation.iter().fold(options, Options::with_animation);
        options = self.variant.iter().fold(options, Options::with_variant);
        self.define.iter().fold(options, |options, (name, value)| options.with_define(name, value))
    }

    pub fn staging(&self) -> Staging {
        let staging = self.camera.iter().fold(Staging::default(), Staging::with_camera);
        let staging = if self.no_studio { staging.without_studio() } else { staging };
        let staging = if self.size.is_some() { staging.keeping_size() } else { staging };
        self.environment.iter().fold(staging, Staging::with_environment)
    }
}

/// Says if the light is not the file's own.
pub fn note_studio(opened: &Opened) {
    if opened.has_studio {
        console::note("the model has no light, so a studio was added; --no-studio leaves it out");
    }
}

fn sets_samples(edit: &str) -> bool {
    edit.split_once('=').is_some_and(|(path, _)| path.trim() == "settings.samples")
}
