//! From a file of any format to a scene.

use std::path::{Path, PathBuf};

use scene_core::__private::{FileList, FileLister};
use scene_core::{BlockId, Error, Registry, Result, Scene, Warning};

use crate::builder::{Builder, Viewpoint};
use crate::format::Format;
use crate::options::Options;
use crate::report::{Report, in_file};
use crate::{gltf, mentions, mitsuba, obj, ply, search, vdb};

/// A file as a scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Opened {
    /// Just what the file says. [`stage`](crate::stage) adds what it lacks to be rendered.
    pub scene: Scene,
    /// What kind of file it was.
    pub format: Format,
    /// What was left out or changed. A snapshot of the scene has further warnings.
    pub warnings: Vec<Warning>,
    /// The files that were read. A snapshot lists those that its blocks read, such as textures.
    pub files: Vec<PathBuf>,
    /// Whether [`stage`](crate::stage) found no light, and added the studio.
    pub has_studio: bool,
    pub(crate) path: PathBuf,
    /// Each material of an imported file, with the name that it has there.
    pub(crate) materials: Vec<(String, BlockId)>,
    /// The cameras of an imported file, in its order.
    pub(crate) viewpoints: Vec<Viewpoint>,
    /// When an imported animation ends, in seconds.
    pub(crate) duration: f64,
}

/// What staging knows of an imported file, beside its scene.
#[doc(hidden)]
pub struct Provenance {
    pub path: PathBuf,
    /// The node of each camera, and the size of its picture.
    pub viewpoints: Vec<(BlockId, [u32; 2])>,
    pub duration: f64,
}

impl Opened {
    /// A scene that came from no file. It is staged as a scene file is.
    pub fn new(scene: Scene) -> Self {
        let (warnings, files, path, materials, viewpoints) = Default::default();
        let (format, has_studio, duration) = (Format::SceneFile, false, 0.0);
        Self { scene, format, warnings, files, has_studio, path, materials, viewpoints, duration }
    }

    #[doc(hidden)]
    pub fn provenance(&self) -> Provenance {
        let viewpoints = self.viewpoints.iter().map(|it| (it.node, it.size)).collect();
        Provenance { path: self.path.clone(), viewpoints, duration: self.duration }
    }

    #[doc(hidden)]
    pub fn set_provenance(&mut self, Provenance { path, viewpoints, duration }: Provenance) {
        self.format = Format::of(&path).unwrap_or(Format::SceneFile);
        self.viewpoints =
            viewpoints.into_iter().map(|(node, size)| Viewpoint { node, size }).collect();
        (self.path, self.duration) = (path, duration);
    }
}

/// Reads a file of any [`Format`] into a scene of the block types in `registry`.
pub fn open(path: impl AsRef<Path>, registry: &Registry, options: &Options) -> Result<Opened> {
    let path = path.as_ref();
    let _listings = search::Listings::keep();
    let format = Format::of(path)?;
    check_options(path, format, options)?;
    let (mut builder, mut report) = (Builder::new(Scene::new(registry.clone())), Report::default());
    let imported = match format {
        Format::SceneFile => {
            (builder.scene, report.warnings) = Scene::load(registry.clone(), path)?;
            report.files = builder.scene.sources().to_vec();
            Ok(())
        }
        Format::Gltf => gltf::import(path, options, &mut builder, &mut report),
        Format::Obj => obj::import(path, &mut builder, &mut report),
        Format::Ply => ply::import(path, &mut builder, &mut report),
        Format::Vdb => vdb::import(path, &mut builder),
        Format::Mitsuba => mitsuba::import(path, &options.defines, &mut builder, &mut report),
    };
    if let Err(errors) = imported {
        Error::all(errors.into_each().map(|error| in_file(path, error)))?;
    }
    let Builder { mut scene, materials, viewpoints, duration, .. } = builder;
    let Report { warnings, mut files, named, .. } = report;
    files.push(path.to_owned());
    files
        .iter_mut()
        .for_each(|file| *file = std::path::absolute(&*file).unwrap_or_else(|_| file.clone()));
    files.sort();
    files.dedup();
    scene.set_origin(FileList::new(&files, &named));
    // The file goes on naming what an edit takes out of the scene.
    scene.set_origin(scene.named_files().list().clone());
    let named = |warning: Warning| match warning.place() {
        Some(_) => warning,
        None => in_file(path, Error::invalid(warning.message())).into(),
    };
    Ok(Opened {
        scene,
        format,
        warnings: warnings.into_iter().map(named).collect(),
        files,
        has_studio: false,
        path: path.to_owned(),
        materials,
        viewpoints,
        duration,
    })
}

scene_core::__private::inventory::submit!(FileLister(|path, registry| {
    Format::of(path).ok()?;
    match open(path, registry, &Options::default()) {
        Ok(opened) => Some(opened.scene.named_files().list().clone()),
        Err(_) => mentions::in_file(path),
    }
}));

// An MTL file is opened only through its OBJ file, which may be the one at fault.
scene_core::__private::inventory::submit!(FileLister(|path, _| {
    path.extension()
        .filter(|it| it.eq_ignore_ascii_case("mtl"))
        .and_then(|_| mentions::in_file(path))
}));

fn check_options(path: &Path, format: Format, options: &Options) -> Result<()> {
    let given = [
        (options.scene.is_some(), Format::Gltf, "only a glTF file has scenes to choose from"),
        (
            options.animation.is_some(),
            Format::Gltf,
            "only a glTF file has animations to choose from",
        ),
        (options.variant.is_some(), Format::Gltf, "only a glTF file has variants to choose from"),
        (
            !options.defines.is_empty(),
            Format::Mitsuba,
            "only a Mitsuba scene has `$names` to define",
        ),
    ];
    let stray = given.into_iter().filter(|&(is_given, owner, _)| is_given && owner != format);
    Error::all(stray.map(|(_, _, message)| in_file(path, Error::invalid(message))))
}
