//! The mesh in a PLY file.

use std::path::Path;

use scene_core::geometry::Mesh;
use scene_core::glam::DVec3;
use scene_core::{Array, Color, Point, Result, Vec2, Vec3};

use super::attributes::Attributes;
use super::columns::{COLOR, color_in, columns, finite, make_linear};
use super::header::{Element, Encoding, Header};
use super::rows::{Body, Row};
use crate::limits::MESH_ELEMENTS;
use crate::lines::Lines;
use crate::mesh::{EMPTY_BOX, Polygons, Triangles, far_center, gather, including, regathered};
use crate::report::{in_file, malformed, unsupported};
use crate::{files, text};

const POSITION: [&[&str]; 3] = [&["x"], &["y"], &["z"]];
const NORMAL: [&[&str]; 3] = [&["nx", "normal_x"], &["ny", "normal_y"], &["nz", "normal_z"]];
const UV: [&[&str]; 2] =
    [&["u", "s", "texture_u", "texture_s"], &["v", "t", "texture_v", "texture_t"]];
const CORNERS: &[&str] = &["vertex_indices", "vertex_index"];

/// How a file is to be read.
#[derive(Clone, Copy, Default)]
pub(crate) struct ReadOptions<'a> {
    /// Whether a mesh that has no normals is given some.
    pub smooth: bool,
    /// The point of the file's space that becomes the mesh's origin.
    pub origin: Vec3,
    /// The [`Attributes`] that are wanted.
    pub attributes: &'a [String],
}

pub(crate) fn read(path: &Path, options: ReadOptions) -> Result<Mesh> {
    parse(path, &contents(path)?, options).map_err(|error| in_file(path, error))
}

/// The middle of the vertices, if they are far from the origin. Any fault is left for [`read`].
pub(super) fn far_origin(path: &Path) -> Option<Vec3> {
    let bytes = contents(path).ok()?;
    let (elements, mut body) = begin(path, &bytes).ok()?;
    for element in &elements {
        if element.name != "vertex" {
            body.read(element, |_| Ok(())).ok()?;
            continue;
        }
        let (position, mut bounds) = (columns(element, POSITION)?, EMPTY_BOX);
        // A box that is near the origin stays so as it grows, so an error stops the reading after a
        // few rows of most files.
        let grow = |row: &Row| {
            bounds = including(bounds, position.map(|column| row.double(column)).into());
            far_center(bounds).map(drop).ok_or_else(|| malformed("it is near the origin"))
        };
        return body.read(element, grow).ok().and(far_center(bounds));
    }
    None
}

fn contents(path: &Path) -> Result<Vec<u8>> {
    let bytes = files::read(path)?;
    if bytes.starts_with(b"ply") {
        Ok(bytes)
    } else {
        files::read_all(path, text::without_bom(&bytes[..]))
    }
}

/// The tables that the header lists, and their rows.
fn begin<'a>(path: &Path, bytes: &'a [u8]) -> Result<(Vec<Element>, Body<'a>)> {
    let mut lines = Lines::new(path, bytes);
    let Header { encoding, elements, .. } = Header::read(&mut lines)?;
    let (ending, &(mut rest)) = lines.rest();
    // Where lines end in CR alone, an LF here is the first byte of data.
    if ending == Some(b'\r') && bytes[..bytes.len() - rest.len()].contains(&b'\n') {
        rest = rest.strip_prefix(b"\n").unwrap_or(rest);
    }
    let mut room = rest.len();
    for element in &elements {
        room = room.checked_sub(element.least_bytes(encoding)).ok_or_else(|| {
            let Element { count, name, mark, .. } = element;
            malformed(format!("the file is too short to hold {count} of `{name}`"))
                .with_place(mark.place(path))
        })?;
    }
    let body = match encoding {
        Encoding::Text => Body::Text(lines),
        Encoding::LittleEndian => Body::LittleEndian(rest),
        Encoding::BigEndian => Body::BigEndian(rest),
    };
    Ok((elements, body))
}

fn parse(path: &Path, bytes: &[u8], options: ReadOptions) -> Result<Mesh> {
    let (elements, mut body) = begin(path, bytes)?;
    let mut attributes = Attributes::default();
    let first_vertices = elements.iter().position(|element| element.name == "vertex");
    let vertices = first_vertices.map_or(0, |index| elements[index].count);
    MESH_ELEMENTS.check(vertices)?;
    let (mut mesh, mut faces) = (Triangles::default(), Faces { vertices, ..Faces::default() });
    for (index, element) in elements.iter().enumerate() {
        let lacks = |what| {
            malformed(format!("`{}` has no {what}", element.name))
                .with_place(element.mark.place(path))
        };
        let corners = || element.find(CORNERS, true).ok_or_else(|| lacks("list `vertex_indices`"));
        match element.name.as_str() {
            _ if element.count == 0 => {}
            _ if Some(index) == first_vertices => {
                let position =
                    columns(element, POSITION).ok_or_else(|| lacks("`x`, `y` and `z`"))?;
                attributes = Attributes::of(element, options.attributes);
                mesh =
                    read_vertices(&mut body, element, position, options.origin, &mut attributes)?;
            }
            "face" => {
                faces.attributes = Attributes::of(element, options.attributes);
                faces.read_polygons(&mut body, element, corners()?)?
            }
            "tristrips" => faces.read_strips(&mut body, element, corners()?)?,
            _ => body.read(element, |_| Ok(()))?,
        }
    }
    if faces.polygons.triangles() == 0 {
        return Err(match vertices {
            0 => unsupported("it has no vertices and no faces, so there is nothing to render"),
            _ => unsupported(format!("it has {vertices} points but no faces"))
                .with_help("point clouds are not rendered: build a mesh from the points first"),
        });
    }
    faces.finish(mesh, attributes, options.smooth)
}

fn read_vertices(
    body: &mut Body,
    element: &Element,
    position: [usize; 3],
    origin: Vec3,
    attributes: &mut Attributes,
) -> Result<Triangles> {
    let (normal, uv, color) =
        (columns(element, NORMAL), columns(element, UV), columns(element, COLOR));
    let mut mesh = Triangles::default();
    // `begin` has checked the count against the size of the file.
    mesh.positions.reserve(element.count);
    mesh.normals.reserve(normal.map_or(0, |_| element.count));
    mesh.uvs.reserve(uv.map_or(0, |_| element.count));
    body.read(element, |row| {
        let float = |column| row.float(column);
        let position = DVec3::from(position.map(|column| row.double(column))) - origin.as_dvec3();
        mesh.positions.push(Point::from(finite(position.as_vec3().to_array())?));
        mesh.normals.extend(normal.map(|normal| Vec3::from(normal.map(float))));
        mesh.uvs.extend(uv.map(|uv| finite(uv.map(float))).transpose()?.map(Vec2::from));
        mesh.colors.extend(color.map(|color| color_in(row, color)).transpose()?);
        attributes.fill(row, mesh.positions.len())
    })?;
    attributes.make_colors_linear(element);
    make_linear(&mut mesh.colors, element, color);
    Ok(mesh)
}

#[derive(Default)]
struct Faces {
    vertices: usize,
    polygons: Polygons,
    /// Where faces have UVs or colours of their own, each corner is a vertex, copied from this one.
    sources: Vec<u32>,
    uvs: Vec<Vec2>,
    colors: Vec<Color>,
    attributes: Attributes,
}

impl Faces {
    #[inline]
    fn vertex(&self, index: f64) -> Result<u32> {
        if f64::from(index as u32) == index && (index as usize) < self.vertices {
            return Ok(index as u32);
        }
        let count = self.vertices;
        Err(malformed(format!("index {index} is out of range: there are {count} vertices")))
    }

    fn check_first(&self) -> Result<()> {
        match self.polygons.triangles() {
            0 => Ok(()),
            _ => Err(unsupported("it has more than one table of faces")),
        }
    }

    fn read_polygons(&mut self, body: &mut Body, element: &Element, list: usize) -> Result<()> {
        self.check_first()?;
        let (uvs, color) = (element.find(&["texcoord"], true), columns(element, COLOR));
        let mut corners = Vec::new();
        body.read(element, |row| {
            corners.clear();
            for &index in row.list(list) {
                corners.push(self.vertex(index)?);
            }
            if uvs.is_some() || color.is_some() || !self.attributes.is_empty() {
                let first = self.sources.len();
                MESH_ELEMENTS.check(first)?;
                self.sources.append(&mut corners);
                corners.extend(first as u32..self.sources.len() as u32);
            }
            if let Some(uvs) = uvs {
                // A face with no texture has an empty list.
                for uv in row.list(uvs).as_chunks::<2>().0 {
                    self.uvs.push(finite(uv.map(|number| number as f32))?.into());
                }
                self.uvs.resize(self.sources.len(), Vec2::ZERO);
            }
            if let Some(color) = color {
                self.colors.resize(self.sources.len(), color_in(row, color)?);
            }
            self.attributes.fill(row, self.sources.len())?;
            self.polygons.push(&corners)
        })?;
        self.attributes.make_colors_linear(element);
        make_linear(&mut self.colors, element, color);
        Ok(())
    }

    fn read_strips(&mut self, body: &mut Body, element: &Element, list: usize) -> Result<()> {
        self.check_first()?;
        body.read(element, |row| {
            for strip in row.list(list).split(|&index| index == -1.0) {
                for (step, three) in strip.windows(3).enumerate() {
                    let [a, b] = [three[step % 2], three[1 - step % 2]];
                    self.polygons.push(&[
                        self.vertex(a)?,
                        self.vertex(b)?,
                        self.vertex(three[2])?,
                    ])?;
                }
            }
            Ok(())
        })
    }

    fn finish(self, vertices: Triangles, of_vertices: Attributes, smooth: bool) -> Result<Mesh> {
        let Self { polygons, sources, uvs, colors, attributes, .. } = self;
        let smoothed = |mesh: Mesh| {
            if smooth && mesh.normals().is_none() { mesh.with_smooth_normals() } else { mesh }
        };
        if sources.is_empty() {
            let (sizes, indices) = (polygons.sizes(), polygons.finish(&vertices.positions));
            let mesh = Triangles { indices, polygons: sizes, ..vertices }.into_mesh()?;
            return of_vertices.add_to(smoothed(mesh));
        }
        let corners = polygons.finish(&gather::<_, Vec<_>>(&vertices.positions, &sources));
        let welded = Triangles { indices: gather(&sources, &corners), ..vertices }.into_mesh()?;
        let welded = of_vertices.add_to(smoothed(welded))?;
        let mut mesh = attributes.add_to(regathered(&welded, &sources, corners)?)?;
        if !uvs.is_empty() {
            mesh = mesh.with_uvs(uvs)?;
        }
        if colors.is_empty() || mesh.attribute("color").is_some() {
            return Ok(mesh);
        }
        mesh.with_attribute("color", Array::from(colors))
    }
}
