//! The first pass: visits each block once, and counts what it unfolds to.

use std::collections::HashMap;

use super::collector::Resolver;
use super::generate::generate;
use super::lifetime::Lifetime;
use super::limits::{Size, check_nesting};
use super::motion::Motion;
use super::object::{Object, cannot_be_placed, guarded, needs_no_node, retimed};
use super::plan::{Branch, Kind, NONE, Part, Plan, Target, mix};
use super::visibility::Visibility;
use crate::block::{Instance, Ref};
use crate::blocks::{Material, Node};
use crate::error::{Result, Warning};
use crate::graph::Snapshot;
use crate::roles::{Camera, Duplicator, Shutter};

pub struct Planner {
    pub plan: Plan,
    pub warnings: Vec<Warning>,
    shutter: Shutter,
    least_segments: usize,
    visibility: Visibility,
    sizes: Vec<Size>,
    /// The branch of each instance, by its serial.
    branches: HashMap<u64, u32>,
    materials: HashMap<u64, u32>,
    /// How many duplicators are running.
    nesting: u32,
    generated: u64,
}

impl Planner {
    pub fn new(shutter: Shutter, least_segments: usize, visibility: Visibility) -> Self {
        Self {
            plan: Plan::default(),
            warnings: Vec::new(),
            shutter,
            least_segments,
            visibility,
            sizes: Vec::new(),
            branches: HashMap::new(),
            materials: HashMap::new(),
            nesting: 0,
            generated: 0,
        }
    }

    fn target(&self, branch: u32) -> Target {
        Target { branch, size: self.sizes[branch as usize] }
    }

    /// Plans `top` and all below it. Only duplicators recurse, since chains of nodes can be long.
    fn visit(&mut self, top: &Instance) -> Result<u32> {
        let mut stack = vec![(top, None)];
        while let Some((block, lifetime)) = stack.pop() {
            if self.branches.contains_key(&block.serial()) {
                continue;
            }
            let branch = match (block.downcast::<Node>(), lifetime) {
                (Some(node), Some(lifetime)) => {
                    guarded(block, || self.node(block, node, lifetime))?
                }
                (Some(node), None) => {
                    let lifetime = self.visibility.of_node(block, node)?;
                    stack.push((block, Some(lifetime)));
                    stack.extend(parts_of(node, lifetime).map(|(_, part)| (part, None)));
                    continue;
                }
                (None, _) => match block.role::<dyn Duplicator>() {
                    Some(duplicator) => guarded(block, || self.duplicator(&duplicator))?,
                    None if Object::is_played_by(block) => {
                        let is_camera = block.factory().plays::<dyn Camera>();
                        self.add(
                            block,
                            Kind::Object { is_camera },
                            block.is_animated(),
                            Vec::new(),
                        )?
                    }
                    None => return Err(cannot_be_placed(block)),
                },
            };
            self.branches.insert(block.serial(), branch);
        }
        Ok(self.branches[&top.serial()])
    }

    fn add(
        &mut self,
        source: &Instance,
        kind: Kind,
        is_animated: bool,
        mut parts: Vec<Part>,
    ) -> Result<u32> {
        parts.retain(|part| self.sizes[part.branch as usize].objects > 0);
        let own = if matches!(kind, Kind::Object { .. }) { Size::OBJECT } else { Size::default() };
        let mut size = parts
            .iter()
            .try_fold(own, |sum, part| sum.with_parts(self.sizes[part.branch as usize], 1))?;
        size.nesting += u32::from(matches!(kind, Kind::Duplicator { .. }));
        check_nesting(size.nesting)?;
        self.sizes.push(size);
        self.plan.branches.push(Branch { source: source.clone(), kind, is_animated, parts });
        Ok(self.sizes.len() as u32 - 1)
    }

    fn node(&mut self, block: &Instance, node: &Node, lifetime: Lifetime) -> Result<u32> {
        let part = |(key, part): (u64, &Instance)| Part::new(key, self.branches[&part.serial()]);
        let mut parts: Vec<_> = parts_of(node, lifetime).map(part).collect();
        parts.shrink_to_fit();
        let is_driven =
            node.transform_block().is_some_and(|transform| transform.instance().is_animated());
        let motion = match node.transform_block() {
            Some(transform) if is_driven && !self.shutter.is_instant() && !parts.is_empty() => {
                Motion::following(self.least_segments, |moment| {
                    Ok(retimed(transform, self.shutter.time_at(moment))?.matrix())
                })?
            }
            _ => Motion::still(node.transform()),
        };
        let material = node.material().map_or(Ok(NONE), |material| self.material(material))?;
        let slots: Vec<_> =
            node.materials().iter().map(|it| self.material(it)).collect::<Result<_>>()?;
        let material =
            if material == NONE { slots.first().copied().unwrap_or(NONE) } else { material };
        self.plan.has_hidden_nodes |= lifetime.is_never();
        let is_animated = is_driven || Visibility::is_driven(block);
        let layer = self.visibility.of_own_layer(block, node)?;
        self.add(block, Kind::Node { motion, lifetime, layer, material, slots }, is_animated, parts)
    }

    fn duplicator(&mut self, duplicator: &Ref<dyn Duplicator>) -> Result<u32> {
        let source = duplicator.instance();
        check_nesting(self.nesting + 1)?;
        self.nesting += 1;
        let (shutter, least_segments) = (self.shutter, self.least_segments);
        let generated = generate(duplicator, self, shutter, least_segments);
        self.nesting -= 1;
        let generated = generated?;
        if generated.is_too_fast {
            let warning =
                Warning::new("its copies turn too fast for their number, so their blur is rough");
            self.warnings.push(warning.with_block(source).with_place(source.place().cloned()));
        }
        self.generated += generated.parts.len() as u64;
        let kind = Kind::Duplicator { replacements: generated.replacements };
        self.add(source, kind, generated.is_animated, generated.parts)
    }
}

/// The object and the children of a node, each with its key, unless the node is hidden.
fn parts_of(node: &Node, lifetime: Lifetime) -> impl Iterator<Item = (u64, &Instance)> {
    let children = (1..).zip(node.children());
    let parts = node.object().map(|object| (0, object)).into_iter().chain(children);
    parts.take_while(move |_| !lifetime.is_never())
}

impl Resolver for Planner {
    fn object(&mut self, object: &Instance) -> Result<Target> {
        let branch = match self.branches.get(&object.serial()) {
            Some(&branch) => branch,
            None => self.visit(&object.at(self.shutter.open())?)?,
        };
        self.branches.insert(object.serial(), branch);
        Ok(self.target(branch))
    }

    fn scene(&mut self, snapshot: &Snapshot) -> Result<Target> {
        let snapshot = snapshot.at(self.shutter.open())?;
        let is_top = |block: &&Instance| block.downcast::<Node>().is_some() || needs_no_node(block);
        let mut top: Vec<_> = snapshot.unheld().filter(is_top).collect();
        // By name, since the order in which blocks were added is not part of a scene.
        top.sort_by_cached_key(|block| block.name());
        let (mut parts, mut size) = (Vec::with_capacity(top.len()), Size::default());
        for (unnamed, block) in (0..).zip(top) {
            let key = block.name().map_or(unnamed, |name| name.bytes().map(u64::from).fold(0, mix));
            let branch = self.visit(block)?;
            size = guarded(block, || size.with_parts(self.sizes[branch as usize], 1))?;
            parts.push(Part::new(key, branch));
        }
        let branch = self.add(snapshot.settings().instance(), Kind::Scene, false, parts)?;
        Ok(self.target(branch))
    }

    fn material(&mut self, material: &Ref<Material>) -> Result<u32> {
        let serial = material.instance().serial();
        if let Some(&index) = self.materials.get(&serial) {
            return Ok(index);
        }
        let index = self.plan.materials.len() as u32;
        self.plan.materials.push(retimed(material, self.shutter.open())?);
        self.materials.insert(serial, index);
        Ok(index)
    }

    fn generated(&self) -> u64 {
        self.generated
    }
}
