//! Mitsuba's dense volumes, whose voxels fill the unit cube.

use scene_core::glam::{IVec3, Mat3};
use scene_core::{Bounds, Error, ErrorKind, Result, Transform, Vec3};

use super::builder::{GridBuilder, density};
use super::reader::Reader;
use super::sparse::{Grid, cell, cells};
use super::wanted::Wanted;

pub const MAGIC: [u8; 4] = *b"VOL\x03";

pub fn read(reader: &mut Reader, wanted: &Wanted) -> Result<Option<Grid>> {
    match wanted {
        Wanted::Density => {}
        Wanted::Temperature => return Ok(None),
        Wanted::Named(_) => {
            return Err(Error::new(ErrorKind::UnknownName, "its one grid has no name"));
        }
    }
    let (encoding, sides, channels) =
        (reader.u32()?, [reader.u32()?, reader.u32()?, reader.u32()?], reader.u32()?);
    if (encoding, channels) != (1, 1) {
        let message = format!(
            "expected one channel of 32-bit floats, found {channels} in encoding {encoding}"
        );
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    if !sides.iter().all(|side| (1..1 << 20).contains(side)) {
        return Err(reader.damaged(format_args!("its size is {sides:?}")));
    }
    // Skips the file's bounding box, which Mitsuba ignores too.
    reader.array::<24>()?;
    let [width, height, depth] = sides.map(|side| side as usize);
    let bytes = reader.bytes(4 * (width * height * depth) as u64)?;
    let (size, mut builder) = (IVec3::from(sides.map(|side| side as i32)), GridBuilder::new(0.0));
    // Pads by repeating the outermost voxels, so that interpolation is clamped at the cube's faces.
    let value = |voxel: IVec3| {
        let [x, y, z] = (voxel - 1).clamp(IVec3::ZERO, size - 1).to_array().map(|it| it as usize);
        density(f32::from_le_bytes(bytes.as_chunks().0[x + width * (y + height * z)]))
    };
    for brick in cells(IVec3::ZERO, (size + 1) >> 3) {
        builder.add_brick(brick * 8, &std::array::from_fn(|at| value(brick * 8 + cell(at, 3))));
    }
    let side = size.as_vec3().recip();
    let mut grid = builder.finish(Transform::new(Mat3::from_diagonal(side), -0.5 * side))?;
    let (min, max) = (
        grid.bounds.min.to_vec().max(Vec3::splat(0.5)),
        grid.bounds.max.to_vec().min(size.as_vec3() + 0.5),
    );
    grid.bounds = Bounds { min: min.into(), max: max.into() };
    Ok(Some(grid))
}
