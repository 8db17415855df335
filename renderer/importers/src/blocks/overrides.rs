//! Edits that reach into models.

use std::path::Path;

use scene_core::{BlockId, ErrorKind, Node, Result, Scene, Value};

/// As [`Scene::set_text`], and also takes `MODEL/BLOCK.PARAM=VALUE` for a block within a `model`, to
/// any depth. `MODEL` names that block or the node that holds it.
pub fn set_text(scene: &mut Scene, assignment: &str) -> Result<()> {
    assign(scene, assignment, Path::new(""))
}

pub(super) fn assign(scene: &mut Scene, assignment: &str, folder: &Path) -> Result<()> {
    let Err(error) = scene.set_text_in(assignment, folder) else { return Ok(()) };
    // A block's own name may have slashes in it, so it was tried first.
    let target = assignment.split('=').next().unwrap_or_default();
    let mut ways_in = target.match_indices('/').filter_map(|(slash, _)| {
        Some((model_called(scene, target[..slash].trim())?, &assignment[slash + 1..]))
    });
    match ways_in.next().filter(|_| error.kind() == ErrorKind::UnknownName) {
        Some((model, rest)) => scene.push(model, "overrides", rest),
        None => Err(error),
    }
}

fn model_called(scene: &Scene, name: &str) -> Option<BlockId> {
    let mut id = scene.has_name(name).then(|| scene.find(name))?.ok()?;
    if scene.block(id).ok()?.factory().plays::<Node>()
        && let Ok(Value::Link(object)) = scene.get(id, "object")
    {
        id = object;
    }
    (scene.block(id).ok()?.factory().name() == "model").then_some(id)
}
