//! A small scene that shows one block type, for `verify --swatch` and for a new crate.

use std::path::Path;

use scene_core::__private::Destination;
use scene_core::prelude::*;
use scene_core::{BlockFactory, ErrorKind, Source};

use crate::{Look, console};

const STUDIO: &str = include_str!("templates/studio.toml");

/// Where in the scene the block is connected.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Color,
    Surface,
    Medium,
    Light,
    Camera,
    Object,
}

impl Slot {
    fn of(factory: &BlockFactory) -> Option<Self> {
        let slots = [
            (factory.plays::<dyn Surface>(), Self::Surface),
            (factory.is_shader(), Self::Color),
            (factory.plays::<dyn Medium>(), Self::Medium),
            (factory.plays::<dyn Light>(), Self::Light),
            (factory.plays::<dyn Camera>(), Self::Camera),
            (factory.plays::<dyn scene_core::Object>(), Self::Object),
        ];
        slots.into_iter().find_map(|(plays, slot)| plays.then_some(slot))
    }
}

/// A scene file with a block of this type, called `subject`, in a studio.
pub fn scene_text(type_name: &str, slot: Slot) -> String {
    let choose = |this: Slot, subject: &'static str, otherwise: &'static str| {
        if slot == this { subject } else { otherwise }
    };
    let surface = match slot {
        Slot::Color | Slot::Surface | Slot::Medium => "\"subject\"",
        _ => "{ type = \"diffuse\" }",
    };
    // A pattern is plainest on facets that show their edges; a surface needs a true curve.
    let ball = choose(Slot::Color, "{ type = \"sphere\", segments = 24 }", "{ type = \"sphere\" }");
    STUDIO
        .replace(
            "$CAMERA",
            choose(Slot::Camera, "\"subject\"", "{ type = \"perspective_camera\", fov = 30 }"),
        )
        .replace("$OBJECT", choose(Slot::Object, "\"subject\"", ball))
        .replace("$PORT", choose(Slot::Medium, "interior", "surface"))
        .replace("$SURFACE", surface)
        .replace(
            "$LAMP",
            choose(
                Slot::Light,
                "\"subject\"",
                "{ type = \"disc_light\", radius = 1.2, power = 130 }",
            ),
        )
        .replace("$SKY", choose(Slot::Light, "0.02", "0.35"))
        .replace("$TYPE", type_name)
}

pub fn write(
    registry: &Registry,
    type_name: &str,
    assignments: &[String],
    path: &Path,
) -> Result<()> {
    let slot = Slot::of(registry.factory(type_name)?).ok_or_else(|| {
        Error::new(
            ErrorKind::Unsupported,
            format!("a `{type_name}` has no look of its own for a swatch to show"),
        )
    })?;
    let (mut scene, _) =
        Scene::parse(registry.clone(), &Source::new("swatch.toml", scene_text(type_name, slot)))?;
    assignments
        .iter()
        .try_for_each(|assignment| scene.set_text(&format!("subject.{assignment}")))?;
    let snapshot = scene.snapshot()?;
    Destination::new(path).check()?;
    snapshot.named_files().check_spared([path])?;
    let stage = raytracer::Stage::prepare(&snapshot, 1, None)?;
    let mut render = raytracer::Render::new(&stage, stage.options())?;
    render.finish()?;
    render.faults().into_iter().for_each(|fault| console::warn(&fault.into()));
    crate::save(&render.picture(), path, &Look::default())
}
