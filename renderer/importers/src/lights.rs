//! Taking lights out of a scene.

use scene_core::{BlockId, Light, Result, Scene, Value};

/// The blocks of `scene` that are lights.
pub(crate) fn all(scene: &Scene) -> Vec<BlockId> {
    let is_light =
        |id: &BlockId| scene.block(*id).is_ok_and(|block| block.factory().plays::<dyn Light>());
    scene.blocks().filter(is_light).collect()
}

/// Disconnects `light` from all that hold it, and removes it.
pub(crate) fn remove(scene: &mut Scene, light: BlockId) -> Result<()> {
    let is_other = |value: &Value| value.as_link() != Some(light);
    let holders: Vec<_> = scene.dependants(light)?.collect();
    for holder in holders {
        let holding: Vec<_> = scene
            .block(holder)?
            .values()
            .filter(|(_, value)| !value.elements().iter().all(is_other))
            .map(|(param, value)| (param.name().to_owned(), value.clone()))
            .collect();
        for (param, value) in holding {
            match value {
                Value::List(items) => {
                    scene.set(holder, &param, Vec::from_iter(items.into_iter().filter(is_other)))?
                }
                _ => scene.reset(holder, &param)?,
            }
        }
    }
    if scene.contains(light) { scene.remove(light) } else { Ok(()) }
}
