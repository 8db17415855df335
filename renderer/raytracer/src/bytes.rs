//! Plain data to and from the bytes of a saved render.

use bytemuck::Pod;
use scene_core::{Error, ErrorKind, Result};

const _: () = assert!(cfg!(target_endian = "little"), "saved renders are little-endian");

pub(crate) fn damaged() -> Error {
    Error::new(ErrorKind::Syntax, "the saved render is damaged or cut short")
}

#[derive(Default)]
pub(crate) struct Writer(pub Vec<u8>);

impl Writer {
    pub fn value<T: Pod>(&mut self, value: T) {
        self.0.extend_from_slice(bytemuck::bytes_of(&value));
    }

    pub fn list<T: Pod>(&mut self, values: &[T]) {
        self.value(values.len() as u64);
        self.0.extend_from_slice(bytemuck::cast_slice(values));
    }

    pub fn text(&mut self, text: &str) {
        self.list(text.as_bytes());
    }
}

pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(damaged)
    }

    pub fn value<T: Pod>(&mut self) -> Result<T> {
        self.take(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    pub fn list<T: Pod>(&mut self) -> Result<Vec<T>> {
        let count = usize::try_from(self.value::<u64>()?).map_err(|_| damaged())?;
        let bytes = self.take(count.saturating_mul(size_of::<T>()))?;
        let mut values = vec![T::zeroed(); count];
        if count > 0 {
            bytemuck::cast_slice_mut(&mut values).copy_from_slice(bytes);
        }
        Ok(values)
    }

    pub fn text(&mut self) -> Result<String> {
        String::from_utf8(self.list()?).map_err(|_| damaged())
    }
}
