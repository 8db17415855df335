//! Tests of every lobe through the public API.

mod custom;
mod sampling;
mod values;

use lobes::SurfaceBsdf;
use scene_core::Vec3;
use scene_core::lobe::Lobes;

/// A direction in the XZ plane, `degrees` from Z.
fn tilted(degrees: f32) -> Vec3 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    Vec3::new(sin, 0.0, cos)
}

fn prepared(view: Vec3, fill: impl FnOnce(&mut Lobes)) -> SurfaceBsdf {
    let (mut lobes, mut scattering) = (Lobes::new(), SurfaceBsdf::new());
    fill(&mut lobes);
    assert_eq!(lobes.take_fault(), None);
    scattering.prepare(&lobes, view);
    scattering
}
