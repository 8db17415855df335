//! The Mapping, Vector Rotate and Vector Transform nodes.

use scene_core::glam::Mat3;
use scene_core::prelude::*;

use crate::inputs::world_to_camera;
use crate::safe::{Safe, divide, zip};

/// About X, then Y, then Z.
fn euler(angles: Vec3) -> Mat3 {
    Mat3::from_rotation_z(angles.z)
        * Mat3::from_rotation_y(angles.y)
        * Mat3::from_rotation_x(angles.x)
}

/// What a vector stands for.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Mapped {
    /// A place.
    Point,
    /// The place of a texture, so that the texture moves and not the coordinates.
    Texture,
    /// A direction, which is not moved.
    Vector,
    /// A unit normal.
    Normal,
}

/// Scales, turns and moves a vector.
#[derive(Configurable)]
#[block(name = "cycles_mapping", role = Shader<Vec3>, init = Self::prepare)]
struct Mapping {
    /// What the vector stands for.
    vector_type: Mapped,
    /// The vector.
    vector: Input<Vec3>,
    /// How far it moves.
    #[param(condition = vector_type == "point" || vector_type == "texture")]
    location: Input<Vec3>,
    /// About X, then Y, then Z.
    #[param(unit = "radians")]
    rotation: Input<Vec3>,
    /// Along each axis.
    #[param(default = Vec3::ONE)]
    scale: Input<Vec3>,
    #[param(skip)]
    constant_turn: Option<Mat3>,
}

impl Mapping {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        self.constant_turn = self.rotation.constant().map(euler);
        Ok(())
    }
}

impl Shader<Vec3> for Mapping {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        let turn = self.constant_turn.map_or_else(|| self.rotation.eval(state).map(euler), Ok)?;
        let (vector, scale) = (self.vector.eval(state)?, self.scale.eval(state)?);
        let result = match self.vector_type {
            Mapped::Point => turn * (vector * scale) + self.location.eval(state)?,
            Mapped::Texture => {
                zip(turn.transpose() * (vector - self.location.eval(state)?), scale, divide)
            }
            Mapped::Vector => turn * (vector * scale),
            Mapped::Normal => (turn * zip(vector, scale, divide)).normalize_or_zero(),
        };
        Ok(result.finite())
    }

    fn varies(&self) -> bool {
        false
    }
}

/// What a vector is turned about.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Rotation {
    /// `axis`.
    AxisAngle,
    /// X.
    #[param(rename = "x_axis")]
    X,
    /// Y.
    #[param(rename = "y_axis")]
    Y,
    /// Z.
    #[param(rename = "z_axis")]
    Z,
    /// X, then Y, then Z, by `rotation`.
    EulerXyz,
}

/// Turns a vector about a point.
#[derive(Configurable)]
#[block(name = "cycles_vector_rotate", role = Shader<Vec3>)]
struct VectorRotate {
    /// What it is turned about.
    rotation_type: Rotation,
    /// Whether it is turned back.
    invert: bool,
    /// The vector.
    vector: Input<Vec3>,
    /// The point that stays.
    center: Input<Vec3>,
    /// The direction that stays.
    #[param(default = Vec3::Z, condition = rotation_type == "axis_angle")]
    axis: Input<Vec3>,
    /// How far it turns.
    #[param(unit = "radians", condition = rotation_type != "euler_xyz")]
    angle: Input<f32>,
    /// How far it turns about each axis.
    #[param(unit = "radians", condition = rotation_type == "euler_xyz")]
    rotation: Input<Vec3>,
}

impl Shader<Vec3> for VectorRotate {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        let (angle, center) = (self.angle.eval(state)?, self.center.eval(state)?);
        let about = |axis: Vec3| {
            axis.try_normalize().map_or(Mat3::IDENTITY, |it| Mat3::from_axis_angle(it, angle))
        };
        let turn = match self.rotation_type {
            Rotation::AxisAngle => about(self.axis.eval(state)?),
            Rotation::X => about(Vec3::X),
            Rotation::Y => about(Vec3::Y),
            Rotation::Z => about(Vec3::Z),
            Rotation::EulerXyz => euler(self.rotation.eval(state)?),
        };
        let turn = if self.invert { turn.transpose() } else { turn };
        Ok((turn * (self.vector.eval(state)? - center) + center).finite())
    }

    fn varies(&self) -> bool {
        false
    }
}

/// What a vector stands for.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Transformed {
    /// A direction.
    Vector,
    /// A place.
    Point,
    /// A unit normal.
    Normal,
}

/// A system of coordinates.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Space {
    /// The scene's.
    World,
    /// That of the object which is being shaded.
    Object,
    /// The camera's, which looks along +Z.
    Camera,
}

/// Takes a vector from one space to another.
#[derive(Configurable)]
#[block(name = "cycles_vector_transform", role = Shader<Vec3>)]
struct VectorTransform {
    /// What the vector stands for.
    vector_type: Transformed,
    /// The space that it is in.
    convert_from: Space,
    /// The space that it is wanted in.
    #[param(default = Space::Object)]
    convert_to: Space,
    /// The vector.
    #[param(default = Vec3::splat(0.5))]
    vector: Input<Vec3>,
}

impl Shader<Vec3> for VectorTransform {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        let to_world = match self.convert_from {
            Space::World => Transform::IDENTITY,
            Space::Object => state.object_to_world(),
            Space::Camera => world_to_camera(state).inverse().unwrap_or_default(),
        };
        let transform = match self.convert_to {
            Space::World => to_world,
            Space::Object => state.world_to_object() * to_world,
            Space::Camera => world_to_camera(state) * to_world,
        };
        let vector = self.vector.eval(state)?;
        let result = match self.vector_type {
            Transformed::Vector => transform.vector(vector),
            Transformed::Point => transform.point(vector.into()).to_vec(),
            Transformed::Normal => transform.normal(vector).normalize_or_zero(),
        };
        Ok(result.finite())
    }
}
