//! Opens a plugin's file. A library that is a plugin is never closed, so its code outlives its blocks.

use std::collections::BTreeMap;
use std::error::Error as _;
use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{fs, io};

use xxhash_rust::xxh3::xxh3_64;

use super::c_abi::RmPlugin;
use super::rust_abi::RustPlugin;
use crate::error::{Error, ErrorKind, Result};

const MOST_BYTES: u64 = 1 << 31;
const C_ENTRY: &str = "raymason_plugin";
const RUST_ENTRY: &str = "raymason_rust_plugin";
const COPY_PREFIX: &str = ".raymason-";
const COPY_SUFFIX: &str = ".loading";
/// A copy of this age has been loaded, or never will be.
const OLD_COPY: Duration = Duration::from_secs(60);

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
    let folder = path.parent().unwrap_or(&path);
    _ = remove_old_copies(folder);
    let copy = tempfile::Builder::new()
        .prefix(COPY_PREFIX)
        .rand_bytes(16)
        .suffix(COPY_SUFFIX)
        .tempfile_in(folder)
        .and_then(|mut copy| copy.write_all(bytes).map(|()| copy.into_temp_path()));
    let loaded = copy.as_deref().unwrap_or(&path);
    // SAFETY: a plugin is trusted code.
    unsafe { load(loaded) }.map_err(|error| {
        let cause = error.source().map_or_else(|| error.to_string(), ToString::to_string);
        let cause = cause.replace(&format!("{}: ", loaded.display()), "");
        Error::invalid(format!("the system refuses it as a library: {cause}"))
    })
}

/// Windows removes no file that is loaded, so each run there leaves its copy to a later one.
fn remove_old_copies(folder: &Path) -> io::Result<()> {
    for file in folder.read_dir()?.flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        let age = || file.metadata().ok()?.modified().ok()?.elapsed().ok();
        if name.starts_with(COPY_PREFIX) && name.ends_with(COPY_SUFFIX) && age() > Some(OLD_COPY) {
            _ = fs::remove_file(file.path());
        }
    }
    Ok(())
}

/// Loads a library, which finds those that it needs beside itself.
///
/// # Safety
/// The library must be trusted, since this runs its initialisers.
pub unsafe fn load(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: the caller trusts it.
    unsafe {
        cfg_select! {
            unix => {
                use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
                // A missing symbol must be an error now, and not the end of the program at its first call.
                Library::open(Some(path), RTLD_NOW | RTLD_LOCAL).map(Into::into)
            }
            _ => {
                use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
                // Windows looks beside a library only if it is asked to, and only for a whole path.
                match std::path::absolute(path).ok().filter(|whole| whole.is_file()) {
                    Some(whole) => Library::load_with_flags(&whole, LOAD_WITH_ALTERED_SEARCH_PATH),
                    None => Library::new(path),
                }
                .map(Into::into)
            }
        }
    }
}

/// Whether a library has the name of a way in, which one that a plugin merely needs has not. It is not run.
pub fn may_be_plugin(path: &Path) -> bool {
    let has = |bytes: &[u8], name: &str| memchr::memmem::find(bytes, name.as_bytes()).is_some();
    // Loading will say what is wrong with one that cannot be read.
    read(path).map_or(true, |bytes| has(&bytes, C_ENTRY) || has(&bytes, RUST_ENTRY))
}

fn find_entry(library: libloading::Library) -> Result<Entry> {
    type Give<T> = unsafe extern "C" fn() -> *const T;
    // SAFETY: a plugin is trusted to give these symbols these types.
    let (c, rust) = unsafe {
        let c = library.get::<Give<RmPlugin>>(C_ENTRY).map(|give| give());
        let rust = library.get::<Give<RustPlugin>>(RUST_ENTRY).map(|give| give());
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
