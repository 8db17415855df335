//! Which rays an object meets, and which objects a light reaches.

use scene_core::view::{Lighting, Matte, RenderView};
use scene_core::{ReadsRayType, SurfaceTraits};

/// The bits of a mask of rays.
pub(crate) mod ray {
    use scene_core::RayType;

    pub const CAMERA: u8 = RayType::Camera.bit();
    pub const SHADOW: u8 = RayType::Shadow.bit();
    pub const DIFFUSE: u8 = RayType::Diffuse.bit();
    pub const GLOSSY: u8 = RayType::Glossy.bit();
    pub const TRANSMISSION: u8 = RayType::Transmission.bit();
    pub const VOLUME: u8 = RayType::Volume.bit();
    /// Marks the path that lights a shadow catcher without its shadows. It meets only catchers and
    /// lamps.
    pub const UNSHADOWED: u8 = 1 << 7;
}

/// A holder's [`Lighting`], as rays test it.
#[derive(Clone, Copy)]
pub(crate) struct LightingRecord {
    pub hidden_from: u8,
    pub matte: Option<Matte>,
    /// Its light group. What is in none has the number after the last.
    pub group: u8,
    pub light_set: u64,
    pub shadow_set: u64,
    pub unlinked: u64,
    /// Whether it casts shadows from only some lights.
    pub is_shadow_linked: bool,
}

/// What the records of a view have in common.
pub(crate) struct LightingRules {
    groups: u8,
    shadow_sets: u64,
    pub has_catchers: bool,
    /// Whether anything is hidden, linked or a matte, or asks for the type of a ray.
    pub are_in_use: bool,
    /// Whether something tells diffuse rays from glossy ones, so each ray must be one or the other.
    pub separates_lobes: bool,
    /// Whether a shader asks which lobe sent a ray.
    pub reads_ray_types: bool,
    /// Whether a shader, a hidden object or a matte depends on the lobe that sent a ray.
    pub reads_lobes: bool,
}

impl LightingRules {
    pub fn new(view: &RenderView) -> Self {
        let lightings = view.lightings();
        let any = |test: fn(&Lighting) -> bool| lightings.iter().any(test);
        let reads_ray_types =
            view.snapshot().blocks().any(|it| it.factory().plays::<dyn ReadsRayType>());
        Self {
            reads_ray_types,
            reads_lobes: reads_ray_types
                || any(|it| {
                    it.hidden_from & !(ray::CAMERA | ray::SHADOW) != 0 || it.matte.is_some()
                }),
            groups: view.light_groups().len() as u8,
            shadow_sets: lightings.iter().fold(0, |all, it| all | it.shadow_set),
            has_catchers: any(|it| it.matte == Some(Matte::ShadowCatcher)),
            are_in_use: reads_ray_types
                || any(|it| {
                    it.hidden_from != 0 || it.matte.is_some() || it.light_set | it.shadow_set != 0
                }),
            separates_lobes: reads_ray_types
                || any(|it| (it.hidden_from & (ray::DIFFUSE | ray::GLOSSY)).count_ones() == 1),
        }
    }

    /// For a shape whose surface has these `traits`, or else for a light block.
    pub fn record(&self, lighting: &Lighting, traits: Option<SurfaceTraits>) -> LightingRecord {
        let mut hidden_from = lighting.hidden_from;
        match traits {
            None if lighting.matte.is_some() => hidden_from |= ray::CAMERA,
            None => {}
            Some(traits) => {
                // A textured emitter that the camera sees counts as an object, such as a screen,
                // and not as a lamp. So a catcher shows its light.
                let is_lamp = !traits.emission().is_black()
                    && (traits.has_constant_emission() || hidden_from & ray::CAMERA != 0);
                if !is_lamp && lighting.matte != Some(Matte::ShadowCatcher) {
                    hidden_from |= ray::UNSHADOWED;
                }
            }
        }
        LightingRecord {
            hidden_from,
            matte: lighting.matte,
            group: lighting.light_group.unwrap_or(self.groups),
            light_set: lighting.light_set,
            shadow_set: lighting.shadow_set,
            unlinked: lighting.unlinked,
            is_shadow_linked: lighting.unlinked & self.shadow_sets != 0,
        }
    }
}

impl LightingRecord {
    /// Whether it has no visibility flags, matte or shadow links.
    pub fn is_plain(&self) -> bool {
        self.hidden_from & !ray::UNSHADOWED == 0 && self.matte.is_none() && !self.is_shadow_linked
    }

    #[inline(always)]
    pub fn is_hidden_from(&self, rays: u8) -> bool {
        self.hidden_from & rays != 0
    }

    /// Whether its light counts for a ray of this type, from a surface that is `unlinked` from some sets.
    #[inline(always)]
    pub fn shines_on(&self, rays: u8, unlinked: u64) -> bool {
        !self.is_hidden_from(rays) & (self.light_set & unlinked == 0)
    }
}
