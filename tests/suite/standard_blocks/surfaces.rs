use lobes::SurfaceBsdf;
use lobes::check::check_scattering;
use scene_core::Host;

use super::*;

struct Seen {
    degrees: f32,
    is_front: bool,
}

impl Host for Seen {
    fn view(&self, _: &Head) -> Vec3 {
        let (sin, cos) = self.degrees.to_radians().sin_cos();
        Vec3::new(sin, 0.0, cos)
    }

    fn is_front(&self) -> bool {
        self.is_front
    }

    fn ray_length(&self) -> f32 {
        2.0
    }
}

/// The share of the light that the surface scatters or lets through.
fn kept(keys: &str, seen: &Seen) -> Vec3 {
    let (state, mut lobes) = (State::new(Head::default(), seen), Lobes::new());
    SurfacePort::connect(&block(keys)).unwrap().scatter(&state, &mut lobes).unwrap();
    let mut scattering = SurfaceBsdf::new();
    scattering.prepare(&lobes, state.view());
    (check_scattering(&scattering, 20_000).unwrap() + lobes.transparency()).to_array().into()
}

#[test]
fn a_white_principled_surface_keeps_all_light_however_rough() {
    for layers in [
        "metallic = 0",
        "metallic = 1",
        "metallic = 1, anisotropy = 0.7",
        "transmission = 1",
        "transmission = 1, thin_walled = true",
        "coat = 1, coat_roughness = 0.4",
        "sheen_color = 1",
        "film = 1",
        "diffuse_transmission = 0.5, diffuse_roughness = 1",
        "metallic = 0.3, transmission = 0.4, coat = 0.5, opacity = 0.6",
    ] {
        for (roughness, degrees) in [(0.3, 70.0), (1.0, 0.0), (1.0, 60.0)] {
            let keys =
                format!("type = 'principled', base_color = 1, roughness = {roughness}, {layers}");
            let kept = kept(&keys, &Seen { degrees, is_front: true });
            assert!(kept.abs_diff_eq(Vec3::ONE, 0.04), "{keys} at {degrees} keeps {kept}");
        }
    }
}

#[test]
fn glass_leaves_its_absorption_to_its_interior() {
    let absorbing = "absorption_color = [1, 0.5, 0.1], absorption_distance = 1";
    for glass in [
        "type = 'dielectric'",
        "type = 'principled', base_color = 1, transmission = 1, roughness = 0",
    ] {
        for is_front in [true, false] {
            let (keys, seen) = (format!("{glass}, {absorbing}"), Seen { degrees: 0.0, is_front });
            assert_near(kept(&keys, &seen), [1.0; 3]);
            let (state, mut lobes) = (State::new(Head::default(), &seen), Lobes::new());
            SurfacePort::connect(&block(&keys)).unwrap().scatter(&state, &mut lobes).unwrap();
            let left = lobes.glass_interior().0.map(|rate| (-2.0 * rate).exp());
            assert_near(Vec3::from(left.to_array()), [1.0, 0.25, 0.01]);
        }
    }
}

#[test]
fn blends_weigh_their_parts() {
    let (red, blue) =
        ("{ type = 'diffuse', color = [1, 0, 0] }", "{ type = 'translucent', color = [0, 0, 1] }");
    for (keys, is_front, expected) in [
        (
            format!("type = 'mix_surface', a = {red}, b = {blue}, amount = 0.25"),
            true,
            [0.75, 0.0, 0.25],
        ),
        (format!("type = 'mask', surface = {red}, opacity = 0.75"), true, [1.0, 0.25, 0.25]),
        (format!("type = 'mask', surface = {red}, opacity = 0.75, cutoff = 0.8"), true, [1.0; 3]),
        (format!("type = 'two_sided', front = {red}, back = {blue}"), false, [0.0, 0.0, 1.0]),
        // A pane reflects 2R / (1 + R), where each face reflects 4%.
        ("type = 'thin_glass', transmission = [1, 0, 0]".to_owned(), true, [1.0, 0.0769, 0.0769]),
    ] {
        let kept = kept(&keys, &Seen { degrees: 0.0, is_front });
        assert!(kept.abs_diff_eq(expected.into(), 0.015), "{keys} keeps {kept}");
    }
}
