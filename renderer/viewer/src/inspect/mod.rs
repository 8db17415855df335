//! The scene as the page shows it. All of it comes from regist tables and roles.

mod candidates;
mod costs;
mod files;
mod guides;
mod outline;
mod properties;
mod tree;

pub use candidates::{additions, candidates};
pub use costs::costs;
pub use files::files;
pub use guides::{guides, picked};
pub use outline::outline;
pub use properties::properties;
use scene_core::{BlockId, Result, Scene};
use serde_json::{Value as Json, json};
pub use tree::tree;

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
