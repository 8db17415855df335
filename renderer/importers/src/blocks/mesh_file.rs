use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use scene_core::__private::FileList;
use scene_core::prelude::*;

use super::shared::{Stamp, WeakCache, canonical_path, stamp};
use crate::format::Format;
use crate::obj::geometry::Smoothing;
use crate::ply::geometry::ReadOptions;
use crate::report::{Report, unsupported};
use crate::{obj, ply};

/// Where the shading normals come from.
#[derive(Configurable, Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Normals {
    /// The file's normals or smoothing groups. Faces that have neither are flat.
    #[default]
    Auto,
    /// The file's normals. Faces that have none are smoothed.
    Smooth,
    /// Every face is flat.
    Flat,
}

/// The mesh in a PLY or OBJ file: all its faces, without their materials.
#[derive(Configurable)]
#[block(name = "mesh_file", version = 1, role = Geometry, init = Self::read)]
struct MeshFile {
    /// The `.ply` or `.obj` file.
    path: PathBuf,
    /// Where the shading normals come from.
    normals: Normals,
    /// Whether front and back are swapped.
    flip_normals: bool,
    /// The point of the file that becomes the origin. One near a mesh in map coordinates keeps the
    /// digits that would be lost.
    origin: Point,
    #[param(skip)]
    contents: Option<Arc<Contents>>,
}

struct Contents {
    mesh: Mesh,
    flipped: OnceLock<Mesh>,
    files: FileList,
    warnings: Vec<Warning>,
}

/// The file, and each parameter that changes how it is read. The origin is there as its bits.
type Key = (PathBuf, Stamp, Normals, [u32; 3]);

static IN_USE: WeakCache<Key, Contents> = WeakCache::new();

impl MeshFile {
    fn read(&mut self, init: &mut Init) -> Result<()> {
        init.depends_on_file(&self.path);
        let origin = self.origin.to_array().map(f32::to_bits);
        let key = (canonical_path(&self.path), stamp(&self.path), self.normals, origin);
        let contents = match IN_USE.get(&key) {
            Some(contents) => contents,
            None => IN_USE.insert(key, self.contents().map_err(|error| error.with_param("path"))?),
        };
        init.depends_on_files(&contents.files);
        contents.warnings.iter().for_each(|warning| init.warn(warning.clone()));
        self.contents = Some(contents);
        Ok(())
    }

    fn contents(&self) -> Result<Contents> {
        let mut report = Report::default();
        let mesh = self.load(&mut report)?;
        let mesh = if self.normals == Normals::Flat { mesh.without_normals() } else { mesh };
        let files = FileList::new([], &report.named);
        Ok(Contents { mesh, flipped: OnceLock::new(), files, warnings: report.warnings })
    }

    fn load(&self, report: &mut Report) -> Result<Mesh> {
        let smoothing = match self.normals {
            Normals::Auto => Smoothing::ByGroup,
            Normals::Smooth => Smoothing::Always,
            Normals::Flat => Smoothing::Never,
        };
        let (smooth, origin) = (self.normals == Normals::Smooth, self.origin.to_vec());
        match Format::of(&self.path) {
            Ok(Format::Ply) => {
                ply::geometry::read(&self.path, ReadOptions { smooth, origin, attributes: &[] })
            }
            Ok(Format::Obj) => {
                let obj = obj::geometry::read(&self.path, smoothing, Some(origin), report)?;
                report.named = obj::named_files(&self.path, &obj);
                Ok(obj.mesh)
            }
            _ if self.path.as_os_str().is_empty() => Err(Error::invalid("must be set to a path")),
            _ => Err(unsupported(format!("expected a .ply or .obj file, found {:?}", self.path))
                .with_help("a `model` block places a file of any supported format")),
        }
    }
}

impl Geometry for MeshFile {
    fn shape(&self) -> Result<Shape> {
        let Some(Contents { mesh, flipped, .. }) = self.contents.as_deref() else {
            return Err(Error::invalid("the file has not been read"));
        };
        let flipped = || flipped.get_or_init(|| mesh.clone().flipped());
        Ok(if self.flip_normals { flipped() } else { mesh }.clone().into())
    }
}
