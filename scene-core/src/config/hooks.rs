//! Runs `init` and `exit`: those of a struct's parts in order, and then its own.

use std::any::Any;
use std::io;
use std::path::Path;

use super::configurable::Init;
use super::field::Storage;
use super::parts::Key;
use super::rows::Rows;
use super::value::Value;
use crate::error::{Error, ErrorKind, Result};

/// Runs `init` on each part. If one fails, `exit` runs on those before it.
pub(super) fn init_each(mut parts: Vec<(Key, &mut dyn Storage)>, init: &mut Init) -> Result<()> {
    for ready in 0..parts.len() {
        if let Err(error) = parts[ready].1.init(init) {
            let error = error.within(&parts[ready].0.to_string());
            parts.truncate(ready);
            exit_each(parts);
            return Err(error);
        }
    }
    Ok(())
}

pub(super) fn exit_each(parts: Vec<(Key, &mut dyn Storage)>) {
    parts.into_iter().rev().for_each(|(_, part)| part.exit());
}

impl Rows {
    /// Runs the checks, the parts' `init` and then the struct's own. After a failure, `exit` runs
    /// on the parts that had succeeded.
    pub fn init(&self, owner: &mut dyn Any, init: &mut Init) -> Result<()> {
        self.check()?;
        // A default has passed no check yet, and neither has a connection or a field filled by hand.
        Error::all(self.checked.iter().filter_map(|&row| {
            let (param, value) = (&self.params()[row], self.field(owner, row).load());
            param.run_checks(&value).err().map(|error| error.with_param(param.name()))
        }))?;
        let mut ready = 0;
        let parts = self.hooked.iter().try_for_each(|(name, part)| {
            part.write(owner).init(init).map_err(|error| error.within(name))?;
            ready += 1;
            Ok(())
        });
        parts.and_then(|()| (self.on_init)(owner, init)).map_err(|error| {
            self.exit_parts(owner, ready);
            self.with_file_named(owner, error)
        })
    }

    pub fn exit(&self, owner: &mut dyn Any) {
        (self.on_exit)(owner);
        self.exit_parts(owner, self.hooked.len());
    }

    fn exit_parts(&self, owner: &mut dyn Any, count: usize) {
        self.hooked[..count].iter().rev().for_each(|(_, part)| part.write(owner).exit());
    }

    /// Adds the path to a bare `io::Error`, if just one path parameter could have caused it.
    fn with_file_named(&self, owner: &dyn Any, error: Error) -> Error {
        let Some(cause) = error.nameless_cause() else { return error };
        let mut suspects = Vec::new();
        for (row, param) in self.params().iter().enumerate() {
            param.visit_leaves(&self.field(owner, row).load(), &mut |keys, _, leaf| {
                if let Value::Path(path) = leaf {
                    suspects.push((Key::path(param.name(), keys), path.to_path_buf()));
                }
            });
        }
        let is_unset = |path: &Path| path.as_os_str().is_empty();
        suspects.retain(|(_, path)| match cause {
            io::ErrorKind::NotFound => !path.exists(),
            _ => !is_unset(path),
        });
        // Suspect a path that is set before an empty one, which is probably optional.
        if suspects.iter().any(|(_, path)| !is_unset(path)) {
            suspects.retain(|(_, path)| !is_unset(path));
        }
        match &suspects[..] {
            [(name, path)] if is_unset(path) => {
                Error::invalid("must be set to a path").with_param(name)
            }
            [(name, path)] => {
                let named =
                    Error::new(ErrorKind::Io, format!("{}: {}", path.display(), error.message()));
                error.io_kind().into_iter().fold(named, Error::with_io_kind).with_param(name)
            }
            _ => error,
        }
    }
}
