//! Mitsuba's own mesh files: compressed meshes in a row, and a table of their offsets at the end.
//!
//! The format is only a few counts and arrays in a zlib stream, so all but the inflating is done
//! here.

use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use flate2::read::ZlibDecoder;
use scene_core::geometry::Mesh;
use scene_core::{Result, Vec2, Vec3};

use crate::files;
use crate::limits::{FILE_BYTES, MESH_ELEMENTS};
use crate::mesh::Triangles;
use crate::report::{in_file, malformed};
use crate::scalar::Scalar;

const MAGIC: u64 = 0x041c;
const HAS_NORMALS: u64 = 0x0001;
const HAS_UVS: u64 = 0x0002;
const HAS_COLORS: u64 = 0x0008;
const HAS_DOUBLES: u64 = 0x2000;
/// The most that deflate can shrink anything.
const BEST_RATIO: u64 = 1032;

pub(super) fn read(path: &Path, index: u64) -> Result<Mesh> {
    parse(files::open(path, FILE_BYTES)?, index).map_err(|error| in_file(path, error))
}

fn damaged(cause: std::io::Error) -> scene_core::Error {
    malformed(format!("the file is cut short or damaged ({cause})"))
}

fn unsigned(reader: &mut impl Read, size: usize) -> Result<u64> {
    let mut bytes = [0; 8];
    reader.read_exact(&mut bytes[..size]).map_err(damaged)?;
    Ok(u64::from_le_bytes(bytes))
}

fn parse(mut file: impl Read + Seek, index: u64) -> Result<Mesh> {
    let (magic, version) = (unsigned(&mut file, 2)?, unsigned(&mut file, 2)?);
    if magic != MAGIC || !matches!(version, 3 | 4) {
        return Err(malformed("not a serialized mesh of version 3 or 4"));
    }
    let length = file.seek(SeekFrom::End(-4)).map_err(damaged)?;
    let mut start = 0;
    if index > 0 {
        let (count, size) = (unsigned(&mut file, 4)?, if version == 4 { 8 } else { 4 });
        if index >= count {
            return Err(malformed(format!(
                "`shape_index` {index} is out of range: there are {count} meshes"
            )));
        }
        file.seek(SeekFrom::End(-4 - (size * (count - index)) as i64)).map_err(damaged)?;
        start = unsigned(&mut file, size as usize)?;
    }
    file.seek(SeekFrom::Start(start.saturating_add(4))).map_err(damaged)?;

    let mut stream = BufReader::new(ZlibDecoder::new(file));
    let flags = unsigned(&mut stream, 4)?;
    if version == 4 {
        // The mesh's name.
        stream.skip_until(0).map_err(damaged)?;
    }
    let (vertices, triangles) = (unsigned(&mut stream, 8)?, unsigned(&mut stream, 8)?);
    if vertices.saturating_add(triangles) > length * BEST_RATIO / 12 {
        return Err(malformed(format!(
            "the file is too short to hold {vertices} vertices and {triangles} triangles"
        )));
    }
    MESH_ELEMENTS.check(vertices.max(triangles) as usize)?;
    let real = if flags & HAS_DOUBLES == 0 { Scalar::F32 } else { Scalar::F64 };
    let mut reals = |is_there: bool, width| -> Result<Vec<f32>> {
        let mut next =
            || Ok(real.read::<false>(&unsigned(&mut stream, real.size())?.to_le_bytes()));
        let count = if is_there { width * vertices } else { 0 };
        (0..count).map(|_| next().map(|number| number.unwrap_or_default() as f32)).collect()
    };
    let positions = bytemuck::cast_slice(&reals(true, 3)?).to_vec();
    let normals = bytemuck::cast_slice::<_, Vec3>(&reals(flags & HAS_NORMALS != 0, 3)?).to_vec();
    let uvs = bytemuck::cast_slice::<_, Vec2>(&reals(flags & HAS_UVS != 0, 2)?).to_vec();
    let colors = bytemuck::cast_slice(&reals(flags & HAS_COLORS != 0, 3)?).to_vec();
    let indices =
        (0..3 * triangles).map(|_| Ok(unsigned(&mut stream, 4)? as u32)).collect::<Result<_>>()?;
    Triangles { indices, positions, normals, uvs, colors, polygons: Vec::new() }.into_mesh()
}
