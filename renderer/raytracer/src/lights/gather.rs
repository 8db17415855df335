//! Finds the emitters of a scene, and bounds the light of each.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

use rayon::prelude::*;
use scene_core::view::{Holder, RenderView};
use scene_core::{
    Bounds, Head, Light, LightKind, LightQuery, Ref, Result, State, Transform, Vec2, Warning,
};

use super::cluster::{Cluster, Item};
use super::emitter::{Emitter, Form, LightBlock, triangle_patch};
use super::patch::Patch;
use super::textured::{EmissionGrid, mean_radiance};
use crate::materials::{MaterialRecord, Materials};
use crate::world::{EmitterShape, World};

/// Geometry past this many emitters still shines, but only on paths that meet it by chance.
const MOST_EMITTERS: usize = 1 << 22;
/// Emission that varies is measured at about so many points in all, and at most so many along the
/// side of one triangle.
const EMISSION_POINTS: usize = 1 << 19;
const FINEST_GRID: usize = 256;
/// A triangle that seems dark is still taken to have this share of its mesh's mean radiance.
const DIMMEST: f32 = 0.05;

/// Where a holder's emitters are in the list.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub first: u32,
    /// Whether each two triangles are one emitter.
    pub is_paired: bool,
}

#[derive(Default)]
pub(super) struct Gathering {
    pub emitters: Vec<Emitter>,
    pub items: Vec<Item>,
    pub infinite: Vec<u32>,
    /// Those that lie all round, each with its irradiance.
    pub environments: Vec<(u32, f32)>,
    /// For each holder, up to the last that emits.
    pub spans: Vec<Option<Span>>,
    pub has_deltas: bool,
}

/// A shape that emits.
#[derive(Clone, Copy)]
struct Source<'a> {
    world: &'a World,
    holder: Holder<'a>,
    material: &'a MaterialRecord,
    /// Its mean, or a guess at that.
    radiance: f32,
}

impl Gathering {
    pub fn new(
        view: &RenderView,
        world: &World,
        materials: &Materials,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let mut all = Self::default();
        for holder in view.lights() {
            all.add_block(holder)?;
        }
        let (time, sources) = (view.shutter().open() as f32, sources(view, world, materials));
        let varying: usize = sources.iter().map(Source::varying_triangles).sum();
        let grid_side = (EMISSION_POINTS / varying.max(1)).isqrt().min(FINEST_GRID);
        let mut left_out = 0;
        let grids: Vec<_> = sources.par_iter().map(|it| it.measure(grid_side, time)).collect();
        for (source, grids) in sources.into_iter().zip(grids) {
            let first = all.emitters.len();
            let is_paired = match world.emitter_shape(source.index()) {
                EmitterShape::Triangles(count) if first + count as usize > MOST_EMITTERS => {
                    left_out += 1;
                    continue;
                }
                EmitterShape::Triangles(count) => all.add_mesh(source, count, grids),
                EmitterShape::Sphere => all.add_sphere(source),
                EmitterShape::Other => continue,
            };
            all.spans.resize(all.spans.len().max(source.holder.index() + 1), None);
            all.spans[source.holder.index()] = Some(Span { first: first as u32, is_paired });
        }
        if left_out > 0 {
            let message = format!(
                "past {MOST_EMITTERS} glowing triangles, {left_out} objects are not sampled as lights"
            );
            warnings
                .push(Warning::new(message).with_help("their light is still right, but noisier"));
        }
        Ok(all)
    }

    fn add(&mut self, emitter: Emitter, cluster: Cluster) {
        if cluster.intensity + cluster.irradiance > 0.0 {
            self.items.push(Item { cluster, emitter: self.emitters.len() as u32 });
        }
        self.emitters.push(emitter);
    }

    fn add_block(&mut self, holder: Holder) -> Result<()> {
        let Some(light) = holder.light() else { return Ok(()) };
        let describe = |state: &State| {
            let kind = || light.extent(&holder.transform()).kind();
            state.guard(light.instance(), || Ok((describe_block(holder, light), kind())))
        };
        let ((block, cluster), kind) = State::detached(Head::default(), describe)?;
        let number = self.emitters.len() as u32;
        if cluster.bounds.is_empty() {
            self.infinite.push(number);
        }
        self.has_deltas |= block.casts_shadows
            && (kind == LightKind::Point || kind == LightKind::Distant && is_delta(holder, light));
        if kind == LightKind::Environment {
            self.environments.push((number, cluster.irradiance));
        }
        let (holder, form) = (holder.index() as u32, Form::Block(Box::new(block)));
        self.add(
            Emitter { holder, primitive: 0, form, radiance: None, emits_behind: false },
            cluster,
        );
        Ok(())
    }

    /// Returns whether the triangles were paired, which they never are here.
    fn add_sphere(&mut self, source: Source) -> bool {
        let (index, bounds) = (source.index(), source.holder.bounds());
        let intensity = source.radiance * PI * bounds.size().length_squared() / 12.0;
        let ball = source.world.ball(index, 0.0).filter(|_| !source.world.is_moving(index));
        self.add(
            source.emitter(0, Form::Sphere(ball)),
            Cluster { bounds, spread: PI, falloff: FRAC_PI_2, intensity, ..Cluster::EMPTY },
        );
        false
    }

    /// Returns whether the triangles were paired into rectangles.
    fn add_mesh(&mut self, source: Source, count: u32, grids: Option<Vec<EmissionGrid>>) -> bool {
        if source.world.is_moving(source.index()) {
            self.add_moving_mesh(source, count);
            return false;
        }
        if let Some(grids) = grids
            && self.add_textured_mesh(source, &grids)
        {
            return false;
        }
        let patch = |primitive| source.patch(primitive, 0.0);
        let pairs = (0..count / 2).map(|pair| patch(2 * pair).joined(&patch(2 * pair + 1)));
        let may_pair = count.is_multiple_of(2) && source.material.traits.has_constant_emission();
        let rectangles = may_pair.then(|| pairs.collect::<Option<Vec<_>>>()).flatten();
        let is_paired = rectangles.is_some();
        let patches = rectangles.unwrap_or_else(|| (0..count).map(patch).collect());
        for (number, patch) in (0..).zip(patches) {
            let emitter = source.emitter(number << u32::from(is_paired), Form::Patch(patch));
            self.add(emitter, source.cluster(&patch, source.radiance));
        }
        is_paired
    }

    fn add_moving_mesh(&mut self, source: Source, count: u32) {
        let keys =
            source.holder.transform_keys().len().max(source.holder.original().shape_keys().len());
        let steps = keys.max(2) * 2 - 2;
        for primitive in 0..count {
            let at = |step| {
                source
                    .cluster(&source.patch(primitive, step as f32 / steps as f32), source.radiance)
            };
            let all_round = Cluster { spread: PI, falloff: FRAC_PI_2, ..Cluster::EMPTY };
            self.add(
                source.emitter(primitive, Form::MovingTriangle),
                (0..=steps).map(at).fold(all_round, Cluster::swept),
            );
        }
    }

    /// Adds nothing and returns false if the grids found no light.
    fn add_textured_mesh(&mut self, source: Source, grids: &[EmissionGrid]) -> bool {
        let mean = grids.iter().map(EmissionGrid::mean).sum::<f32>() / grids.len() as f32;
        if !mean.is_normal() {
            return false;
        }
        for (primitive, grid) in (0..).zip(grids) {
            let patch = source.patch(primitive, 0.0);
            let form = grid
                .distribution()
                .map_or(Form::Patch(patch), |it| Form::TexturedTriangle(Box::new((patch, it))));
            self.add(
                source.emitter(primitive, form),
                source.cluster(&patch, grid.mean().max(DIMMEST * mean)),
            );
        }
        true
    }
}

/// The shapes that emit. Where emission varies, its surface only guesses the mean, so that is measured.
fn sources<'a>(
    view: &'a RenderView,
    world: &'a World,
    materials: &'a Materials,
) -> Vec<Source<'a>> {
    let source = |holder: Holder<'a>| {
        let material = materials.of(holder.index() as u32);
        Source { world, holder, material, radiance: material.traits.emission().average() }
    };
    let mut sources: Vec<_> = view.shapes().map(source).filter(|it| it.radiance > 0.0).collect();
    let mut varying = HashMap::<_, Vec<_>>::new();
    for source in sources.iter().filter(|it| !it.material.traits.has_constant_emission()) {
        varying.entry(source.holder.material_index()).or_default().push(source.holder);
    }
    let measure = |(material, holders): (_, Vec<Holder>)| {
        let surface = materials.of(holders[0].index() as u32).surface.as_ref()?;
        Some((material, mean_radiance(world, &holders, surface, view.shutter().open() as f32)?))
    };
    let means: HashMap<_, _> = varying.into_par_iter().filter_map(measure).collect();
    for source in &mut sources {
        if let Some(mean) = means.get(&source.holder.material_index()) {
            source.radiance = mean.max(DIMMEST * source.radiance);
        }
    }
    sources
}

impl Source<'_> {
    fn index(&self) -> u32 {
        self.holder.index() as u32
    }

    fn patch(&self, primitive: u32, time: f32) -> Patch {
        triangle_patch(self.world, self.index(), primitive, time)
    }

    fn emitter(&self, primitive: u32, form: Form) -> Emitter {
        let traits = self.material.traits;
        let radiance = traits.has_constant_emission().then(|| traits.emission());
        Emitter {
            holder: self.index(),
            primitive,
            form,
            radiance,
            emits_behind: self.material.emits_behind(),
        }
    }

    fn cluster(&self, patch: &Patch, radiance: f32) -> Cluster {
        Cluster {
            bounds: patch.bounds(),
            axis: patch.normal,
            spread: if self.material.emits_behind() { PI } else { 0.0 },
            falloff: FRAC_PI_2,
            intensity: radiance * patch.area,
            ..Cluster::EMPTY
        }
    }

    /// How many triangles it has that stand still and whose emission varies.
    fn varying_triangles(&self) -> usize {
        let is_plain =
            self.material.traits.has_constant_emission() || self.world.is_moving(self.index());
        match self.world.emitter_shape(self.index()) {
            EmitterShape::Triangles(count) if !is_plain => count as usize,
            _ => 0,
        }
    }

    /// A grid for each of those triangles, if there are any and the grids can be fine enough.
    fn measure(&self, side: usize, time: f32) -> Option<Vec<EmissionGrid>> {
        let count =
            Some(self.varying_triangles() as u32).filter(|&count| count > 0 && side >= 2)?;
        let (world, holder, surface) = (self.world, self.index(), self.material.surface.as_ref()?);
        (0..count)
            .into_par_iter()
            .map(|triangle| EmissionGrid::new(world, (holder, triangle), surface, side, time))
            .collect()
    }
}

/// What fails here fails again in the render, which names it.
fn is_delta(holder: Holder, light: &Ref<dyn Light>) -> bool {
    let sample = |state: &State| {
        let sample =
            || light.sample(&LightQuery::new(state, &holder.transform()), Vec2::splat(0.5));
        state.guard(light.instance(), sample)
    };
    State::detached(Head::default(), sample).is_ok_and(|it| it.is_some_and(|it| it.is_delta()))
}

fn describe_block(holder: Holder, light: &Ref<dyn Light>) -> (LightBlock, Cluster) {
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
    (LightBlock { light: light.clone(), to_world, casts_shadows: light.casts_shadows() }, cluster)
}
