//! One surface on another.

use verify::{Evaluation, ShadingPoint};

use super::{assert_near, registries, seen, wall};

const GREY: &str = "{ type = 'diffuse', color = 0.5 }";

fn layer(top: &str, base: &str) -> String {
    format!("{{ type = 'layer_surface', top = {top}, base = {base} }}")
}

fn lit(surface: &str) -> Evaluation {
    ShadingPoint::default().eval(&format!("type = 'with_normal'\nsurface = {surface}")).unwrap()
}

fn masked(opacity: f32, surface: &str) -> String {
    format!("{{ type = 'mask', opacity = {opacity}, surface = {surface} }}")
}

#[test]
fn the_base_gets_what_all_the_top_s_lobes_leave() {
    let two = "{ type = 'mix_surface', a = { type = 'diffuse', color = 0.2 }, b = { type = 'diffuse', color = 0.6 } }";
    let half = format!("{{ type = 'mix_surface', b = {} }}", layer(two, GREY));
    for (surface, albedo) in [
        (layer(two, GREY), 0.4 + 0.6 * 0.5),
        (half, 0.5 * (0.4 + 0.6 * 0.5)),
        (layer(&layer(GREY, GREY), GREY), 0.875),
        (layer(GREY, &layer(GREY, GREY)), 0.875),
        (layer("{ type = 'transparent' }", GREY), 0.5),
        (layer(&masked(0.5, GREY), GREY), 0.25 + 0.75 * 0.5),
        (layer("{ type = 'dielectric', ior = 1.5 }", GREY), 0.04 + 0.96 * 0.5),
        (layer("{ type = 'thin_glass', ior = 1.5 }", GREY), 0.04 + 0.96 * 0.5),
    ] {
        let found = lit(&surface);
        assert_near(found.albedo.to_array(), [albedo; 3], 2e-3);
        assert!(found.transparency.is_black());
    }
}

#[test]
fn a_hole_in_the_base_goes_through_both() {
    let found = lit(&layer(GREY, &masked(0.25, GREY)));
    assert_near([found.albedo.g, found.transparency.g, 0.0], [0.25 * 0.75, 0.75, 0.0], 1e-4);
}

#[test]
fn a_coated_white_keeps_all_light_even_when_the_sink_is_full() {
    let white = "{ type = 'diffuse', color = 1 }";
    let coat = "{ type = 'principled', base_color = 0.1, coat = 1, roughness = 0.5 }";
    let one = layer(coat, white);
    let many =
        (0..3).fold(one.clone(), |it, _| format!("{{ type = 'mix_surface', a = {it}, b = {it} }}"));
    for registry in registries() {
        for surface in [&one, &many] {
            let blocks =
                format!("sky = {{ type = 'environment_light', color = 1 }}\n{}", wall(surface));
            assert_near(seen(&registry, &blocks, 1024), [1.0; 3], 0.02);
        }
    }
}

#[test]
fn a_coat_of_glass_is_the_same_from_behind() {
    let block = format!("type = 'layer_surface'\ntop.type = 'dielectric'\nbase = {GREY}");
    let [front, back] = [1.0, -1.0].map(|z| {
        let point = ShadingPoint { view: [2.0, 0.0, z].into(), ..Default::default() };
        point.eval(&block).unwrap().albedo.to_array()
    });
    assert_near(back, front, 1e-4);
}
