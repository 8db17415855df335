//! The bytes behind buffers, buffer views and URIs.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;
use scene_core::Result;

use super::document::{BinaryChunk, Document, element};
use super::meshopt;
use crate::report::{Report, malformed};
use crate::{files, search, text};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// What a URI leads to.
pub(super) enum Resource {
    Bytes(Vec<u8>),
    File(PathBuf),
}

pub(super) fn resolve(document: &Document, uri: &str) -> Result<Resource> {
    let Some(data) = uri.strip_prefix("data:") else {
        // Many writers escape nothing, so a `%` may be meant as it stands.
        let folder = files::folder_of(&document.path);
        let unescaped =
            search::find(folder, &text::escaped(&Vec::from_iter(percent_decode_str(uri))));
        return unescaped
            .or_else(|error| search::find(folder, uri).or(Err(error)))
            .map(Resource::File);
    };
    let (kind, content) =
        data.split_once(',').ok_or_else(|| malformed("its data URI has no comma"))?;
    let content = std::borrow::Cow::from(percent_decode_str(content));
    if !kind.ends_with(";base64") {
        return Ok(Resource::Bytes(content.into_owned()));
    }
    BASE64
        .decode(content)
        .map(Resource::Bytes)
        .map_err(|cause| malformed(format!("its base64 is damaged: {cause}")))
}

pub(super) struct Buffers<'a> {
    pub document: &'a Document,
    /// A buffer that cannot be had is an error only once it is used: meshopt's fallbacks never are.
    stored: Vec<Result<(Vec<u8>, Range<usize>)>>,
    /// For each view that is compressed, its bytes once they have been needed.
    decompressed: Vec<OnceLock<Result<Vec<u8>>>>,
}

impl<'a> Buffers<'a> {
    pub fn read(
        document: &'a Document,
        mut binary: Option<BinaryChunk>,
        report: &mut Report,
    ) -> Self {
        let mut read = |uri: Option<&str>| {
            let Some(uri) = uri else {
                return binary
                    .take()
                    .ok_or_else(|| malformed("it has no `uri`, and is not a GLB's own"));
            };
            let bytes = match resolve(document, uri)? {
                Resource::Bytes(bytes) => bytes,
                Resource::File(path) => files::read(report.files.push_mut(path))?,
            };
            let all = 0..bytes.len();
            Ok((bytes, all))
        };
        let stored = document.root.buffers.iter().enumerate().map(|(index, buffer)| {
            read(buffer.uri.as_deref()).map_err(|error| document.blame("buffers", index, error))
        });
        let decompressed = document.root.buffer_views.iter().map(|_| OnceLock::new()).collect();
        Self { document, stored: stored.collect(), decompressed }
    }

    /// The bytes of a buffer view, and the distance between its elements if it gives one.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>)> {
        self.document.within(("bufferViews", &self.document.root.buffer_views), index, |view| {
            let Some(packed) = &view.extensions.meshopt else {
                return Ok((
                    self.slice(view.buffer, view.byte_offset, view.byte_length)?,
                    view.byte_stride,
                ));
            };
            let bytes = self.decompressed[index].get_or_init(|| {
                meshopt::decode(
                    self.slice(packed.buffer, packed.byte_offset, packed.byte_length)?,
                    packed,
                )
            });
            Ok((bytes.as_deref().map_err(Clone::clone)?, view.byte_stride))
        })
    }

    fn slice(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let (bytes, range) =
            element("buffers", &self.stored, buffer)?.as_ref().map_err(Clone::clone)?;
        bytes[range.clone()].get(offset..offset.saturating_add(length)).ok_or_else(|| {
            let uri = self.document.root.buffers[buffer]
                .uri
                .as_deref()
                .filter(|uri| !uri.starts_with("data:"));
            let name = uri.map_or_else(|| format!("buffers[{buffer}]"), crate::report::quoted);
            let has = range.len();
            malformed(format!(
                "it needs {length} bytes from byte {offset} of {name}, which is cut short at {has}"
            ))
        })
    }
}
