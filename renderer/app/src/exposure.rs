//! Automatic exposure for models whose lights are in lux and candela.
//!
//! A glTF file gives no exposure, and exporters differ by a factor of 683 in what they write for a
//! lamp.

use raytracer::{Layer, Render, Stage};
use scene_core::{Result, Snapshot};

/// The longer side of the pictures that are measured.
const SIDE: u32 = 48;
const SAMPLES: u32 = 8;
/// The brightest tenth of the lit pixels is ignored, so the level is the 90th percentile.
const HIGHLIGHTS: f32 = 0.1;
/// At this level a picture is washed out.
const WASHED_OUT: f32 = 2.0;
/// The level is brought to within half a stop of this.
const TARGET_LEVEL: f32 = 0.6;

/// The stops by which to expose an 8-bit picture, if a model's own lights would wash it out.
///
/// It renders a few tiny pictures over the model's animation, so all frames and regions get one
/// value, whatever the samples and the seed are.
pub fn suggested_exposure(snapshot: &Snapshot) -> Result<Option<f32>> {
    meter(snapshot, &mut None)
}

/// As [`suggested_exposure`], for the scene of a `stage`, whose BVHs it reuses.
pub fn suggested_exposure_of(stage: &Stage) -> Result<Option<f32>> {
    meter(stage.view().snapshot(), &mut Some(stage.clone()))
}

/// As [`suggested_exposure`]. It reuses the BVHs of the `previous` stage, and leaves its own last
/// stage there for the render.
pub(crate) fn meter(snapshot: &Snapshot, previous: &mut Option<Stage>) -> Result<Option<f32>> {
    let mut levels = Vec::new();
    for seconds in importers::metering_times(snapshot)? {
        let stage = Stage::prepare_at(snapshot, seconds, previous.as_ref())?;
        levels.extend(lit_levels(&stage)?);
        *previous = Some(stage);
    }
    levels.sort_by(|a, b| b.total_cmp(a));
    let level = levels.get((levels.len() as f32 * HIGHLIGHTS) as usize);
    Ok(level
        .filter(|&&level| level > WASHED_OUT)
        .map(|level| (TARGET_LEVEL / level).log2().round()))
}

/// Tells the user of an exposure that nobody asked for.
pub(crate) fn announce(stops: f32) {
    crate::console::note(format_args!(
        "the model's lights would wash the picture out, so it gets --exposure {stops}"
    ));
}

/// The brightest channel of each pixel that reflects any light. Emission is left out, since an
/// emitter is meant to be bright.
fn lit_levels(stage: &Stage) -> Result<Vec<f32>> {
    let (width, height) = stage.options().size();
    let shrunk = |side: u32| (side * SIDE).div_ceil(width.max(height));
    let options = stage.options().without_crop().with_size(shrunk(width), shrunk(height));
    let options = options.with_samples(SAMPLES).with_seed(0);
    let mut render = Render::new(stage, options.with_layers([Layer::Direct, Layer::Indirect]))?;
    render.finish()?;
    let picture = render.picture();
    let [direct, indirect] = [Layer::Direct, Layer::Indirect]
        .map(|layer| picture.layer(&layer).unwrap_or_default().as_chunks::<3>().0);
    let level = |(a, b): (&[f32; 3], &[f32; 3])| (a[0] + b[0]).max(a[1] + b[1]).max(a[2] + b[2]);
    Ok(direct.iter().zip(indirect).map(level).filter(|&level| level > 0.0).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A white matte triangle that faces a sun.
    fn model(lux: f32) -> String {
        let matte = serde_json::json!({
            "pbrMetallicRoughness": {"metallicFactor": 0},
            "extensions": {"KHR_materials_specular": {"specularFactor": 0}},
        });
        let corners = "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
        let sun = serde_json::json!({"type": "directional", "intensity": lux});
        let model = serde_json::json!({
            "asset": {"version": "2.0"},
            "buffers": [{"uri": corners}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "materials": [matte],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "nodes": [{"mesh": 0}, {"extensions": {"KHR_lights_punctual": {"light": 0}}}],
            "extensions": {"KHR_lights_punctual": {"lights": [sun]}},
        });
        model.to_string()
    }

    #[test]
    fn only_a_models_own_glaring_lights_get_an_exposure_however_the_model_is_reached() {
        let folder = tempfile::tempdir().unwrap();
        let open = |name: &str, text: &str| {
            let path = folder.path().join(name);
            std::fs::write(&path, text).unwrap();
            crate::open(path, &crate::registry().unwrap()).unwrap().scene
        };
        let exposure = |name: &str, text: &str| {
            suggested_exposure(&open(name, text).snapshot().unwrap()).unwrap()
        };
        assert_eq!(exposure("a.gltf", &model(3.0)), None);
        // 2000 lux gives 637 nits, which is ten stops above 0.62.
        assert_eq!(exposure("a.gltf", &model(2000.0)), Some(-10.0));

        let placing = "format = 1\n[blocks.a]\ntype = 'node'\nobject.type = 'model'\nobject.path = 'a.gltf'\n";
        assert_eq!(exposure("b.toml", placing), Some(-10.0));
        let own_sun = "object.lights = false\n[blocks.sun]\ntype = 'sun_light'\nirradiance = 2000";
        assert_eq!(exposure("b.toml", &format!("{placing}{own_sun}")), None);

        let converted = folder.path().join("c.toml");
        open("a.gltf", &model(2000.0)).save(&converted).unwrap();
        assert_eq!(exposure("c.toml", &std::fs::read_to_string(converted).unwrap()), Some(-10.0));
    }
}
