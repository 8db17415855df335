//! The statements of an OBJ file, read in one pass that keeps none of its text.

use std::collections::HashMap;
use std::path::Path;

use scene_core::{Color, Point, Result, Vec2, Vec3};

use crate::limits::MESH_ELEMENTS;
use crate::lines::{self, Line, Mark};
use crate::mesh::Polygons;
use crate::report::{Report, malformed, quoted};

/// No index.
pub(super) const NONE: u32 = u32::MAX;
/// In [`Vertex::normal`], marks a smoothing group's number.
pub(super) const GROUP: u32 = 1 << 31;

const LISTS: [&str; 3] = ["positions", "texture coordinates", "normals"];

/// What a corner of a face is made of.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Vertex {
    pub position: u32,
    pub uv: u32,
    /// An index, a [`GROUP`], or [`NONE`] on a flat face.
    pub normal: u32,
}

/// Triangles in a row that share an object and a material.
#[derive(Clone, Default)]
pub(super) struct Run {
    pub first: usize,
    pub object: String,
    pub material: Option<(String, Mark)>,
}

#[derive(Default)]
pub(super) struct Statements {
    pub positions: Vec<Point>,
    pub colors: Vec<Color>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    pub vertices: Vec<Vertex>,
    /// Indices into `vertices`.
    pub polygons: Polygons,
    pub runs: Vec<Run>,
    /// What follows each `mtllib`.
    pub libraries: Vec<(String, Mark)>,
}

pub(super) fn read(path: &Path, report: &mut Report) -> Result<Statements> {
    let mut reader = Reader { group: NONE, ..Reader::default() };
    reader.found.runs.push(Run::default());
    let mut lines = lines::of_file(path)?;
    while let Some(mut line) = lines.next_joined()? {
        reader.statement(&mut line, report).map_err(|error| error.with_place(line.place()))?;
    }
    let counts = reader.counts();
    for (list, furthest) in reader.furthest.iter().enumerate() {
        if let Some((index, mark)) = furthest.as_ref().filter(|(index, _)| *index > counts[list]) {
            return Err(out_of_range(index, counts[list], list).with_place(mark.place(path)));
        }
    }
    Ok(reader.found)
}

fn out_of_range(index: impl std::fmt::Display, count: usize, list: usize) -> scene_core::Error {
    malformed(format!("index {index} is out of range: there are {count} {}", LISTS[list]))
}

#[derive(Default)]
struct Reader {
    found: Statements,
    group: u32,
    groups: HashMap<Vec<u8>, u32>,
    /// The latest vertex at each position.
    latest: Vec<u32>,
    /// For each vertex, the one before it at the same position.
    earlier: Vec<u32>,
    /// For each list, the greatest index that pointed past what had been read by then.
    furthest: [Option<(usize, Mark)>; 3],
    corners: Vec<u32>,
}

impl Reader {
    fn counts(&self) -> [usize; 3] {
        [self.found.positions.len(), self.found.uvs.len(), self.found.normals.len()]
    }

    fn statement(&mut self, line: &mut Line, report: &mut Report) -> Result<()> {
        let Some(keyword) = line.word() else { return Ok(()) };
        match keyword {
            b"v" => self.position(line)?,
            b"vt" => {
                let [u] = floats(line)?;
                self.found.uvs.push(Vec2::new(u, line.float()?.unwrap_or(0.0)));
            }
            b"vn" => {
                // Exporters write `nan` or `-1.#IND` for a face of no area. These are mended later.
                let mut component = || match line.word() {
                    Some(word) if !word.contains(&b',') => {
                        Ok(fast_float2::parse(word).unwrap_or(f32::NAN))
                    }
                    Some(word) => Err(line.not_a_number(word)),
                    None => Err(line.error("expected 3 numbers")),
                };
                self.found.normals.push(Vec3::new(component()?, component()?, component()?));
            }
            b"f" | b"fo" => self.face(line, report)?,
            b"s" => {
                self.group = match line.word() {
                    None | Some(b"off" | b"0" | b"null") => NONE,
                    Some(name) => {
                        let next = GROUP | self.groups.len() as u32;
                        *self.groups.entry(name.to_vec()).or_insert(next)
                    }
                }
            }
            b"o" => self.new_run().object = line.name(),
            b"usemtl" => self.new_run().material = Some((line.name(), line.mark())),
            b"mtllib" => self.found.libraries.push((line.name(), line.mark())),
            b"g" | b"mg" | b"vp" => {}
            b"l" | b"p" => report.warn("lines and points are not rendered", || line.place()),
            _ => report.warn(format!("{} is not supported", quoted(keyword)), || line.place()),
        }
        Ok(())
    }

    fn new_run(&mut self) -> &mut Run {
        let (runs, first) = (&mut self.found.runs, self.found.polygons.triangles());
        let last = runs.len() - 1;
        if runs[last].first == first {
            return &mut runs[last];
        }
        runs.push_mut(Run { first, ..runs[last].clone() })
    }

    fn position(&mut self, line: &mut Line) -> Result<()> {
        let Statements { positions, colors, .. } = &mut self.found;
        let [x, y, z] = floats(line)?;
        // A lone fourth number is a weight for rational surfaces, and means nothing to a polygon.
        if let (Some(r), Some(g)) = (line.float()?, line.float()?) {
            let b = line.float()?.ok_or_else(|| line.error("a vertex has 3, 4, 6 or 7 numbers"))?;
            colors.resize(positions.len(), Color::grey(f32::NAN));
            colors.push(Color::new(r, g, b));
        }
        positions.push(Point::new(x, y, z));
        self.latest.push(NONE);
        MESH_ELEMENTS.check(positions.len())
    }

    fn face(&mut self, line: &mut Line, report: &mut Report) -> Result<()> {
        self.corners.clear();
        while let Some(word) = line.word() {
            let mut indices = [NONE, NONE, self.group];
            for (list, digits) in word.splitn(3, |&byte| byte == b'/').enumerate() {
                if list == 0 || !digits.is_empty() {
                    indices[list] = self.index(digits, list, line)?;
                }
            }
            let [position, uv, normal] = indices;
            let vertex = self.weld(Vertex { position, uv, normal });
            self.corners.push(vertex);
        }
        if self.corners.len() < 3 {
            if line.is_cut {
                return Err(line.error("a face needs at least 3 corners"));
            }
            report.warn("faces with fewer than 3 corners are left out", || line.place());
        }
        MESH_ELEMENTS.check(self.found.vertices.len())?;
        self.found.polygons.push(&self.corners)
    }

    /// Turns an index that counts from 1, or back from the end, into one that counts from 0.
    #[inline]
    fn index(&mut self, text: &[u8], list: usize, line: &Line) -> Result<u32> {
        let count = self.counts()[list];
        let digits = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
        let number = digits.iter().try_fold(0usize, |number, &digit| {
            let digit = digit.is_ascii_digit().then(|| usize::from(digit - b'0'))?;
            Some(number.saturating_mul(10).saturating_add(digit))
        });
        match number.filter(|_| !digits.is_empty()) {
            None => Err(line.error(format!("expected an index, found {}", quoted(text)))),
            Some(0) => Err(line.error("index 0 is out of range: indices count from 1")),
            Some(back) if text[0] == b'-' => match count.checked_sub(back) {
                Some(index) => Ok(index as u32),
                None => Err(out_of_range(format_args!("-{back}"), count, list)),
            },
            Some(number) => {
                if number > count {
                    if number as u64 > MESH_ELEMENTS.most {
                        return Err(out_of_range(number, count, list));
                    }
                    if self.furthest[list].as_ref().is_none_or(|(most, _)| number > *most) {
                        self.furthest[list] = Some((number, line.mark()));
                    }
                }
                Ok(number as u32 - 1)
            }
        }
    }

    /// The index of `vertex`, which is added unless it is among the last few at its position.
    /// A duplicate costs only memory, while a full search would be quadratic at the hub of a fan.
    #[inline]
    fn weld(&mut self, vertex: Vertex) -> u32 {
        let (vertices, mut unread) = (&mut self.found.vertices, NONE);
        let latest = self.latest.get_mut(vertex.position as usize).unwrap_or(&mut unread);
        let mut candidate = *latest;
        for _ in 0..8 {
            match vertices.get(candidate as usize) {
                None => break,
                Some(known) if *known == vertex => return candidate,
                Some(_) => candidate = self.earlier[candidate as usize],
            }
        }
        self.earlier.push(std::mem::replace(latest, vertices.len() as u32));
        vertices.push(vertex);
        *latest
    }
}

fn floats<const N: usize>(line: &mut Line) -> Result<[f32; N]> {
    let mut numbers = [0.0; N];
    for number in &mut numbers {
        *number =
            line.float()?.ok_or_else(|| line.error(format!("expected {N} or more numbers")))?;
    }
    Ok(numbers)
}
