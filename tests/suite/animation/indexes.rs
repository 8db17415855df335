use scene_core::view::{Holder, Holders, RenderView};
use scene_core::{LightKind, Result};

use crate::animation::scene;

const STUDIO: &str = "
    blocks.bulb.type = 'point_light'
    blocks.sky.type = 'environment_light'
    blocks.sun.type = 'sun_light'
    blocks.string = { type = 'node', object = { type = 'instances', object.type = 'point_light', positions = [[0, 0, 0], [1, 0, 0]] } }
    blocks.close.type = 'perspective_camera'
    blocks.crane = { type = 'node', children = [{ type = 'node', object.type = 'orthographic_camera' }] }
    blocks.spare = { type = 'node', object.type = 'perspective_camera', visible = false }
";

fn view(settings: &str) -> Result<RenderView> {
    RenderView::new(&scene(&format!("settings = {{ {settings} }}\n{STUDIO}")).snapshot()?, 0.0)
}

fn names(holders: Holders) -> Vec<String> {
    holders.map(Holder::name).collect()
}

#[test]
fn lights_are_indexed_by_kind() -> Result<()> {
    let view = view("")?;
    assert_eq!(view.lights().len(), 5);
    assert_eq!(
        names(view.lights_of(LightKind::Point)),
        ["bulb", "string[0]/point_light", "string[1]/point_light"]
    );
    assert_eq!(names(view.lights_of(LightKind::Distant)), ["sun"]);
    assert_eq!(names(view.lights_of(LightKind::Environment)), ["sky"]);
    assert_eq!(view.lights_of(LightKind::Area).len(), 0);
    Ok(())
}

#[test]
fn the_settings_choose_the_camera_on_any_layer() -> Result<()> {
    assert_eq!(names(view("")?.cameras()), ["close", "crane"]);
    for (settings, expected) in [("", "close"), ("camera = 'crane', layers = [7]", "crane")] {
        assert_eq!(view(settings)?.camera().unwrap().name(), expected);
    }
    assert!(
        view("camera = 'spare'").unwrap_err().message().contains("`spare` (node) shows no camera")
    );
    Ok(())
}
