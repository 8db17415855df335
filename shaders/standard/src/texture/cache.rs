//! Decodes each picture once, for as long as some block uses it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};
use std::time::SystemTime;

use scene_core::{Array, Error, ErrorKind, Result};

use super::decode::decode;
use super::limits::MOST_BYTES;
use super::picture::Picture;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    File { path: PathBuf, length: u64, modified: Option<SystemTime> },
    Data { address: usize, length: usize },
}

/// Locked while its picture is decoded, so that other pictures need not wait.
type Slot = Arc<Mutex<Weak<Picture>>>;

/// The picture in the file at `path`.
pub fn from_file(path: &Path) -> Result<Arc<Picture>> {
    let unreadable = |cause| Error::io("cannot read the picture", path, &cause);
    let metadata = fs::metadata(path).map_err(unreadable)?;
    let (length, modified) = (metadata.len(), metadata.modified().ok());
    if !metadata.is_file() {
        return Err(Error::new(ErrorKind::Io, format!("{} is not a file", path.display())));
    }
    if length > MOST_BYTES {
        let message = format!("{} is larger than {} GiB", path.display(), MOST_BYTES >> 30);
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let key = Key::File { path: path.canonicalize().map_err(unreadable)?, length, modified };
    shared(key, || {
        let bytes = fs::read(path).map_err(unreadable)?;
        Ok(Picture::new(decode(&bytes, &path.display().to_string())?, Array::default()))
    })
}

/// The picture whose file has the contents `data`.
pub fn from_data(data: &Array<u8>) -> Result<Arc<Picture>> {
    let key = Key::Data { address: data.as_ptr().addr(), length: data.len() };
    shared(key, || Ok(Picture::new(decode(data, "the embedded picture")?, data.clone())))
}

fn shared(key: Key, load: impl FnOnce() -> Result<Picture>) -> Result<Arc<Picture>> {
    static SLOTS: LazyLock<Mutex<HashMap<Key, Slot>>> = LazyLock::new(Mutex::default);
    let slot = {
        let mut slots = lock(&SLOTS);
        if slots.len() == slots.capacity() {
            slots.retain(|_, slot| Arc::strong_count(slot) > 1 || lock(slot).strong_count() > 0);
        }
        Arc::clone(slots.entry(key).or_default())
    };
    let mut known = lock(&slot);
    let picture = known.upgrade().map_or_else(|| load().map(Arc::new), Ok)?;
    *known = Arc::downgrade(&picture);
    Ok(picture)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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

        let data = Array::from(fs::read(&path).unwrap());
        assert!(Arc::ptr_eq(&from_data(&data).unwrap(), &from_data(&data.clone()).unwrap()));

        image::RgbImage::new(300, 300).save(&path).unwrap();
        assert_eq!(from_file(&path).unwrap().base.width, 300);
    }
}
