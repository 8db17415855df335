//! The second pass: walks every path through a plan, and makes a holder where it ends.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use glam::Mat3;

use super::lifetime::Lifetime;
use super::lighting::Lightings;
use super::limits::{check_keys, check_objects};
use super::motion::Motion;
use super::object::{Content, Object, blame};
use super::plan::{Kind, NONE, Part, Plan, Target, mix};
use super::tables::{GenerationRow, HolderRow, OriginalRow, Tables};
use crate::block::{BlockId, Instance};
use crate::error::{Error, Result};
use crate::geometry::Shape;
use crate::memory;

/// All that a branch inherits from those above it.
#[derive(Clone)]
struct PathState {
    motion: Motion,
    lifetime: Lifetime,
    /// When its layer is shown.
    layer: Lifetime,
    id: u64,
    material: u32,
    /// The materials that the faces of a mesh choose among.
    slots: Option<Rc<[u32]>>,
    has_override: bool,
    lighting: u32,
    node: u32,
    named: u32,
    generation: u32,
    is_animated: bool,
    is_chosen_camera: bool,
    /// How many scenes it is in: more than one in a placed scene.
    scenes: u8,
}

pub struct Unfolder<'a> {
    plan: &'a Plan,
    load: &'a mut dyn FnMut(&Instance) -> Result<Object>,
    chosen_camera: Option<BlockId>,
    tables: Tables,
    lightings: Lightings,
    /// For each branch, its object once it is loaded.
    objects: Vec<Option<Object>>,
    /// For each branch, the original of its whole object and the first of its parts, once they have holders.
    originals: Vec<[Option<u32>; 2]>,
    /// For each material of the plan, its index in the tables.
    materials: Vec<Option<u32>>,
    /// The replacements of the duplicators on the current path, the outermost first.
    replacements: Vec<&'a HashMap<String, u32>>,
    /// The branches that have had the warning about a zero scale.
    flattened: HashSet<u32>,
    stored_keys: u64,
}

impl<'a> Unfolder<'a> {
    pub fn new(
        plan: &'a Plan,
        lightings: Lightings,
        chosen_camera: Option<BlockId>,
        load: &'a mut dyn FnMut(&Instance) -> Result<Object>,
    ) -> Self {
        let blocks = plan.branches.iter().map(|branch| branch.source.clone()).collect();
        Self {
            plan,
            load,
            chosen_camera,
            tables: Tables { blocks, ..Tables::default() },
            lightings,
            objects: vec![None; plan.branches.len()],
            originals: vec![[None; 2]; plan.branches.len()],
            materials: vec![None; plan.materials.len()],
            replacements: Vec::new(),
            flattened: HashSet::new(),
            stored_keys: 0,
        }
    }

    /// `layer` says when the top level's layer is shown, and `is_animated` that layers come and go.
    pub fn unfold(mut self, top: Target, layer: Lifetime, is_animated: bool) -> Result<Tables> {
        let objects = top.size.objects;
        memory::claim(objects * size_of::<HolderRow>() as u64, format_args!("{objects} objects"))?;
        self.tables.holders.reserve_exact(top.size.objects as usize);
        let start = PathState {
            motion: Motion::IDENTITY,
            lifetime: Lifetime::WHOLE,
            layer,
            id: 0,
            material: NONE,
            slots: None,
            has_override: false,
            lighting: 0,
            node: NONE,
            named: NONE,
            generation: NONE,
            is_animated,
            is_chosen_camera: false,
            scenes: 1,
        };
        let branches = &self.plan.branches;
        let mut stack = vec![(top.branch, branches[top.branch as usize].parts.iter(), start)];
        while let Some((parent, parts, above)) = stack.last_mut() {
            let Some(part) = parts.next() else {
                if let Kind::Duplicator { .. } = branches[*parent as usize].kind {
                    self.replacements.pop();
                }
                stack.pop();
                continue;
            };
            let branch = &branches[part.branch as usize];
            let path =
                self.descend(above, *parent, part).map_err(|error| blame(error, &branch.source))?;
            match &branch.kind {
                _ if path.lifetime.is_never() => continue,
                Kind::Object { .. } => {
                    self.hold(part.branch, path)?;
                    continue;
                }
                Kind::Duplicator { replacements } => self.replacements.push(replacements),
                Kind::Node { .. } | Kind::Scene => {}
            }
            stack.push((part.branch, branch.parts.iter(), path));
        }
        let Lightings { list, groups, .. } = self.lightings;
        Ok(Tables { lightings: list, light_groups: groups, ..self.tables })
    }

    /// The path that goes on from `above`, which ends at the branch `parent`, into `part`.
    fn descend(&mut self, above: &PathState, parent: u32, part: &Part) -> Result<PathState> {
        let branch = &self.plan.branches[part.branch as usize];
        let mut path = above.clone();
        path.id = mix(above.id, part.key);
        path.is_animated |= branch.is_animated;
        path.is_chosen_camera |= Some(branch.source.id()) == self.chosen_camera;
        if let Kind::Duplicator { .. } = self.plan.branches[parent as usize].kind {
            let (key, named) = (part.key, std::mem::replace(&mut path.named, NONE));
            path.generation = self.tables.generations.len() as u32;
            let generation =
                GenerationRow { key, duplicator: parent, named, parent: above.generation };
            self.tables.generations.push(generation);
            self.carry(&mut path, &part.motion, part.lifetime)?;
            if part.material != NONE && !path.has_override {
                (path.material, path.slots, path.has_override) = (part.material, None, true);
            }
        }
        match &branch.kind {
            Kind::Node { motion, lifetime, layer, material, slots } => {
                path.layer = layer.unwrap_or(path.layer);
                path.node = part.branch;
                path.lighting = self.lightings.within(above.lighting, part.branch, &branch.source);
                self.carry(&mut path, motion, *lifetime)?;
                if *material != NONE && !path.has_override {
                    path.material = self.replaced(*material);
                    let replaced = || slots.iter().map(|&slot| self.replaced(slot)).collect();
                    path.slots = (!slots.is_empty()).then(replaced);
                }
            }
            Kind::Scene => path.scenes += 1,
            Kind::Object { .. } | Kind::Duplicator { .. } => {}
        }
        // A node's name says more than that of its object, which other nodes may share.
        let lends_name = match branch.kind {
            Kind::Node { .. } => true,
            Kind::Object { .. } | Kind::Duplicator { .. } => path.named == NONE,
            Kind::Scene => false,
        };
        if lends_name && branch.source.name().is_some() {
            path.named = part.branch;
        }
        Ok(path)
    }

    fn carry(&mut self, path: &mut PathState, motion: &Motion, lifetime: Lifetime) -> Result<()> {
        let both_move = path.motion.is_moving() && motion.is_moving();
        path.motion = path.motion.carrying(motion)?;
        path.lifetime = path.lifetime.intersect(lifetime);
        if both_move {
            self.stored_keys += path.motion.keys().len() as u64;
            check_keys(self.stored_keys)?;
        }
        Ok(())
    }

    fn replaced(&self, material: u32) -> u32 {
        self.replacements.iter().rev().fold(material, |material, replacements| {
            let name = self.plan.materials[material as usize].instance().name();
            name.and_then(|name| replacements.get(name)).copied().unwrap_or(material)
        })
    }

    /// Adds the holder of the object at the end of `path`, or one for each of its materials.
    fn hold(&mut self, branch: u32, mut path: PathState) -> Result<()> {
        let source = &self.plan.branches[branch as usize];
        // Hiding a layer does not hide its cameras.
        let is_camera = matches!(source.kind, Kind::Object { is_camera: true });
        if !is_camera {
            path.lifetime = path.lifetime.intersect(path.layer);
        }
        let is_left_out = path.lifetime.is_never() || (is_camera && path.scenes > 1);
        if is_left_out || !self.has_extent(branch, &path)? {
            return Ok(());
        }
        let object = match &mut self.objects[branch as usize] {
            Some(object) => object,
            unloaded => unloaded.insert((self.load)(&source.source)?),
        };
        if !object.shapes().is_empty() && object.shapes().iter().all(Shape::is_empty) {
            return Ok(());
        }
        let (rows, first) = (&mut self.tables.originals, self.tables.holders.len() as u32);
        let row = |object: &Object, whole, first| OriginalRow {
            object: object.clone(),
            whole,
            id: 0,
            first,
            holder_count: 0,
        };
        let [of_whole, of_parts] = &mut self.originals[branch as usize];
        let parts = path.slots.take().map(|slots| (slots, object.parts()));
        let Some((slots, parts)) = parts.filter(|(_, parts)| !parts.is_empty()) else {
            let original = *of_whole.get_or_insert_with(|| {
                rows.push(row(object, None, first));
                rows.len() as u32 - 1
            });
            self.add_holder(original, path);
            return Ok(());
        };
        let start = *of_parts.get_or_insert_with(|| {
            let parts = parts.iter().zip(first..);
            let start = rows.len() as u32;
            rows.extend(parts.map(|((_, part), first)| row(part, Some(object.clone()), first)));
            start
        });
        let at_fault = |error| blame(error, &self.plan.branches[path.node as usize].source);
        check_objects(u64::from(first) + parts.len() as u64).map_err(at_fault)?;
        if let Some((index, _)) = parts.last().filter(|it| it.0 as usize >= slots.len()) {
            let (mesh, last) = (&source.source, slots.len() - 1);
            let message = format!("{mesh} has faces of material {index}, but the last is {last}");
            return Err(at_fault(Error::invalid(message).with_param("materials")));
        }
        for ((index, _), original) in parts.iter().zip(start..) {
            self.add_holder(
                original,
                PathState { material: slots[*index as usize], ..path.clone() },
            );
        }
        Ok(())
    }

    #[inline]
    fn add_holder(&mut self, original: u32, path: PathState) {
        let Tables { holders, originals, materials, indexes, chosen_camera, .. } = &mut self.tables;
        let (index, row) = (holders.len() as u32, &mut originals[original as usize]);
        row.holder_count += 1;
        let mut material = NONE;
        match &row.object.content {
            Content::Shapes(shapes) => {
                indexes.shapes.push(index);
                match shapes[0] {
                    Shape::Mesh(_) => indexes.meshes.push(index),
                    Shape::Curves(_) => indexes.curves.push(index),
                    Shape::Sphere(_) => indexes.spheres.push(index),
                    Shape::Implicit(_) => {}
                }
                if let Some(slot) = self.materials.get_mut(path.material as usize) {
                    material = *slot.get_or_insert_with(|| {
                        materials.push(self.plan.materials[path.material as usize].clone());
                        materials.len() as u32 - 1
                    });
                }
            }
            Content::Light(_, kind) => {
                indexes.lights.push(index);
                match indexes.lights_by_kind.iter_mut().find(|(known, _)| known == kind) {
                    Some((_, lights)) => lights.push(index),
                    None => indexes.lights_by_kind.push((*kind, vec![index])),
                }
            }
            Content::Camera(_) => {
                indexes.cameras.push(index);
                *chosen_camera = chosen_camera.or(path.is_chosen_camera.then_some(index));
            }
        }
        let PathState {
            motion, id, lifetime, lighting, node, named, generation, is_animated, ..
        } = path;
        holders.push(HolderRow {
            motion,
            id,
            lifetime,
            original,
            material,
            lighting,
            node,
            named,
            generation,
            is_animated,
        });
    }

    /// Whether the transform is invertible at some key. Scaling to zero is a way to hide an object.
    fn has_extent(&mut self, branch: u32, path: &PathState) -> Result<bool> {
        let culprit = if path.node == NONE { branch } else { path.node };
        let block = &self.plan.branches[culprit as usize].source;
        if !path.motion.keys().all(|key| key.is_finite()) {
            return Err(blame(
                Error::invalid("its transform overflows under those above it"),
                block,
            ));
        }
        if path.motion.keys().any(|key| key.linear().as_dmat3().determinant() != 0.0) {
            return Ok(true);
        }
        let is_flat = path.motion.at(0.0).linear() != Mat3::ZERO && !path.is_animated;
        if is_flat && self.flattened.insert(culprit) {
            let warning = Error::invalid("it is scaled by 0 along an axis, so it is left out");
            self.tables.warnings.push(blame(warning.with_help("use a small scale"), block).into());
        }
        Ok(false)
    }
}
