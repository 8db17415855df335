//! A scene's graph for Graphviz.

use std::collections::HashMap;

use crate::blocks::NamedOutput;
use crate::config::Key;
use crate::graph::Scene;

impl Scene {
    /// The graph in Graphviz's DOT language, with an arrow from each block to those that use it.
    pub fn to_graphviz(&self) -> String {
        let numbers: HashMap<_, _> = self.blocks().zip(0..).collect();
        let mut dot = String::from("digraph scene {\n  rankdir = LR;\n  node [shape = box];\n");
        // A named output is drawn as the label at the tail of its arrow.
        let output = |id| {
            NamedOutput::parts(self.block(id).ok()?).filter(|_| self.output_name(id).is_some())
        };
        let drawn = self.blocks().filter(|&id| output(id).is_none());
        for (id, block) in drawn.filter_map(|id| Some((id, self.block(id).ok()?))) {
            let (number, type_name) = (numbers[&id], block.factory().name());
            dot += &match self.name(id).ok().flatten() {
                Some(name) => {
                    format!("  b{number} [label = \"{}\\n{type_name}\"];\n", escaped(name))
                }
                None => format!("  b{number} [label = \"{type_name}\", style = dashed];\n"),
            };
            for (param, value) in block.values() {
                param.visit_leaves(value, &mut |keys, _, leaf| {
                    let Some(target) = leaf.as_link() else { return };
                    // The elements of a plain list go by its name.
                    let keys = if let [Key::Index(_)] = keys { &[] } else { keys };
                    let label = escaped(&Key::path(param.name(), keys));
                    let (source, tail) = output(target)
                        .map_or((target, String::new()), |(source, name)| {
                            (source, format!(", taillabel = \"{}\"", escaped(name)))
                        });
                    dot += &format!(
                        "  b{} -> b{number} [label = \"{label}\"{tail}];\n",
                        numbers[&source]
                    );
                });
            }
        }
        dot + "}\n"
    }
}

/// Graphviz reads backslash escapes and HTML entities within a quoted label.
fn escaped(name: &str) -> String {
    name.replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
        .replace(char::is_control, " ")
}
