//! Opens a plugin's file. A library that is a plugin is never closed, so its code outlives its blocks.

use std::collections::BTreeMap;
use std::error::Error as _;
use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use xxhash_rust::xxh3::xxh3_64;

use super::c_abi::RmPlugin;
use super::entry::RustPlugin;
use crate::error::{Error, ErrorKind, Result};

const MOST_BYTES: u64 = 1 << 31;

#[derive(Clone, Copy)]
pub enum Entry {
    Rust(&'static RustPlugin),
    C(&'static RmPlugin),
}

#[derive(Clone, Copy)]
pub struct Library {
    /// Above zero, and the same only for the same contents.
    pub number: u64,
    pub entry: Entry,
}

// SAFETY: a plugin's entry is constant data in a library that stays loaded.
unsafe impl Send for Library {}

impl Library {
    pub fn open(path: &Path) -> Result<Self> {
        static OPENED: Mutex<BTreeMap<u64, Library>> = Mutex::new(BTreeMap::new());
        let bytes = read(path)?;
        let number = xxh3_64(&bytes).max(1);
        let mut opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&known) = opened.get(&number) {
            return Ok(known);
        }
        let library = Self { number, entry: find_entry(load_afresh(path, &bytes)?)? };
        if opened.values().any(|known| known.entry.address() == library.entry.address()) {
            let message = "it has changed since it was loaded, and its folder is read-only";
            return Err(Error::new(ErrorKind::Unsupported, message).with_help("start again"));
        }
        opened.insert(number, library);
        Ok(library)
    }
}

impl Entry {
    fn address(self) -> usize {
        match self {
            Self::Rust(plugin) => std::ptr::from_ref(plugin).addr(),
            Self::C(plugin) => std::ptr::from_ref(plugin).addr(),
        }
    }
}

fn io_error(cause: io::Error) -> Error {
    Error::new(ErrorKind::Io, cause.to_string()).with_io_kind(cause.kind())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = path.metadata().map_err(io_error)?;
    if !metadata.is_file() {
        return Err(Error::new(ErrorKind::Io, "it is not a file"));
    }
    if metadata.len() > MOST_BYTES {
        return Err(Error::new(
            ErrorKind::Limit,
            format!("it is over the limit of {MOST_BYTES} bytes"),
        ));
    }
    let bytes = fs::read(path).map_err(io_error)?;
    if elf_length(&bytes).is_some_and(|length| length > bytes.len() as u64) {
        return Err(Error::new(ErrorKind::Syntax, "the file is cut short"));
    }
    Ok(bytes)
}

/// Where the section table of a little-endian ELF64 file ends, which linkers write last. The
/// system's loader crashes on a file that stops before its segments do.
fn elf_length(bytes: &[u8]) -> Option<u64> {
    let header =
        bytes.first_chunk::<64>().filter(|header| header.starts_with(b"\x7fELF\x02\x01"))?;
    let short = |at: usize| u64::from(u16::from_le_bytes([header[at], header[at + 1]]));
    let table = u64::from_le_bytes(*header[40..].first_chunk()?);
    Some(table.saturating_add(short(58) * short(60)))
}

/// The system gives old code for a path that it has seen, and crashes if a loaded file is written
/// over. So a short-lived copy is loaded, from beside the original, where it finds the same
/// dependencies. A plugin that is installed in a read-only folder is loaded as it is.
fn load_afresh(path: &Path, bytes: &[u8]) -> Result<libloading::Library> {
    let path = path.canonicalize().map_err(io_error)?;
    let copy = tempfile::Builder::new()
        .prefix(".raymason-")
        .rand_bytes(16)
        .suffix(".loading")
        .tempfile_in(path.parent().unwrap_or(&path))
        .and_then(|mut copy| copy.write_all(bytes).map(|()| copy.into_temp_path()));
    let loaded = copy.as_deref().unwrap_or(&path);
    load(loaded).map_err(|error| {
        let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        let cause = cause.replace(&format!("{}: ", loaded.display()), "");
        Error::invalid(format!("the system refuses it as a library: {cause}"))
    })
}

fn load(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // A missing symbol must be an error now, and not the end of the program at its first call.
    // SAFETY: a plugin is trusted code.
    #[cfg(unix)]
    return unsafe {
        use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
        Library::open(Some(path), RTLD_NOW | RTLD_LOCAL).map(Into::into)
    };
    // SAFETY: a plugin is trusted code.
    #[cfg(not(unix))]
    return unsafe { libloading::Library::new(path) };
}

fn find_entry(library: libloading::Library) -> Result<Entry> {
    type Give<T> = unsafe extern "C" fn() -> *const T;
    // SAFETY: a plugin is trusted to give these symbols these types.
    let (c, rust) = unsafe {
        let c = library.get::<Give<RmPlugin>>("raymason_plugin").map(|give| give());
        let rust = library.get::<Give<RustPlugin>>("raymason_rust_plugin").map(|give| give());
        (c.ok().filter(|c| !c.is_null()), rust.ok().filter(|rust| !rust.is_null()))
    };
    // SAFETY: the tables are the library's own, and it stays loaded from here on.
    let entry = unsafe {
        match (c, rust) {
            (Some(c), _) => RmPlugin::checked(c).map(Entry::C),
            (None, Some(rust)) => RustPlugin::checked(rust).map(Entry::Rust),
            (None, None) => {
                let help =
                    "a plugin has `scene_core::export_plugin!();` in Rust, or `RM_PLUGIN` in C";
                return Err(Error::invalid("it is not a Raymason plugin").with_help(help));
            }
        }
    };
    std::mem::forget(library);
    entry
}
