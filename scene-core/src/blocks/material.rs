use crate::prelude::*;

/// What the surface of a node's geometry looks like.
#[derive(Configurable, Debug)]
#[block(name = "material", category = "material")]
pub struct Material {
    /// A surface, or a colour that shows as it is to every ray.
    surface: Option<SurfacePort>,
    /// Whether the back looks like the front. Otherwise it is black.
    #[param(default = true)]
    two_sided: bool,
}

impl Material {
    /// What is on the surface port. With nothing there, a renderer uses its default surface.
    pub fn surface(&self) -> Option<&SurfacePort> {
        self.surface.as_ref()
    }

    /// Whether the back looks like the front. Otherwise it is black.
    pub fn is_two_sided(&self) -> bool {
        self.two_sided
    }
}
