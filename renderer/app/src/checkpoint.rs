//! The checkpoint file, from which a render is resumed.
//!
//! | Bytes | Content, with numbers little-endian |
//! |---|---|
//! | 20 | `Raymason checkpoint\n` |
//! | 4 | the format's version |
//! | 8 | the length of the header |
//! | any | the header, as JSON |
//! | any | the raytracer's state, which has a version of its own |
//! | 16 | the XXH3-128 hash of all that comes before |

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use scene_core::__private::{Destination, vacant_path};
use scene_core::{Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use crate::identity::Identity;

const MAGIC: &[u8; 20] = b"Raymason checkpoint\n";
const FORMAT: u32 = 1;

/// What a checkpoint says about its render.
#[derive(Serialize, Deserialize)]
pub struct Header {
    /// The version of Raymason that wrote it.
    pub version: String,
    pub identity: Identity,
    /// The samples taken in each pixel that adaptive sampling has not stopped.
    pub samples: u32,
}

/// A render's saved state.
pub struct Checkpoint {
    pub header: Header,
    pub state: Vec<u8>,
}

/// Where the checkpoint for the picture at `output` goes.
pub fn path_for(output: &Path) -> PathBuf {
    output.with_added_extension("checkpoint")
}

/// Renames the checkpoint at `path` so that no render replaces it, and returns its new path.
pub fn move_aside(path: &Path) -> Result<PathBuf> {
    let aside = vacant_path(&path.with_added_extension("old"), |_| false);
    std::fs::rename(path, &aside).map_err(|cause| Error::io("cannot move", path, &cause))?;
    Ok(aside)
}

/// The refusal of the checkpoint at `path`.
pub fn refusal(path: &Path, kind: ErrorKind, reason: &str) -> Error {
    Error::new(kind, format!("cannot resume from {}: {reason}", path.display()))
        .with_help("it is left as it is; to start again, remove it or leave out --resume")
}

/// Writes a checkpoint whose state is given in pieces.
pub fn write(destination: Destination, header: &Header, state: &[impl AsRef<[u8]>]) -> Result<()> {
    destination.write(|file| {
        let header = serde_json::to_vec(header)?;
        let (format, length) = (FORMAT.to_le_bytes(), (header.len() as u64).to_le_bytes());
        let mut hasher = Xxh3Default::new();
        for piece in [&MAGIC[..], &format, &length, &header]
            .into_iter()
            .chain(state.iter().map(AsRef::as_ref))
        {
            hasher.update(piece);
            file.write_all(piece)?;
        }
        file.write_all(&hasher.digest128().to_le_bytes())
    })
}

impl Checkpoint {
    /// The checkpoint at `path`, or `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        match std::fs::read(path) {
            Ok(bytes) => Self::parse(bytes)
                .map(Some)
                .map_err(|cause| refusal(path, cause.kind(), cause.message())),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::io("cannot read", path, &cause)),
        }
    }

    fn parse(mut bytes: Vec<u8>) -> Result<Self> {
        let damaged = |sign| Error::new(ErrorKind::Syntax, format!("it is damaged ({sign})"));
        let cut_short = || damaged("it is cut short");
        let rest = bytes
            .strip_prefix(MAGIC)
            .ok_or_else(|| damaged("it does not start as a checkpoint does"))?;
        let (format, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let (length, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let (rest, hash) = rest.split_last_chunk().ok_or_else(cut_short)?;
        let end = bytes.len() - hash.len();
        // Every later format keeps the hash, so that damage is never taken for a newer format.
        if xxh3_128(&bytes[..end]) != u128::from_le_bytes(*hash) {
            return Err(damaged("its checksum is wrong"));
        }
        let format = u32::from_le_bytes(*format);
        if format != FORMAT {
            let message = format!("it is in format {format}, which needs a newer Raymason");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let length = usize::try_from(u64::from_le_bytes(*length)).unwrap_or(usize::MAX);
        let (header, state) = rest.split_at_checked(length).ok_or_else(cut_short)?;
        let header =
            serde_json::from_slice(header).map_err(|_| damaged("its header is unreadable"))?;
        let start = end - state.len();
        bytes.truncate(end);
        bytes.drain(..start);
        Ok(Self { header, state: bytes })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::identity::Contents;

    fn sample() -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.checkpoint");
        let identity = Identity::new(&Contents::default(), 1, &raytracer::Options::default());
        let header = Header { version: "0".into(), identity, samples: 7 };
        write(Destination::new(&path), &header, &[[1, 2, 3]]).unwrap();
        std::fs::read(path).unwrap()
    }

    #[test]
    fn any_changed_byte_or_lost_end_is_damage() {
        let sound = sample();
        let checkpoint = Checkpoint::parse(sound.clone()).unwrap();
        assert_eq!((checkpoint.header.samples, checkpoint.state), (7, vec![1, 2, 3]));
        for at in 0..sound.len() {
            let mut changed = sound.clone();
            changed[at] ^= 4;
            for bytes in [changed, sound[..at].to_vec()] {
                assert!(Checkpoint::parse(bytes).err().unwrap().message().contains("damaged"));
            }
        }
    }

    #[test]
    fn a_newer_format_is_refused_by_number() {
        let mut bytes = sample();
        bytes[MAGIC.len()] = 2;
        bytes.truncate(bytes.len() - 16);
        bytes.extend(xxh3_128(&bytes).to_le_bytes());
        assert!(Checkpoint::parse(bytes).err().unwrap().message().contains("format 2"));
    }
}
