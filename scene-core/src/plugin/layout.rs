//! Stops the build when a type that crosses the boundary changes.
//!
//! A size must never change: use the type's spare room. A new lobe model or kind of light is a
//! value that older programs cannot read, so it needs a new `RM_PLUGIN_ABI`.

use crate::lobe::raw::{Entry, FresnelKind, Model};
use crate::lobe::{Lobe, Lobes};
use crate::math::{Channels, Ray, Transform};
use crate::roles::{CameraQuery, LightExtent, LightKind, LightSample, SurfaceTraits};
use crate::shading::{Head, Illumination, Tangents};

#[cfg(target_pointer_width = "64")]
const _: () = {
    assert!(size_of::<Head>() == 128 && size_of::<Transform>() == 48);
    assert!(size_of::<Tangents>() == 48 && size_of::<Illumination>() == 24);
    assert!(size_of::<Channels>() == 20 && size_of::<Ray>() == 24);
    assert!(size_of::<CameraQuery>() == 48 && size_of::<SurfaceTraits>() == 32);
    assert!(size_of::<LightSample>() == 48 && size_of::<LightExtent>() == 80);
    assert!(size_of::<Lobe>() == 128 && size_of::<Entry>() == 144 && size_of::<Lobes>() == 3584);
};

const _: fn(Model, FresnelKind, LightKind) = |model, fresnel, light| {
    use Model::*;
    let (Diffuse
    | RoughDiffuse { .. }
    | Translucent
    | UnderCoat { .. }
    | Reflection { .. }
    | Glass(_)
    | ThinGlass(_)
    | Sheen { .. }
    | Custom(_)) = model;
    let (FresnelKind::Dielectric | FresnelKind::Conductor | FresnelKind::Metal) = fresnel;
    let (LightKind::Point | LightKind::Area | LightKind::Distant | LightKind::Environment) = light;
};

/// The last kind of light that this binary knows.
pub const LAST_LIGHT_KIND: u32 = LightKind::Environment as u32;
