//! Regist tables in Softimage's SPDL.

use glam::Vec3;
use xxhash_rust::xxh3::xxh3_128;

use crate::block::BlockFactory;
use crate::config::{Field, Kind, Param, Value};
use crate::file::float_text;
use crate::roles::Shader;

/// The type's parameters in Softimage's shader description language. Each GUID is a hash of names.
pub fn spdl(factory: &BlockFactory) -> String {
    let name = factory.name();
    let guid = |part: &str| guid(&format!("{}/{part}", factory.block_type()));
    let output = if factory.plays::<dyn Shader<f32>>() {
        "scalar"
    } else if factory.plays::<dyn Shader<Vec3>>() {
        "vector"
    } else {
        "color"
    };
    let mut text = format!(
        "SPDL\nVersion = \"2.0.0.0\";\nReference = \"{}\";\n\nPropertySet \"{name}_params\"\n{{\n",
        guid("")
    );
    text += &parameter(
        "out",
        "output",
        &[format!("guid = \"{}\"", guid("/out")), format!("type = {output}")],
    );
    for param in factory.params().iter() {
        let mut lines = vec![
            format!("title = \"{}\"", quotable(param.doc())),
            format!("guid = \"{}\"", guid(param.name())),
        ];
        lines.extend(properties(param));
        text += &parameter(&param.name().replace('.', "_"), "input", &lines);
    }
    let (usage, version) = (
        if factory.is_shader() { "texture" } else { factory.block_type().category() },
        factory.version(),
    );
    let usage = if usage == "surface" { "material" } else { usage };
    text + &format!(
        "}}\n\nMetaShader \"{name}_meta\"\n{{\n    Name = \"{name}\";\n    Type = {usage};\n    Renderer \"raymason\"\n    {{\n        \
         Name = \"{name}\";\n        Options\n        {{\n            \"version\" = {version};\n        }}\n    }}\n}}\n"
    )
}

fn parameter(name: &str, direction: &str, lines: &[String]) -> String {
    let lines: String = lines.iter().map(|line| format!("        {line};\n")).collect();
    format!("    Parameter \"{name}\" {direction}\n    {{\n{lines}    }}\n")
}

/// The type of an array or a struct with these parts.
fn compound<'a>(form: &str, parts: impl IntoIterator<Item = (&'a str, &'a Param)>) -> Vec<String> {
    let part = |(name, param): (&str, &Param)| {
        let name = quotable(&name.replace('.', "_"));
        format!("Parameter \"{name}\" input {{ {}; }} ", properties(param)[0])
    };
    vec![format!("type = {form} {{ {}}}", String::from_iter(parts.into_iter().map(part)))]
}

/// The lines that describe a parameter. `compound` relies on the type being the first.
fn properties(param: &Param) -> Vec<String> {
    let key = String::describe(Param::new("key"));
    let element = match param.kind().constant() {
        Kind::Bool => "boolean",
        Kind::Int => "integer",
        Kind::Float | Kind::Double => "scalar",
        Kind::Color => "color",
        Kind::Vector2 => "vector2",
        Kind::Vector | Kind::Point => "vector",
        Kind::Rotation | Kind::Channels => "vector4",
        Kind::Transform => "matrix",
        Kind::List(element, _) => return compound("array", [("item", &**element)]),
        Kind::Map(element) => {
            let entry = compound("struct", [("key", &key), ("value", &**element)]).concat();
            return vec![format!("type = array {{ Parameter \"item\" input {{ {entry}; }} }}")];
        }
        Kind::Struct(fields) => return compound("struct", fields.iter().map(|it| (it.name(), it))),
        // SPDL has no unions, so each variant's fields lie beside its name.
        Kind::Choice(variants) if param.kind().has_parts() => {
            let with_data = variants.iter().filter(|variant| !variant.fields().is_empty());
            return compound(
                "struct",
                [("type", &key)].into_iter().chain(with_data.map(|it| (it.name(), it))),
            );
        }
        Kind::String | Kind::Path | Kind::Choice(_) => "string",
        Kind::Array(_) => "data",
        Kind::Input(_) | Kind::SurfacePort | Kind::Ref(_) => "reference",
    };
    let default = match param.default_value() {
        Value::Bool(switch) => Some(if *switch { "on" } else { "off" }.to_owned()),
        Value::Int(int) => Some(int.to_string()),
        Value::Float(float) => Some(float_text(*float as f32)),
        Value::String(text) => Some(format!("\"{}\"", quotable(text))),
        other => other
            .as_channels()
            .map(|channels| channels.iter().copied().map(float_text).collect::<Vec<_>>().join(" ")),
    };
    let lines = [
        Some(format!("type = {element}")),
        Some(format!("texturable = {}", if param.kind().is_connectable() { "on" } else { "off" })),
        default.map(|default| format!("value = {default}")),
        param.min().map(|min| format!("value minimum = {min}")),
        param.max().map(|max| format!("value maximum = {max}")),
    ];
    lines.into_iter().flatten().collect()
}

/// SPDL's strings have no escapes.
fn quotable(text: &str) -> String {
    text.replace('"', "'").replace(char::is_control, " ")
}

fn guid(name: &str) -> String {
    let hex = format!("{:032X}", xxh3_128(name.as_bytes()));
    format!("{{{}-{}-{}-{}-{}}}", &hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..])
}
