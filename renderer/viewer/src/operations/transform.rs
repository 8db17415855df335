//! Moves, turns and scales a node, and keeps the form in which its transform is written.

use scene_core::glam::{DQuat, DVec3, EulerRot, Mat3};
use scene_core::{BlockId, Error, Kind, Node, Point, Quat, Result, Transform, Value, Vec3};
use serde::Deserialize;

use super::Editor;
use super::editor::rounded;
use crate::hierarchy::plays;

/// What a few sums and products of 32-bit floats can be off by, as a share of their size.
const NOISE: f32 = 2e-6;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub enum Movement {
    /// In the world.
    Move([f32; 3]),
    /// About an axis of the world.
    Turn { axis: [f32; 3], degrees: f32 },
    /// Along the block's own axes.
    Scale([f32; 3]),
}

pub fn inverse(transform: Transform) -> Result<Transform> {
    transform.inverse().ok_or_else(|| Error::invalid("a scale of 0 has flattened it"))
}

/// Rounds `new` to few digits, so that the file stays readable. A component that differs from `old`
/// only by rounding keeps its old value.
fn tidied(new: Vec3, old: Vec3) -> Vec3 {
    let size = new.abs().max(old.abs()).max_element();
    let tolerance = (size * NOISE).max(new.distance(old) * 1e-5);
    let tidy = |new: f32, old: f32| {
        if (new - old).abs() <= tolerance { old } else { rounded(new, tolerance) }
    };
    Vec3::new(tidy(new.x, old.x), tidy(new.y, old.y), tidy(new.z, old.z))
}

/// The scale, with the signs of `like` as far as can be, and the rotation. `None` if it shears.
fn decomposed(transform: Transform, like: Vec3) -> Option<(Vec3, Quat)> {
    let linear = transform.linear();
    let mut scale = Vec3::from([0, 1, 2].map(|axis| linear.col(axis).length())).copysign(like);
    if (scale.element_product() < 0.0) != transform.is_mirrored() {
        scale.x = -scale.x;
    }
    let rigid = linear * Mat3::from_diagonal(scale.recip());
    let is_rigid = (rigid.transpose() * rigid).abs_diff_eq(Mat3::IDENTITY, 1e-4);
    is_rigid.then(|| (scale, Quat::from_mat3(&rigid).normalize()))
}

fn is_same_turn(one: Quat, other: Quat) -> bool {
    one.abs_diff_eq(other, NOISE) || one.abs_diff_eq(-other, NOISE)
}

/// The degrees about X, then Y, then Z that are nearest to `old`.
fn euler_angles(rotation: Quat, old: Vec3) -> Vec3 {
    let (rotation, old) = (rotation.as_dquat().normalize(), old.as_dvec3());
    let (z, y, _) = rotation.to_euler(EulerRot::ZYX);
    // In gimbal lock X and Z turn about one axis. Z keeps its value, and X takes the whole change.
    let z = if y.cos() < 1e-5 { old.z.to_radians() } else { z };
    let rest = (DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y)).inverse() * rotation;
    let first = DVec3::new(2.0 * rest.x.atan2(rest.w), y, z).map(f64::to_degrees);
    let second = DVec3::new(first.x + 180.0, 180.0 - first.y, first.z + 180.0);
    let [first, second] = [first, second].map(|it| it - ((it - old) / 360.0).round() * 360.0);
    let nearest = if first.distance(old) <= second.distance(old) { first } else { second };
    nearest.as_vec3().map(|degrees| rounded(degrees, 1e-3))
}

impl Editor<'_, '_> {
    /// Gives the node that had to be made for it, if any.
    pub fn transform(
        &mut self,
        id: BlockId,
        by: Movement,
        pivot: Option<[f32; 3]>,
    ) -> Result<Option<BlockId>> {
        let id = self.placer(id)?;
        let pose = self.pose(id)?;
        let (local, from_world) = (pose.local, inverse(pose.parent)?);
        let pivot = pivot
            .map_or(local.translation(), |it| from_world.point(Vec3::from(it).into()).to_vec());
        let about_pivot = |linear: Mat3| Transform::new(linear, pivot - linear * pivot);
        let (verb, change) = match by {
            Movement::Move(offset) => {
                ("Move", Transform::from_translation(from_world.vector(offset.into())))
            }
            Movement::Turn { axis, degrees } => {
                let axis = from_world.vector(axis.into()).normalize_or(Vec3::Y);
                let degrees = if pose.parent.is_mirrored() { -degrees } else { degrees };
                ("Turn", about_pivot(Mat3::from_axis_angle(axis, degrees.to_radians())))
            }
            Movement::Scale(factors) => {
                let stretch = local * Transform::from_scale(factors.into()) * inverse(local)?;
                ("Scale", about_pivot(stretch.linear()))
            }
        };
        if change.inverse().is_none() || !(change * local).is_finite() {
            return Err(Error::invalid("it cannot go that far"));
        }
        self.describe(verb, id);
        if self.transform_own_param(id, by, change)? {
            return Ok(None);
        }
        let node = self.place(id, local, change * local, matches!(by, Movement::Move(_)))?;
        Ok((node != id).then_some(node))
    }

    /// A light that has no node may have a `position` or a `direction`. Says whether that sufficed.
    fn transform_own_param(
        &mut self,
        id: BlockId,
        by: Movement,
        change: Transform,
    ) -> Result<bool> {
        let (name, kind) = match by {
            _ if plays::<Node>(self.scene(), id) => return Ok(false),
            Movement::Move(_) => ("position", Kind::Point),
            Movement::Turn { .. } => ("direction", Kind::Vector),
            Movement::Scale(_) => return Ok(false),
        };
        if !self.scene().param(id, name).is_ok_and(|param| *param.kind() == kind) {
            return Ok(false);
        }
        let old = self.vector(id, name).unwrap_or_default();
        match kind {
            Kind::Point => {
                self.set(id, &[name], Point::from(tidied(old + change.translation(), old)))
            }
            _ => self.set(id, &[name], tidied(change.vector(old), old)),
        }?;
        Ok(true)
    }

    fn vector(&self, id: BlockId, path: &str) -> Option<Vec3> {
        Some(Vec3::from_slice(&self.scene().get(id, path).ok()?.as_channels()?))
    }

    /// Changes the block's transform from `old` to `new`, and gives its node. One that looks at a
    /// point goes on doing so if it `keeps_aim`.
    pub fn place(
        &mut self,
        id: BlockId,
        old: Transform,
        new: Transform,
        keeps_aim: bool,
    ) -> Result<BlockId> {
        let node = self.ensure_node(id)?;
        let has = |editor: &Self, name: &str| {
            editor.scene().get(node, &format!("transform.{name}")).is_ok_and(|it| it != Value::None)
        };
        let like = self.vector(node, "transform.scale").unwrap_or(Vec3::ONE);
        let parts = decomposed(old, like).zip(decomposed(new, like));
        let is_only_moved = old.linear() == new.linear();
        if has(self, "matrix") || (parts.is_none() && !is_only_moved) {
            return self.place_by_matrix(node, old, new).map(|()| node);
        }
        let position = tidied(new.translation(), old.translation());
        if position != old.translation() {
            self.set(node, &["transform", "translate"], position)?;
        }
        let Some(((old_scale, old_turn), (scale, turn))) = parts else { return Ok(node) };
        if tidied(scale, old_scale) != old_scale {
            self.set(node, &["transform", "scale"], tidied(scale, like))?;
        }
        let is_turned = !is_same_turn(turn, old_turn);
        if has(self, "look_at") {
            if is_turned || (position != old.translation() && !keeps_aim) {
                self.aim(node, old.translation(), position, turn)?;
            }
        } else if is_turned && has(self, "quaternion") {
            self.set(node, &["transform", "quaternion"], turn)?;
        } else if is_turned {
            let old = self.vector(node, "transform.rotate").unwrap_or_default();
            self.set(node, &["transform", "rotate"], euler_angles(turn, old))?;
        }
        Ok(node)
    }

    /// Sets `look_at`, and `up` if need be, so that the node has the rotation `turn` after it has
    /// moved `from` one place `to` another.
    fn aim(&mut self, node: BlockId, from: Vec3, to: Vec3, turn: Quat) -> Result<()> {
        let old = self.vector(node, "transform.look_at").unwrap_or_default();
        let target = tidied(to + turn * Vec3::NEG_Z * old.distance(from), old);
        self.set(node, &["transform", "look_at"], Point::from(target))?;
        let suits = |up| {
            let facing = Transform::looking_at(to.into(), target.into(), up);
            facing.is_some_and(|it| it.vector(Vec3::Y).abs_diff_eq(turn * Vec3::Y, 1e-3))
        };
        if suits(self.vector(node, "transform.up").unwrap_or(Vec3::Y)) {
            return Ok(());
        }
        self.set(node, &["transform", "up"], (turn * Vec3::Y).map(|it| rounded(it, 1e-5)))
    }

    fn place_by_matrix(&mut self, node: BlockId, old: Transform, new: Transform) -> Result<()> {
        for part in ["translate", "up", "rotate", "quaternion", "look_at", "scale"] {
            self.undriven(node, &["transform", part])?;
            self.reset(node, &["transform", part])?;
        }
        let [x, y, z] =
            [0, 1, 2].map(|axis| tidied(new.linear().col(axis), old.linear().col(axis)));
        let matrix =
            Transform::new(Mat3::from_cols(x, y, z), tidied(new.translation(), old.translation()));
        self.set(node, &["transform", "matrix"], matrix)
    }
}
