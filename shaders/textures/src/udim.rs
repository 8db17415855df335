//! Sets of pictures that lie side by side in texture space, numbered as in Mari.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex};

use scene_core::__private::udim::{self, Pattern};
use scene_core::{Error, ErrorKind, Init, Result, Vec2, Warning};

use crate::picture::TextureFile;
use crate::{lock, shared, warnings};

const COLUMNS: usize = 10;
/// Of all tiles that can have a number.
const TILES: usize = (udim::LAST - udim::FIRST + 1) as usize;

pub struct UdimSet {
    pattern: Pattern,
    /// From the first tile to the last that there is.
    tiles: Vec<Option<Arc<TextureFile>>>,
    /// A bit for each tile that has been reported missing, and one more for UVs outside all tiles.
    reported: Box<[AtomicU64]>,
}

/// A folder is listed once for all the blocks of a snapshot.
fn listing(folder: &Path, round: u64) -> Arc<[OsString]> {
    type Listings = HashMap<PathBuf, Arc<[OsString]>>;
    static LATEST: LazyLock<Mutex<(u64, Listings)>> = LazyLock::new(Mutex::default);
    let mut latest = lock(&LATEST);
    if round == 0 || round != latest.0 {
        *latest = (round, Listings::new());
    }
    latest.1.entry(folder.to_owned()).or_insert_with(|| udim::names_in(folder).into()).clone()
}

impl UdimSet {
    pub fn new(pattern: Pattern, init: &mut Init) -> Result<Self> {
        let mut tiles = Vec::new();
        for (number, path) in pattern.tiles_among(&listing(pattern.folder(), init.round())) {
            init.depends_on_file(&path);
            tiles.resize((number - udim::FIRST) as usize, None);
            tiles.push(Some(shared::from_file(&path)?));
        }
        if tiles.is_empty() {
            let first = pattern.tile(udim::FIRST);
            init.depends_on_file(&first);
            let message = format!("cannot find any tile of {pattern}, such as {}", first.display());
            return Err(
                Error::new(ErrorKind::Io, message).with_io_kind(std::io::ErrorKind::NotFound)
            );
        }
        let reported = (0..=TILES / 64).map(|_| AtomicU64::new(0)).collect();
        Ok(Self { pattern, tiles, reported })
    }

    pub fn pictures(&self) -> impl Iterator<Item = &Arc<TextureFile>> {
        self.tiles.iter().flatten()
    }

    /// The place in the list of the tile that holds `uv`, and the corner of that tile.
    #[inline]
    fn place(uv: Vec2) -> Option<(usize, Vec2)> {
        let is_inside = uv.cmpge(Vec2::ZERO).all() && uv.x < COLUMNS as f32 && uv.y < TILES as f32;
        let corner = is_inside.then(|| uv.as_uvec2())?;
        let index = corner.y as usize * COLUMNS + corner.x as usize;
        (index < TILES).then(|| (index, corner.as_vec2()))
    }

    /// The picture at `uv`, and the coordinates within it. Rounding, or a bump's step, may have taken
    /// them as far as `slack` past the edge of their own tile.
    #[inline]
    pub fn locate(&self, uv: Vec2, slack: impl FnOnce() -> f32) -> Option<(&TextureFile, Vec2)> {
        let at = |probe: Vec2| {
            let (index, corner) = Self::place(probe)?;
            Some((&**self.tiles.get(index)?.as_ref()?, uv - corner))
        };
        at(uv).or_else(|| {
            let (slack, diagonals) =
                (slack(), [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]);
            diagonals.into_iter().find_map(|way| at(uv + Vec2::from(way) * slack))
        })
    }

    /// Warns that there is no tile at `uv`, unless that has been said.
    #[cold]
    pub fn report_missing(&self, uv: Vec2) {
        let index = Self::place(uv).map(|(index, _)| index);
        let (word, bit) = (index.unwrap_or(TILES) / 64, 1 << (index.unwrap_or(TILES) % 64));
        let reported = &self.reported[word];
        if reported.load(Relaxed) & bit != 0 || reported.fetch_or(bit, Relaxed) & bit != 0 {
            return;
        }
        let message = match index.map(|index| self.pattern.tile(udim::FIRST + index as u32)) {
            Some(path) => format!("the UDIM tile {} is missing", path.display()),
            None => format!("some UVs lie outside all tiles that {} could have", self.pattern),
        };
        warnings::warn(
            Warning::new(message).with_help("the image's `missing` colour is used there"),
        );
    }
}
