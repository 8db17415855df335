use crate::prelude::*;

/// What the surface of a node's geometry looks like, and what fills it.
#[derive(Configurable, Debug)]
#[block(name = "material", category = "material")]
pub struct Material {
    /// A surface, or a colour that shows as it is to every ray.
    surface: Option<SurfacePort>,
    /// The medium within a closed shape. With this alone, the shape has no surface.
    interior: Option<Ref<dyn Medium>>,
    /// Where bodies of glass or media overlap, only those with the highest priority are there.
    #[param(soft_min = 0, soft_max = 10, group = "Nesting")]
    priority: i32,
    /// Whether its glass knows the glass around it. Otherwise each `ior` is already a ratio, as in Mitsuba.
    #[param(default = true, group = "Nesting")]
    nested: bool,
    /// Whether the back looks like the front. Otherwise it is black.
    #[param(default = true)]
    two_sided: bool,
    /// Whether smooth and mapped normals are fitted to the faces, so that no light leaks or is lost.
    /// Otherwise they are used as Mitsuba uses them.
    #[param(default = true)]
    fit_normals: bool,
}

impl Material {
    /// Whether all its parameters have their defaults.
    pub(super) fn is_blank(&self) -> bool {
        matches!(
            self,
            Self {
                surface: None,
                interior: None,
                priority: 0,
                nested: true,
                two_sided: true,
                fit_normals: true
            }
        )
    }

    /// What is on the surface port. With nothing there and no interior, a renderer uses its default.
    pub fn surface(&self) -> Option<&SurfacePort> {
        self.surface.as_ref()
    }

    /// The medium within its shapes.
    pub fn interior(&self) -> Option<&Ref<dyn Medium>> {
        self.interior.as_ref()
    }

    /// Where bodies overlap, only those with the highest are there.
    pub fn priority(&self) -> i32 {
        self.priority
    }

    /// Whether its index of refraction is divided by that of the glass around it.
    pub fn is_nested(&self) -> bool {
        self.nested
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
