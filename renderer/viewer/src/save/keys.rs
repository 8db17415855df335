//! Renames blocks in a scene file's text, where each header and dotted key may repeat a name.

use std::borrow::Cow;
use std::collections::HashMap;

use toml_parser::Source;
use toml_parser::parser::{Event, EventKind, parse_document};

use super::splice::assemble;

/// `text` with the new name in the place of each key of `blocks` that `names` has.
pub fn rename_blocks(text: &str, names: &HashMap<&str, &str>) -> String {
    let (source, mut events) = (Source::new(text), Vec::<Event>::new());
    parse_document(&source.lex().into_vec(), &mut events, &mut ());
    // The keys that lead here, and how many of them each open table or list has before it.
    let (mut path, mut depths, mut splices) = (Vec::new(), vec![0], Vec::new());
    for event in events {
        use EventKind::*;
        match event.kind() {
            StdTableOpen | ArrayTableOpen => path.clear(),
            StdTableClose | ArrayTableClose => depths = vec![path.len()],
            InlineTableOpen | ArrayOpen => depths.push(path.len()),
            kind @ (InlineTableClose | ArrayClose | Scalar) => {
                depths.pop_if(|_| kind != Scalar);
                path.truncate(depths.last().copied().unwrap_or_default());
            }
            SimpleKey => {
                let mut key = Cow::Borrowed("");
                source.get(event).iter().for_each(|raw| raw.decode_key(&mut key, &mut ()));
                if let Some(&name) = names.get(&*key).filter(|_| path == ["blocks"]) {
                    let bytes = event.span().start()..event.span().end();
                    splices.push((bytes, toml_edit::Key::new(name).to_string()));
                }
                path.push(key);
            }
            _ => {}
        }
    }
    assemble(text, splices)
}
