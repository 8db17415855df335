//! What the integrator must know of each object's material and lighting, in flat tables.

use std::collections::HashMap;
use std::sync::OnceLock;

use scene_core::view::{Holder, RenderView};
use scene_core::{Color, Material, SurfacePort, SurfaceTraits};

use crate::glossy_table::GlossyTable;
use crate::lighting::{LightingRecord, LightingRules, ray};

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
    /// Whether rays may meet it without a look at its `lighting`.
    pub is_plain: bool,
    /// Whether it is opaque, and casts shadows from every light.
    pub stops_all_light: bool,
    pub lighting: LightingRecord,
    /// Filled when a ray first meets the surface, if that is uniform.
    glossy: OnceLock<Option<Box<GlossyTable>>>,
}

impl MaterialRecord {
    fn new(
        material: Option<&Material>,
        lighting: impl Fn(SurfaceTraits) -> LightingRecord,
    ) -> Self {
        let surface = material.and_then(Material::surface).cloned();
        let block = surface.as_ref().and_then(SurfacePort::block);
        let traits = surface.as_ref().map(SurfacePort::traits).unwrap_or_default();
        let lighting = lighting(traits);
        Self {
            is_plain: lighting.is_plain(),
            stops_all_light: !(traits.is_transparent()
                || lighting.is_hidden_from(ray::SHADOW)
                || lighting.is_shadow_linked),
            lighting,
            lambertian: surface.as_ref().map_or(Some(DEFAULT_ALBEDO), SurfacePort::plain_diffuse),
            traits,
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
    pub rules: LightingRules,
}

impl Materials {
    pub fn new(view: &RenderView) -> Self {
        let rules = LightingRules::new(view.lightings(), view.light_groups().len());
        let record = |material: usize, lighting: usize, is_shape: bool| {
            MaterialRecord::new(view.materials().get(material).map(|it| &**it), |traits| {
                rules.record(&view.lightings()[lighting], is_shape.then_some(traits))
            })
        };
        // Most holders have the top level's lighting, and so the record of their material's number.
        let default = view.materials().len();
        let mut records: Vec<_> = (0..=default).map(|material| record(material, 0, true)).collect();
        let mut others = HashMap::new();
        let number = |holder: Holder| {
            let material = holder.material_index().unwrap_or(default);
            match (holder.lighting_index(), holder.shape().is_some()) {
                (0, true) => material as u32,
                (lighting, is_shape) => {
                    *others.entry((material, lighting, is_shape)).or_insert_with(|| {
                        records.push(record(material, lighting, is_shape));
                        records.len() as u32 - 1
                    })
                }
            }
        };
        Self { by_holder: view.holders().map(number).collect(), records, rules }
    }

    #[inline]
    pub fn of(&self, holder: u32) -> &MaterialRecord {
        &self.records[self.by_holder[holder as usize] as usize]
    }
}
