//! The block types that every scene has.

mod data_table;
mod lighting;
mod material;
mod named_output;
mod node;
mod node_transform;
mod settings;
mod tri_mesh;

use std::sync::{Arc, LazyLock};

pub use data_table::DataTable;
#[cfg(feature = "view")]
pub(crate) use lighting::NodeSet;
pub use lighting::RayType;
pub use material::Material;
pub use named_output::NamedOutput;
pub use node::{BlockVector, Node};
pub use node_transform::NodeTransform;
pub use settings::Settings;

use crate::block::{Block, Registrable, Registry};

/// The name of a scene's settings, and of their type.
pub(crate) const SETTINGS: &str = "settings";

/// Adds the core types that `registry` lacks, and gives a scene's settings.
pub(crate) fn complete(registry: &mut Registry) -> Block {
    // Finding them makes the table of every linked type, which is too slow for each new scene.
    static CORE: LazyLock<Registry> = LazyLock::new(|| {
        let (settings, mut core) = (Settings::factory(), Registry::new());
        for factory in Registry::linked_factories().filter(|it| it.origin() == settings.origin()) {
            // `Registry::linked` reports any flaw.
            _ = core.add_factory(factory);
        }
        core
    });
    registry.add_lacking(&CORE);
    Block::new(registry.clone(), Arc::new(Settings::factory()))
}
