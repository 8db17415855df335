//! The `metered_light` block, and the times at which a scene that has one is metered.

use scene_core::Snapshot;
use scene_core::prelude::*;
use scene_core::view::RenderView;

/// At how many later times an animated model is metered.
const POSES: u32 = 4;

/// Places a light that is in lux or candela, as a glTF file's are, and leaves its strength alone.
///
/// Where it would wash out an 8-bit picture and no exposure is given, one is chosen.
#[derive(Configurable)]
#[block(name = "metered_light", version = 1, role = Duplicator)]
struct MeteredLight {
    /// The light.
    #[param(holds)]
    light: Option<Ref<dyn Light>>,
    /// The scene is metered from time 0 up to this, for one exposure that suits all frames.
    #[param(min = 0.0, unit = "s")]
    duration: f64,
}

impl Duplicator for MeteredLight {
    fn generate(&self, out: &mut Duplicates) -> Result<()> {
        self.light.iter().try_for_each(|light| out.place(light.instance(), Placement::new(0)))
    }
}

/// The times in seconds at which to measure the scene for an exposure: none unless it has a
/// `metered_light`, of its own or in a model that it places.
pub fn metering_times(snapshot: &Snapshot) -> Result<Vec<f64>> {
    let may_have_one = |block: &scene_core::Instance| {
        block.downcast::<MeteredLight>().is_some() || block.downcast::<super::Model>().is_some()
    };
    if !snapshot.blocks().any(may_have_one) {
        return Ok(Vec::new());
    }
    let view = RenderView::new(snapshot, 0.0)?;
    let metered = view
        .lights()
        .filter_map(|light| light.generation()?.duplicator().downcast::<MeteredLight>());
    let Some(end) = metered.map(|light| light.duration).reduce(f64::max) else {
        return Ok(Vec::new());
    };
    let poses = if end > 0.0 { POSES } else { 0 };
    Ok((0..=poses).map(|pose| end * f64::from(pose) / f64::from(POSES)).collect())
}
