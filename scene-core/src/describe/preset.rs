//! A block type's defaults as a scene file.

use crate::block::BlockFactory;
use crate::file::{FORMAT, key_text, name_text};

/// A scene file to `include`, with one block of this type and each parameter at its default.
pub fn preset(factory: &BlockFactory) -> String {
    let name = factory.name();
    let mut text = format!("format = {FORMAT}\n\n{}", comment(factory.doc()));
    text += &format!("[blocks.{}]\ntype = \"{name}\"\n", key_text(&format!("{name}_preset")));
    for param in factory.params().iter().filter(|param| !param.is_hidden()) {
        let key = name_text(param);
        text += &comment(param.doc());
        let is_whole = param.check_required("", param.default_value()).is_ok();
        text += &match super::default_text(param).filter(|_| is_whole) {
            Some(default) => format!("{key} = {default}\n"),
            None => format!("# {key} = <{}>\n", param.kind()),
        };
    }
    // So that the preset is migrated, once the type has changed.
    text + &format!("\n[types]\n{} = {{ version = {} }}\n", key_text(name), factory.version())
}

fn comment(doc: &str) -> String {
    doc.split(char::is_control)
        .filter(|line| !line.is_empty())
        .map(|line| format!("# {line}\n"))
        .collect()
}
