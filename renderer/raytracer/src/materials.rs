//! What the integrator must know of each object's material, in flat tables.

use std::sync::OnceLock;

use scene_core::view::RenderView;
use scene_core::{Color, Material, SurfacePort, SurfaceTraits};

use crate::glossy_table::GlossyTable;

/// The colour of geometry that has no material.
const DEFAULT_ALBEDO: Color = Color::grey(0.8);

pub(crate) struct MaterialRecord {
    pub surface: Option<SurfacePort>,
    /// The colour of a surface that need not be run, being one diffuse lobe everywhere.
    pub lambertian: Option<Color>,
    pub traits: SurfaceTraits,
    pub is_two_sided: bool,
    pub fits_normals: bool,
    /// Whether shaders are connected, which may want a footprint after a bounce too.
    pub is_textured: bool,
    /// Filled when a ray first meets the surface, if that is uniform.
    glossy: OnceLock<Option<Box<GlossyTable>>>,
}

impl MaterialRecord {
    fn new(material: Option<&Material>) -> Self {
        let surface = material.and_then(Material::surface).cloned();
        let block = surface.as_ref().and_then(SurfacePort::block);
        Self {
            lambertian: surface.as_ref().map_or(Some(DEFAULT_ALBEDO), SurfacePort::plain_diffuse),
            traits: surface.as_ref().map(SurfacePort::traits).unwrap_or_default(),
            is_two_sided: material.is_none_or(Material::is_two_sided),
            fits_normals: material.is_none_or(Material::fits_normals),
            is_textured: block.is_some_and(|block| {
                block.factory().is_shader() || !block.dependencies().is_empty()
            }),
            glossy: match surface.as_ref().is_some_and(SurfacePort::is_uniform) {
                true => OnceLock::new(),
                false => None.into(),
            },
            surface,
        }
    }

    /// The table of a surface that need not be run, being one glossy BSDF everywhere.
    #[inline(always)]
    pub fn glossy(&self) -> Option<&GlossyTable> {
        self.glossy.get_or_init(|| GlossyTable::new(self.surface.as_ref()?)).as_deref()
    }

    pub fn emits_behind(&self) -> bool {
        self.is_two_sided && self.traits.emits_behind()
    }
}

pub(crate) struct Materials {
    records: Vec<MaterialRecord>,
    by_holder: Vec<u32>,
}

impl Materials {
    pub fn new(view: &RenderView) -> Self {
        let given = view.materials().iter().map(|material| Some(&**material));
        let records: Vec<_> = given.chain([None]).map(MaterialRecord::new).collect();
        let default = records.len() - 1;
        Self {
            by_holder: view
                .holders()
                .map(|holder| holder.material_index().unwrap_or(default) as u32)
                .collect(),
            records,
        }
    }

    #[inline]
    pub fn of(&self, holder: u32) -> &MaterialRecord {
        &self.records[self.by_holder[holder as usize] as usize]
    }
}
