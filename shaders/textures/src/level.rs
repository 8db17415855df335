//! One resolution of a picture, and the lookups within it.

use std::sync::Arc;

use scene_core::glam::{UVec2, Vec4};
use scene_core::procedural::floor_fract;
use scene_core::{Result, Vec2};

use crate::cache::{Resident, Spilled, Tiles};
use crate::raster::{Raster, bilerp};
use crate::source::Source;
use crate::wrap::Wrap;

/// How texels are read.
#[derive(Clone, Copy, Debug)]
pub struct Lookup {
    pub wrap: [Wrap; 2],
    pub is_srgb: bool,
}

enum Store {
    /// It is read with no lock and no search, so a scene that fits pays nothing for the cache.
    Whole {
        raster: Raster,
        _room: Resident,
    },
    Tiled(Tiles),
}

pub struct Level {
    pub size: UVec2,
    store: Store,
}

impl Level {
    /// Keeps `raster` in memory if there is room, and otherwise in a temporary file.
    pub fn keep(raster: Raster, source: &Arc<Source>) -> Result<Self> {
        let size = raster.size;
        Ok(match Resident::claim(raster.bytes().len() as u64) {
            Some(_room) => Self { size, store: Store::Whole { raster, _room } },
            None => Self::tiled(Tiles::new(size, Spilled::TILE, Spilled::new(&raster, source)?)),
        })
    }

    pub fn tiled(tiles: Tiles) -> Self {
        Self { size: tiles.size(), store: Store::Tiled(tiles) }
    }

    /// Linear RGBA of the texel that holds `uv`.
    #[inline]
    pub fn nearest(&self, uv: Vec2, lookup: Lookup) -> Result<Vec4> {
        let position = Vec2::new(uv.x, 1.0 - uv.y) * self.size.as_vec2();
        let at = self.wrapped([position.x, position.y].map(|it| floor_fract(it).0), lookup);
        self.gather([at], lookup.is_srgb).map(|[rgba]| rgba)
    }

    /// Linear RGBA between the four texels nearest to `uv`.
    #[inline]
    pub fn bilinear(&self, uv: Vec2, lookup: Lookup) -> Result<Vec4> {
        let size = self.size.as_vec2();
        let position =
            Vec2::new(lookup.wrap[0].fold(uv.x), 1.0 - lookup.wrap[1].fold(uv.y)) * size - 0.5;
        if let Store::Whole { raster, .. } = &self.store
            && position.cmpge(Vec2::ZERO).all()
            && position.cmplt(size - 1.0).all()
            && let corner = position.as_ivec2()
            && let fraction = position - corner.as_vec2()
            && let Some(rgba) = raster.bilerp_at(corner.as_uvec2(), fraction, lookup.is_srgb)
        {
            return Ok(rgba);
        }
        self.bilinear_anywhere(position, lookup)
    }

    /// Sixteen texels in four lookups, after Sigg and Hadwiger, "Fast Third-Order Texture Filtering" (2005).
    #[inline(never)]
    pub fn cubic(&self, uv: Vec2, lookup: Lookup) -> Result<Vec4> {
        let size = self.size.as_vec2();
        let position = uv * size - 0.5;
        let (texel, fraction) = (position.floor() + 0.5, position - position.floor());
        // The B-spline weight of the two texels on one side, and the offset from the nearer one at
        // which a bilinear lookup blends them in that ratio.
        let side = |distance: Vec2| {
            let far = (1.0 - distance).powf(3.0) / 6.0;
            let weight = far + 2.0 / 3.0 - distance * distance * (1.0 - 0.5 * distance);
            (weight, far / weight)
        };
        let ((before, back), (after, on)) = (side(fraction), side(1.0 - fraction));
        let taps = [(before, texel - back), (after, texel + 1.0 + on)];
        let mut sum = Vec4::ZERO;
        for (column, row) in [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| (taps[x], taps[y])) {
            sum += self.bilinear(Vec2::new(column.1.x, row.1.y) / size, lookup)?
                * column.0.x
                * row.0.y;
        }
        Ok(sum)
    }

    #[inline(never)]
    fn bilinear_anywhere(&self, position: Vec2, lookup: Lookup) -> Result<Vec4> {
        let [(x, across), (y, down)] = [position.x, position.y].map(floor_fract);
        let [first, last] = [[x, y], [x + 1, y + 1]].map(|at| self.wrapped(at, lookup));
        let corners = [first, first.with_x(last.x), first.with_y(last.y), last];
        Ok(bilerp(self.gather(corners, lookup.is_srgb)?, Vec2::new(across, down)))
    }

    #[inline]
    fn wrapped(&self, [x, y]: [i32; 2], Lookup { wrap, .. }: Lookup) -> UVec2 {
        UVec2::new(wrap[0].apply(x, self.size.x as i32), wrap[1].apply(y, self.size.y as i32))
    }

    #[inline]
    fn gather<const N: usize>(&self, places: [UVec2; N], is_srgb: bool) -> Result<[Vec4; N]> {
        match &self.store {
            Store::Whole { raster, .. } => Ok(raster.gather(places, is_srgb)),
            Store::Tiled(tiles) => tiles.gather(places, is_srgb),
        }
    }

    /// See [`Raster::prefetch`].
    pub fn prefetch(&self, uvs: &[Vec2]) {
        if let Store::Whole { raster, .. } = &self.store {
            raster.prefetch(uvs);
        }
    }

    /// Shows `work` all its texels at once.
    pub fn with_raster<R>(&self, work: impl FnOnce(&Raster) -> R) -> Result<R> {
        match &self.store {
            Store::Whole { raster, .. } => Ok(work(raster)),
            Store::Tiled(tiles) => tiles.joined().map(|raster| work(&raster)),
        }
    }

    /// Reads each tile, and keeps none.
    pub fn check(&self) -> Result<()> {
        match &self.store {
            Store::Whole { .. } => Ok(()),
            Store::Tiled(tiles) => tiles.read_each(|_, _| {}),
        }
    }
}
