//! Known values. Those of the glossy lobes and plastics are what Mitsuba 3.9.1's `eval` gives.

use scene_core::lobe::{Fresnel, Lobe, Microfacets};
use scene_core::{Color, Vec2, Vec3};

use crate::lobe_maths::{prepared, tilted};

const N: Vec3 = Vec3::Z;
const WHITE: Color = Color::WHITE;

/// The angles of the view and the light, and the value.
type Case = (f32, f32, [f32; 3]);

#[track_caller]
fn assert_values(set: &[Lobe], cases: [Case; 2]) {
    for (view, light, expected) in cases {
        let scattering =
            prepared(tilted(view), |lobes| set.iter().for_each(|&lobe| lobes.add(lobe)));
        let value = scattering.eval(tilted(light)).value;
        let error = (value / Color::from(expected) - 1.0).map(f32::abs).max_channel();
        assert!(error < 0.01, "{value:?} is not {expected:?}");
    }
}

#[test]
fn conductors_match_mitsuba() {
    let gold = Fresnel::conductor(Color::new(0.14, 0.37, 1.44), Color::new(3.98, 2.38, 1.6));
    let lobe = |facets| [Lobe::reflection(N, WHITE, facets, gold)];
    assert_values(
        &lobe(Microfacets::ggx(0.2)),
        [(40.0, -30.0, [1.778, 1.477, 0.602]), (80.0, -70.0, [5.852, 5.137, 3.021])],
    );
    assert_values(
        &lobe(Microfacets::beckmann(0.1).with_anisotropy(Vec3::X, 0.3)),
        [(40.0, -30.0, [3.122, 2.594, 1.057]), (80.0, -70.0, [11.91, 10.45, 6.148])],
    );
}

#[test]
fn rough_glass_matches_mitsuba() {
    let lobe = |facets, ior| [Lobe::glass(N, WHITE, WHITE, facets, Fresnel::dielectric(ior))];
    assert_values(
        &lobe(Microfacets::ggx(0.3), 1.5),
        [(40.0, -30.0, [0.04189, 0.04189, 0.04189]), (40.0, 200.0, [2.704, 2.704, 2.704])],
    );
    assert_values(
        &lobe(Microfacets::beckmann(0.3), 1.0 / 1.5),
        [(40.0, -50.0, [1.076, 1.076, 1.076]), (20.0, 215.0, [14.18, 14.18, 14.18])],
    );
}

#[test]
fn plastics_match_mitsuba() {
    let plastic = |facets, ior, saturates| {
        let base = Lobe::under_coat(N, Color::new(1.0, 0.5, 0.1), ior, facets, saturates);
        [Lobe::reflection(N, WHITE, facets, Fresnel::dielectric(ior)), base]
    };
    assert_values(
        &plastic(Microfacets::SMOOTH, 1.5, true),
        [(40.0, 10.0, [0.3166, 0.09096, 0.01357]), (80.0, 60.0, [0.09784, 0.02811, 0.004195])],
    );
    assert_values(
        &plastic(Microfacets::ggx(0.02), 1.5, true),
        [(40.0, 10.0, [0.3076, 0.09024, 0.01361]), (80.0, -60.0, [0.1296, 0.06167, 0.03773])],
    );
    assert_values(
        &plastic(Microfacets::ggx(0.1), 1.5, true),
        [(40.0, 10.0, [0.285, 0.08902, 0.01465]), (80.0, -60.0, [0.5542, 0.4862, 0.4605])],
    );
    assert_values(
        &plastic(Microfacets::ggx(0.5), 1.9, false),
        [(40.0, 10.0, [0.1324, 0.07434, 0.02788]), (80.0, -60.0, [0.1913, 0.1706, 0.154])],
    );
    assert_values(
        &plastic(Microfacets::beckmann(0.2), 1.33, true),
        [(40.0, 10.0, [0.3004, 0.1085, 0.01802]), (80.0, -60.0, [0.8251, 0.7537, 0.72])],
    );
}

#[test]
fn smooth_glass_follows_snell_and_fresnel() {
    let lobe = Lobe::glass(N, WHITE, WHITE, Microfacets::SMOOTH, Fresnel::dielectric(1.5));
    let scattering = prepared(tilted(45.0), |lobes| lobes.add(lobe));
    let reflected = scattering.sample(0.01, Vec2::ZERO).unwrap();
    assert!(reflected.direction.abs_diff_eq(tilted(-45.0), 1e-5));
    assert!((reflected.weight.g * reflected.pdf - 0.0502).abs() < 1e-4);
    let refracted = scattering.sample(0.5, Vec2::ZERO).unwrap();
    assert!((refracted.direction.x + 45f32.to_radians().sin() / 1.5).abs() < 1e-5);
    let passed = 1.0 - reflected.weight.g * reflected.pdf;
    assert!(
        (refracted.weight.g * refracted.pdf - passed / 2.25).abs() < 1e-5 && refracted.is_delta
    );
    assert_eq!(reflected.pdf + refracted.pdf, 1.0);
}

#[test]
fn a_quarter_wave_film_cancels_its_colour() {
    let ior = 1.5f32.sqrt();
    let green = |thickness| {
        let fresnel = Fresnel::dielectric(1.5).with_film(1.0, thickness, ior);
        let lobe = Lobe::reflection(N, WHITE, Microfacets::SMOOTH, fresnel);
        prepared(N, |lobes| lobes.add(lobe)).albedo().g
    };
    assert!(green(540.0 / (4.0 * ior)) < 0.001);
    assert!((green(540.0 / (2.0 * ior)) - 0.04).abs() < 0.001);
}
