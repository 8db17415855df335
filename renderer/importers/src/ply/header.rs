//! The text at the top of a PLY file, which says what the rest holds.

use std::io::BufRead;

use scene_core::Result;

use crate::lines::{Line, Lines, Mark};
use crate::report::{malformed, quoted};
use crate::scalar::Scalar;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The pictures that `comment TextureFile` lines name.
    pub textures: Vec<(String, Mark)>,
}

/// A table: `count` rows of `properties`.
pub(super) struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
    pub mark: Mark,
}

pub(super) struct Property {
    pub name: String,
    pub value: Scalar,
    /// The type of the length, if this is a list.
    pub length: Option<Scalar>,
}

impl Header {
    pub fn read(lines: &mut Lines<impl BufRead>) -> Result<Self> {
        if lines.next()?.is_none_or(|mut line| lowercase_word(&mut line) != "ply") {
            return Err(malformed("not a PLY file: it does not start with `ply`"));
        }
        let (mut encoding, mut elements, mut textures) = (None, Vec::<Element>::new(), Vec::new());
        while let Some(mut line) = lines.next()? {
            match lowercase_word(&mut line).as_str() {
                "format" => encoding = Some(read_encoding(&mut line)?),
                "element" => elements.push(read_element(&mut line)?),
                "property" => match elements.last_mut() {
                    Some(element) => element.properties.push(read_property(&mut line)?),
                    None => return Err(line.error("a property comes before any element")),
                },
                "comment" if lowercase_word(&mut line) == "texturefile" => {
                    textures.push((line.name(), line.mark()));
                }
                "end_header" => {
                    let encoding =
                        encoding.ok_or_else(|| line.error("the header has no `format`"))?;
                    return Ok(Self { encoding, elements, textures });
                }
                // Some writers leave out the word `comment`.
                _ => {}
            }
        }
        Err(malformed("the header has no `end_header`: the file may be cut short"))
    }
}

impl Element {
    /// The first property that has one of `names`, and is a list or not as asked.
    pub fn find(&self, names: &[&str], is_list: bool) -> Option<usize> {
        self.properties.iter().position(|property| {
            property.length.is_some() == is_list && names.contains(&property.name.as_str())
        })
    }

    /// The fewest bytes that all the rows could take.
    pub fn least_bytes(&self, encoding: Encoding) -> usize {
        let size = |property: &Property| match encoding {
            Encoding::Text => 1,
            _ => property.length.unwrap_or(property.value).size(),
        };
        self.count.saturating_mul(self.properties.iter().map(size).sum())
    }
}

fn lowercase_word(line: &mut Line) -> String {
    String::from_utf8_lossy(line.word().unwrap_or_default()).to_lowercase()
}

fn read_encoding(line: &mut Line) -> Result<Encoding> {
    match lowercase_word(line).as_str() {
        "ascii" => Ok(Encoding::Text),
        "binary_little_endian" => Ok(Encoding::LittleEndian),
        "binary_big_endian" => Ok(Encoding::BigEndian),
        _ => Err(line.error("expected `ascii`, `binary_little_endian` or `binary_big_endian`")),
    }
}

fn read_element(line: &mut Line) -> Result<Element> {
    let name = lowercase_word(line);
    let count = lowercase_word(line).parse().map_err(|_| line.error("expected a count of rows"))?;
    Ok(Element { name, count, properties: Vec::new(), mark: line.mark() })
}

fn read_property(line: &mut Line) -> Result<Property> {
    let is_list = lowercase_word(&mut line.clone()) == "list";
    let length = is_list.then(|| line.word()).map(|_| read_type(line)).transpose()?;
    Ok(Property { length, value: read_type(line)?, name: lowercase_word(line) })
}

fn read_type(line: &mut Line) -> Result<Scalar> {
    Ok(match lowercase_word(line).as_str() {
        "char" | "int8" => Scalar::I8,
        "uchar" | "uint8" => Scalar::U8,
        "short" | "int16" => Scalar::I16,
        "ushort" | "uint16" => Scalar::U16,
        "int" | "int32" => Scalar::I32,
        "uint" | "uint32" => Scalar::U32,
        "int64" => Scalar::I64,
        "uint64" => Scalar::U64,
        "float" | "float32" => Scalar::F32,
        "double" | "float64" => Scalar::F64,
        other => return Err(line.error(format!("{} is not a type of number", quoted(other)))),
    })
}
