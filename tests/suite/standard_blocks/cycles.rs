//! The nodes of Cycles in a scene file. The add-on's tests hold each of them to Cycles' own picture.

use scene_core::Source;
use scene_core::prelude::*;
use verify::ShadingPoint;

fn value(block: &str, point: Point) -> Vec3 {
    ShadingPoint { point, ..Default::default() }.eval_in(tests::registry(), block).unwrap().vector()
}

#[test]
fn a_bump_leans_away_from_where_the_height_rises() {
    let bump = "type = 'cycles_bump'\ndistance = 1\nheight = { type = 'cycles_separate_color', color.type = 'cycles_geometry' }";
    let leaning = Vec3::new(-1.0, 0.0, 1.0).normalize();
    assert!(value(bump, Point::new(0.001, 0.0, 0.0)).distance(leaning) < 0.1);
}

#[test]
fn noise_is_level_on_its_lattice_and_nowhere_else() {
    let noise = "type = 'cycles_noise_texture'\nscale = 1\ndetail = 9";
    assert_eq!(value(noise, Point::new(3.0, -2.0, 7.0)), Vec3::splat(0.5));
    assert_ne!(value(noise, Point::new(3.3, -2.1, 7.6)), Vec3::splat(0.5));
}

#[test]
fn an_emission_that_forks_at_each_step_is_guessed_at_once() {
    let mut text = "format = 1\n[blocks]\ns0.type = 'cycles_noise_texture'\n".to_owned();
    for step in 0..60 {
        text +=
            &format!("s{} = {{ type = 'cycles_mix', a = 's{step}', b = 's{step}' }}\n", step + 1);
    }
    text += "it = { type = 'node', object.type = 'cube', material.surface = { type = 'emission', color = 's60' } }";
    let mut scene = Scene::parse(tests::registry(), &Source::new("forks.toml", text)).unwrap().0;
    let view = scene_core::view::RenderView::new(&scene.snapshot().unwrap(), 0.0).unwrap();
    assert!(view.materials()[0].surface().unwrap().traits().emission().average() > 0.3);
}
