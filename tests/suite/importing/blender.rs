//! OBJ files from Blender. The expected values are those that Blender 4.5 gives its Principled BSDF
//! when it imports the same statements.

use scene_core::Value;

use crate::importing::common::*;
use crate::importing::obj::square;

#[test]
fn statements_mean_what_blender_meant_by_them() {
    let folder = Folder::new();
    folder.write("grey.png", plain_png([90; 3]));
    folder.write("steep.png", plain_png([240, 128, 190]));
    for (statements, param, expected) in [
        ("Ns 562.5", "roughness", Value::from(0.25)),
        ("Ns 1000", "roughness", 0.0.into()),
        ("Ns 250\nmap_Ns grey.png", "roughness", "image".into()),
        ("Ka 0.25 0.25 0.25\nillum 3", "metallic", 0.25.into()),
        ("Ka 1 1 1\nillum 2", "metallic", 0.0.into()),
        ("Ka 1 1 1\nillum 9", "metallic", 0.0.into()),
        ("Ka 1 1 1\nillum 2\nmap_refl grey.png", "metallic", "image".into()),
        ("Ka 1 1 1\nd 0.5\nillum 6", "metallic", 1.0.into()),
        ("Ka 1 1 1\nd 0.5\nillum 6", "opacity", 0.5.into()),
        ("Ka 1 1 1\nd 0.5\nillum 6", "transmission", 0.0.into()),
        ("Ks 0.5 0.5 0.5\nillum 3", "specular_color", scene_core::Color::WHITE.into()),
        ("Ks 0 0 0\nPr 0.5\nillum 1", "specular", 0.0.into()),
        ("Ni 1", "ior", 1.0.into()),
        ("Pc 2", "coat", 0.5.into()),
        ("Tf 0.5 0.5 0.5", "transmission", 0.5.into()),
        ("map_Bump -bm 0.5 steep.png", "normal", "normal_map".into()),
    ] {
        let header = "# CC0\n\n# Blender 4.5.0 MTL File: 'None'\n# www.blender.org\n";
        folder.write("a.mtl", format!("{header}\nnewmtl wet paint\n{statements}\n"));
        let opened = folder.open("a.obj", square("a.mtl"));
        let found = parameter(&opened, "wet paint", &format!("surface.{param}"));
        assert_eq!(found, expected, "{statements}");
    }
}
