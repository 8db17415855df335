//! The Light Path node. It is two blocks, since only some of its outputs need a path history.

use scene_core::prelude::*;
use scene_core::{RayKind, RayType, ReadsRayType};

use crate::safe::Safe;

/// A fact that every ray knows.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Fact {
    /// 1 if it comes from the camera.
    IsCameraRay,
    /// 1 if it looks for a shadow.
    IsShadowRay,
    /// How far it came.
    RayLength,
    /// How often its path has bounced.
    RayDepth,
}

/// Which ray has come to the shading point.
#[derive(Configurable)]
#[block(name = "cycles_light_path", role = Shader<f32>)]
struct LightPath {
    /// The fact that it gives.
    output: Fact,
}

impl Shader<f32> for LightPath {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        Ok(match self.output {
            // A guess at the traits of a surface must see both sides of a mix that this drives.
            Fact::IsCameraRay | Fact::IsShadowRay if state.is_guess() => 0.5,
            Fact::IsCameraRay => (state.ray_kind() == RayKind::Camera).into(),
            Fact::IsShadowRay => (state.ray_kind() == RayKind::Shadow).into(),
            Fact::RayLength => state.ray_length().finite(),
            Fact::RayDepth => state.ray_depth() as f32,
        })
    }
}

/// What a ray did last.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Bounce {
    /// It left a diffuse lobe.
    #[param(alias = "is_diffuse_ray")]
    Diffuse,
    /// It left a mirror, a gloss or glass.
    #[param(alias = "is_glossy_ray")]
    Glossy,
    /// It was reflected.
    #[param(alias = "is_reflection_ray")]
    Reflection,
    /// It went through a surface.
    #[param(alias = "is_transmission_ray")]
    Transmission,
    /// It was scattered in a medium.
    #[param(alias = "is_volume_scatter_ray")]
    VolumeScatter,
}

/// 1 if the ray's last bounce was of one kind. All paths of the scene then keep a history, which takes time.
#[derive(Configurable)]
#[block(name = "cycles_last_bounce", role = Shader<f32>, role = ReadsRayType)]
struct LastBounce {
    /// The kind.
    output: Bounce,
}

impl ReadsRayType for LastBounce {}

impl Shader<f32> for LastBounce {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        use RayType::{Diffuse, Glossy, Transmission, Volume};
        let types: &[RayType] = match self.output {
            _ if state.is_guess() => return Ok(0.5),
            Bounce::Diffuse => &[Diffuse],
            Bounce::Glossy => &[Glossy, Transmission],
            Bounce::Reflection => &[Diffuse, Glossy],
            Bounce::Transmission => &[Transmission],
            Bounce::VolumeScatter => &[Volume],
        };
        Ok(state.ray_type().is_some_and(|it| types.contains(&it)).into())
    }
}
