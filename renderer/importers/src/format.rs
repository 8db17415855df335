//! The kinds of file that can be opened.

use std::path::Path;

use scene_core::Result;

use crate::report::unsupported;

/// A kind of file that [`open`](crate::open) reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Raymason's own scene file.
    SceneFile,
    /// glTF 2.0 or GLB.
    Gltf,
    /// Wavefront OBJ, with its MTL files.
    Obj,
    /// The Stanford polygon format.
    Ply,
    /// A scene for Mitsuba.
    Mitsuba,
    /// An OpenVDB volume.
    Vdb,
}

impl Format {
    /// The extensions that [`of`](Self::of) knows.
    pub const EXTENSIONS: &[&str] = &["toml", "gltf", "glb", "obj", "ply", "xml", "vdb"];

    /// The format that the extension of `path` stands for, in any letter case.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("toml") => Ok(Self::SceneFile),
            Some("gltf" | "glb") => Ok(Self::Gltf),
            Some("obj") => Ok(Self::Obj),
            Some("ply") => Ok(Self::Ply),
            Some("xml") => Ok(Self::Mitsuba),
            Some("vdb") => Ok(Self::Vdb),
            _ => Err(unsupported(format!(
                "cannot tell the format of {} from its extension",
                path.display()
            ))
            .with_help(format!("the supported ones are .{}", Self::EXTENSIONS.join(", .")))),
        }
    }
}
