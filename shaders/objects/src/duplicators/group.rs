use scene_core::AnyRole;
use scene_core::prelude::*;

/// Several objects as one. Each node that holds the group shows all of them.
#[derive(Configurable)]
#[block(name = "group", version = 1, role = Duplicator)]
struct Group {
    /// Nodes, geometry, lights or duplicators.
    #[param(holds)]
    items: Vec<Ref<AnyRole>>,
}

impl Duplicator for Group {
    fn generate(&self, out: &mut Duplicates) -> Result<()> {
        (0..)
            .zip(&self.items)
            .try_for_each(|(key, item)| out.place(item.instance(), Placement::new(key)))
    }
}
