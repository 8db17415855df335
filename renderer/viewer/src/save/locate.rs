//! Finds a parameter in the text of a scene file, however its author chose to write it.

use super::syntax::{Form, SyntaxNode};
use crate::document::{Hop, Part};

/// A node, or the place where one would go.
#[derive(Clone)]
pub struct Location<'a> {
    pub node: Option<&'a SyntaxNode>,
    /// The nearest table around it that has a header or braces.
    pub table: &'a SyntaxNode,
    /// The dotted key from `table` to it.
    pub keys: Vec<String>,
}

impl<'a> Location<'a> {
    pub fn root(document: &'a SyntaxNode) -> Self {
        Self { node: Some(document), table: document, keys: Vec::new() }
    }

    pub fn key(&self, key: &str) -> Self {
        let node = self.node.and_then(|node| node.get(key));
        match self.node.filter(|node| node.form() != Some(Form::Implied)) {
            Some(table) => Self { node, table, keys: vec![key.to_owned()] },
            None => {
                Self { node, table: self.table, keys: [&self.keys[..], &[key.to_owned()]].concat() }
            }
        }
    }

    pub fn dotted(&self) -> String {
        let written = |key: &String| toml_edit::Key::new(key).to_string();
        self.keys.iter().map(written).collect::<Vec<_>>().join(".")
    }

    /// The parameter of `hop` in this block, under any of its names.
    fn param(&self, hop: &Hop) -> Self {
        match &hop.part {
            Some(Part::Entry(key)) => return self.key(key),
            Some(Part::Element) => return self.clone(),
            Some(Part::Field) | None => {}
        }
        let nested =
            |name: &str| name.split('.').fold(self.clone(), |location, key| location.key(key));
        let names =
            std::iter::once(hop.param.name()).chain(hop.param.aliases().iter().map(String::as_str));
        let mut spellings = names.flat_map(|name| [nested(name), self.key(name)]);
        spellings
            .find(|location| location.node.is_some())
            .unwrap_or_else(|| nested(hop.param.name()))
    }

    /// The element `index` of this list, if it is as long as it was in the scene.
    pub fn element(&self, hop: &Hop, index: usize) -> Option<Self> {
        let elements = self.node?.elements().filter(|elements| elements.len() == hop.length)?;
        Some(Self { node: Some(elements.get(index)?), ..self.clone() })
    }

    /// The whole parameter that `hops` lead to from this block. `None` where the text is not as the
    /// scene was.
    pub fn follow(&self, document: &'a SyntaxNode, hops: &[Hop]) -> Option<Self> {
        let mut location = self.param(hops.first()?);
        for (hop, next) in hops.iter().zip(&hops[1..]) {
            if let Some(index) = hop.index {
                location = location.element(hop, index)?;
            }
            if let Some(part) = &next.part {
                // One that is not written may have a default, which a single key would replace.
                let is_written =
                    |node: &&SyntaxNode| matches!(part, Part::Element) || node.form().is_some();
                location = location.node.filter(is_written).map(|_| location.param(next))?;
                continue;
            }
            if let Some(label) =
                location.node.and_then(SyntaxNode::as_str).filter(|name| name.starts_with('@'))
            {
                location = Self::root(document).key("blocks").key(label);
            }
            let written_type = location.node.and_then(|node| node.get("type")?.as_str());
            if written_type.or(hop.end().creates())? != next.owner_type {
                return None;
            }
            match location.node {
                // A block that is nothing but a list is written as that list.
                Some(node) if node.elements().is_some() => {}
                Some(node) if node.form().is_none() => return None,
                _ => location = location.param(next),
            }
        }
        Some(location)
    }
}
