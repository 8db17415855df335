//! A block's property page, with those of the blocks connected to it folded inside.

use std::path::Path;

use scene_core::{BlockFactory, BlockId, Kind, Node, Param, Result, Value};
use serde_json::{Value as Json, json};

use super::summary;
use crate::document::{Address, Document, Key, folder_of, stored};

const MOST_DEPTH: usize = 3;
/// Of one answer. Blocks past it are links to their own pages.
const MOST_PAGES: usize = 40;
const MOST_ELEMENTS: usize = 200;

struct Pages<'a> {
    document: &'a Document,
    pages_left: usize,
}

pub fn properties(document: &Document, address: &Address) -> Result<Json> {
    let id = address.block(document.scene())?;
    let mut page = Pages { document, pages_left: MOST_PAGES }.block(id, address, 0)?;
    page["layout"] = document.layout().into();
    Ok(page)
}

impl Pages<'_> {
    fn block(&mut self, id: BlockId, address: &Address, depth: usize) -> Result<Json> {
        let scene = self.document.scene();
        let block = scene.block(id)?;
        let mut page = summary(scene, id, address)?;
        let is_folded_in =
            depth <= MOST_DEPTH && !block.factory().plays::<Node>() && self.pages_left > 0;
        if depth == 0 || is_folded_in {
            self.pages_left -= 1;
            let faults = self.document.faults().iter().filter(|fault| fault.block == Some(id));
            let refusals = faults.map(|fault| &fault.error).map(|error| {
                json!({ "param": error.param(), "message": error.message(), "help": error.help() })
            });
            page["refusals"] = refusals.collect();
            page["users"] = scene.dependants(id)?.len().into();
            page["place"] = json!(block.place().map(|place| {
                format!(
                    "{}:{}",
                    place.source().path().file_name().unwrap_or_default().display(),
                    place.line()
                )
            }));
            self.fill(&mut page, block.factory(), Some(id), address, depth)?;
        }
        Ok(page)
    }

    fn fill(
        &mut self,
        page: &mut Json,
        factory: &BlockFactory,
        id: Option<BlockId>,
        address: &Address,
        depth: usize,
    ) -> Result<()> {
        let block = id.map(|id| self.document.scene().block(id)).transpose()?;
        let folder = folder_of(self.document.file_of(address));
        let params = factory.params().iter().map(|param| {
            self.param(param, block.and_then(|block| stored(block, param)), address, &folder, depth)
        });
        page["params"] = params.collect::<Result<_>>()?;
        page["doc"] = factory.doc().into();
        page["origin"] = factory.origin().into();
        Ok(())
    }

    fn param(
        &mut self,
        param: &Param,
        stored: Option<&Value>,
        owner: &Address,
        folder: &Path,
        depth: usize,
    ) -> Result<Json> {
        let scene = self.document.scene();
        let value = stored.unwrap_or(param.default_value());
        let key = |index| Key(param.name().to_owned(), param.is_list().then_some(index));
        let elements =
            if param.is_list() && *value == Value::None { &[] } else { value.elements() };
        let entries = elements.iter().take(MOST_ELEMENTS).enumerate().map(|(index, element)| {
            let address = owner.then(key(index));
            let link = match (element, param.creates()) {
                (&Value::Link(target), _) => self.block(target, &owner.follow(scene, key(index), target), depth + 1)?,
                // The first edit of this page makes the block.
                (Value::None, Some(created)) if depth < MOST_DEPTH => {
                    let factory = scene.registry().factory(created)?;
                    let category = factory.block_type().category();
                    let mut page = json!({ "address": address, "type": created, "category": category, "isImplied": true });
                    self.fill(&mut page, factory, None, &address, depth + 1)?;
                    page
                }
                _ => Json::Null,
            };
            Ok(json!({ "address": address, "value": constant(param.kind(), element, folder), "link": link }))
        });
        let entries: Json = entries.collect::<Result<_>>()?;
        let kind = param.kind();
        Ok(json!({
            "address": owner.then(Key(param.name().to_owned(), None)),
            "name": param.name(),
            "doc": param.doc(),
            "unit": param.unit(),
            "kind": match kind.constant() {
                Kind::Ref(_) => "ref".to_owned(),
                Kind::Array(_) => "array".to_owned(),
                other => other.to_string(),
            },
            "choices": if let Kind::Choice(names) = kind { &names[..] } else { &[] },
            "min": param.min(),
            "max": param.max(),
            "default": constant(kind, param.default_value(), folder),
            "isList": param.is_list(),
            "isSet": stored.is_some(),
            "isInput": kind.is_connectable(),
            "isAnimatable": kind.is_animatable(),
            "length": elements.len(),
            "entries": entries,
        }))
    }
}

/// A value for a field. Paths are relative to `folder` where they lie within it.
pub(super) fn constant(kind: &Kind, value: &Value, folder: &Path) -> Json {
    // The shortest digits that give the same 32 bits.
    let short = |float: &f32| json!(float.to_string().parse::<f64>().ok());
    match value {
        Value::Bool(switch) => json!(switch),
        Value::Int(int) => json!(int),
        Value::Float(wide) if *kind == Kind::Double => json!(wide),
        Value::Float(float) => short(&(*float as f32)),
        Value::String(text) => json!(**text),
        Value::Path(path) => json!(path.strip_prefix(folder).unwrap_or(path).to_string_lossy()),
        Value::Transform(transform) => transform.to_rows().iter().map(short).collect(),
        Value::Array(array) => json!(array.len()),
        other => {
            other.as_channels().map_or(Json::Null, |channels| channels.iter().map(short).collect())
        }
    }
}
