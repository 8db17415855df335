//! All that can be sampled for light: light blocks, and geometry that emits.

mod cluster;
mod patch;
mod tree;

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use scene_core::view::{Holder, RenderView};
use scene_core::{Bounds, Head, Light, LightKind, Point, Ref, Result, State, Transform, Warning};

use cluster::{Cluster, Item};
pub(crate) use patch::Patch;
pub(crate) use tree::{LightTree, Receiver};

use crate::materials::{Finish, Materials};
use crate::world::{EmitterShape, World};

/// Geometry past this many emitters still shines, but only on paths that meet it by chance.
const MOST_EMITTERS: usize = 1 << 22;

pub(crate) struct Lamp {
    pub light: Ref<dyn Light>,
    /// `None` if it moves, or is there for only part of the shutter.
    pub to_world: Option<Transform>,
    pub casts_shadows: bool,
}

pub(crate) enum Form {
    Lamp(Box<Lamp>),
    Patch(Patch),
    MovingTriangle,
    /// With its centre and radius, if it is a ball that stays as it is.
    Sphere(Option<(Point, f32)>),
}

pub(crate) struct Emitter {
    pub holder: u32,
    pub primitive: u32,
    pub form: Form,
}

/// Where a holder's emitters are in the list.
#[derive(Clone, Copy)]
struct Span {
    first: u32,
    /// Whether each two triangles are one emitter.
    is_paired: bool,
}

pub(crate) struct Lights {
    pub emitters: Vec<Emitter>,
    /// The emitters that rays meet when they leave the scene.
    pub far: Vec<u32>,
    pub tree: LightTree,
    spans: Vec<Option<Span>>,
}

#[derive(Default)]
struct Gathering {
    emitters: Vec<Emitter>,
    items: Vec<Item>,
}

impl Lights {
    pub fn new(
        view: &RenderView,
        world: &World,
        materials: &Materials,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let (mut all, mut far, mut spans) = (Gathering::default(), Vec::new(), Vec::new());
        for holder in view.lights() {
            let Some(light) = holder.light() else { continue };
            let describe =
                |state: &State| state.guard(light.instance(), || Ok(describe_lamp(holder, light)));
            let (lamp, cluster) = State::detached(Head::default(), describe)?;
            if cluster.bounds.is_empty() {
                far.push(all.emitters.len() as u32);
            }
            all.add(holder, 0, Form::Lamp(Box::new(lamp)), cluster);
        }
        let mut left_out = 0;
        for holder in view.shapes() {
            let finish = materials.of(holder.index() as u32);
            if finish.traits.emission().average() <= 0.0 {
                continue;
            }
            let first = all.emitters.len();
            let is_paired = match world.emitter_shape(holder.index() as u32) {
                EmitterShape::Triangles(count) if first + count as usize > MOST_EMITTERS => {
                    left_out += 1;
                    continue;
                }
                EmitterShape::Triangles(count) => all.add_mesh(world, holder, count, finish),
                EmitterShape::Sphere => all.add_sphere(world, holder, finish),
                EmitterShape::Other => continue,
            };
            spans.resize(spans.len().max(holder.index() + 1), None);
            spans[holder.index()] = Some(Span { first: first as u32, is_paired });
        }
        if left_out > 0 {
            let message = format!(
                "past {MOST_EMITTERS} glowing triangles, {left_out} objects are not sampled as lights"
            );
            warnings
                .push(Warning::new(message).with_help("their light is still right, but noisier"));
        }
        Ok(Self {
            tree: LightTree::new(all.items, all.emitters.len()),
            emitters: all.emitters,
            far,
            spans,
        })
    }

    /// The emitter that a primitive is, or is half of.
    #[inline]
    pub fn emitter_at(&self, holder: u32, primitive: u32) -> Option<u32> {
        let span = (*self.spans.get(holder as usize)?)?;
        Some(span.first + (primitive >> u32::from(span.is_paired)))
    }
}

impl Gathering {
    fn add(&mut self, holder: Holder, primitive: u32, form: Form, cluster: Cluster) {
        if cluster.intensity + cluster.irradiance > 0.0 {
            self.items.push(Item { cluster, emitter: self.emitters.len() as u32 });
        }
        self.emitters.push(Emitter { holder: holder.index() as u32, primitive, form });
    }

    /// Returns whether the triangles were paired, which they never are here.
    fn add_sphere(&mut self, world: &World, holder: Holder, finish: &Finish) -> bool {
        let (index, bounds) = (holder.index() as u32, holder.bounds());
        let intensity =
            finish.traits.emission().average() * PI * bounds.size().length_squared() / 12.0;
        self.add(
            holder,
            0,
            Form::Sphere(world.ball(index, 0.0).filter(|_| !world.is_moving(index))),
            Cluster { bounds, spread: PI, falloff: FRAC_PI_2, intensity, ..Cluster::EMPTY },
        );
        false
    }

    /// Returns whether the triangles were paired into rectangles.
    fn add_mesh(&mut self, world: &World, holder: Holder, count: u32, finish: &Finish) -> bool {
        let (index, radiance) = (holder.index() as u32, finish.traits.emission().average());
        let patch = |primitive, moment| triangle_patch(world, index, primitive, moment);
        let cluster = |patch: &Patch| Cluster {
            bounds: patch.bounds(),
            axis: patch.normal,
            spread: if finish.emits_behind() { PI } else { 0.0 },
            falloff: FRAC_PI_2,
            intensity: radiance * patch.area,
            ..Cluster::EMPTY
        };
        if world.is_moving(index) {
            let steps =
                holder.transform_keys().len().max(holder.original().shape_keys().len()).max(2) * 2
                    - 2;
            for primitive in 0..count {
                let keys =
                    (0..=steps).map(|step| cluster(&patch(primitive, step as f32 / steps as f32)));
                let swept = keys.fold(
                    Cluster { spread: PI, falloff: FRAC_PI_2, ..Cluster::EMPTY },
                    Cluster::swept,
                );
                self.add(holder, primitive, Form::MovingTriangle, swept);
            }
            return false;
        }
        let pairs =
            (0..count / 2).map(|pair| patch(2 * pair, 0.0).joined(&patch(2 * pair + 1, 0.0)));
        let may_pair = count.is_multiple_of(2) && finish.traits.has_constant_emission();
        let rectangles = may_pair.then(|| pairs.collect::<Option<Vec<_>>>()).flatten();
        let is_paired = rectangles.is_some();
        let patches = rectangles
            .unwrap_or_else(|| (0..count).map(|primitive| patch(primitive, 0.0)).collect());
        for (primitive, patch) in (0..).zip(patches) {
            self.add(
                holder,
                primitive << u32::from(is_paired),
                Form::Patch(patch),
                cluster(&patch),
            );
        }
        is_paired
    }
}

pub(crate) fn triangle_patch(world: &World, holder: u32, primitive: u32, moment: f32) -> Patch {
    Patch::triangle(
        world.triangle(holder, primitive, moment),
        world.triangle_normal(holder, primitive, moment),
    )
}

fn describe_lamp(holder: Holder, light: &Ref<dyn Light>) -> (Lamp, Cluster) {
    let cluster_at = |to_world: Transform| {
        let extent = light.extent(&to_world);
        // A light that understates itself, or gives NaN, must still be sampled.
        let strength =
            Some(extent.strength().average()).filter(|it| it.is_finite()).unwrap_or(1.0).max(1e-12);
        let (spread, falloff) = (extent.spread(), extent.falloff());
        let lit_angle = TAU * (1.0 - (spread + falloff).min(PI).cos()).max(1e-6);
        match extent.kind() {
            LightKind::Point | LightKind::Area
                if !extent.bounds().is_empty() && extent.bounds().size().is_finite() =>
            {
                Cluster {
                    bounds: extent.bounds(),
                    axis: extent.axis(),
                    spread: if falloff > FRAC_PI_2 { spread + falloff - FRAC_PI_2 } else { spread },
                    falloff,
                    intensity: strength / lit_angle,
                    irradiance: 0.0,
                    hittable: extent.kind() == LightKind::Area,
                }
            }
            LightKind::Environment => {
                Cluster { irradiance: PI * strength, bounds: Bounds::EMPTY, ..Cluster::EMPTY }
            }
            _ => Cluster { irradiance: strength, ..Cluster::EMPTY },
        }
    };
    let mut cluster = cluster_at(holder.transform());
    if holder.is_moving() {
        cluster = holder
            .transform_keys()
            .map(cluster_at)
            .fold(Cluster { spread: PI, ..cluster }, Cluster::swept);
    }
    let is_steady = !holder.is_moving() && holder.lifetime().is_whole();
    let to_world = is_steady.then(|| holder.transform());
    (Lamp { light: light.clone(), to_world, casts_shadows: light.casts_shadows() }, cluster)
}
