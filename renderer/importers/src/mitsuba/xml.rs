//! The elements of a Mitsuba scene, with its includes read and its `$names` filled in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::{BytesStart, Event};
use scene_core::{Error, ErrorKind, Place, Result, Source};

use crate::limits::{DOCUMENT_BYTES, INCLUDES, SUBSTITUTED_BYTES, XML_DEPTH, XML_ELEMENTS};
use crate::report::{Report, malformed, no_such, quoted};
use crate::{files, search};

pub(super) struct Element {
    pub tag: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub place: Place,
}

impl Element {
    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == attribute).map(|(_, value)| value.as_str())
    }

    pub fn need(&self, attribute: &str) -> Result<&str> {
        self.get(attribute).ok_or_else(|| self.error(format!("<{}> needs `{attribute}`", self.tag)))
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        malformed(message).with_place(self.place.clone())
    }
}

/// Where files are looked for: the scene's `<path>`s, then its own folder.
pub(super) struct Folders(Vec<PathBuf>);

impl Folders {
    /// Last of all, it looks beside the file that asks.
    pub fn find(&self, name: &str, asked_at: &Place) -> Result<PathBuf> {
        let beside = || search::find(files::folder_of(asked_at.source().path()), name);
        let found = self.0.iter().find_map(|folder| search::find(folder, name).ok());
        found.map_or_else(beside, Ok).map_err(|error| error.with_place(asked_at.clone()))
    }
}

/// The root element. `defines` take the place of the file's `<default>`s.
pub(super) fn read(
    path: &Path,
    defines: &[(String, String)],
    report: &mut Report,
) -> Result<(Element, Folders)> {
    let mut reader = Reader {
        names: defines.iter().map(|(name, value)| (name.clone(), (value.clone(), false))).collect(),
        folders: Folders(vec![files::folder_of(path).to_owned()]),
        open: Vec::new(),
        used: Used::default(),
        report,
    };
    let root = reader.document(path, 0)?;
    let known = || reader.names.iter().filter(|(_, (_, is_known))| *is_known);
    match defines.iter().find(|(name, _)| !known().any(|(known, _)| known == name)) {
        Some((name, _)) => Err(no_such("parameter", name, known().map(|(name, _)| name.clone()))),
        None => Ok((root, reader.folders)),
    }
}

/// The `encoding` of the XML declaration, unless it is UTF-8.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(bytes).read_event() else {
        return None;
    };
    // A declaration that can be read byte by byte is not in UTF-16, whatever it says.
    let named = Encoding::for_label(declaration.encoding()?.ok()?.as_bytes())?.output_encoding();
    (named != UTF_8).then_some(named)
}

/// How much of each limit is used up.
#[derive(Default)]
struct Used {
    includes: usize,
    bytes: usize,
    elements: usize,
    substituted: usize,
}

struct Reader<'a> {
    /// Each `$name`'s value, and whether the scene has mentioned it.
    names: BTreeMap<String, (String, bool)>,
    folders: Folders,
    /// The files that are being read, outermost first.
    open: Vec<PathBuf>,
    used: Used,
    report: &'a mut Report,
}

impl Reader<'_> {
    fn document(&mut self, path: &Path, depth: usize) -> Result<Element> {
        let bytes = files::read_all(path, files::open(path, DOCUMENT_BYTES)?)?;
        let source = files::source(path, &bytes, declared_encoding(&bytes))?;
        drop(bytes);
        let identity = files::enter(path, &self.open)?;
        self.used.bytes += source.text().len();
        DOCUMENT_BYTES.check(self.used.bytes)?;
        self.report.files.push(path.to_owned());
        self.open.push(identity);
        let mut xml = quick_xml::Reader::from_str(source.text());
        let mut roots = self.children(&source, &mut xml, None, depth)?.into_iter();
        self.open.pop();
        match (roots.next(), roots.next()) {
            (Some(root), None) => Ok(root),
            (_, Some(second)) => Err(second.error("a file has only one outermost element")),
            _ => Err(malformed("expected a <scene>").with_place(source.place(0..1))),
        }
    }

    /// The elements up to the end of `parent`, or of the file.
    fn children(
        &mut self,
        source: &Source,
        xml: &mut quick_xml::Reader<&[u8]>,
        parent: Option<&Element>,
        depth: usize,
    ) -> Result<Vec<Element>> {
        let mut children = Vec::new();
        loop {
            let start = xml.buffer_position() as usize;
            let event = xml.read_event().map_err(|cause| {
                let at = xml.error_position() as usize;
                let cause = std::error::Error::source(&cause).unwrap_or(&cause);
                malformed(cause.to_string()).with_place(source.place(at..at + 1))
            })?;
            let (tag, has_children) = match (event, parent) {
                (Event::Start(tag), _) => (tag, true),
                (Event::Empty(tag), _) => (tag, false),
                (Event::Eof, Some(Element { tag, place, .. })) => {
                    let message = format!("<{tag}> is never closed: the file may be cut short");
                    return Err(malformed(message).with_place(place.clone()));
                }
                (Event::End(_) | Event::Eof, _) => return Ok(children),
                _ => continue,
            };
            let place = source.place(start..xml.buffer_position() as usize);
            let placed = |error: Error| error.with_place(place.clone());
            XML_DEPTH.check(depth + 1).map_err(placed)?;
            let mut element = self.element(&tag, &place).map_err(placed)?;
            if has_children {
                element.children = self.children(source, xml, Some(&element), depth + 1)?;
            }
            self.run_directive(element, depth + 1, &mut children).map_err(placed)?;
        }
    }

    fn element(&mut self, tag: &BytesStart, place: &Place) -> Result<Element> {
        self.used.elements += 1;
        XML_ELEMENTS.check(self.used.elements)?;

        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|cause| malformed(cause.to_string()))?;

            let value = quick_xml::escape::unescape(&attribute.value)
                .map_err(|e| malformed(e.to_string()))?;
            attributes.push((attribute.key.as_ref().to_owned(), self.substitute(&value)?));
        }
        let tag = tag.name().as_ref().to_lowercase();
        Ok(Element { tag, attributes, children: Vec::new(), place: place.clone() })
    }

    /// Acts on an element that steers the reading, or else adds it to its `siblings`.
    fn run_directive(
        &mut self,
        element: Element,
        depth: usize,
        siblings: &mut Vec<Element>,
    ) -> Result<()> {
        match element.tag.as_str() {
            "default" => {
                let (name, value) = (element.need("name")?, element.need("value")?);
                self.report.named.extend(self.folders.find(value, &element.place));
                self.names.entry(name.to_owned()).or_insert_with(|| (value.to_owned(), true)).1 =
                    true;
            }
            "path" => {
                let folder = files::folder_of(element.place.source().path());
                let path = element.need("value")?.replace('\\', "/");
                self.folders.0.insert(0, folder.join(path.trim_start_matches("//")));
            }
            "include" => {
                self.used.includes += 1;
                INCLUDES.check(self.used.includes)?;
                let path = self.folders.find(element.need("filename")?, &element.place)?;
                match self.document(&path, depth)? {
                    root if root.tag == "scene" => siblings.extend(root.children),
                    root => siblings.push(root),
                }
            }
            _ => siblings.push(element),
        }
        Ok(())
    }

    /// Fills in each `$name`. Of names that start alike the longest counts.
    fn substitute(&mut self, text: &str) -> Result<String> {
        let mut pieces = text.split('$');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            if filled.ends_with('\\') {
                filled.pop();
                filled.extend(["$", piece]);
                continue;
            }
            let fitting = self.names.iter_mut().rfind(|(name, _)| piece.starts_with(name.as_str()));
            let Some((name, (value, is_known))) = fitting else {
                let name = piece.split(|c: char| !c.is_alphanumeric() && c != '_').next();
                let message =
                    format!("{} has no value", quoted(format!("${}", name.unwrap_or(piece))));
                return Err(Error::new(ErrorKind::UnknownName, message).with_help(
                    "give it one with a <default> above this line, or with -D NAME=VALUE",
                ));
            };
            *is_known = true;
            self.used.substituted += value.len();
            SUBSTITUTED_BYTES.check(self.used.substituted)?;
            filled.extend([value.as_str(), &piece[name.len()..]]);
        }
        Ok(filled)
    }
}
