//! A third party's BSDF works, and the checks catch its mistakes.

use std::f32::consts::FRAC_1_PI;

use lobes::check::{Mismatch, check_scattering};
use scene_core::lobe::{Bsdf, Lobe};
use scene_core::{Color, Vec3};

use crate::lobe_maths::{prepared, tilted};

#[derive(Clone, Copy)]
struct Flawed {
    value: fn(Vec3) -> f32,
    pdf: fn(Vec3) -> f32,
}

impl Bsdf for Flawed {
    fn eval(&self, _: Vec3, light: Vec3) -> Color {
        Color::grey((self.value)(light))
    }

    fn pdf(&self, _: Vec3, light: Vec3) -> f32 {
        (self.pdf)(light)
    }
}

fn cosine(light: Vec3) -> f32 {
    light.z.max(0.0) * FRAC_1_PI
}

fn check(value: fn(Vec3) -> f32, pdf: fn(Vec3) -> f32) -> Result<Color, Mismatch> {
    let lobe = Lobe::custom(Vec3::Z, Vec3::X, Flawed { value, pdf });
    check_scattering(&prepared(tilted(30.0), |lobes| lobes.add(lobe)), 20_000)
}

#[test]
fn a_sound_bsdf_passes() {
    let albedo = check(|light| 0.5 * cosine(light), cosine).unwrap();
    assert!((albedo.g - 0.5).abs() < 1e-4);
}

#[test]
fn each_mistake_is_named() {
    let message = |value, pdf| check(value, pdf).unwrap_err().to_string();
    assert!(message(cosine, |light| 4.0 * cosine(light)).contains("adds up to 4.0"));
    assert!(message(cosine, |light| cosine(light) * (1.0 + 0.2 * light.x)).contains("chi-square"));
    assert!(message(|light| 1.05 * cosine(light), cosine).contains("gains energy"));
    assert!(message(|light| light.x.sqrt(), cosine).contains("NaN"));
    assert!(message(|_| 0.01, cosine).contains("pdf is zero"));
}

#[test]
fn a_panic_is_caught_and_traced_to_its_block() {
    let bsdf = Flawed { value: |_| panic!("on purpose"), pdf: cosine };
    let scattering = prepared(Vec3::Z, |lobes| {
        lobes.set_owner(42);
        lobes.add(Lobe::custom(Vec3::Z, Vec3::ZERO, bsdf));
    });
    assert_eq!(scattering.eval(Vec3::Z).value, Color::BLACK);
    let fault = scattering.fault().unwrap();
    assert_eq!((fault.owner, fault.panicked), (42, true));
}
