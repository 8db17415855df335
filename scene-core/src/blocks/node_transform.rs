use crate::prelude::*;

/// Scales, then turns, then moves a node. Or it is one matrix.
#[derive(Configurable, Debug)]
#[block(name = "transform", category = "transform", init = Self::compose)]
pub struct NodeTransform {
    /// Where the node's origin goes.
    #[param(unit = "m", condition = !matrix)]
    translate: Vec3,
    /// Turns about X, then Y, then Z.
    #[param(unit = "degrees", condition = !matrix && !quaternion && !look_at)]
    rotate: Option<Vec3>,
    /// A rotation as x, y, z and w, in place of `rotate`.
    #[param(condition = !matrix && !rotate && !look_at)]
    quaternion: Option<Quat>,
    /// A point for -Z to face, in place of `rotate`.
    #[param(condition = !matrix && !rotate && !quaternion)]
    look_at: Option<Point>,
    /// The way that +Y leans with `look_at`. Straight up if left out.
    #[param(condition = look_at)]
    up: Option<Vec3>,
    /// Stretches along each axis. One number stands for all three.
    #[param(default = Vec3::ONE, uniform, condition = !matrix)]
    scale: Vec3,
    /// A 4x4 matrix, row by row, in place of all the others.
    matrix: Option<Transform>,
    #[param(skip)]
    composed: Transform,
}

impl NodeTransform {
    fn compose(&mut self, _: &mut Init) -> Result<()> {
        let rotations = [self.rotate.is_some(), self.quaternion.is_some(), self.look_at.is_some()];
        let rotations = rotations.into_iter().filter(|&is_given| is_given).count();
        let has_parts = rotations > 0 || self.translate != Vec3::ZERO || self.scale != Vec3::ONE;
        if rotations > 1 {
            return Err(Error::invalid("give only one of `rotate`, `quaternion` and `look_at`"));
        }
        if self.up.is_some() && self.look_at.is_none() {
            return Err(Error::invalid("has no effect without `look_at`").with_param("up"));
        }
        self.composed = match self.matrix {
            Some(_) if has_parts => {
                let error = Error::invalid("cannot be given with a translation, rotation or scale");
                return Err(error.with_param("matrix").with_help("put them on a parent node"));
            }
            Some(matrix) => matrix,
            None => self.rigid_part()? * Transform::from_scale(self.scale),
        };
        Ok(())
    }

    fn rigid_part(&self) -> Result<Transform> {
        let Some(target) = self.look_at else {
            let degrees = self.rotate.unwrap_or_default();
            let euler = Quat::from_rotation_z(degrees.z.to_radians())
                * Quat::from_rotation_y(degrees.y.to_radians())
                * Quat::from_rotation_x(degrees.x.to_radians());
            return Ok(Transform::from_parts(
                Vec3::ONE,
                self.quaternion.unwrap_or(euler),
                self.translate,
            ));
        };
        let facing = |up| Transform::looking_at(self.translate.into(), target, up);
        // Looking straight down is common, and then the top of the picture is towards -Z.
        let rigid = self.up.map_or_else(|| facing(Vec3::Y).or_else(|| facing(Vec3::NEG_Z)), facing);
        rigid.ok_or_else(|| {
            Error::invalid("is at the node itself, or straight along `up` from it")
                .with_param("look_at")
        })
    }

    /// From the node's space to its parent's.
    pub fn matrix(&self) -> Transform {
        self.composed
    }
}
