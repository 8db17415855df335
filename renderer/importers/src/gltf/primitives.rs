//! The triangles of a primitive, with all that its vertices carry.

use scene_core::geometry::Mesh;
use scene_core::{Array, Color, Point, Result, Vec2, Vec3};

use super::accessors::{Accessors, Column};
use super::draco::Decoded;
use super::remap::VertexRemap;
use super::schema::{Primitive, uv_set_name};
use super::targets;
use crate::mesh::tangents;
use crate::recipe::Recipe;
use crate::report::malformed;

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

pub(super) struct Geometry {
    pub mesh: Mesh,
    pub targets: Vec<Recipe>,
    /// The same number of each for every vertex.
    pub joints: Array<u32>,
    pub weights: Array<f32>,
}

pub(super) fn has_triangles(primitive: &Primitive) -> bool {
    primitive.mode.is_none_or(|mode| mode >= TRIANGLES)
        && primitive.attributes.contains_key("POSITION")
}

/// Reads a primitive that [has triangles](has_triangles). If it has no tangents and its material
/// needs them, they are made along the UV set `tangent_set`.
pub(super) fn read(
    accessors: &Accessors,
    primitive: &Primitive,
    tangent_set: Option<u32>,
) -> Result<Geometry> {
    let draco = primitive
        .extensions
        .draco
        .as_ref()
        .map(|draco| Decoded::new(&accessors.buffers, draco))
        .transpose()?;
    let reader = Reader { accessors, primitive, draco: draco.as_ref() };
    let mut mesh = reader.mesh()?;
    let vertices = mesh.positions().len();
    let mut sources = None;
    // Tangents made here would not follow a morph, so those of its first UV set are left to the
    // renderer.
    let is_made_here = |&set: &u32| set > 0 || primitive.targets.is_empty();
    if let Some(set) = tangent_set.filter(|_| mesh.tangents().is_none()).filter(is_made_here) {
        let uvs = uv_set_name(set).map_or(mesh.uvs(), |name| mesh.attribute(&name)?.of());
        if let Some(uvs) = uvs {
            let (split, from) = tangents::generate(&mesh, uvs)?;
            (mesh, sources) = (split, Some(from));
        }
    }
    let remap = VertexRemap { vertices, sources };
    let targets = primitive
        .targets
        .iter()
        .map(|target| targets::recipe(accessors, target, &mesh, &remap))
        .collect::<Result<_>>()?;
    let (joints, weights) = reader.influences(&remap)?;
    Ok(Geometry { mesh, targets, joints, weights })
}

struct Reader<'a> {
    accessors: &'a Accessors<'a>,
    primitive: &'a Primitive,
    draco: Option<&'a Decoded>,
}

impl Reader<'_> {
    fn column(&self, name: &str) -> Option<Column<'_>> {
        let accessor = *self.primitive.attributes.get(name)?;
        Some(Column { accessor, decoded: self.draco.and_then(|draco| draco.attribute(name)) })
    }

    /// The columns `stem_0`, `stem_1` and so on.
    fn numbered(&self, stem: &str) -> impl Iterator<Item = (u32, Column<'_>)> {
        (0..).map_while(move |set| Some((set, self.column(&format!("{stem}_{set}"))?)))
    }

    fn mesh(&self) -> Result<Mesh> {
        let accessors = self.accessors;
        let column = self.column("POSITION").ok_or_else(|| malformed("it has no POSITION"))?;
        let positions =
            accessors.shared::<Point>(column, "positions", || accessors.floats(column))?;
        let indices = self.indices(positions.len())?;
        let mut mesh = Mesh::new(positions, indices)?;
        if let Some(column) = self.column("NORMAL") {
            let unit =
                |normals: Vec<Vec3>| normals.into_iter().map(Vec3::normalize_or_zero).collect();
            mesh = mesh.with_normals(
                accessors.shared(column, "normals", || accessors.floats(column).map(unit))?,
            )?;
            // Tangents mean nothing without the normals that they were made for.
            if let Some(column) = self.column("TANGENT") {
                let split = |[x, y, z, w]: [f32; 4]| {
                    (Vec3::new(x, y, z).normalize_or_zero(), 1f32.copysign(w))
                };
                let (tangents, signs): (Vec<_>, Vec<_>) =
                    accessors.floats(column)?.into_iter().map(split).unzip();
                mesh = mesh.with_tangents(tangents, signs)?;
            }
        }
        for (set, column) in self.numbered("TEXCOORD") {
            // In glTF, V runs down a picture.
            let upright =
                |uv: Vec2| if uv.is_finite() { Vec2::new(uv.x, 1.0 - uv.y) } else { Vec2::ZERO };
            let uvs = accessors.shared(column, "uvs", || {
                Ok(accessors.floats(column)?.into_iter().map(upright).collect())
            })?;
            mesh = match uv_set_name(set) {
                Some(name) => mesh.with_attribute(&name, uvs)?,
                None => mesh.with_uvs(uvs)?,
            };
        }
        let Some(column) = self.column("COLOR_0") else { return Ok(mesh) };
        if accessors.width(column.accessor)? == 3 {
            return mesh.with_attribute("color", Array::<Color>::from(accessors.floats(column)?));
        }
        let split = |[r, g, b, alpha]: [f32; 4]| (Color::new(r, g, b), alpha);
        let (colors, alphas): (Vec<_>, Vec<_>) =
            accessors.floats(column)?.into_iter().map(split).unzip();
        mesh.with_attribute("color", Array::from(colors))?
            .with_attribute("alpha", Array::from(alphas))
    }

    fn indices(&self, vertices: usize) -> Result<Vec<u32>> {
        let listed = match (self.draco, self.primitive.indices) {
            (Some(draco), _) => return Ok(draco.indices.clone()),
            (None, Some(accessor)) => self.accessors.integers(accessor)?,
            (None, None) => Vec::from_iter(0..vertices as u32),
        };
        let threes = listed.windows(3);
        Ok(match self.primitive.mode.unwrap_or(TRIANGLES) {
            TRIANGLES => listed,
            STRIP => threes
                .enumerate()
                .flat_map(|(step, three)| [three[0], three[1 + step % 2], three[2 - step % 2]])
                .collect(),
            FAN => threes.flat_map(|three| [three[1], three[2], listed[0]]).collect(),
            mode => return Err(malformed(format!("{mode} is not a `mode`"))),
        })
    }

    fn influences(&self, remap: &VertexRemap) -> Result<(Array<u32>, Array<f32>)> {
        let (mut joints, mut weights) = (Vec::<Vec<[u32; 4]>>::new(), Vec::<Vec<[f32; 4]>>::new());
        for ((_, joint), (_, weight)) in self.numbered("JOINTS").zip(self.numbered("WEIGHTS")) {
            joints.push(remap.apply("JOINTS", self.accessors.integers(joint)?)?);
            weights.push(remap.apply("WEIGHTS", self.accessors.floats(weight)?)?);
        }
        // A joint of no weight may be any number.
        for (joint, weight) in
            joints.iter_mut().flatten().flatten().zip(weights.iter().flatten().flatten())
        {
            *joint *= u32::from(*weight != 0.0);
        }
        Ok((interleaved(&joints), interleaved(&weights)))
    }
}

fn interleaved<T: Copy>(sets: &[Vec<[T; 4]>]) -> Array<T> {
    let vertices = sets.first().map_or(0, Vec::len);
    (0..vertices).flat_map(|vertex| sets.iter().flat_map(move |set| set[vertex])).collect()
}
