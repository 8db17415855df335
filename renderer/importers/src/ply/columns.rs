//! Finds an element's properties by their usual names, and reads colours from them.

use scene_core::{Color, Result};

use super::header::Element;
use super::rows::Row;
use crate::mesh::{are_bytes, decode_colors};
use crate::report::malformed;

pub(super) const COLOR: [&[&str]; 3] = [
    &["red", "r", "diffuse_red", "color_0"],
    &["green", "g", "diffuse_green", "color_1"],
    &["blue", "b", "diffuse_blue", "color_2"],
];

pub(super) fn columns<const N: usize>(
    element: &Element,
    names: [&[&str]; N],
) -> Option<[usize; N]> {
    names
        .map(|names| element.find(names, false))
        .into_iter()
        .collect::<Option<Vec<_>>>()?
        .try_into()
        .ok()
}

pub(super) fn finite<const N: usize>(numbers: [f32; N]) -> Result<[f32; N]> {
    match numbers.iter().find(|number| !number.is_finite()) {
        Some(number) => Err(malformed(format!("expected a finite number, found {number}"))),
        None => Ok(numbers),
    }
}

pub(super) fn color_in(row: &Row, columns: [usize; 3]) -> Result<Color> {
    finite(columns.map(|column| row.float(column))).map(|[r, g, b]| Color::new(r, g, b))
}

/// Whole numbers are sRGB, and fractions are linear already.
pub(super) fn make_linear(colors: &mut [Color], element: &Element, columns: Option<[usize; 3]>) {
    let white = columns.and_then(|[red, ..]| element.properties[red].value.unit());
    if let Some(white) = white.or_else(|| are_bytes(colors).then_some(255.0)) {
        decode_colors(colors, white);
    }
}
