//! Little-endian numbers from a file, none of whose counts is trusted.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};

use scene_core::{Error, ErrorKind, Result};

pub struct Reader {
    file: BufReader<File>,
    position: u64,
    length: u64,
}

impl Reader {
    pub fn new(file: File, length: u64) -> Self {
        Self { file: BufReader::with_capacity(1 << 16, file), position: 0, length }
    }

    pub fn damaged(&self, what: impl std::fmt::Display) -> Error {
        Error::new(ErrorKind::Syntax, format!("it is damaged near byte {}: {what}", self.position))
    }

    /// Fails unless so many more bytes are there.
    pub fn expect(&self, count: u64) -> Result<()> {
        match count <= self.length - self.position {
            true => Ok(()),
            false => Err(self.damaged("it ends too soon")),
        }
    }

    pub fn seek(&mut self, position: u64) -> Result<()> {
        self.position = Some(position)
            .filter(|&it| it <= self.length)
            .ok_or_else(|| self.damaged("it ends too soon"))?;
        Ok(self.file.seek(SeekFrom::Start(position)).map(drop)?)
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<()> {
        self.expect(bytes.len() as u64)?;
        self.position += bytes.len() as u64;
        Ok(self.file.read_exact(bytes)?)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes).map(|()| bytes)
    }

    pub fn bytes(&mut self, count: u64) -> Result<Vec<u8>> {
        self.expect(count)?;
        let mut bytes = vec![0; count as usize];
        self.fill(&mut bytes).map(|()| bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Result<u64> {
        self.array().map(u64::from_le_bytes)
    }

    /// Bytes that follow their count.
    pub fn counted(&mut self) -> Result<Vec<u8>> {
        self.u32().and_then(|count| self.bytes(count.into()))
    }

    pub fn text(&mut self) -> Result<String> {
        self.counted().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }
}
