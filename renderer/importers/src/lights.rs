//! Taking lights out of a scene.

use std::collections::{BTreeSet, HashSet};

use scene_core::{BlockId, Light, Result, Scene, Value};

/// The blocks of `scene` that are lights.
pub(crate) fn all(scene: &Scene) -> Vec<BlockId> {
    let is_light =
        |id: &BlockId| scene.block(*id).is_ok_and(|block| block.factory().plays::<dyn Light>());
    scene.blocks().filter(is_light).collect()
}

/// Disconnects `lights` from all that hold them, and removes them.
pub(crate) fn remove(scene: &mut Scene, lights: &[BlockId]) -> Result<()> {
    let doomed: HashSet<_> = lights.iter().copied().collect();
    let is_other = |value: &Value| value.as_link().is_none_or(|link| !doomed.contains(&link));
    let mut holders = BTreeSet::new();
    for &light in lights {
        holders.extend(scene.dependants(light)?);
    }
    for holder in holders {
        let Ok(block) = scene.block(holder) else { continue };
        let holding: Vec<_> = block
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
    lights
        .iter()
        .try_for_each(|&light| if scene.contains(light) { scene.remove(light) } else { Ok(()) })
}
