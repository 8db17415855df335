use crate::block::BlockFactory;
use crate::file::{FORMAT, key_text};

/// A scene file to `include`, with one block of this type and each parameter at its default.
pub fn preset(factory: &BlockFactory) -> String {
    let name = factory.name();
    let mut text = format!("format = {FORMAT}\n\n{}", comment(factory.doc()));
    text += &format!("[blocks.{}]\ntype = \"{name}\"\n", key_text(&format!("{name}_preset")));
    for param in factory.params().iter() {
        let key = param.name().split('.').map(key_text).collect::<Vec<_>>().join(".");
        text += &comment(param.doc());
        text += &match super::default_text(param) {
            Some(default) => format!("{key} = {default}\n"),
            None => format!("# {key} = <{}>\n", param.kind()),
        };
    }
    text
}

fn comment(doc: &str) -> String {
    doc.split(char::is_control)
        .filter(|line| !line.is_empty())
        .map(|line| format!("# {line}\n"))
        .collect()
}
