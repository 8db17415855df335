//! A `.gltf` or `.glb` file: its JSON, and where in it each thing stands.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use scene_core::{Error, Place, Result, Source};
use serde_json::value::RawValue;

use super::json;
use super::schema::Root;
use crate::files;
use crate::limits::DOCUMENT_BYTES;
use crate::report::{about, malformed, no_such, quoted, unsupported};

pub(super) struct Document {
    pub path: PathBuf,
    pub root: Root,
    /// The JSON, for pointing at errors. It is not kept for a `.glb`, which has no lines to show.
    text: Option<(Source, Spans)>,
}

/// The byte range of each element of each top-level list.
type Spans = HashMap<String, Vec<Range<usize>>>;

/// The bytes of a GLB file, and which of them are its first buffer.
pub(super) type BinaryChunk = (Vec<u8>, Range<usize>);

impl Document {
    /// The content tells which form the file has, whatever its extension.
    pub fn read(path: &Path) -> Result<(Self, Option<BinaryChunk>)> {
        let bytes = files::read(path)?;
        let is_binary = bytes.starts_with(b"glTF");
        let (json, buffer) = if is_binary { chunks(&bytes)? } else { (0..bytes.len(), None) };
        DOCUMENT_BYTES.check(json.len())?;
        let source = files::source(path, &bytes[json], None)?;
        let binary = buffer.map(|range| (bytes, range));
        // Some writers pad the JSON with zeros.
        let text = source.text().trim_end_matches('\0');
        let syntax = |cause| {
            if is_binary {
                malformed(format!("its JSON: {cause}"))
            } else {
                placed(&source, &cause)
            }
        };

        let members: HashMap<String, &RawValue> = serde_json::from_str(text).map_err(syntax)?;
        check_version(members.get("asset").copied())?;
        let root = serde_json::from_str(text).or_else(|cause| json::tidied(text, cause));
        let spans = |list: &RawValue| {
            let start = |element: &RawValue| element.get().as_ptr().addr() - text.as_ptr().addr();
            let elements: Vec<&RawValue> = serde_json::from_str(list.get()).unwrap_or_default();
            elements
                .iter()
                .map(|element| start(element)..start(element) + element.get().len())
                .collect()
        };
        let lists = members.into_iter().map(|(name, list)| (name, spans(list)));
        let text = (!is_binary).then(|| (source.clone(), lists.collect()));
        let mut document = Self { path: path.to_owned(), root: Root::default(), text };
        document.root = root.map_err(|fault| match fault {
            json::Fault::InText(cause) => syntax(cause),
            json::Fault::InElement(list, index, cause) => {
                document.blame(&list, index, malformed(cause.to_string()))
            }
        })?;
        document.root.materials.iter_mut().for_each(json::make_whole);
        Ok((document, binary))
    }

    /// Where element `index` of the top-level `list` is written.
    pub fn place(&self, list: &str, index: usize) -> Option<Place> {
        let (source, lists) = self.text.as_ref()?;
        Some(source.place(lists.get(list)?.get(index)?.clone()))
    }

    /// Says that `error` is about element `index` of `list`, unless it has a nearer place.
    pub fn blame(&self, list: &str, index: usize, error: Error) -> Error {
        about(format_args!("{list}[{index}]"), error).with_place(self.place(list, index))
    }

    /// Runs `work` on element `index` of `list`, and blames that element for any failure.
    pub fn within<'a, T, Made>(
        &self,
        (list, elements): (&str, &'a [T]),
        index: usize,
        work: impl FnOnce(&'a T) -> Result<Made>,
    ) -> Result<Made> {
        work(element(list, elements, index)?).map_err(|error| self.blame(list, index, error))
    }
}

pub(super) fn element<'a, T>(list: &str, elements: &'a [T], index: usize) -> Result<&'a T> {
    let count = elements.len();
    elements.get(index).ok_or_else(|| {
        malformed(format!("index {index} is out of range: there are {count} {list}"))
    })
}

/// The index of what the user `wanted`, by name or else by number from 0.
pub(super) fn choose<'a>(
    what: &str,
    wanted: &str,
    names: impl Iterator<Item = &'a Option<String>>,
) -> Result<usize> {
    let label =
        |(index, name): (usize, &Option<String>)| name.clone().unwrap_or_else(|| index.to_string());
    let labels: Vec<_> = names.enumerate().map(label).collect();
    let by_number = || wanted.parse().ok().filter(|&number| number < labels.len());
    let found = labels.iter().position(|label| label == wanted).or_else(by_number);
    found.ok_or_else(|| no_such(what, wanted, labels))
}

fn placed(source: &Source, cause: &serde_json::Error) -> Error {
    let lines = source.text().split_inclusive('\n').take(cause.line().saturating_sub(1));
    let at = lines.map(str::len).sum::<usize>() + cause.column().saturating_sub(1);
    let told = cause.to_string();
    let what = told.rsplit_once(" at line ").map_or(told.as_str(), |(what, _)| what);
    let what = if cause.is_eof() {
        "the file is cut short"
    } else {
        &what[..what.floor_char_boundary(300)]
    };
    malformed(what).with_place(source.place(at..at + 1))
}

fn check_version(asset: Option<&RawValue>) -> Result<()> {
    let asset: serde_json::Value =
        asset.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default();
    if let Some(least) = asset["minVersion"].as_str().filter(|&least| least != "2.0") {
        return Err(wrong_version(&quoted(least)));
    }
    match asset["version"].as_str() {
        Some(version) if version.split('.').next() == Some("2") => Ok(()),
        Some(version) => Err(wrong_version(&quoted(version))),
        None => Err(malformed("not a glTF file: it has no `asset.version`")),
    }
}

fn wrong_version(version: &str) -> Error {
    unsupported(format!("glTF version {version} is not supported"))
        .with_help("export the model as glTF 2.0")
}

/// Where the JSON and the buffer of a GLB file are.
fn chunks(bytes: &[u8]) -> Result<(Range<usize>, Option<Range<usize>>)> {
    let cut_short = || malformed("the file is cut short");
    let word =
        |at: usize| -> Result<usize> {
            Ok(u32::from_le_bytes(
                *bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)?,
            ) as usize)
        };
    if word(4)? != 2 {
        return Err(wrong_version(&word(4)?.to_string()));
    }
    let (length, mut at, mut json, mut buffer) = (word(8)?, 12, None, None);
    if length > bytes.len() {
        return Err(malformed(format!(
            "the file is cut short: it has {} of {length} bytes",
            bytes.len()
        )));
    }
    while at + 8 <= length {
        let content = at + 8..(at + 8).saturating_add(word(at)?);
        if content.end > bytes.len() {
            return Err(cut_short());
        }
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(content.clone())),
            b"BIN\0" => buffer = buffer.or(Some(content.clone())),
            _ => {}
        }
        at = content.end;
    }
    Ok((json.ok_or_else(|| malformed("it has no JSON chunk"))?, buffer))
}
