//! A block's property page, with those of the blocks connected to it folded inside.

use std::path::Path;

use scene_core::{BlockFactory, BlockId, Kind, Node, Param, Params, Result, Value};
use serde_json::{Value as Json, json};

use super::summary;
use crate::document::{Address, Document, Key, stored};
use crate::hierarchy::{is_camera, placer_of};
use crate::paths::folder_of;

const MOST_DEPTH: usize = 3;
/// The most pages in one answer. Further blocks are only links to their own pages.
const MOST_PAGES: usize = 40;
const MOST_ELEMENTS: usize = 200;

struct Pages<'a> {
    document: &'a Document,
    pages_left: usize,
}

/// The context of the rows that are being described.
#[derive(Clone, Copy)]
struct Rows<'a> {
    /// The block, or the value within one, that has them.
    owner: &'a Address,
    folder: &'a Path,
    /// How many pages are around theirs.
    depth: usize,
}

pub fn properties(document: &Document, address: &Address) -> Result<Json> {
    let id = address.block(document.scene())?;
    let mut page = Pages { document, pages_left: MOST_PAGES }.block(id, address, 0)?;
    let (scene, placer) = (document.scene(), placer_of(document.scene(), id));
    page["layout"] = document.layout().into();
    page["isCamera"] = placer.is_some_and(|id| is_camera(scene, id)).into();
    Ok(page)
}

impl Pages<'_> {
    fn block(&mut self, id: BlockId, address: &Address, depth: usize) -> Result<Json> {
        let scene = self.document.scene();
        let block = scene.block(id)?;
        let mut page = summary(scene, id, address)?;
        page["users"] = scene.dependants(id)?.len().into();
        let is_folded_in =
            depth <= MOST_DEPTH && !block.factory().plays::<Node>() && self.pages_left > 0;
        if depth == 0 || is_folded_in {
            self.pages_left -= 1;
            let faults = self.document.faults().iter().filter(|fault| fault.block == id);
            let refusals = faults.map(|fault| &fault.error).map(|error| {
                json!({ "param": error.param().map(|path| row_of(block.factory(), path)), "path": error.param(), "message": error.message(), "help": error.help() })
            });
            page["refusals"] = refusals.collect();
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
        let rows = Rows { owner: address, folder: &folder, depth };
        let value_of =
            |param| block.and_then(|block| stored(block, param)).map(|value| (value, true));
        page["params"] = self.fields(rows, factory.params(), value_of)?;
        page["doc"] = factory.doc().into();
        let output = |it: &Param| json!({ "name": it.name(), "kind": it.kind().to_string(), "doc": it.doc() });
        page["outputs"] = factory.outputs().iter().map(output).collect();
        page["origin"] = factory.origin().into();
        Ok(())
    }

    /// `value_of` gives the value of a field that has one, and whether that was set.
    fn fields<'v>(
        &mut self,
        rows: Rows,
        fields: &'v Params,
        value_of: impl Fn(&'v Param) -> Option<(&'v Value, bool)>,
    ) -> Result<Json> {
        let value_of = |param| value_of(param).unwrap_or((param.default_value(), false));
        let shown = fields.iter().filter(|param| !param.is_hidden()).map(|param| {
            let mut json = self.param(rows, param.name(), param, value_of(param))?;
            json["applies"] =
                param.condition().is_none_or(|it| it.holds(fields, |it| value_of(it).0)).into();
            Ok(json)
        });
        shown.collect()
    }

    /// For the parameter that the key `name` leads to.
    fn param(
        &mut self,
        rows: Rows,
        name: &str,
        param: &Param,
        (value, is_set): (&Value, bool),
    ) -> Result<Json> {
        let each = param.element().filter(|_| param.is_list()).unwrap_or(param);
        let elements =
            if param.is_list() && *value == Value::None { &[] } else { value.elements() };
        let entries = elements.iter().take(MOST_ELEMENTS).enumerate().map(|(index, element)| {
            let address = rows.owner.then(Key(name.to_owned(), param.is_list().then_some(index)));
            let inner = Rows { owner: &address, ..rows };
            let (link, parts) =
                (self.link(inner, each, element)?, self.parts(inner, each, (element, is_set))?);
            let value = constant(each.kind(), element, rows.folder);
            Ok(json!({ "address": address, "value": value, "link": link, "params": parts }))
        });
        let mut json = description(param, rows.folder);
        json["entries"] = entries.collect::<Result<_>>()?;
        json["address"] = json!(rows.owner.then(Key(name.to_owned(), None)));
        (json["isSet"], json["length"]) = (is_set.into(), elements.len().into());
        Ok(json)
    }

    /// The page of the block that is connected at the address of `rows`.
    fn link(
        &mut self,
        Rows { owner: address, depth, .. }: Rows,
        param: &Param,
        value: &Value,
    ) -> Result<Json> {
        let scene = self.document.scene();
        match (value, param.creates()) {
            (&Value::Link(target), _) => {
                self.block(target, &address.follow(scene, &[], target), depth + 1)
            }
            // The first edit of this page makes the block.
            (Value::None, Some(created)) if depth < MOST_DEPTH => {
                let factory = scene.registry().factory(created)?;
                let category = factory.block_type().category();
                let mut page = json!({ "address": address, "type": created, "category": category, "isImplied": true });
                self.fill(&mut page, factory, None, address, depth + 1).map(|()| page)
            }
            _ => Ok(Json::Null),
        }
    }

    /// The rows within the value at the address of `rows`.
    fn parts(
        &mut self,
        rows: Rows,
        param: &Param,
        (value, is_set): (&Value, bool),
    ) -> Result<Json> {
        match param.kind() {
            Kind::List(..) => Ok(json!([self.param(rows, "", param, (value, is_set))?])),
            Kind::Map(_) => {
                let entries = param.parts(value).into_iter().take(MOST_ELEMENTS).map(
                    |(key, element, entry)| {
                        let mut json =
                            self.param(rows, &key.to_string(), element, (entry, is_set))?;
                        let name =
                            if let scene_core::Key::Entry(name) = key { name } else { "".into() };
                        (json["name"], json["label"], json["isEntry"]) =
                            (json!(name), json!(name), true.into());
                        Ok(json)
                    },
                );
                entries.collect()
            }
            _ if *value == Value::None => Ok(json!([])),
            _ => self.fields(rows, param.fields_with(value), |field| {
                Some((value.part(&scene_core::Key::Field(field.name().into()))?, is_set))
            }),
        }
    }
}

fn row_of<'a>(factory: &'a BlockFactory, path: &'a str) -> &'a str {
    factory.params().split(path).map_or(path, |(row, _)| factory.params()[row].name())
}

/// All of a row that does not depend on its value. That of a list is mostly of each element.
fn description(param: &Param, folder: &Path) -> Json {
    let each = param.element().filter(|_| param.is_list()).unwrap_or(param);
    let choice = |it: &Param| json!({ "name": it.name(), "label": it.label(), "doc": it.doc(), "isHidden": it.is_hidden() });
    json!({
        "name": param.name(),
        "label": param.label(),
        "group": param.group(),
        "doc": param.doc(),
        "unit": param.unit(),
        "kind": match each.kind().constant() {
            Kind::Ref(_) => "ref".to_owned(),
            Kind::Array(_) => "array".to_owned(),
            Kind::List(..) => "list".to_owned(),
            Kind::Map(_) => "map".to_owned(),
            other => other.to_string(),
        },
        "choices": Json::from_iter(each.variants().iter().map(choice)),
        "element": each.element().map(|element| description(element, folder)),
        "min": param.min(),
        "max": param.max(),
        "softMin": param.soft_min(),
        "softMax": param.soft_max(),
        "condition": param.condition().map(ToString::to_string),
        "applies": true,
        "default": constant(param.kind(), param.default_value(), folder),
        "isList": param.is_list(),
        "isFixed": matches!(param.kind(), Kind::List(_, Some(_))),
        "isInput": each.kind().is_connectable(),
        "isAnimatable": each.kind().is_animatable(),
    })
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
        Value::Table(_) if matches!(kind, Kind::Choice(_)) => json!(value.variant()),
        Value::Table(entries) => json!(entries.len()),
        other => {
            other.as_channels().map_or(Json::Null, |channels| channels.iter().map(short).collect())
        }
    }
}
