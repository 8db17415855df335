//! Blocks and files to connect to the type under test.

use std::path::{Path, PathBuf};

use scene_core::BlockFactory;
use scene_core::prelude::*;

pub const PATTERN: &str = "verify_pattern";
pub const MATTE: &str = "verify_matte";
pub const PATCH: &str = "verify_patch";

/// How many vertices the patch has, and so a length that suits arrays beside it.
pub const VERTICES: usize = 6;

/// Registered by hand, so that they are not in the registry of every program that links this crate.
pub fn add_to(registry: &mut Registry) -> Result<()> {
    registry.add_factory(
        BlockFactory::builder::<Pattern>(PATTERN)
            .with_role::<dyn Shader<Color>>(|block| block)
            .build(),
    )?;
    registry.add_factory(
        BlockFactory::builder::<Matte>(MATTE).with_role::<dyn Surface>(|block| block).build(),
    )?;
    registry.add_factory(
        BlockFactory::builder::<Patch>(PATCH).with_role::<dyn Geometry>(|block| block).build(),
    )
}

/// Moves smoothly between two values that are in the range of the input that it feeds.
#[derive(Configurable)]
struct Pattern {
    low: Color,
    high: Color,
}

impl Shader<Color> for Pattern {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let amount = 0.5 + 0.5 * (state.uv().element_sum() * 5.0 + state.point().x).sin();
        Ok(self.low.zip(self.high, |low, high| {
            (low + (high - low) * amount).clamp(low.min(high), low.max(high))
        }))
    }
}

/// Loses no light, so that any gain shows.
#[derive(Configurable)]
struct Matte;

impl Surface for Matte {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        lobes.add(Lobe::diffuse(state.normal(), Color::WHITE));
        Ok(())
    }
}

#[derive(Configurable)]
struct Patch;

impl Geometry for Patch {
    fn shape(&self) -> Result<Shape> {
        let uvs: Vec<_> = (0..VERTICES)
            .map(|vertex| Vec2::new((vertex / 2) as f32 / 2.0, (vertex % 2) as f32))
            .collect();
        let positions: Vec<_> = uvs.iter().map(|uv| Point::new(uv.x, uv.y, uv.x * uv.x)).collect();
        let mesh = Mesh::new(positions, vec![0, 2, 3, 0, 3, 1, 2, 4, 5, 2, 5, 3])?;
        Ok(Shape::Mesh(mesh.with_uvs(uvs)?.with_smooth_normals()))
    }
}

/// A Radiance picture of four by two pixels, none brighter than 1.
pub fn picture() -> Vec<u8> {
    let pixels = (0..8).flat_map(|pixel| [255 - 30 * pixel, 20 + 25 * pixel, 130, 128]);
    b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n".iter().copied().chain(pixels).collect()
}

/// Writes a picture and a mesh for path parameters to try.
pub fn write_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mesh = b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 1\nf 1 2 3 4\n".to_vec();
    let write = |(name, bytes): (&str, Vec<u8>)| {
        let path = folder.join(name);
        std::fs::write(&path, bytes)
            .map_err(|cause| Error::io("cannot write", &path, &cause))
            .map(|()| path)
    };
    [("picture.hdr", picture()), ("mesh.obj", mesh)].into_iter().map(write).collect()
}
