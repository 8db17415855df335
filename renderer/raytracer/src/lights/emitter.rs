//! One thing that can be sampled for light.

use scene_core::{Color, Light, Point, Ref, Transform};

use super::patch::Patch;
use super::textured::EmissionDistribution;
use crate::world::World;

/// A block that plays the `Light` role.
pub(crate) struct LightBlock {
    pub light: Ref<dyn Light>,
    /// `None` if it moves, or is there for only part of the shutter.
    pub to_world: Option<Transform>,
    pub casts_shadows: bool,
}

pub(crate) enum Form {
    Block(Box<LightBlock>),
    Patch(Patch),
    TexturedTriangle(Box<(Patch, EmissionDistribution)>),
    MovingTriangle,
    /// With its centre and radius, if it is a ball that stays as it is.
    Sphere(Option<(Point, f32)>),
}

pub(crate) struct Emitter {
    pub holder: u32,
    pub primitive: u32,
    pub form: Form,
    /// That of geometry which is as bright everywhere.
    pub radiance: Option<Color>,
    pub emits_behind: bool,
}

impl Emitter {
    pub fn casts_shadows(&self) -> bool {
        !matches!(&self.form, Form::Block(block) if !block.casts_shadows)
    }
}

pub(crate) fn triangle_patch(world: &World, holder: u32, primitive: u32, time: f32) -> Patch {
    Patch::triangle(
        world.triangle(holder, primitive, time),
        world.triangle_normal(holder, primitive, time),
    )
}
