//! What the integrator must know of each object's material, in flat tables.

use scene_core::view::RenderView;
use scene_core::{Color, Material, SurfacePort, SurfaceTraits};

/// The colour of geometry that has no material.
const DEFAULT_ALBEDO: Color = Color::grey(0.8);

pub(crate) struct Finish {
    pub surface: Option<SurfacePort>,
    /// The colour of a surface that need not be run, being one diffuse lobe everywhere.
    pub matte: Option<Color>,
    pub traits: SurfaceTraits,
    pub is_two_sided: bool,
    pub fits_normals: bool,
    /// Whether shaders are connected, which may want a footprint after a bounce too.
    pub is_textured: bool,
}

impl Finish {
    fn new(material: Option<&Material>) -> Self {
        let surface = material.and_then(Material::surface).cloned();
        let block = surface.as_ref().and_then(SurfacePort::block);
        Self {
            matte: surface.as_ref().map_or(Some(DEFAULT_ALBEDO), SurfacePort::plain_diffuse),
            traits: surface.as_ref().map(SurfacePort::traits).unwrap_or_default(),
            is_two_sided: material.is_none_or(Material::is_two_sided),
            fits_normals: material.is_none_or(Material::fits_normals),
            is_textured: block.is_some_and(|block| {
                block.factory().is_shader() || !block.dependencies().is_empty()
            }),
            surface,
        }
    }

    pub fn emits_behind(&self) -> bool {
        self.is_two_sided && self.traits.emits_behind()
    }
}

pub(crate) struct Materials {
    finishes: Vec<Finish>,
    by_holder: Vec<u32>,
    pub any_transparent: bool,
}

impl Materials {
    pub fn new(view: &RenderView) -> Self {
        let given = view.materials().iter().map(|material| Some(&**material));
        let finishes: Vec<_> = given.chain([None]).map(Finish::new).collect();
        let default = finishes.len() - 1;
        Self {
            by_holder: view
                .holders()
                .map(|holder| holder.material_index().unwrap_or(default) as u32)
                .collect(),
            any_transparent: finishes.iter().any(|finish| finish.traits.is_transparent()),
            finishes,
        }
    }

    #[inline]
    pub fn of(&self, holder: u32) -> &Finish {
        &self.finishes[self.by_holder[holder as usize] as usize]
    }
}
