//! The rows of a PLY file, the same in each encoding.

use scene_core::{Error, Result};

use super::header::Element;
use crate::lines::Lines;
use crate::report::{about, malformed};
use crate::scalar::Scalar;

/// The numbers of one row.
#[derive(Default)]
pub(super) struct Row {
    numbers: Vec<f64>,
    /// Where each property's numbers start, and where the last one's end.
    starts: Vec<usize>,
}

impl Row {
    #[inline]
    pub fn float(&self, property: usize) -> f32 {
        self.double(property) as f32
    }

    #[inline]
    pub fn double(&self, property: usize) -> f64 {
        self.numbers[self.starts[property]]
    }

    #[inline]
    pub fn list(&self, property: usize) -> &[f64] {
        &self.numbers[self.starts[property]..self.starts[property + 1]]
    }

    #[inline(always)]
    fn fill(
        &mut self,
        element: &Element,
        mut next: impl FnMut(Scalar) -> Result<f64>,
    ) -> Result<()> {
        self.numbers.clear();
        self.starts.clear();
        self.starts.push(0);
        for property in &element.properties {
            let length = property.length.map_or(Ok(1.0), &mut next)?;
            if f64::from(length as u32) != length {
                return Err(malformed(format!("{length} is not the length of a list")));
            }
            for _ in 0..length as u32 {
                self.numbers.push(next(property.value)?);
            }
            self.starts.push(self.numbers.len());
        }
        Ok(())
    }
}

/// What follows the header.
pub(super) enum Body<'a> {
    Text(Lines<&'a [u8]>),
    LittleEndian(&'a [u8]),
    BigEndian(&'a [u8]),
}

impl Body<'_> {
    /// Reads all rows of `element`. An error from `visit` is given the row's place.
    pub fn read(&mut self, element: &Element, visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        match self {
            _ if element.properties.is_empty() => Ok(()),
            Self::Text(lines) => read_text(lines, element, visit),
            Self::LittleEndian(bytes) => read_binary::<false>(bytes, element, visit),
            Self::BigEndian(bytes) => read_binary::<true>(bytes, element, visit),
        }
    }
}

fn read_binary<const BIG_ENDIAN: bool>(
    bytes: &mut &[u8],
    element: &Element,
    mut visit: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let mut row = Row::default();
    for index in 0..element.count {
        let filled = row.fill(element, |scalar| {
            let number = scalar.read::<BIG_ENDIAN>(bytes).ok_or_else(cut_short)?;
            *bytes = &bytes[scalar.size()..];
            Ok(number)
        });
        filled.and_then(|()| visit(&row)).map_err(|error| in_row(element, index, error))?;
    }
    Ok(())
}

fn read_text(
    lines: &mut Lines<&[u8]>,
    element: &Element,
    mut visit: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let mut row = Row::default();
    for index in 0..element.count {
        let mut line = lines.next()?.ok_or_else(|| in_row(element, index, cut_short()))?;
        let miscount = |which| format!("{which} numbers than the header gives a {}", element.name);
        let filled = row.fill(element, |_| {
            let word = line.word().ok_or_else(|| line.error(miscount("fewer")))?;
            fast_float2::parse(word).map_err(|_| line.not_a_number(word))
        });
        if filled.is_ok() && line.word().is_some() {
            return Err(line.error(miscount("more")));
        }
        filled.and_then(|()| visit(&row)).map_err(|error| error.with_place(line.place()))?;
    }
    Ok(())
}

fn cut_short() -> Error {
    malformed("the file is cut short")
}

fn in_row(element: &Element, index: usize, error: Error) -> Error {
    about(format_args!("{} {} of {}", element.name, index + 1, element.count), error)
}
