//! Chi-square and energy, for each lobe at several angles.

use std::ops::RangeInclusive;

use lobes::check::{Random, check_scattering};
use lobes::{Situation, SurfaceBsdf};
use scene_core::lobe::{Fresnel, Lobe, Lobes, Microfacets};
use scene_core::{Color, Vec2, Vec3};

use crate::lobe_maths::{prepared, tilted};

const N: Vec3 = Vec3::Z;
const WHITE: Color = Color::WHITE;
const ALL: RangeInclusive<f32> = 0.975..=1.025;
const SOME: RangeInclusive<f32> = 0.0..=1.02;

#[track_caller]
fn check(albedo: RangeInclusive<f32>, fill: impl Fn(&mut Lobes)) {
    let mut lobes = Lobes::new();
    fill(&mut lobes);
    let lobes: Vec<_> = lobes.iter().collect();
    for degrees in [0.0, 50.0, 85.0] {
        let measured = check_scattering(&prepared(tilted(degrees), &fill), 20_000)
            .unwrap_or_else(|mismatch| panic!("{mismatch}, at {degrees} degrees: {lobes:?}"));
        let is_within = measured.to_array().iter().all(|channel| albedo.contains(channel));
        assert!(is_within, "the albedo is {measured:?} at {degrees} degrees: {lobes:?}");
    }
}

#[track_caller]
fn check_one(albedo: RangeInclusive<f32>, lobe: Lobe) {
    check(albedo, |lobes| lobes.add(lobe));
}

fn roughnesses(multiple_scattering: bool) -> impl Iterator<Item = Microfacets> {
    let tangent = Vec3::new(1.0, 0.5, 0.0);
    [
        Microfacets::SMOOTH,
        Microfacets::ggx(0.003),
        Microfacets::ggx(0.2),
        Microfacets::ggx(1.0),
        Microfacets::ggx(0.05).with_anisotropy(tangent, 0.7),
        Microfacets::beckmann(0.01),
        Microfacets::beckmann(0.6),
        Microfacets::beckmann(0.4).with_anisotropy(tangent, 0.1),
    ]
    .into_iter()
    .map(move |facets| facets.with_multiple_scattering(multiple_scattering))
}

#[test]
fn white_matte_lobes_keep_all_light() {
    check_one(ALL, Lobe::diffuse(N, WHITE));
    check_one(ALL, Lobe::translucent(N, WHITE));
    check_one(ALL, Lobe::rough_diffuse(N, WHITE, 0.3));
    check_one(ALL, Lobe::rough_diffuse(N, WHITE, 1.0));
}

#[test]
fn a_rough_mirror_keeps_all_light_with_multiple_scattering() {
    for facets in roughnesses(true) {
        check_one(ALL, Lobe::reflection(N, WHITE, facets, Fresnel::MIRROR));
    }
    let single = Lobe::reflection(N, WHITE, Microfacets::ggx(1.0), Fresnel::MIRROR);
    check_one(0.29..=0.65, single);
}

#[test]
fn glass_keeps_all_light_with_multiple_scattering() {
    for facets in roughnesses(true) {
        for ior in [1.5, 1.0 / 1.5] {
            check_one(ALL, Lobe::glass(N, WHITE, WHITE, facets, Fresnel::dielectric(ior)));
        }
        check_one(ALL, Lobe::thin_glass(N, WHITE, WHITE, facets, Fresnel::dielectric(1.5)));
    }
    let facets = Microfacets::ggx(0.5).with_multiple_scattering(true);
    let tinted = Fresnel::tinted_dielectric(0.6, Color::new(1.0, 0.2, 3.0), 0.3);
    for fresnel in [Fresnel::dielectric(1.0), tinted, tinted.with_film(1.0, 300.0, 1.4)] {
        check_one(ALL, Lobe::glass(N, WHITE, WHITE, facets, fresnel));
    }
}

#[test]
fn a_layer_over_white_keeps_all_light() {
    let over_white = |top| {
        move |lobes: &mut Lobes| lobes.layered(top, |lobes| lobes.add(Lobe::diffuse(N, WHITE)))
    };
    for facets in roughnesses(true) {
        check(ALL, over_white(Lobe::reflection(N, WHITE, facets, Fresnel::dielectric(1.8))));
        let film = Fresnel::dielectric(1.5).with_film(1.0, 350.0, 2.2);
        check(0.6..=1.025, over_white(Lobe::reflection(N, WHITE, facets, film)));
    }
    for roughness in [0.0, 0.3, 1.0] {
        check(ALL, over_white(Lobe::sheen(N, WHITE, roughness)));
    }
}

#[test]
fn a_lobe_that_is_folded_at_the_horizon_keeps_its_light_and_its_side() {
    let (normal, rough) = (tilted(-40.0), Microfacets::ggx(0.3).with_multiple_scattering(true));
    for (lobe, side) in [
        (Lobe::diffuse(normal, WHITE), Some(1.0)),
        (Lobe::translucent(normal, WHITE), Some(-1.0)),
        (Lobe::reflection(normal, WHITE, rough, Fresnel::MIRROR), Some(1.0)),
        (Lobe::reflection(normal, WHITE, Microfacets::SMOOTH, Fresnel::MIRROR), Some(1.0)),
        (Lobe::glass(normal, WHITE, WHITE, rough, Fresnel::dielectric(1.5)), None),
        (Lobe::glass(normal, WHITE, WHITE, rough, Fresnel::dielectric(0.7)), None),
    ] {
        let (mut lobes, mut scattering, mut random) =
            (Lobes::new(), SurfaceBsdf::new(), Random::new(1));
        lobes.add(lobe);
        for degrees in [-70.0, 20.0, 70.0] {
            scattering.prepare_in(&lobes, &Situation::new(tilted(degrees)).with_horizon(Some(N)));
            let kept = check_scattering(&scattering, 20_000).unwrap().average();
            assert!(ALL.contains(&kept), "{kept} at {degrees} degrees: {lobe:?}");
            for sample in (0..200).filter_map(|_| scattering.sample(random.number(), random.pair()))
            {
                let side = side.unwrap_or(if sample.eta == 1.0 { 1.0 } else { -1.0 });
                assert!(sample.direction.z * side >= 0.0, "{sample:?} of {lobe:?}");
            }
        }
    }
}

#[test]
fn a_steep_mirror_shows_the_horizon_and_no_second_image_of_the_sky() {
    for (degrees, rise) in [(20.0, 40f32.to_radians().cos()), (50.0, 0.01), (80.0, 0.01)] {
        let (mut lobes, mut scattering) = (Lobes::new(), SurfaceBsdf::new());
        lobes.add(Lobe::reflection(tilted(degrees), WHITE, Microfacets::SMOOTH, Fresnel::MIRROR));
        scattering.prepare_in(&lobes, &Situation::new(N).with_horizon(Some(N)));
        let sample = scattering.sample(0.5, Vec2::splat(0.5)).unwrap();
        assert!((sample.direction.dot(N) - rise).abs() < 1e-3, "{sample:?} at {degrees} degrees");
    }
}

#[test]
fn plastic_gains_no_light() {
    for (alpha, ior, albedo) in
        [(0.0, 1.5, ALL), (0.0, 3.0, ALL), (0.1, 1.5, SOME), (0.8, 2.5, SOME)]
    {
        check(albedo, |lobes| {
            let facets = Microfacets::ggx(alpha);
            lobes.add(Lobe::reflection(N, WHITE, facets, Fresnel::dielectric(ior)));
            lobes.add(Lobe::under_coat(N, WHITE, ior, facets, true));
        });
    }
}

#[test]
fn extreme_inputs_give_finite_samples() {
    let mut random = Random::new(7);
    let corners =
        [Vec2::ZERO, Vec2::splat(0.5), Vec2::new(0.999_999_94, 0.0), Vec2::splat(0.999_999_94)];
    let views = [N, Vec3::X, -N, tilted(89.999), tilted(120.0)];
    for (facets, ior) in roughnesses(true).zip([0.0, 1.0, 1.003, 1e6, 0.5, 1.5, -1.0, 2.0]) {
        let fresnel = Fresnel::dielectric(ior);
        for lobe in [
            Lobe::reflection(N, WHITE, facets, Fresnel::conductor(Color::BLACK, Color::BLACK)),
            Lobe::reflection(N, WHITE, facets, fresnel.with_film(1.0, 1e5, 0.0)),
            Lobe::glass(N, WHITE, WHITE, facets, fresnel),
            Lobe::thin_glass(N, Color::BLACK, WHITE, facets, fresnel),
            Lobe::under_coat(N, WHITE, ior, facets, true),
            Lobe::rough_diffuse(N, WHITE, ior),
            Lobe::sheen(N, WHITE, ior),
        ] {
            for view in views {
                let scattering = prepared(view, |lobes| lobes.add(lobe));
                for light in [view, -view, random.direction()] {
                    let eval = scattering.eval(light);
                    assert!(eval.value.is_finite() && eval.pdf.is_finite(), "{lobe:?} from {view}");
                }
                for sample in corners.iter().filter_map(|&pair| scattering.sample(pair.y, pair)) {
                    let is_sound = sample.weight.is_finite() && sample.direction.is_normalized();
                    assert!(is_sound, "{sample:?} of {lobe:?} from {view}");
                }
            }
        }
    }
}
