use scene_core::AnyRole;
use scene_core::glam::Vec4;
use scene_core::prelude::*;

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
        let counts = [
            ("positions", self.positions.len()),
            ("rotations", rotations.len()),
            ("scales", self.scales.len()),
        ];
        let count = self.positions.len().max(rotations.len()).max(self.scales.len());
        self.count = count;
        match counts.into_iter().find(|&(_, own)| own != 0 && own != count) {
            Some((param, own)) => {
                refuse(param, format!("there are {own} of them for {count} copies"))
            }
            None => Ok(()),
        }
    }
}

impl Duplicator for Instances {
    fn generate(&self, out: &mut Duplicates) -> Result<()> {
        out.reserve(self.object.instance(), self.count as u64)?;
        let rotations = self.rotations.as_chunks().0;
        for copy in 0..self.count {
            let transform = Transform::from_parts(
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
