use scene_core::{Scene, Source};

#[test]
fn the_scene_on_the_scene_file_page_renders() {
    let page = include_str!("../../../docs/scene-file.md");
    let text = page.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let (mut scene, warnings) =
        Scene::parse(tests::registry(), &Source::new("scene-file.md", text)).unwrap();
    assert!(warnings.is_empty() && scene.unused().is_empty());
    scene.set_text("settings.width=8").unwrap();
    scene.set_text("settings.height=8").unwrap();
    let picture = raytracer::render(&scene.snapshot().unwrap()).unwrap();
    assert!(picture.pixel(4, 4).luminance() > 0.01 && picture.pixel(0, 0).is_black());
}
