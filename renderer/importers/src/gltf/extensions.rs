//! Which extensions of glTF are understood, and what to do about the others.

use scene_core::{Error, Result};

use super::document::Document;
use crate::report::{Report, quoted, unsupported};

const SUPPORTED: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_transform",
    // These hold only metadata.
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

/// Refuses a file that requires what is not supported, and warns of one that only uses it.
pub(super) fn check(document: &Document, report: &mut Report) -> Result<()> {
    let unknown = |names: &'_ [String]| -> Vec<(usize, String)> {
        names
            .iter()
            .cloned()
            .enumerate()
            .filter(|(_, name)| !SUPPORTED.contains(&name.as_str()))
            .collect()
    };
    Error::all(unknown(&document.root.extensions_required).into_iter().take(20).map(
        |(index, name)| {
            let file = document.path.display();
            unsupported(format!(
                "{file} requires the extension {}, which is not supported",
                quoted(&name)
            ))
            .with_place(document.place("extensionsRequired", index))
            .with_help(way_round(&name))
        },
    ))?;
    for (index, name) in unknown(&document.root.extensions_used) {
        let message = format!("the extension {} is not supported, and is ignored", quoted(name));
        report.warn(message, || document.place("extensionsUsed", index));
    }
    Ok(())
}

fn way_round(extension: &str) -> &'static str {
    match extension {
        "KHR_texture_basisu" | "EXT_texture_avif" | "MSFT_texture_dds" => {
            "export the model again with its textures as PNG, JPEG or WebP"
        }
        _ => {
            "export the model again without it, or take it out of `extensionsRequired` to render the rest"
        }
    }
}
