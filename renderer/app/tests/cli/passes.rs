//! Which pass a name stands for.

use raytracer::Layer;
use scene_core::prelude::*;

/// Writes a pass that has the name of a built-in one.
#[derive(Configurable)]
#[block(name = "holdout_writer", role = Shader<f32>, pass = "holdout")]
struct HoldoutWriter {}

impl Shader<f32> for HoldoutWriter {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        state.write("holdout", 1.0).map(|()| 1.0)
    }
}

#[test]
fn a_written_pass_takes_the_place_of_a_built_in_one_if_its_block_is_used() -> Result<()> {
    let mut registry = Registry::new();
    registry.add::<HoldoutWriter>()?;
    let mut scene = Scene::new(registry);
    let registry = scene.registry().clone();
    let writer = scene.add("writer", registry.create("holdout_writer")?)?;
    let mut layers = [Layer::Holdout];
    renderer::prefer_shaders(&mut layers, &scene);
    assert_eq!(layers, [Layer::Holdout]);

    let paint = scene.add("paint", registry.create("material")?)?;
    scene.set(paint, "surface", writer)?;
    assert_eq!(renderer::prefer_shaders(&mut layers, &scene).len(), 1);
    assert_eq!(layers, [Layer::Shader("holdout".into())]);
    Ok(())
}
