//! Nodes, materials and the like are used as their own structs, so the other binary needs a copy.

use std::sync::{Arc, LazyLock};

use super::record::unreadable;
use crate::block::{BlockFactory, Instance, Registrable, Registry, Settled};
use crate::blocks::{BlockVector, DataTable, Material, Node, NodeTransform};
use crate::config::{Init, Param, Value};
use crate::error::Result;

struct CoreType {
    factory: Arc<BlockFactory>,
    values: fn(&Instance) -> Option<Result<Value>>,
}

static CORE_TYPES: LazyLock<[CoreType; 5]> = LazyLock::new(|| {
    fn core<T: Registrable>() -> CoreType {
        let values = |instance: &Instance| {
            let block = instance.downcast::<T>()?;
            let row = |param: &Param| block.get(param.name());
            Some(T::params().iter().map(row).collect::<Result<_>>().map(Value::List))
        };
        CoreType { factory: Arc::new(T::factory()), values }
    }
    [
        core::<Node>(),
        core::<BlockVector>(),
        core::<NodeTransform>(),
        core::<Material>(),
        core::<DataTable>(),
    ]
});

/// The factory of the core type with this name.
pub fn factory(name: &str) -> Option<&'static Arc<BlockFactory>> {
    CORE_TYPES.iter().map(|core| &core.factory).find(|factory| factory.name() == name)
}

/// The name and kind of each parameter of the core types.
pub fn parameters() -> impl Iterator<Item = String> {
    CORE_TYPES.iter().flat_map(|CoreType { factory, .. }| {
        let describe =
            |param: &Param| format!("{}.{}: {}", factory.name(), param.name(), param.kind());
        factory.params().iter().map(describe)
    })
}

/// The values of the parameters of a core block, in the order of its table.
pub fn values(instance: &Instance) -> Result<Value> {
    CORE_TYPES.iter().find_map(|core| (core.values)(instance)).ok_or_else(unreadable)?
}

/// A block of this binary with the [`values`] that the other one gave.
pub fn copy(factory: &Arc<BlockFactory>, values: Value) -> Result<Instance> {
    let values: Settled = values.elements().iter().cloned().enumerate().collect();
    Instance::make_unlisted(factory, values, &mut Init::new(Registry::new()))
}
