//! A level whose tiles are read on demand through the cache.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use scene_core::Result;
use scene_core::glam::{UVec2, Vec4};

use super::budget::{Tile, TileKey, tile_cache};
use super::per_thread::with_tile;
use crate::raster::Raster;

/// Where a level's tiles are read from on a cache miss.
pub trait Backing: Send + Sync {
    /// The tile with this number, counted along the rows. It has at least `size` texels.
    fn read(&self, tile: u32, size: UVec2) -> Result<Raster>;
}

pub struct Tiles {
    level: u64,
    size: UVec2,
    tile_size: UVec2,
    /// Columns and rows of tiles.
    count: UVec2,
    backing: Box<dyn Backing>,
    was_used: AtomicBool,
}

impl Tiles {
    pub fn new(size: UVec2, tile_size: UVec2, backing: impl Backing + 'static) -> Self {
        static LEVELS: AtomicU64 = AtomicU64::new(0);
        Self {
            level: LEVELS.fetch_add(1, Relaxed),
            size,
            tile_size,
            count: (size + tile_size - 1) / tile_size,
            backing: Box::new(backing),
            was_used: AtomicBool::new(false),
        }
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Linear RGBA of some texels.
    #[inline]
    pub fn gather<const N: usize>(&self, places: [UVec2; N], is_srgb: bool) -> Result<[Vec4; N]> {
        let tile = places[0] / self.tile_size;
        let within = places.map(|at| at.wrapping_sub(tile * self.tile_size));
        if within.iter().all(|at| at.cmplt(self.tile_size).all()) {
            let key = TileKey { level: self.level, tile: tile.y * self.count.x + tile.x };
            return with_tile(key, || self.fetch(key), |raster| raster.gather(within, is_srgb));
        }
        let mut texels = [Vec4::ZERO; N];
        for (texel, at) in texels.iter_mut().zip(places) {
            [*texel] = self.gather([at], is_srgb)?;
        }
        Ok(texels)
    }

    #[inline(never)]
    fn fetch(&self, key: TileKey) -> Result<Arc<Tile>> {
        tile_cache().get_or_insert_with(&key, || {
            self.was_used.store(true, Relaxed);
            self.read(key.tile).map(|(_, raster)| Tile::new(raster))
        })
    }

    /// The position of the first texel of a tile, and the tile.
    fn read(&self, tile: u32) -> Result<(UVec2, Raster)> {
        let corner = UVec2::new(tile % self.count.x, tile / self.count.x) * self.tile_size;
        Ok((corner, self.backing.read(tile, self.tile_size.min(self.size - corner))?))
    }

    /// Visits each tile with its position, bypassing the cache.
    pub fn read_each(&self, mut visit: impl FnMut(UVec2, &Raster)) -> Result<()> {
        (0..self.count.element_product())
            .try_for_each(|tile| self.read(tile).map(|(corner, raster)| visit(corner, &raster)))
    }

    pub fn joined(&self) -> Result<Raster> {
        let mut whole = self.read(0)?.1.blank(self.size);
        self.read_each(|corner, tile| whole.paste(corner, tile, UVec2::ZERO))?;
        Ok(whole)
    }
}

impl Drop for Tiles {
    fn drop(&mut self) {
        if !*self.was_used.get_mut() {
            return;
        }
        let (cache, level, count) = (tile_cache(), self.level, self.count.element_product());
        if count as usize <= cache.len() {
            (0..count).for_each(|tile| _ = cache.remove(&TileKey { level, tile }));
        } else {
            cache.retain(|key, _| key.level != level);
        }
    }
}
