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
    /// Whether smooth and mapped normals are fitted to the faces, so that no light leaks or is lost.
    /// Otherwise they are used as Mitsuba uses them.
    #[param(default = true)]
    fit_normals: bool,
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

    /// Whether smooth and mapped normals are fitted to the faces, so that no light leaks or is lost.
    pub fn fits_normals(&self) -> bool {
        self.fit_normals
    }
}
