{
use scene_core::{BlockFactory, Configurable, Param, Registry, Table};

struct Gain(f32);

impl Configurable for Gain {
    fn with_defaults() -> Self {
        Self(1.0)
    }

    fn regist(table: &mut Table<Self>) {
        table.add(Param::new("amount").with_min(0.0), |gain| &gain.0, |gain| &mut gain.0);
    }
}

let mut registry = Registry::new();
registry.add_factory(BlockFactory::builder::<Gain>("gain").build())?;
Ok::<(), scene_core::Error>(())
}
