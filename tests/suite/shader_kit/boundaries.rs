//! Who may depend on whom.

use std::process::Command;

use serde_json::Value as Json;

#[test]
fn crates_depend_only_on_what_lies_below_them() {
    let arguments = ["metadata", "--format-version=1", "--no-deps", "--offline"];
    let metadata: Json = serde_json::from_slice(
        &deadline::output(Command::new(env!("CARGO")).args(arguments)).stdout,
    )
    .unwrap();
    let own_dependencies = |name: &str| {
        let package = metadata["packages"]
            .as_array()
            .unwrap()
            .iter()
            .find(|package| package["name"] == name)
            .unwrap();
        let ours = package["dependencies"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|used| used["path"].is_string() && used["kind"].is_null());
        ours.map(|used| used["name"].as_str().unwrap()).collect::<Vec<_>>()
    };
    for name in ["textures", "objects", "media", "nodes", "show-edges", "lobes", "importers"] {
        assert_eq!(own_dependencies(name), ["scene-core"], "{name}");
    }
    assert_eq!(own_dependencies("standard"), ["scene-core", "textures"]);
    for name in ["raytracer", "verify"] {
        assert_eq!(own_dependencies(name), ["lobes", "scene-core"], "{name}");
    }
}
