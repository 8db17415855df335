//! The lights of a scene, and how a point chooses among them.

use bytemuck::{Pod, Zeroable};
use scene_core::view::RenderView;
use scene_core::{Point, Result, Vec3, Warning};

use super::emitter::{Emitter, Form};
use super::environment::EnvironmentTable;
use super::gather::{Gathering, Span};
use super::tree::LightTree;
use super::tree_node::LightSampleContext;
use crate::materials::Materials;
use crate::sampling::Discrete;
use crate::world::World;

/// An even sky is found best by the BSDF's own rays, and sampling it only takes samples from the lamps
/// (Karlík et al., "MIS Compensation", 2019). It keeps this share, so that a place can learn otherwise.
const LEAST_NEED: f32 = 1.0 / 32.0;

pub(crate) struct Lights {
    pub emitters: Vec<Emitter>,
    /// The emitters that rays meet when they leave the scene.
    pub infinite: Vec<u32>,
    pub tree: LightTree,
    pub environment: Option<Environment>,
    spans: Vec<Option<Span>>,
    has_deltas: bool,
}

/// The strongest light that lies all round, which the wavefront samples by a table of its own.
pub(crate) struct Environment {
    pub emitter: u32,
    /// Its group in the light tree.
    pub group: usize,
    pub distribution: EnvironmentTable,
}

impl Lights {
    pub fn new(
        view: &RenderView,
        world: &World,
        materials: &Materials,
        previous: Option<&Self>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let Gathering { emitters, items, infinite, environments, spans, has_deltas } =
            Gathering::new(view, world, materials, warnings)?;
        let sole_holder = |emitter: u32| {
            let (at, holder) = (emitter as usize, emitters[emitter as usize].holder);
            let is_shared =
                |other: usize| emitters.get(other).is_some_and(|it| it.holder == holder);
            (!is_shared(at.wrapping_sub(1)) && !is_shared(at + 1)).then_some(holder)
        };
        let mut tree = LightTree::new(items, emitters.len(), sole_holder);
        let previous = previous.and_then(|it| Some(&it.environment.as_ref()?.distribution));
        let tabulate = |emitter: u32| {
            let Form::Block(block) = &emitters[emitter as usize].form else { return None };
            let to_world = block.to_world.as_ref().filter(|_| block.casts_shadows)?;
            let distribution = EnvironmentTable::new(
                &block.light,
                to_world,
                view.shutter().open() as f32,
                previous,
            )?;
            let (group, _) = tree.locate(
                emitter,
                &LightSampleContext { point: Point::ORIGIN, normal: Vec3::ZERO },
            )?;
            Some(Environment { emitter, group, distribution })
        };
        let strongest = environments.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let environment = strongest.and_then(|(emitter, _)| tabulate(emitter));
        if let Some(Environment { emitter, distribution, .. }) = &environment {
            tree.set_need(*emitter, distribution.unevenness().max(LEAST_NEED));
        }
        Ok(Self { tree, emitters, infinite, environment, spans, has_deltas })
    }

    pub fn all_cast_shadows(&self) -> bool {
        self.emitters.iter().all(Emitter::casts_shadows)
    }

    /// Whether some light that casts shadows comes from one point or one direction, so that no ray meets it.
    pub fn has_deltas(&self) -> bool {
        self.has_deltas
    }

    /// Whether a holder is a light at infinity.
    pub fn is_infinite(&self, holder: u32) -> bool {
        self.infinite.iter().any(|&emitter| self.emitters[emitter as usize].holder == holder)
    }

    /// The emitter that a primitive is, or is half of.
    #[inline]
    pub fn emitter_at(&self, holder: u32, primitive: u32) -> Option<u32> {
        let span = (*self.spans.get(holder as usize)?)?;
        Some(span.first + (primitive >> u32::from(span.is_paired)))
    }
}

/// What a place has learned about which lights reach it.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LightChoices {
    /// Among the groups of the light tree.
    pub groups: Discrete,
    /// Among the regions of the [`Environment`].
    pub regions: Discrete,
}

/// The choice among lights that is made at one point.
#[derive(Clone, Copy)]
pub(crate) struct LightSampler<'a> {
    pub lights: &'a Lights,
    pub context: LightSampleContext,
    pub learned: Option<&'a LightChoices>,
}

impl LightSampler<'_> {
    /// A group of lights, its probability, and a number to use in place of `random`.
    #[inline(always)]
    pub fn sample_group(&self, random: f32) -> Option<(usize, f32, f32)> {
        match self.learned {
            _ if self.lights.tree.groups() == 1 => Some((0, 1.0, random)),
            Some(learned) => learned.groups.sample(random),
            None => self.lights.tree.guess_groups(&self.context).sample(random),
        }
    }

    /// The probability of choosing the emitter's group, and then the emitter within it.
    #[inline(always)]
    pub fn probability(&self, emitter: u32) -> f32 {
        let tree = &self.lights.tree;
        let Some((group, within)) = tree.locate(emitter, &self.context) else { return 0.0 };
        match self.learned {
            _ if tree.groups() == 1 => within,
            Some(learned) => learned.groups.probability(group) * within,
            None => tree.guess_groups(&self.context).probability(group) * within,
        }
    }

    /// As [`Self::sample_group`], for a region of the `environment`.
    #[inline(always)]
    pub fn sample_region(
        &self,
        environment: &Environment,
        random: f32,
    ) -> Option<(usize, f32, f32)> {
        match self.learned {
            Some(learned) => learned.regions.sample(random),
            None => environment.distribution.guess_regions(self.context.normal).sample(random),
        }
    }

    /// The density with which all these choices lead to a `direction` of the `environment`.
    #[inline(always)]
    pub fn environment_pdf(&self, environment: &Environment, direction: Vec3) -> f32 {
        let (region, pdf) = environment.distribution.pdf(direction);
        let of_region = match self.learned {
            Some(learned) => learned.regions.probability(region),
            None => environment.distribution.guess_regions(self.context.normal).probability(region),
        };
        self.probability(environment.emitter) * of_region * pdf
    }
}
