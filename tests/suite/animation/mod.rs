//! Motion blur, lenses and frame sequences, measured in rendered pictures.

mod blur;
mod indexes;
mod sequence;

use scene_core::{Scene, Source};

/// A scene file without its first line.
fn scene(text: &str) -> Scene {
    let source = Source::new("test.toml", format!("format = 1\n{text}"));
    Scene::parse(tests::registry(), &source).unwrap().0
}
