//! Further values of vertices and faces, by the names that Mitsuba gives them.

use scene_core::geometry::Mesh;
use scene_core::{Array, Color, Result};

use super::columns::{COLOR, color_in, columns, make_linear};
use super::header::Element;
use super::rows::Row;

/// The endings of the properties that make up one attribute. A lone one is a grey.
const ENDINGS: [[&str; 3]; 6] = [
    ["0", "1", "2"],
    ["1", "2", "3"],
    ["x", "y", "z"],
    ["0", "0", "0"],
    ["1", "1", "1"],
    ["x", "x", "x"],
];

struct Attribute {
    name: String,
    columns: [usize; 3],
    values: Vec<Color>,
}

#[derive(Default)]
pub(super) struct Attributes(Vec<Attribute>);

impl Attributes {
    /// Those of `names` that `element` has. `vertex_wear` is the vertices' `wear_0` or `wear_x`,
    /// and `face_tint_color` is the faces' `tint_r`, `tint_g` and `tint_b`.
    pub fn of(element: &Element, names: &[String]) -> Self {
        let ending_in = |stem: &str, endings: [&str; 3]| {
            let [a, b, c] = endings.map(|ending| format!("{stem}_{ending}").to_lowercase());
            columns(element, [&[&a], &[&b], &[&c]])
        };
        let attribute = |name: &String| {
            let stem = name.strip_prefix(&element.name)?.strip_prefix('_')?;
            let as_color = match stem {
                "color" => columns(element, COLOR),
                _ => stem.strip_suffix("_color").and_then(|stem| ending_in(stem, ["r", "g", "b"])),
            };
            let columns =
                as_color.or_else(|| ENDINGS.into_iter().find_map(|it| ending_in(stem, it)))?;
            Some(Attribute { name: name.clone(), columns, values: Vec::new() })
        };
        Self(names.iter().filter_map(attribute).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives the values of `row` to all vertices up to `count` that have none.
    #[inline]
    pub fn fill(&mut self, row: &Row, count: usize) -> Result<()> {
        for Attribute { columns, values, .. } in &mut self.0 {
            values.resize(count, color_in(row, *columns)?);
        }
        Ok(())
    }

    pub fn make_colors_linear(&mut self, element: &Element) {
        for color in self.0.iter_mut().filter(|attribute| attribute.name.ends_with("_color")) {
            make_linear(&mut color.values, element, Some(color.columns));
        }
    }

    pub fn add_to(self, mesh: Mesh) -> Result<Mesh> {
        self.0
            .into_iter()
            .try_fold(mesh, |mesh, it| mesh.with_attribute(&it.name, Array::from(it.values)))
    }
}
