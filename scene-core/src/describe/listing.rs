//! Regist tables as help text.

use std::fmt::Write;

use crate::config::{Kind, Param, Params};

/// Parameters as text to read: each with its type, default and range, its help, and its fields or
/// variants below it. Those of one group stand together, and hidden ones are left out.
pub fn listing(params: &Params) -> String {
    let mut text = String::new();
    write_params(&mut text, params, 2);
    text
}

fn write_params(text: &mut String, params: &[Param], indent: usize) {
    let shown = || params.iter().filter(|param| !param.is_hidden());
    let mut groups = vec![None];
    for group in shown().map(Param::group) {
        groups.extend((!groups.contains(&group)).then_some(group));
    }
    for group in groups {
        if let Some(group) = group {
            _ = writeln!(text, "\n{:1$}{group}", "", indent - 2);
        }
        for param in shown().filter(|param| param.group() == group) {
            _ = writeln!(text, "{:indent$}{}: {}", "", param.name(), facts(param).join(", "));
            write_doc(text, param.doc(), indent + 4);
            write_parts(text, param.innermost(), indent + 4);
        }
    }
}

fn write_parts(text: &mut String, param: &Param, indent: usize) {
    write_params(text, param.fields(), indent);
    for variant in param.variants().iter().filter(|variant| !variant.is_hidden()) {
        let aliases = String::from_iter(
            variant.aliases().iter().map(|alias| format!(", also called {alias}")),
        );
        let doc = variant.doc().replace("\n\n", " ");
        let colon = if doc.is_empty() { "" } else { ": " };
        _ = writeln!(text, "{:indent$}- {}{aliases}{colon}{doc}", "", variant.name());
        write_params(text, variant.fields(), indent + 4);
    }
}

fn write_doc(text: &mut String, doc: &str, indent: usize) {
    doc.lines()
        .for_each(|line| _ = writeln!(text, "{}", format!("{:indent$}{line}", "").trim_end()));
}

fn kind_in_words(param: &Param) -> String {
    match param.kind() {
        Kind::List(element, None) => format!("list of {}", kind_in_words(element)),
        Kind::List(element, Some(length)) => format!("list of {length} {}", kind_in_words(element)),
        Kind::Map(element) => format!("map of {}", kind_in_words(element)),
        other => other.to_string(),
    }
}

fn facts(param: &Param) -> Vec<String> {
    let default = match (param.creates(), super::default_text(param)) {
        (Some(made), _) => Some(format!("default a new {made}")),
        _ if param.is_required() => Some("required".to_owned()),
        (None, Some(text)) => (text != "[]" && text != "{}")
            .then(|| format!("default {}", text.replace("\n    ", " ").replace(",\n", " "))),
        (None, None) => param.is_optional().then(|| "optional".to_owned()),
    };
    let range = |min, max| match (min, max) {
        (Some(min), Some(max)) => Some(format!("from {min} to {max}")),
        (Some(min), None) => Some(format!("at least {min}")),
        (None, Some(max)) => Some(format!("at most {max}")),
        (None, None) => None,
    };
    let usual = range(param.soft_min(), param.soft_max()).map(|range| format!("usually {range}"));
    let unit = param.unit().map(|unit| format!("in {unit}"));
    let condition = param.condition().map(|condition| format!("used if {condition}"));
    let aliases = param.aliases().iter().map(|alias| format!("also called {alias}"));
    let facts = [
        Some(kind_in_words(param)),
        default,
        range(param.min(), param.max()),
        usual,
        unit,
        condition,
    ];
    facts.into_iter().flatten().chain(aliases).collect()
}
