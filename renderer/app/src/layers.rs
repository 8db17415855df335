//! From the names of passes to the layers of a render.

use std::collections::HashSet;

use raytracer::Layer;
use scene_core::{Error, NamedOutput, Result, Scene, Snapshot, Warning};

use crate::output_image::RESERVED_LAYERS;

/// The layers that these passes ask for, with those that denoising needs. They are sorted, each once.
pub fn layers_for(passes: &[String], is_denoised: bool) -> Result<Vec<Layer>> {
    if passes.iter().any(|name| RESERVED_LAYERS.contains(&name.trim())) {
        let message = "the layers `noisy` and `samples` come from denoising and from a noise level";
        return Err(Error::invalid(format!("{message}; rename such a shader")));
    }
    let passes = passes.iter().map(|name| Layer::from_name(name.trim()));
    let guides = [Layer::Albedo, Layer::Normal].into_iter().filter(|_| is_denoised);
    // Every picture has alpha.
    let mut layers: Vec<_> = passes.chain(guides).filter(|layer| *layer != Layer::Alpha).collect();
    layers.sort_by(|a, b| a.name().cmp(b.name()));
    layers.dedup();
    Ok(layers)
}

/// Where a shader or a pass that it writes has the name of a built-in pass, as `diffuse` and `uv`
/// often do, gives the layer to the shader, with a warning.
pub fn prefer_shaders(layers: &mut [Layer], scene: &Scene) -> Vec<Warning> {
    use Layer::*;
    let prefer = |layer: &mut Layer| {
        let name = layer.name().to_owned();
        let yields_to_shader = matches!(
            layer,
            Diffuse | Specular | Transmission | Volume | Position | Uv | Motion | Holdout
        );
        let factory = |id| scene.block(id).ok().map(|block| block.factory());
        let is_named = || {
            scene.has_name(&name)
                && scene.find(&name).ok().and_then(factory).is_some_and(|it| it.is_shader())
        };
        let writes = |&id: &_| factory(id).is_some_and(|it| it.passes().contains(&name));
        let is_written = || {
            let mut writers: HashSet<_> = scene.blocks().filter(writes).collect();
            if !writers.is_empty() {
                scene.unused().iter().for_each(|id| _ = writers.remove(id));
            }
            !writers.is_empty()
        };
        (yields_to_shader && (is_named() || is_written())).then_some(())?;
        let warning = Warning::new(format!("the pass `{name}` shows the shader of that name"));
        *layer = Shader(name);
        Some(warning.with_help("rename the shader to get the built-in pass"))
    };
    layers.iter_mut().filter_map(prefer).collect()
}

/// Initialises the blocks that the picture uses, and the shaders that `layers` show.
pub fn snapshot_for(scene: &mut Scene, layers: &[Layer]) -> Result<Snapshot> {
    let shaders = layers.iter().filter(|layer| matches!(layer, Layer::Shader(_)));
    let find = |name: &str| scene.find(name).ok();
    let source = |name: &str| find(name).or_else(|| Some(NamedOutput::split(name, find)?.0));
    let shown: Vec<_> = shaders.filter_map(|layer| source(layer.name())).collect();
    scene.snapshot_of_used(shown)
}
