use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use scene_core::glam::Mat3;
use scene_core::prelude::*;
use scene_core::{Instance, Node};

use super::rebuild::stripped;
use crate::surface::mesh_of;

/// A mesh that follows a skeleton of nodes, by linear blend skinning.
///
/// The result is in the space in which the top of the skeleton stands. The node that holds it
/// cannot be part of the skeleton.
#[derive(Configurable)]
#[block(name = "skin", version = 1, role = Geometry, init = Self::check)]
struct Skin {
    /// The mesh in its bind pose.
    mesh: Ref<dyn Geometry>,
    /// The nodes that move the vertices.
    joints: Vec<Ref<Node>>,
    /// Nodes above the joints whose transforms count too. Left out, the top joints are the top.
    skeleton: Vec<Ref<Node>>,
    /// For each joint, from the mesh's space to the joint's in the bind pose. Left out, none moves.
    inverse_binds: Vec<Transform>,
    /// The joints of each vertex, as numbers in `joints`, equally many for each.
    joint_indices: Array<u32>,
    /// The weight of each of `joint_indices`. A vertex's weights are scaled to add up to 1.
    #[param(min = 0.0)]
    joint_weights: Array<f32>,
    #[param(skip)]
    shape: OnceLock<Result<Shape>>,
}

fn refuse<T>(param: &str, message: String) -> Result<T> {
    Err(Error::invalid(message).with_param(param))
}

impl Skin {
    fn check(&mut self, _: &mut Init) -> Result<()> {
        let (binds, joints) = (self.inverse_binds.len(), self.joints.len());
        if binds != 0 && binds != joints {
            return refuse(
                "inverse_binds",
                format!("there are {binds} of them for {joints} joints"),
            );
        }
        let (weights, indices) = (self.joint_weights.len(), self.joint_indices.len());
        if weights != indices {
            return refuse(
                "joint_weights",
                format!("there are {weights} of them for {indices} indices"),
            );
        }
        Ok(())
    }

    /// For each joint, from the bind pose to the present one.
    fn poses(&self) -> Vec<Transform> {
        let named = || self.skeleton.iter().chain(&self.joints).map(Ref::instance);
        let mut below = HashSet::new();
        descend(named(), |node, _| {
            children(node).filter(|child| below.insert(child.serial())).collect()
        });
        let mut placed = HashMap::new();
        descend(named().filter(|node| !below.contains(&node.serial())), |node, transform| {
            let is_new = !placed.contains_key(&node.serial());
            placed.entry(node.serial()).or_insert(transform);
            children(node).filter(|_| is_new).collect()
        });
        let pose = |(index, joint): (usize, &Ref<Node>)| {
            placed[&joint.instance().serial()]
                * self.inverse_binds.get(index).copied().unwrap_or_default()
        };
        self.joints.iter().enumerate().map(pose).collect()
    }

    /// The blend of its joints' poses for each vertex. One with no weight stays where it is.
    fn blends(&self, vertices: usize) -> Result<Vec<Transform>> {
        let (poses, total) = (self.poses(), self.joint_indices.len());
        if total < vertices || !total.is_multiple_of(vertices) {
            return refuse(
                "joint_indices",
                format!("{total} are not equally many for {vertices} vertices"),
            );
        }
        let each = (total / vertices.max(1)).max(1);
        let blend = |(vertex, (joints, weights)): (usize, (&[u32], &[f32]))| {
            let sum: f32 = weights.iter().sum();
            let (mut linear, mut translation) = (Mat3::ZERO, Vec3::ZERO);
            for (&joint, &weight) in joints.iter().zip(weights).filter(|(_, weight)| **weight > 0.0)
            {
                let Some(pose) = poses.get(joint as usize) else {
                    let count = poses.len();
                    return refuse(
                        "joint_indices",
                        format!("vertex {vertex} uses joint {joint} of only {count}"),
                    );
                };
                linear += pose.linear() * (weight / sum);
                translation += pose.translation() * (weight / sum);
            }
            Ok(if sum > 0.0 { Transform::new(linear, translation) } else { Transform::IDENTITY })
        };
        self.joint_indices
            .chunks(each)
            .zip(self.joint_weights.chunks(each))
            .enumerate()
            .map(blend)
            .collect()
    }

    fn deform(&self) -> Result<Mesh> {
        let rest = mesh_of(&self.mesh, "mesh")?;
        let blends = self.blends(rest.positions().len())?;
        let is_mirrored: Vec<_> = blends.iter().map(Transform::is_mirrored).collect();
        let mut mesh = keeping_fronts(&rest, &is_mirrored)?.with_positions(apply(
            &blends,
            rest.positions(),
            Transform::point,
        ))?;
        if let Some(normals) = rest.normals() {
            mesh = mesh.with_normals(apply(&blends, normals, Transform::normal))?;
        }
        if let Some((tangents, signs)) = rest.tangents().zip(rest.tangent_signs()) {
            let tangents = apply(&blends, tangents, |blend, tangent| {
                blend.vector(tangent).normalize_or_zero()
            });
            let turned =
                |(&sign, &is_mirrored): (&f32, &bool)| if is_mirrored { -sign } else { sign };
            let signs: Array<_> = signs.iter().zip(&is_mirrored).map(turned).collect();
            mesh = mesh.with_tangents(tangents, signs)?;
        }
        Ok(mesh)
    }
}

/// Reverses the winding of triangles that their joints mirror, which would otherwise face inwards.
/// The caller sets normals and tangents.
fn keeping_fronts(rest: &Mesh, is_mirrored: &[bool]) -> Result<Mesh> {
    if !is_mirrored.contains(&true) {
        return Ok(rest.clone());
    }
    let wound = |&[a, b, c]: &[u32; 3]| {
        let mirrored = [a, b, c].into_iter().filter(|&vertex| is_mirrored[vertex as usize]);
        if mirrored.count() >= 2 { [a, c, b] } else { [a, b, c] }
    };
    let mesh = stripped(rest, rest.triangles().iter().flat_map(wound).collect())?;
    rest.attributes()
        .try_fold(mesh, |mesh, (name, values)| mesh.with_attribute(name, values.clone()))
}

fn apply<T: Copy>(
    blends: &[Transform],
    values: &[T],
    map: impl Fn(&Transform, T) -> T,
) -> Array<T> {
    blends.iter().zip(values).map(|(blend, &value)| map(blend, value)).collect()
}

fn children(node: &Instance) -> impl Iterator<Item = &Instance> {
    node.downcast::<Node>().into_iter().flat_map(Node::children)
}

/// Gives `visit` each node with its transform under those above it, and goes on to what it returns.
fn descend<'a>(
    tops: impl Iterator<Item = &'a Instance>,
    mut visit: impl FnMut(&'a Instance, Transform) -> Vec<&'a Instance>,
) {
    let mut stack: Vec<_> = tops.map(|top| (top, Transform::IDENTITY)).collect();
    while let Some((node, above)) = stack.pop() {
        let transform =
            above * node.downcast::<Node>().map_or(Transform::IDENTITY, Node::transform);
        stack.extend(visit(node, transform).into_iter().map(|child| (child, transform)));
    }
}

impl Geometry for Skin {
    fn shape(&self) -> Result<Shape> {
        self.shape.get_or_init(|| self.deform().map(Shape::from)).clone()
    }
}
