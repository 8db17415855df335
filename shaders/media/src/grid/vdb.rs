//! OpenVDB files: the list of grids, and each one's metadata and transform (its "map").
//!
//! The reader is our own because it must build without a C++ toolchain, check each count in a
//! damaged file before allocating for it, and fill our sparse [`Grid`] without a second tree.

use std::collections::HashMap;

use scene_core::glam::{DMat4, DVec3, Mat3};
use scene_core::{Error, ErrorKind, Result, Transform};

use super::reader::Reader;
use super::sparse::Grid;
use super::vdb_tree::{self, Storage};
use super::wanted::Wanted;

pub const MAGIC: [u8; 4] = *b" BDV";
/// From OpenVDB 1.0 of 2013 on.
const VERSIONS: std::ops::RangeInclusive<u32> = 222..=225;

struct Descriptor {
    /// With a suffix if several grids have one name.
    unique_name: String,
    kind: String,
    /// The grid whose tree it shares, if it has none.
    parent: String,
    position: u64,
}

impl Descriptor {
    fn name(&self) -> &str {
        self.unique_name.split('\x1e').next().unwrap_or_default()
    }

    /// The bytes of each of its numbers, and whether those in nodes are stored as halves.
    fn format(&self) -> Option<(usize, bool)> {
        let tree = self.kind.strip_suffix("_HalfFloat");
        match tree.unwrap_or(&self.kind) {
            "Tree_half_5_4_3" => Some((2, false)),
            "Tree_float_5_4_3" => Some((4, tree.is_some())),
            "Tree_double_5_4_3" => Some((8, tree.is_some())),
            _ => None,
        }
    }
}

fn unsupported(message: String) -> Error {
    Error::new(ErrorKind::Unsupported, message)
}

/// The `reader` is past the magic number.
pub fn read(reader: &mut Reader, wanted: &Wanted) -> Result<Option<Grid>> {
    let descriptors = descriptors(reader)?;
    let of_numbers = || descriptors.iter().filter(|it| it.format().is_some());
    let called = |name: &str| of_numbers().find(|it| it.name().eq_ignore_ascii_case(name));
    let chosen = match wanted {
        Wanted::Temperature => called("temperature"),
        Wanted::Density => called("density")
            .or_else(|| of_numbers().find(|it| !it.name().eq_ignore_ascii_case("temperature"))),
        Wanted::Named(name) => {
            Some(of_numbers().find(|it| it.name() == name).ok_or_else(|| {
                let names: Vec<_> = of_numbers().take(20).map(Descriptor::name).collect();
                Error::new(
                    ErrorKind::UnknownName,
                    format!("its grids of numbers are {names:?}, and not {name:?}"),
                )
            })?)
        }
    };
    let Some(chosen) = chosen else { return Ok(None) };
    let (mut storage, to_world) = preamble(reader, chosen)?;
    if !chosen.parent.is_empty() {
        let parent =
            of_numbers().find(|it| it.unique_name == chosen.parent && it.parent.is_empty());
        let parent = parent
            .ok_or_else(|| reader.damaged("a grid shares the tree of one that is not there"))?;
        (storage, _) = preamble(reader, parent)?;
    }
    vdb_tree::read(reader, storage)?.finish(to_world).map(Some)
}

fn descriptors(reader: &mut Reader) -> Result<Vec<Descriptor>> {
    let (_, version) = (reader.u32()?, reader.u32()?);
    if !VERSIONS.contains(&version) {
        let (first, last) = VERSIONS.into_inner();
        return Err(unsupported(format!(
            "its format is version {version}, and only {first} to {last} are read"
        )));
    }
    let (_library, [has_offsets], _uuid) = (reader.u64()?, reader.array()?, reader.array::<36>()?);
    if has_offsets == 0 {
        return Err(unsupported(
            "it was written as a stream, with no offsets: save it as a file".to_owned(),
        ));
    }
    metadata(reader)?;
    let mut descriptors = Vec::new();
    for _ in 0..reader.u32()? {
        let (unique_name, kind, parent) = (reader.text()?, reader.text()?, reader.text()?);
        let (position, _blocks, end) = (reader.u64()?, reader.u64()?, reader.u64()?);
        if end < reader.position() {
            return Err(reader.damaged("a grid ends before it starts"));
        }
        reader.seek(end)?;
        descriptors.push(Descriptor { unique_name, kind, parent, position });
    }
    Ok(descriptors)
}

fn metadata(reader: &mut Reader) -> Result<HashMap<String, Vec<u8>>> {
    let entry = |reader: &mut Reader| {
        let (name, _kind) = (reader.text()?, reader.counted()?);
        Ok((name, reader.counted()?))
    };
    (0..reader.u32()?).map(|_| entry(reader)).collect()
}

/// All of a grid that comes before its tree.
fn preamble(reader: &mut Reader, grid: &Descriptor) -> Result<(Storage, Transform)> {
    reader.seek(grid.position)?;
    let ((width, is_half), compression) = (grid.format().unwrap_or_default(), reader.u32()?);
    let is_level_set = metadata(reader)?.get("class").is_some_and(|class| class == b"level set");
    Ok((Storage { width, is_half, compression, is_level_set }, map(reader)?))
}

fn map(reader: &mut Reader) -> Result<Transform> {
    let kind = reader.text()?;
    let mut numbers = |count: u64| -> Result<Vec<f64>> {
        Ok(reader.bytes(8 * count)?.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect())
    };
    let (shift, scale) = (
        |at: &[f64]| DMat4::from_translation(DVec3::from_slice(at)),
        |by: &[f64]| DMat4::from_scale(DVec3::from_slice(by)),
    );
    // A scale is followed by four vectors that are made from it.
    let matrix = match kind.as_str() {
        "TranslationMap" => shift(&numbers(3)?),
        "ScaleMap" | "UniformScaleMap" => scale(&numbers(15)?),
        "ScaleTranslateMap" | "UniformScaleTranslateMap" => {
            shift(&numbers(3)?) * scale(&numbers(15)?)
        }
        "AffineMap" | "UnitaryMap" => DMat4::from_cols_slice(&numbers(16)?),
        _ => {
            return Err(unsupported(format!(
                "a grid's map is a {kind:.40}: resample it to an affine one"
            )));
        }
    }
    .as_mat4();
    let transform = Transform::new(Mat3::from_mat4(matrix), matrix.w_axis.truncate());
    let is_sound = transform.is_finite() && transform.inverse().is_some();
    is_sound
        .then_some(transform)
        .ok_or_else(|| reader.damaged("a grid's map is flat or not finite"))
}
