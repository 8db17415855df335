//! The lists that the corners of an OBJ file's faces point into.

use std::path::Path;

use scene_core::glam::DVec3;
use scene_core::{Color, Result, Vec2, Vec3};

use crate::limits::MESH_ELEMENTS;
use crate::lines::{self, Line};

#[derive(Default)]
pub(super) struct Points {
    /// Map coordinates have more digits than a float.
    pub positions: Vec<DVec3>,
    pub colors: Vec<Color>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
}

/// Reads the `v`, `vt` and `vn` statements alone.
pub(super) fn read(path: &Path) -> Result<Points> {
    let (mut points, mut lines) = (Points::default(), lines::of_file(path)?);
    while let Some(mut line) = lines.next_joined()? {
        points.statement(&mut line).map_err(|error| error.with_place(line.place()))?;
    }
    Ok(points)
}

impl Points {
    fn statement(&mut self, line: &mut Line) -> Result<()> {
        match line.word() {
            Some(b"v") => self.position(line)?,
            Some(b"vt") => {
                let [u] = doubles(line)?;
                self.uvs.push(Vec2::new(u as f32, line.float()?.unwrap_or(0.0)));
            }
            Some(b"vn") => {
                // Exporters write `nan` or `-1.#IND` for a face of no area. These are mended later.
                let mut component = || match line.word() {
                    Some(word) => match fast_float2::parse(word) {
                        Err(_) if word.contains(&b',') => Err(line.not_a_number(word)),
                        number => Ok(number.unwrap_or(f32::NAN)),
                    },
                    None => Err(line.error("expected 3 numbers")),
                };
                self.normals.push(Vec3::new(component()?, component()?, component()?));
            }
            _ => {}
        }
        Ok(())
    }

    fn position(&mut self, line: &mut Line) -> Result<()> {
        let position = DVec3::from(doubles(line)?);
        // A lone fourth number is a weight for rational surfaces, and means nothing to a polygon.
        if let (Some(r), Some(g)) = (line.float()?, line.float()?) {
            let b = line.float()?.ok_or_else(|| line.error("a vertex has 3, 4, 6 or 7 numbers"))?;
            self.colors.resize(self.positions.len(), Color::grey(f32::NAN));
            self.colors.push(Color::new(r, g, b));
        }
        self.positions.push(position);
        MESH_ELEMENTS.check(self.positions.len())
    }
}

fn doubles<const N: usize>(line: &mut Line) -> Result<[f64; N]> {
    let mut numbers = [0.0; N];
    for number in &mut numbers {
        *number =
            line.double()?.ok_or_else(|| line.error(format!("expected {N} or more numbers")))?;
    }
    Ok(numbers)
}
