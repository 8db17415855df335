//! The camera and the light that a bare model lacks.

mod extent;
mod framing;
mod studio;

use std::path::PathBuf;

use scene_core::view::{Holder, RenderView};
use scene_core::{BlockId, Error, Instance, LightKind, Result, Scene, Warning};

use crate::builder::{Builder, Viewpoint, block_name, picture_size};
use crate::format::Format;
use crate::lights;
use crate::open::Opened;
use crate::recipe::Recipe;
use crate::report::{in_file, no_such};

/// What [`stage`] is to use in place of the scene's own camera and environment.
#[derive(Clone, Debug, Default)]
pub struct Staging {
    camera: Option<String>,
    environment: Option<PathBuf>,
    omits_studio: bool,
    keeps_size: bool,
}

impl Staging {
    /// Looks through the camera, or the camera's node, of this name or of this number from 0.
    ///
    /// The picture takes the shape that the file gives that camera, unless its size was changed.
    pub fn with_camera(self, name: impl Into<String>) -> Self {
        Self { camera: Some(name.into()), ..self }
    }

    /// Lights the scene with this picture, in latitude and longitude, in place of its environment.
    pub fn with_environment(self, image: impl Into<PathBuf>) -> Self {
        Self { environment: Some(image.into()), ..self }
    }

    /// Keeps the picture's size whichever camera is chosen, even if it is the size that the file gave.
    pub fn keeping_size(self) -> Self {
        Self { keeps_size: true, ..self }
    }

    /// Adds no studio, so that a model with no light is lit only by its own glowing surfaces.
    pub fn without_studio(self) -> Self {
        Self { omits_studio: true, ..self }
    }
}

/// Makes a scene ready to render. Set the picture's size first, since the framing depends on it.
///
/// A scene with no camera gets the node `framing_camera`. A glTF, OBJ, PLY or OpenVDB model with no
/// light gets the lights `studio` and `studio_key`. One that lies far from the origin for its size
/// is brought there by the node `recentred`.
pub fn stage(opened: &mut Opened, staging: &Staging) -> Result<()> {
    stage_after(opened, staging, None)
}

/// As [`stage`], sharing what it can with a `previous` view of the scene.
pub fn stage_after(
    opened: &mut Opened,
    staging: &Staging,
    previous: Option<&RenderView>,
) -> Result<()> {
    add_what_lacks(opened, staging, previous).or_else(|errors| match opened.format {
        Format::SceneFile => Err(errors),
        _ => Error::all(errors.into_each().map(|error| in_file(&opened.path, error))),
    })
}

/// Whether [`stage`] would change a scene, of which this is the `view` at time zero.
pub fn needs_staging(opened: &Opened, staging: &Staging, view: &RenderView) -> bool {
    let lacks_light = view.lights().len() == 0 && !staging.omits_studio;
    (staging.camera.is_some() || staging.environment.is_some() || view.camera().is_none())
        || is_model(opened) && (lacks_light || extent::far_center_of(view).is_some())
}

fn is_model(opened: &Opened) -> bool {
    !matches!(opened.format, Format::SceneFile | Format::Mitsuba)
}

fn add_what_lacks(
    opened: &mut Opened,
    staging: &Staging,
    previous: Option<&RenderView>,
) -> Result<()> {
    let mut builder =
        Builder::new(std::mem::replace(&mut opened.scene, Scene::new(Default::default())));
    let staged = complete(&mut builder, opened, staging, previous);
    opened.scene = builder.scene;
    staged
}

/// The `builder` has the scene of `opened`.
fn complete(
    builder: &mut Builder,
    opened: &mut Opened,
    staging: &Staging,
    previous: Option<&RenderView>,
) -> Result<()> {
    let snapshot = builder.scene.snapshot_of_used([])?;
    let mut view = match previous {
        Some(previous) => previous.updated(&snapshot, 0.0)?,
        None => RenderView::new(&snapshot, 0.0)?,
    };
    let is_model = is_model(opened);
    if is_model && view.shapes().len() == 0 {
        opened.warnings.push(Warning::new("the file's scene has no surface to render"));
    }
    if is_model && extent::bring_to_origin(builder, &view)? {
        view = view.updated(&builder.scene.snapshot_of_used([])?, 0.0)?;
    }
    let mut eye = view.camera().map(|camera| camera.transform());
    if let Some(name) = &staging.camera {
        let camera = find_camera(&view, &opened.viewpoints, name)?;
        builder.setting("camera", holding(camera))?;
        eye = Some(camera.transform());
        // Any size but the first camera's was given by the user.
        if let Some(own) = opened.viewpoints.iter().find(|it| it.node == holding(camera))
            && picture_size(&builder.scene)? == opened.viewpoints[0].size
            && !staging.keeps_size
        {
            builder.set_picture_size(own.size)?;
        }
    }
    let eye = match eye {
        Some(eye) => eye,
        None => {
            let settings = view.snapshot().settings();
            let aspect = settings.width() as f32 / settings.height() as f32;
            framing::add_camera(builder, extent::animated_bounds(&view, opened.duration)?, aspect)?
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
    } else if is_model && view.lights().len() == 0 && !staging.omits_studio {
        studio::add_lights(builder, &eye)?;
        opened.has_studio = true;
    }
    Ok(())
}

/// The camera's node, or else the camera itself.
fn holding(camera: Holder) -> BlockId {
    camera.node().unwrap_or(camera.source()).id()
}

fn find_camera<'a>(
    view: &'a RenderView,
    viewpoints: &[Viewpoint],
    wanted: &str,
) -> Result<Holder<'a>> {
    let is_wanted = |block: &Instance| {
        block.name().is_some_and(|name| name == wanted || name == block_name(wanted))
    };
    let by_number = |number| match viewpoints {
        [] => view.cameras().nth(number),
        _ => viewpoints
            .get(number)
            .and_then(|it| view.cameras().find(|&own| holding(own) == it.node)),
    };
    let by_node = view.cameras().find(|camera| camera.node().is_some_and(is_wanted));
    let found = by_node.or_else(|| view.cameras().find(|camera| is_wanted(camera.source())));
    found.or_else(|| by_number(wanted.parse().ok()?)).ok_or_else(|| {
        let name = |camera: Holder| camera.node().and_then(Instance::name).map(str::to_owned);
        no_such("camera", wanted, view.cameras().map(|it| name(it).unwrap_or_else(|| it.name())))
    })
}
