use scene_core::glam::{Affine3A, Vec4};
use scene_core::prelude::*;
use scene_core::{AnyRole, DataTable};

/// Places an object once for each entry of some arrays. An array that is left out changes nothing.
#[derive(Configurable)]
#[block(name = "instances", version = 1, role = Duplicator, init = Self::prepare)]
struct Instances {
    /// What is placed: a node, geometry, light or duplicator.
    #[param(holds)]
    object: Ref<AnyRole>,
    /// Where each copy stands.
    positions: Array<Point>,
    /// How each copy is turned: a quaternion (x, y, z, w) for each, in a row.
    rotations: Array<f32>,
    /// How each copy is stretched.
    scales: Array<Vec3>,
    /// A 4x4 matrix for each copy, row by row, which places it after the arrays above have.
    #[param(metadata(columns = 16))]
    matrices: Array<f32>,
    /// If given, `matrices` has those of all copies at each of these times in turn.
    #[param(unit = "s", condition = matrices)]
    times: Vec<f64>,
    /// Attributes with a value for each copy, which shaders read by name.
    tables: Vec<Ref<DataTable>>,
    #[param(skip)]
    poses: Vec<Transform>,
    #[param(skip)]
    count: usize,
}

impl Instances {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        let refuse = |param, message: String| Err(Error::invalid(message).with_param(param));
        let (rotations, rest) = self.rotations.as_chunks::<4>();
        if !rest.is_empty() {
            let numbers = self.rotations.len();
            return refuse("rotations", format!("{numbers} numbers are not four for each copy"));
        }
        if let Some(copy) =
            rotations.iter().position(|&xyzw| Vec4::from(xyzw).try_normalize().is_none())
        {
            return refuse("rotations", format!("the quaternion of copy {copy} has no length"));
        }
        self.poses = self.read_matrices().map_err(|error| error.with_param("matrices"))?;
        if !self.times.is_sorted_by(|earlier, later| earlier < later) {
            return refuse("times", "they must rise".into());
        }
        let counts = [
            ("positions", self.positions.len()),
            ("rotations", rotations.len()),
            ("scales", self.scales.len()),
            ("matrices", self.poses.len() / self.times.len().max(1)),
        ];
        let count = counts.iter().fold(0, |most, it| most.max(it.1));
        self.count = count;
        let tables = self.tables.iter().map(|table| ("tables", table.values().len()));
        match counts.into_iter().chain(tables).find(|&(_, own)| own != 0 && own != count) {
            Some((param, own)) => {
                refuse(param, format!("there are {own} of them for {count} copies"))
            }
            None => Ok(()),
        }
    }

    fn read_matrices(&self) -> Result<Vec<Transform>> {
        let (numbers, each) = (self.matrices.len(), 16 * self.times.len().max(1));
        if numbers % each != 0 {
            return Err(Error::invalid(format!("{numbers} numbers are not {each} for each copy")));
        }
        let read = |(index, rows)| {
            let refusal =
                || Error::invalid(format!("the last row of matrix {index} is not 0, 0, 0, 1"));
            Transform::from_rows(rows).ok_or_else(refusal)
        };
        self.matrices.as_chunks().0.iter().enumerate().map(read).collect()
    }

    /// The pose before `seconds`, and how far it is to the next.
    fn locate(&self, seconds: f64) -> (usize, f32) {
        let before = self.times.partition_point(|&time| time <= seconds).saturating_sub(1);
        let span = self.times.get(before..before + 2);
        (
            before,
            span.map_or(0.0, |span| ((seconds - span[0]) / (span[1] - span[0])).max(0.0) as f32),
        )
    }
}

/// Interpolates the rotation by slerp, and the remaining stretch and the translation linearly.
fn blend(from: Transform, to: Transform, fraction: f32) -> Transform {
    let turn = |it: Transform| {
        Affine3A::from_mat3(it.linear()).to_scale_rotation_translation().1.normalize()
    };
    let [first, last] =
        [from, to].map(|it| Some(turn(it)).filter(|it| it.is_finite()).unwrap_or_default());
    let [start, end] = [(first, from), (last, to)]
        .map(|(turn, it)| (Transform::from_rotation(turn.inverse()) * it).linear());
    let turned = Transform::from_rotation(first.slerp(last, fraction)).linear()
        * (start + (end - start) * fraction);
    Transform::new(turned, from.translation().lerp(to.translation(), fraction))
}

impl Duplicator for Instances {
    fn generate(&self, out: &mut Duplicates) -> Result<()> {
        out.reserve(self.object.instance(), self.count as u64)?;
        let rotations = self.rotations.as_chunks().0;
        let (pose, fraction) =
            if self.times.len() > 1 { self.locate(out.time()) } else { (0, 0.0) };
        for copy in 0..self.count {
            let matrix =
                |pose: usize| self.poses.get(pose * self.count + copy).copied().unwrap_or_default();
            let is_between = fraction > 0.0 && matrix(pose) != matrix(pose + 1);
            let matrix = if is_between {
                blend(matrix(pose), matrix(pose + 1), fraction)
            } else {
                matrix(pose)
            };
            let transform = matrix
                * Transform::from_parts(
                    self.scales.get(copy).copied().unwrap_or(Vec3::ONE),
                    rotations
                        .get(copy)
                        .map_or(Quat::IDENTITY, |&xyzw| Quat::from_array(xyzw).normalize()),
                    self.positions.get(copy).map_or(Vec3::ZERO, |point| point.to_vec()),
                );
            out.place(
                self.object.instance(),
                Placement::new(copy as u64).with_transform(transform),
            )?;
        }
        Ok(())
    }
}
