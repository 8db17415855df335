//! What the integrator must know of each object's material and lighting, in flat tables.

use std::collections::HashMap;
use std::sync::OnceLock;

use scene_core::view::{Holder, RenderView};
use scene_core::{Color, Material, SurfacePort, SurfaceTraits};

use crate::block_graph::blocks_below;
use crate::glossy_table::GlossyTable;
use crate::lighting::{LightingRecord, LightingRules, ray};
use crate::media::BodyRecord;

/// The colour of geometry that has no material.
const DEFAULT_ALBEDO: Color = Color::grey(0.8);
/// What a connected block typically takes to evaluate, beside a ray.
const BLOCK_COST: f32 = 0.3;

pub(crate) struct MaterialRecord {
    pub surface: Option<SurfacePort>,
    /// The colour of a surface that need not be run, being one diffuse lobe everywhere.
    pub lambertian: Option<Color>,
    pub traits: SurfaceTraits,
    pub is_two_sided: bool,
    pub fits_normals: bool,
    /// Whether shaders are connected, which may want a footprint after a bounce too.
    pub is_textured: bool,
    /// What its connected blocks add to the cost of a ray that meets it.
    pub cost: f32,
    /// Whether its footprint may widen after a rough bounce. Light samples, shadow rays and photons see
    /// lamps, holes and glass sharply, and a path must see what they do.
    pub may_be_coarse: bool,
    /// Whether rays may meet it without a look at its `lighting`.
    pub is_plain: bool,
    /// Whether it is opaque, and casts shadows from every light.
    pub stops_all_light: bool,
    pub lighting: LightingRecord,
    /// Set if paths must track when they are within it.
    pub body: Option<BodyRecord>,
    /// Whether it only bounds a medium, and has no surface.
    pub is_boundary: bool,
    /// Filled when a ray first meets the surface, if that is uniform.
    glossy: OnceLock<Option<Box<GlossyTable>>>,
}

impl MaterialRecord {
    fn new(
        material: Option<&Material>,
        body: Option<BodyRecord>,
        lighting: impl Fn(SurfaceTraits) -> LightingRecord,
    ) -> Self {
        let surface = material.and_then(Material::surface).cloned();
        let block = surface.as_ref().and_then(SurfacePort::block);
        let is_boundary = surface.is_none() && material.is_some_and(|it| it.interior().is_some());
        let bare = SurfaceTraits::new().with_transparency(is_boundary);
        let traits = surface.as_ref().map_or(bare, SurfacePort::traits);
        let albedo = (!is_boundary).then_some(DEFAULT_ALBEDO);
        let lighting = lighting(traits);
        Self {
            is_plain: lighting.is_plain() && body.is_none(),
            body,
            is_boundary,
            stops_all_light: !(traits.is_transparent()
                || lighting.is_hidden_from(ray::SHADOW)
                || lighting.is_shadow_linked),
            lighting,
            lambertian: surface.as_ref().map_or(albedo, SurfacePort::plain_diffuse),
            traits,
            is_two_sided: is_boundary || material.is_none_or(Material::is_two_sided),
            fits_normals: material.is_none_or(Material::fits_normals),
            is_textured: block.is_some_and(|block| {
                block.factory().is_shader() || !block.dependencies().is_empty()
            }),
            cost: BLOCK_COST * block.map_or(0, blocks_below) as f32,
            may_be_coarse: traits.emission().is_black()
                && !(traits.is_transparent() || traits.refracts()),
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
    /// `bodies` says which holders are bodies. One extra holder stands for the scene's medium.
    pub fn new(view: &RenderView, bodies: &[bool]) -> Self {
        let rules = LightingRules::new(view);
        let record = |number: usize, lighting: usize, is_shape: bool, is_body: bool| {
            let material = view.materials().get(number).map(|it| &**it);
            MaterialRecord::new(
                material,
                is_body.then(|| BodyRecord::new(number, material)),
                |traits| rules.record(&view.lightings()[lighting], is_shape.then_some(traits)),
            )
        };
        // Most holders have the top level's lighting, and so the record of their material's number.
        let default = view.materials().len();
        let mut records: Vec<_> =
            (0..=default).map(|material| record(material, 0, true, false)).collect();
        let mut others = HashMap::new();
        let describe = |holder: Holder| {
            let (material, is_body) = (holder.material_index(), bodies.get(holder.index()));
            (
                material.unwrap_or(default),
                holder.lighting_index(),
                holder.shape().is_some(),
                is_body == Some(&true),
            )
        };
        let number = |kind| match kind {
            (material, 0, true, false) => material as u32,
            (material, lighting, is_shape, is_body) => *others.entry(kind).or_insert_with(|| {
                records.push(record(material, lighting, is_shape, is_body));
                records.len() as u32 - 1
            }),
        };
        let kinds = view.holders().map(describe).chain([(default, 0, false, true)]);
        Self { by_holder: kinds.map(number).collect(), records, rules }
    }

    #[inline]
    pub fn of(&self, holder: u32) -> &MaterialRecord {
        &self.records[self.by_holder[holder as usize] as usize]
    }
}
