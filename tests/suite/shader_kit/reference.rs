//! Writes the block reference from the registry, and fails when the committed page is stale.

use std::path::{Path, PathBuf};

use scene_core::prelude::*;
use scene_core::{BlockFactory, Kind, Param, describe};

const BUILT_IN: [&str; 7] =
    ["scene_core", "standard", "textures", "objects", "media", "show_edges", "importers"];

/// Blender's own manual has pictures of these.
const OF_CYCLES: [&str; 1] = ["nodes"];

const INTRODUCTION: &str = "# Block reference

Every built-in block type but [the nodes of Cycles](cycles-nodes.md), as `raymason info` lists it. An `input` takes a constant or any shader,
a `surface` takes a surface, a shader or a colour, and a `ref` takes a block. A number, colour or
vector also takes a controller.

This page is generated: `RAYMASON_UPDATE=1 cargo test --workspace reference::` writes
it, and `docs/swatches/render` draws the swatches with the values that it lists.
";

const CYCLES_INTRODUCTION: &str = "# The nodes of Cycles

What [the Blender add-on](blender.md) makes of Cycles' nodes, lamps and cameras. A scene file can use
them as it does [any other block](blocks.md), with which this page is generated. Z is up in all of them.
";

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs")
}

fn has_swatch(factory: &BlockFactory) -> bool {
    let is_seen =
        factory.is_shader() || factory.plays::<dyn Surface>() || factory.plays::<dyn Light>();
    is_seen && BUILT_IN.contains(&factory.origin())
}

fn page(registry: &Registry, introduction: &str, origins: &[&str]) -> String {
    let built_in = |category| {
        registry.in_category(category).filter(|factory| origins.contains(&factory.origin()))
    };
    let mut text = format!("{introduction}\n| Category | Types |\n|---|---|\n");
    for category in registry.categories() {
        let links: Vec<_> =
            built_in(category).map(|factory| format!("[{0}](#{0})", factory.name())).collect();
        if !links.is_empty() {
            text += &format!("| {category} | {} |\n", links.join(", "));
        }
    }
    text + &registry.categories().into_iter().flat_map(built_in).map(entry).collect::<String>()
}

fn entry(factory: &BlockFactory) -> String {
    let name = factory.name();
    let mut text = format!("\n## {name}\n\n");
    if has_swatch(factory) {
        text += &format!(
            "<img src=\"swatches/{name}.jpg\" width=\"128\" alt=\"A swatch of {name}\">\n\n"
        );
    }
    text += &format!(
        "{}\n\n| Parameter | Type | Default | Range | Meaning |\n|---|---|---|---|---|\n",
        factory.doc()
    );
    text.extend(factory.params().iter().map(row));
    if !factory.outputs().is_empty() {
        text += "\n| Output | Type | Meaning |\n|---|---|---|\n";
    }
    let output = |it: &Param| format!("| `{}` | `{}` | {} |\n", it.name(), it.kind(), it.doc());
    text + &factory.outputs().iter().map(output).collect::<String>()
}

fn row(param: &Param) -> String {
    let names: Vec<_> =
        std::iter::once(param.name()).chain(param.aliases().iter().map(String::as_str)).collect();
    let each = param.element().filter(|_| param.is_list()).unwrap_or(param);
    let kind = format!("{}`{}`", if param.is_list() { "list of " } else { "" }, each.kind());
    let unset = if param.is_required() { "required" } else { "" };
    let default = describe::default_text(param).map_or(unset.into(), |text| format!("`{text}`"));
    let range = match (each.kind(), param.min(), param.max()) {
        (Kind::Choice(variants), ..) => Vec::from_iter(variants.iter().map(Param::name)).join(", "),
        (_, Some(min), Some(max)) => format!("{min} to {max}"),
        (_, Some(min), None) => format!("from {min}"),
        (_, None, Some(max)) => format!("up to {max}"),
        _ => String::new(),
    };
    let unit = param.unit().map(|unit| format!(" In {unit}.")).unwrap_or_default();
    let condition = param
        .condition()
        .map(|it| format!(" Used if `{it}`.").replace('|', "\\|"))
        .unwrap_or_default();
    let doc = param.doc().replace('|', "\\|").replace("\n\n", " ");
    format!(
        "| `{}` | {kind} | {default} | {range} | {doc}{unit}{condition} |\n",
        names.join("`, `")
    )
}

#[test]
fn the_reference_is_current() {
    for (name, introduction, origins) in [
        ("blocks.md", INTRODUCTION, &BUILT_IN[..]),
        ("cycles-nodes.md", CYCLES_INTRODUCTION, &OF_CYCLES),
    ] {
        let (path, page) = (docs().join(name), page(&tests::registry(), introduction, origins));
        if std::env::var_os("RAYMASON_UPDATE").is_some() {
            std::fs::write(&path, &page).unwrap();
        }
        let committed = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(
            committed == page,
            "docs/{name} is stale: run this test again with RAYMASON_UPDATE=1"
        );
    }
}

#[test]
fn every_built_in_type_has_help_and_each_shader_a_swatch() {
    let registry = tests::registry();
    let mut lacking = Vec::new();
    let origins = [&BUILT_IN[..], &OF_CYCLES].concat();
    for factory in registry.factories().filter(|factory| origins.contains(&factory.origin())) {
        let name = factory.name();
        let undocumented = factory.params().iter().filter(|param| param.doc().is_empty());
        lacking.extend(undocumented.map(|param| format!("help for {name}.{}", param.name())));
        lacking.extend(factory.doc().is_empty().then(|| format!("help for {name}")));
        let is_drawn = docs().join(format!("swatches/{name}.jpg")).exists();
        lacking.extend((has_swatch(factory) && !is_drawn).then(|| format!("a swatch for {name}")));
    }
    assert!(lacking.is_empty(), "{lacking:#?}");
}
