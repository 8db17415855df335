//! Blocks that name one file share one picture, for as long as some block uses it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, Weak};

use scene_core::{Array, Error, ErrorKind, Result};

use crate::lock;
use crate::picture::TextureFile;
use crate::source::{Origin, Source, Stamp};

#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Key {
    File(PathBuf, Stamp),
    /// The picture keeps the data alive, so the address cannot be reused.
    Data {
        address: usize,
        length: usize,
    },
}

static PICTURES: LazyLock<Mutex<HashMap<Key, Weak<TextureFile>>>> = LazyLock::new(Mutex::default);

/// The true path of a file, and its version.
fn identify(path: &Path) -> Result<(PathBuf, Stamp)> {
    let unreadable = |cause| Error::io("cannot read the picture", path, &cause);
    let metadata = path.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Error::new(ErrorKind::Io, format!("{} is not a file", path.display())));
    }
    Ok((path.canonicalize().map_err(unreadable)?, Stamp::of(&metadata)))
}

/// The picture in the file at `path`.
pub fn from_file(path: &Path) -> Result<Arc<TextureFile>> {
    let ((real, stamp), name) = (identify(path)?, path.display().to_string());
    shared(Key::File(real.clone(), stamp), || Source::new(Origin::File { path: real, stamp }, name))
}

/// The picture whose file has the contents `data`.
pub fn from_data(data: &Array<u8>) -> Result<Arc<TextureFile>> {
    let key = Key::Data { address: data.as_ptr().addr(), length: data.len() };
    shared(key, || Source::new(Origin::Embedded(data.clone()), "the embedded picture".to_owned()))
}

fn shared(key: Key, source: impl FnOnce() -> Source) -> Result<Arc<TextureFile>> {
    let known = lock(&PICTURES).get(&key).and_then(Weak::upgrade);
    if let Some(known) = known {
        return Ok(known);
    }
    let picture = Arc::new(TextureFile::new(source())?);
    let mut pictures = lock(&PICTURES);
    if pictures.len() == pictures.capacity() {
        pictures.retain(|_, picture| picture.strong_count() > 0);
    }
    // Another thread may have been quicker.
    let slot = pictures.entry(key).or_default();
    let picture = slot.upgrade().unwrap_or(picture);
    *slot = Arc::downgrade(&picture);
    Ok(picture)
}

/// The picture that some block has made of the file at `path`, as that is now.
pub fn find(path: &Path) -> Option<Arc<TextureFile>> {
    let (real, stamp) = identify(path).ok()?;
    lock(&PICTURES).get(&Key::File(real, stamp))?.upgrade()
}

/// Every picture that some block uses, with files in the order of their paths.
pub fn pictures() -> Vec<Arc<TextureFile>> {
    let known = lock(&PICTURES);
    let mut entries = Vec::from_iter(known.iter());
    entries.sort_unstable_by_key(|&(key, _)| key);
    entries.into_iter().filter_map(|(_, picture)| picture.upgrade()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_is_decoded_once_and_again_when_its_file_changes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.png");
        image::RgbImage::new(1, 1).save(&path).unwrap();
        let first = from_file(&path).unwrap();
        assert!(Arc::ptr_eq(&first, &from_file(&folder.path().join("./a.png")).unwrap()));

        let data = Array::from(std::fs::read(&path).unwrap());
        assert!(Arc::ptr_eq(&from_data(&data).unwrap(), &from_data(&data.clone()).unwrap()));

        image::RgbImage::new(300, 300).save(&path).unwrap();
        assert_eq!(from_file(&path).unwrap().content().unwrap().base.size.x, 300);
    }
}
