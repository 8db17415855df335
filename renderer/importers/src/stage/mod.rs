//! The camera and the light that a bare model lacks.

mod framing;
mod studio;

use std::path::PathBuf;

use scene_core::view::RenderView;
use scene_core::{BlockId, Bounds, Error, Instance, LightKind, Result, Scene, Warning};

use crate::builder::{Builder, block_name};
use crate::format::Format;
use crate::lights;
use crate::open::Opened;
use crate::recipe::Recipe;
use crate::report::{in_file, no_such};

/// At how many later times an animated model is measured, so that it stays in the picture.
const POSES: u32 = 8;

/// What [`stage`] is to use in place of the scene's own camera and environment.
#[derive(Clone, Debug, Default)]
pub struct Staging {
    camera: Option<String>,
    environment: Option<PathBuf>,
    omits_studio: bool,
}

impl Staging {
    /// Looks through the camera, or the camera's node, of this name or of this number from 0.
    pub fn with_camera(self, name: impl Into<String>) -> Self {
        Self { camera: Some(name.into()), ..self }
    }

    /// Lights the scene with this picture, in latitude and longitude, in place of its environment.
    pub fn with_environment(self, image: impl Into<PathBuf>) -> Self {
        Self { environment: Some(image.into()), ..self }
    }

    /// Adds no studio, so that a model with no light is lit only by its own glowing surfaces.
    pub fn without_studio(self) -> Self {
        Self { omits_studio: true, ..self }
    }
}

/// Makes a scene ready to render. Set the picture's size first, since the framing depends on it.
///
/// A scene with no camera gets the node `framing_camera`. A glTF, OBJ or PLY model with no light
/// gets the lights `studio` and `studio_key`.
pub fn stage(opened: &mut Opened, staging: &Staging) -> Result<()> {
    add_what_lacks(opened, staging).or_else(|errors| match opened.format {
        Format::SceneFile => Err(errors),
        _ => Error::all(errors.into_each().map(|error| in_file(&opened.path, error))),
    })
}

fn add_what_lacks(opened: &mut Opened, staging: &Staging) -> Result<()> {
    let view = RenderView::new(&opened.scene.snapshot_of_used([])?, 0.0)?;
    let is_model = !matches!(opened.format, Format::SceneFile | Format::Mitsuba);
    if is_model && view.shapes().len() == 0 {
        opened.warnings.push(Warning::new("the file's scene has no surface to render"));
    }
    let mut builder =
        Builder::new(std::mem::replace(&mut opened.scene, Scene::new(Default::default())));
    let is_unlit = view.lights().len() == 0 && staging.environment.is_none();
    let needs_studio = is_model && is_unlit && !staging.omits_studio;
    let staged = complete(&mut builder, &view, staging, needs_studio, opened.duration);
    opened.scene = builder.scene;
    opened.has_studio |= needs_studio && staged.is_ok();
    staged
}

fn complete(
    builder: &mut Builder,
    view: &RenderView,
    staging: &Staging,
    needs_studio: bool,
    duration: f64,
) -> Result<()> {
    let mut eye = view.camera().map(|camera| camera.transform());
    if let Some(name) = &staging.camera {
        let (block, transform) = find_camera(view, name)?;
        builder.setting("camera", block)?;
        eye = Some(transform);
    }
    let eye = match eye {
        Some(eye) => eye,
        None => {
            let settings = view.snapshot().settings();
            let aspect = settings.width() as f32 / settings.height() as f32;
            framing::add_camera(builder, reach(view, duration)?, aspect)?
        }
    };
    if let Some(image) = &staging.environment {
        let own = view.lights_of(LightKind::Environment).map(|light| light.source().id());
        let own: Vec<_> = own.filter(|&light| builder.scene.contains(light)).collect();
        lights::remove(&mut builder.scene, &own)?;
        let image =
            std::path::absolute(image).map_err(|cause| crate::files::unreadable(image, &cause))?;
        builder.add(
            "environment",
            Recipe::new("environment_light").with("color", Recipe::panorama(image)),
        )?;
    } else if needs_studio {
        studio::add_lights(builder, &eye)?;
    }
    Ok(())
}

/// The bounds of all that is visible at any time up to `duration`.
fn reach(view: &RenderView, duration: f64) -> Result<Bounds> {
    let poses = if duration > 0.0 { POSES } else { 0 };
    (1..=poses).try_fold(view.bounds(), |bounds, pose| {
        Ok(bounds.union(view.at(duration * f64::from(pose) / f64::from(POSES))?.bounds()))
    })
}

fn find_camera(view: &RenderView, wanted: &str) -> Result<(BlockId, scene_core::Transform)> {
    let is_wanted = |block: &Instance| {
        block.name().is_some_and(|name| name == wanted || name == block_name(wanted))
    };
    let by_node = view.cameras().find(|camera| camera.node().is_some_and(is_wanted));
    let found = by_node.or_else(|| view.cameras().find(|camera| is_wanted(camera.source())));
    let camera = found.or_else(|| view.cameras().nth(wanted.parse().ok()?));
    let camera = camera
        .ok_or_else(|| no_such("camera", wanted, view.cameras().map(|camera| camera.name())))?;
    Ok((camera.node().unwrap_or(camera.source()).id(), camera.transform()))
}
