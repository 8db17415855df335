//! Hashes a scene by way of its saved text, so that equal scenes can be recognised.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use super::write::Writer;
use crate::error::Result;
use crate::graph::Scene;

impl Scene {
    /// A hash of all values and arrays, and of the content of each file that a parameter names.
    ///
    /// It does not depend on where the files lie, nor on `settings.samples`.
    pub fn fingerprint(&self) -> Result<u64> {
        let known = RefCell::new(HashMap::new());
        let content = |path: &Path| match path.is_file().then(|| std::fs::read(path)) {
            Some(Ok(bytes)) => xxh3_64(&bytes).to_string(),
            _ => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        };
        self.fingerprint_with(|path| {
            known.borrow_mut().entry(path.to_owned()).or_insert_with(|| content(path)).clone()
        })
    }

    /// As [`fingerprint`](Self::fingerprint), with what `describe` gives in place of each path.
    #[doc(hidden)]
    pub fn fingerprint_with(&self, describe: impl Fn(&Path) -> String) -> Result<u64> {
        let text = Writer::new(self, &|path| Ok(describe(path))).document(&["samples"])?;
        Ok(xxh3_64(text.as_bytes()))
    }
}
