//! The scene as the page shows it. All of it comes from regist tables and roles.

mod candidates;
mod outline;
mod properties;
mod tree;

pub use candidates::candidates;
pub use outline::outline;
pub use properties::properties;
use scene_core::{BlockId, Result, Scene};
use serde_json::{Value as Json, json};
pub use tree::{material_of, tree};

use crate::document::Address;

/// What every mention of a block says about it.
fn summary(scene: &Scene, id: BlockId, address: &Address) -> Result<Json> {
    let factory = scene.block(id)?.factory();
    Ok(json!({
        "address": address,
        "name": scene.name(id)?,
        "type": factory.name(),
        "category": factory.block_type().category(),
    }))
}
