//! Blocks and files to connect to the type under test.

use std::path::{Path, PathBuf};

use scene_core::glam::{IVec2, UVec2};
use scene_core::prelude::*;
use scene_core::{BlockFactory, Texel};

pub const PATTERN: &str = "verify_pattern";
pub const LAMBERTIAN: &str = "verify_matte";
pub const VEIL: &str = "verify_veil";
pub const PICTURE: &str = "verify_picture";
pub const PATCH: &str = "verify_patch";

/// How many vertices the patch has, and so a length that suits arrays beside it.
pub const VERTICES: usize = 6;

/// Registered by hand, so that they are not in the registry of every program that links this crate.
pub fn add_to(registry: &mut Registry) -> Result<()> {
    registry.add_factory(
        BlockFactory::builder::<Pattern>(PATTERN)
            .with_outputs::<Texel>()
            .with_role::<dyn Shader<Color>>(|block| block)
            .build(),
    )?;
    registry.add_factory(
        BlockFactory::builder::<Lambertian>(LAMBERTIAN)
            .with_role::<dyn Surface>(|block| block)
            .build(),
    )?;
    registry.add_factory(
        BlockFactory::builder::<Veil>(VEIL).with_role::<dyn Surface>(|block| block).build(),
    )?;
    registry.add_factory(
        BlockFactory::builder::<Picture>(PICTURE).with_role::<dyn Texture>(|block| block).build(),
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

impl Outputs<Texel> for Pattern {
    fn outputs(&self, state: &State) -> ShadeResult<Texel> {
        Ok(Texel { color: self.eval(state)?, alpha: 1.0 })
    }
}

/// White, so that any gain of energy in the type under test shows.
#[derive(Configurable)]
struct Lambertian;

impl Surface for Lambertian {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        lobes.add(Lobe::diffuse(state.normal(), Color::WHITE));
        Ok(())
    }
}

/// Emissive and half transparent, which shows whether the type under test passes on its traits.
#[derive(Configurable)]
struct Veil;

impl Surface for Veil {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        lobes.add(Lobe::diffuse(state.normal(), Color::grey(0.5)));
        lobes.transparent(Color::grey(0.5));
        lobes.emit(Color::WHITE);
        Ok(())
    }

    fn traits(&self) -> SurfaceTraits {
        SurfaceTraits::new()
            .with_emission(Color::WHITE)
            .with_emission_behind(true)
            .with_transparency(true)
    }
}

/// Three texels by two, from black to white.
#[derive(Configurable)]
struct Picture;

impl Texture for Picture {
    fn size(&self) -> ShadeResult<UVec2> {
        Ok(UVec2::new(3, 2))
    }

    fn texel(&self, at: IVec2) -> ShadeResult<Texel> {
        let at = at.rem_euclid(self.size()?.as_ivec2()).as_vec2();
        Ok(Texel { color: Color::grey(at.x / 2.0), alpha: at.y })
    }

    fn lookup(&self, uv: Vec2) -> ShadeResult<Texel> {
        self.texel((uv * self.size()?.as_vec2()).floor().as_ivec2())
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
    // A Mitsuba volume of two voxels.
    let grid =
        [1, 2, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0.5f32.to_bits(), 2f32.to_bits()].map(u32::to_le_bytes);
    let grid = [b"VOL\x03", grid.as_flattened()].concat();
    [("picture.hdr", picture()), ("mesh.obj", mesh), ("grid.vol", grid)]
        .into_iter()
        .map(write)
        .collect()
}
