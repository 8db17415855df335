//! Taking lights out of a scene.

use std::collections::{BTreeSet, HashSet};

use scene_core::{BlockId, Key, Light, Param, Result, Scene, Value};

/// The blocks of `scene` that are lights.
pub(crate) fn all(scene: &Scene) -> Vec<BlockId> {
    let is_light =
        |id: &BlockId| scene.block(*id).is_ok_and(|block| block.factory().plays::<dyn Light>());
    scene.blocks().filter(is_light).collect()
}

/// Disconnects `lights` from all that hold them, and removes them.
pub(crate) fn remove(scene: &mut Scene, lights: &[BlockId]) -> Result<()> {
    let removed: HashSet<_> = lights.iter().copied().collect();
    let is_removed = |value: &Value| value.as_link().is_some_and(|link| removed.contains(&link));
    let mut holders = BTreeSet::new();
    for &light in lights {
        holders.extend(scene.dependants(light)?);
    }
    for holder in holders {
        let Ok(block) = scene.block(holder) else { continue };
        let holding: Vec<_> = block
            .values()
            .filter(|(param, value)| param.leaves(value).any(|(_, leaf)| is_removed(leaf)))
            .map(|(param, value)| (param.name().to_owned(), without(param, value, &is_removed)))
            .collect();
        for (param, value) in holding {
            match value {
                Some(value) => scene.set(holder, &param, value)?,
                None => scene.reset(holder, &param)?,
            }
        }
    }
    lights
        .iter()
        .try_for_each(|&light| if scene.contains(light) { scene.remove(light) } else { Ok(()) })
}

/// What is left of `value` without its connections to removed lights. A struct that requires one
/// goes too.
fn without(param: &Param, value: &Value, is_removed: &impl Fn(&Value) -> bool) -> Option<Value> {
    let parts = param
        .parts(value)
        .into_iter()
        .map(|(key, param, it)| (key, param, without(param, it, is_removed)));
    match value {
        Value::List(_) => Some(Value::List(parts.filter_map(|(.., kept)| kept).collect())),
        Value::Table(entries) => {
            let mut entries = entries.clone();
            for (key, part, kept) in parts {
                match (key, kept) {
                    (Key::Field(_), None) if part.is_required() => return None,
                    (Key::Field(name) | Key::Entry(name), Some(kept)) => {
                        _ = entries.insert(name.into(), kept)
                    }
                    (Key::Field(name) | Key::Entry(name), None) => _ = entries.remove(&*name),
                    (Key::Index(_), _) => {}
                }
            }
            Some(Value::Table(entries))
        }
        leaf => (!is_removed(leaf)).then(|| leaf.clone()),
    }
}
