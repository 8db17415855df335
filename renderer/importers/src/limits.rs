//! The sizes past which input is refused. `docs/importers.md` lists them.

use scene_core::{Error, ErrorKind, Result};

/// The most that there may be of something.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub most: u64,
    what: &'static str,
}

/// A file of meshes or buffers.
pub(crate) const FILE_BYTES: Limit = Limit { most: 16 << 30, what: "bytes in a file" };
/// An XML or JSON document, which is parsed whole.
pub(crate) const DOCUMENT_BYTES: Limit = Limit { most: 2 << 30, what: "bytes in a document" };
/// A line of an OBJ or MTL file.
pub(crate) const LINE_BYTES: Limit = Limit { most: 16 << 20, what: "bytes in a line" };
/// Vertices or triangles.
pub(crate) const MESH_ELEMENTS: Limit =
    Limit { most: 1_000_000_000, what: "vertices or triangles in a mesh" };
/// Corners of a polygon. Clipping ears takes quadratic time at worst.
pub(crate) const POLYGON_CORNERS: Limit = Limit { most: 100_000, what: "corners in a polygon" };
/// Zeros that a glTF file asks for without storing them.
pub(crate) const UNSTORED_NUMBERS: Limit =
    Limit { most: 1 << 26, what: "numbers in an accessor with no buffer view" };
/// Depth of glTF nodes.
pub(crate) const NODE_DEPTH: Limit = Limit { most: 1000, what: "levels of nodes" };
/// Depth of XML elements, includes counted.
pub(crate) const XML_DEPTH: Limit = Limit { most: 64, what: "levels of elements" };
/// Elements of a Mitsuba scene with all its includes.
pub(crate) const XML_ELEMENTS: Limit = Limit { most: 5_000_000, what: "elements in a scene" };
/// Text that a Mitsuba scene's `$names` stand for, each counted as often as it is used.
pub(crate) const SUBSTITUTED_BYTES: Limit =
    Limit { most: 64 << 20, what: "bytes put in for `$names`" };
/// Includes of a Mitsuba scene, each counted as often as it is read.
pub(crate) const INCLUDES: Limit = Limit { most: 10_000, what: "includes" };
/// Scene files that place one another with `model`.
pub(crate) const MODEL_DEPTH: Limit = Limit { most: 16, what: "levels of models" };

impl Limit {
    pub fn check(self, count: usize) -> Result<()> {
        if count as u64 <= self.most { Ok(()) } else { Err(self.exceeded()) }
    }

    pub fn exceeded(self) -> Error {
        Error::new(ErrorKind::Limit, format!("over the limit of {} {}", self.most, self.what))
    }
}
