//! The binary file that holds a scene's big arrays.
//!
//! It has eight bytes of magic, a 64-bit version, the 64-bit XXH3 hash of the rest, and then the
//! arrays' elements, all little-endian. The scene file says where each array starts.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::array::{AnyArray, ElementKind};
use crate::error::{Error, ErrorKind, Result};

const MAGIC: &[u8; 8] = b"RMARRAYS";
const VERSION: u64 = 1;
const HEADER_BYTES: usize = 24;

const _: () = assert!(cfg!(target_endian = "little"), "arrays are stored as they lie in memory");

/// The arrays of a scene that is being saved. One that is shared is stored once.
#[derive(Default)]
pub(super) struct ArrayWriter {
    arrays: Vec<AnyArray>,
    offsets: HashMap<*const u8, usize>,
    stored_bytes: usize,
    hasher: Xxh3,
}

impl ArrayWriter {
    /// Where in the file `array` starts.
    pub fn offset_of(&mut self, array: &AnyArray) -> usize {
        *self.offsets.entry(array.as_bytes().as_ptr()).or_insert_with(|| {
            self.arrays.push(array.clone());
            self.hasher.update(array.as_bytes());
            self.stored_bytes += array.as_bytes().len();
            HEADER_BYTES + self.stored_bytes - array.as_bytes().len()
        })
    }

    /// Named by its content, so that saving never spoils the file that an older scene refers to.
    pub fn file_name(&self) -> Option<String> {
        (!self.arrays.is_empty()).then(|| format!("meshes-{:016x}.bin", self.hasher.digest()))
    }

    pub fn write(&self, out: &mut dyn Write) -> std::io::Result<()> {
        out.write_all(
            &[*MAGIC, VERSION.to_le_bytes(), self.hasher.digest().to_le_bytes()].concat(),
        )?;
        self.arrays.iter().try_for_each(|array| out.write_all(array.as_bytes()))
    }
}

/// The array files of a scene that is being loaded. An array that was shared is shared again.
#[derive(Default)]
pub(super) struct ArrayReader {
    files: HashMap<PathBuf, Result<Vec<u8>>>,
    arrays: HashMap<(PathBuf, ElementKind, usize, usize), AnyArray>,
}

impl ArrayReader {
    pub fn array(
        &mut self,
        path: PathBuf,
        kind: ElementKind,
        offset: usize,
        count: usize,
    ) -> Result<AnyArray> {
        let key = (path.clone(), kind, offset, count);
        if let Some(array) = self.arrays.get(&key) {
            return Ok(array.clone());
        }
        let file = self.files.entry(path.clone()).or_insert_with(|| read_checked(&path));
        let file = file.as_ref().map_err(Error::clone)?;
        let bytes = file.get(offset..).filter(|_| offset >= HEADER_BYTES);
        let bytes = bytes.and_then(|rest| rest.get(..count.checked_mul(kind.size())?));
        let array = bytes.and_then(|bytes| AnyArray::from_bytes(kind, bytes)).ok_or_else(|| {
            let message =
                format!("{} does not hold {count} elements at byte {offset}", path.display());
            Error::new(ErrorKind::Syntax, message)
        })?;
        self.arrays.insert(key, array.clone());
        Ok(array)
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys()
    }
}

fn read_checked(path: &Path) -> Result<Vec<u8>> {
    let refuse = |kind, why: &str| Err(Error::new(kind, format!("{} {why}", path.display())));
    if path.exists() && !path.is_file() {
        return refuse(ErrorKind::Io, "is not a file");
    }
    let bytes = std::fs::read(path).map_err(|cause| Error::io("cannot read", path, &cause))?;
    let ([magic, version, hash, ..], _) = bytes.as_chunks::<8>() else {
        return refuse(ErrorKind::Syntax, "is cut short");
    };
    if magic != MAGIC {
        refuse(ErrorKind::Syntax, "is not a file of Raymason arrays")
    } else if u64::from_le_bytes(*version) != VERSION {
        let version = u64::from_le_bytes(*version);
        refuse(
            ErrorKind::Unsupported,
            &format!("has format {version}, and this version reads only {VERSION}"),
        )
    } else if u64::from_le_bytes(*hash) != xxh3_64(&bytes[HEADER_BYTES..]) {
        refuse(ErrorKind::Syntax, "is damaged or cut short")
    } else {
        Ok(bytes)
    }
}
