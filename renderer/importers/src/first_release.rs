//! Reading as release 0.1 did, so that its checkpoints are recognised and finish as they began.

use std::cell::Cell;
use std::f32::consts::PI;

use scene_core::view::RenderView;
use scene_core::{Result, Scene};

use crate::lights;

/// From this many lux on, the lights of a glTF file were dimmed.
const GLARING: f32 = 200.0;
/// They were brought under this many.
const BRIGHT: f32 = 4.0;

thread_local! {
    /// Within [`as_first_released`], whether any light has been dimmed.
    static HAS_DIMMED: Cell<Option<bool>> = const { Cell::new(None) };
}

/// Runs `load`, during which glaring glTF lights are dimmed and placed files initialise all their
/// blocks. Also says whether any light was dimmed.
#[doc(hidden)]
pub fn as_first_released<T>(load: impl FnOnce() -> T) -> (T, bool) {
    HAS_DIMMED.set(Some(false));
    (load(), HAS_DIMMED.take() == Some(true))
}

pub(crate) fn is_imitated() -> bool {
    HAS_DIMMED.get().is_some()
}

/// If any light glares at the middle of the model, dims them all by one whole number of stops.
pub(crate) fn dim_if_glaring(scene: &mut Scene) -> Result<()> {
    let view = RenderView::new(&scene.snapshot()?, 0.0)?;
    let bounds = view.bounds();
    if bounds.is_empty() {
        return Ok(());
    }
    let strength = |scene: &Scene, light| -> Result<_> {
        let is_sun = scene.block(light)?.factory().name() == "sun_light";
        let param = if is_sun { "irradiance" } else { "power" };
        Ok((is_sun, param, scene.get(light, param)?.as_number().unwrap_or_default() as f32))
    };
    let mut most = 0f32;
    for light in view.lights() {
        let (is_sun, _, given) = strength(scene, light.source().id())?;
        let distance = light.transform().translation().distance(bounds.center().to_vec());
        let distance = distance.max(bounds.size().length() / 8.0);
        most = most.max(if is_sun { given } else { given / (4.0 * PI * distance * distance) });
    }
    if !(GLARING..f32::INFINITY).contains(&most) {
        return Ok(());
    }
    HAS_DIMMED.set(Some(true));
    lights::all(scene).into_iter().try_for_each(|light| {
        let (_, param, given) = strength(scene, light)?;
        scene.set(light, param, given / (most / BRIGHT).log2().ceil().exp2())
    })
}
