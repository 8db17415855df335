//! Turns TOML items into blocks and values, and gathers every mistake on the way.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::LABEL_MARK;
use super::arrays::ArrayReader;
use super::context::{Context, Item, is_none};
use super::documents::MOST_ERRORS;
use super::scope::Scope;
use crate::array::ElementKind;
use crate::block::Block;
use crate::blocks::NodeTransform;
use crate::config::{
    Configurable, Found, Key, Kind, Param, Params, TYPE_KEY, Value, join, with_suggestion,
};
use crate::error::{Error, ErrorKind, Result};
use crate::graph::Scene;

/// What the documents of one load have in common.
#[derive(Default)]
pub(super) struct LoadState {
    pub arrays: ArrayReader,
    pub errors: Vec<Error>,
    /// Blocks that could not be made, so that references to them cause no second message.
    pub broken: Vec<String>,
}

impl LoadState {
    pub fn note<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.errors.extend(error.into_each())).ok()
    }

    pub fn has_too_many_errors(&self) -> bool {
        self.errors.len() >= MOST_ERRORS
    }

    /// All the mistakes, in the order of their places.
    pub fn into_result(mut self) -> Result<()> {
        self.errors.sort_by_cached_key(|error| {
            error.place().map(|place| (place.source().path().to_owned(), place.bytes().start))
        });
        if self.has_too_many_errors() {
            self.errors.truncate(MOST_ERRORS);
            self.errors.push(Error::new(
                ErrorKind::Limit,
                format!("stopped after {MOST_ERRORS} mistakes"),
            ));
        }
        Error::all(self.errors)
    }
}

pub(super) struct Reader<'a> {
    pub scene: &'a Scene,
    pub context: &'a Context,
    pub scope: &'a Scope,
    pub state: &'a mut LoadState,
}

/// What has the fields that a table sets.
#[derive(Clone, Copy)]
pub(super) enum Owner<'a> {
    Block(&'a str),
    /// With its path, which is empty for a whole file.
    Struct(&'a str),
    Variant(&'a str),
}

/// The fields of one table, as far as they have been read.
struct Fields<'a> {
    params: &'a Params,
    owner: Owner<'a>,
    given: Vec<usize>,
    accepted: Vec<(usize, Value, Range<usize>)>,
}

impl Reader<'_> {
    /// Sets each key of `table` on `block`, after its type's migration if it needs one.
    pub fn configure(&mut self, block: &mut Block, table: &DeTable, span: Range<usize>) {
        let (factory, texts) = (block.shared_factory().clone(), typed_arena::Arena::new());
        let migrated;
        let mut table = table;
        if factory.migrates_from(block.version()) {
            let outcome = super::migrate::migrate(self.context, block, table, span, &texts);
            let Some(outcome) = self.state.note(outcome) else { return };
            migrated = outcome;
            table = &migrated;
            block.set_version(factory.version());
        }
        let mistakes = self.state.errors.len();
        for (row, value, span) in self.fields(factory.params(), Owner::Block(factory.name()), table)
        {
            block.store(row, value, self.context.place(span));
        }
        if let Some(first) = self.state.errors.get_mut(mistakes).filter(|it| it.help().is_none())
            && factory.migrates_from(0)
            && self.scope.implied_version(factory.name()).is_none()
        {
            let (name, version) = (factory.name(), factory.version());
            *first = first.clone().with_help(format!(
                "`{name}` is at version {version}. If this was written for an earlier one, add \
                 `{name} = {{ version = N }}` under `[types]`, and it is migrated"
            ));
        }
    }

    /// The row, the accepted value and the bytes of each key that has no mistake.
    pub fn fields(
        &mut self,
        params: &Params,
        owner: Owner,
        table: &DeTable,
    ) -> Vec<(usize, Value, Range<usize>)> {
        let mut fields =
            Fields { params, owner, given: Vec::new(), accepted: Vec::with_capacity(table.len()) };
        self.group(&mut fields, table, "");
        fields.accepted
    }

    fn group(&mut self, fields: &mut Fields, table: &DeTable, group: &str) {
        let (outer, has_type) = match fields.owner {
            Owner::Block(_) => ("", true),
            Owner::Struct(path) => (path, false),
            Owner::Variant(path) => (path, true),
        };
        for (key, item) in table {
            if self.state.has_too_many_errors()
                || (has_type && group.is_empty() && key.get_ref() == TYPE_KEY)
            {
                continue;
            }
            let (name, inner) = (join(group, key.get_ref()), item.get_ref().as_table());
            let found = match (fields.params.find(&name, inner.is_some()), fields.owner) {
                (Ok(Found::Row(row)), _) => {
                    fields.params.note_given(&mut fields.given, row, &name).map(|()| row)
                }
                (Ok(Found::Group), _) => {
                    inner.into_iter().for_each(|inner| self.group(fields, inner, &name));
                    continue;
                }
                // A migration emptied this table, and its parameter is gone: see `migrate`.
                (Err(_), _) if inner.is_some_and(DeTable::is_empty) && item.span().is_empty() => {
                    continue;
                }
                (Err(error), Owner::Block(type_name)) => {
                    Err(error.with_block(format!("`{type_name}`")))
                }
                (Err(error), _) => Err(error),
            };
            let found = found
                .map_err(|error| error.within(outer).with_place(self.context.place(key.span())));
            let Some(row) = self.state.note(found) else { continue };
            let param = &fields.params[row];
            let value = self.value(param, &join(outer, param.name()), item);
            fields.accepted.extend(value.map(|value| (row, value, item.span())));
        }
    }

    /// The accepted value for `param`, which messages call `name`. `None` once its mistakes are noted.
    pub fn value(&mut self, param: &Param, name: &str, item: &Item) -> Option<Value> {
        let mistakes = self.state.errors.len();
        if self.state.has_too_many_errors() {
            return None;
        }
        // Reading goes on past a bad part, so the count of errors tells whether there was one.
        let value = self.unchecked(param, name, item).transpose()?;
        let value = match value {
            Ok(value) if self.state.errors.len() == mistakes => param.checked(value),
            Ok(_) => return None,
            refusal => refusal,
        };
        let context = self.context;
        self.state.note(
            value.map_err(|error| error.with_param(name).with_place(context.place(item.span()))),
        )
    }

    fn unchecked(&mut self, param: &Param, name: &str, item: &Item) -> Result<Option<Value>> {
        let mut part = |element: &Param, key: Key, item| {
            self.value(element, &element.name_within(name, &key), item)
        };
        Ok(match (param.kind(), item.get_ref()) {
            (kind, DeValue::Table(table))
                if is_none(table) && (param.is_optional() || !kind.has_parts()) =>
            {
                Some(if param.is_optional() {
                    Value::None
                } else {
                    param.accept_leaf(Value::None)?
                })
            }
            (Kind::List(element, _), DeValue::Array(items)) => {
                let all: Vec<_> = items
                    .iter()
                    .enumerate()
                    .map(|(at, it)| part(element, Key::Index(at), it))
                    .collect();
                let first =
                    items.iter().take(4).map(|item| self.bare(item)).collect::<Result<Vec<_>>>();
                param.check_list(items.len(), &first.unwrap_or_default())?;
                all.into_iter().collect::<Option<_>>().map(Value::List)
            }
            (kind @ Kind::List(..), _) => {
                return Err(self
                    .context
                    .expected(&kind.expectation(), item)
                    .with_help("write `[...]` around it"));
            }
            (Kind::Map(element), DeValue::Table(table)) => {
                let entry = |(key, item): (&toml::Spanned<std::borrow::Cow<str>>, _)| {
                    Some((
                        key.get_ref().to_string(),
                        part(element, Key::Entry(key.get_ref().clone()), item)?,
                    ))
                };
                Vec::from_iter(table.iter().map(entry))
                    .into_iter()
                    .collect::<Option<_>>()
                    .map(Value::Table)
            }
            (Kind::Struct(params), DeValue::Table(table)) => {
                let fields = self.fields(params, Owner::Struct(name), table);
                Some(Value::Table(
                    param.struct_value(fields.into_iter().map(|(row, it, _)| (row, it))),
                ))
            }
            (Kind::Choice(_), DeValue::String(variant)) => {
                Some(param.variant_named(variant)?.variant_value([]))
            }
            (Kind::Choice(_), DeValue::Table(table)) => {
                let written = table.get(TYPE_KEY).ok_or_else(|| param.lacks_variant())?;
                let variant = param.variant_named(self.context.string(written)?);
                let variant = variant
                    .map_err(|error| error.with_place(self.context.place(written.span())))?;
                let fields = self.fields(variant.fields(), Owner::Variant(name), table);
                Some(variant.variant_value(fields.into_iter().map(|(row, it, _)| (row, it))))
            }
            _ => self.leaf(param, item)?.map(|value| param.accept_leaf(value)).transpose()?,
        })
    }

    /// `None` for the name of a block that could not be made.
    fn leaf(&mut self, param: &Param, item: &Item) -> Result<Option<Value>> {
        let (kind, registry) = (param.kind(), self.scene.registry());
        let takes_blocks = kind.is_connectable() || kind.is_animatable();
        if let (DeValue::Array(_), Some(list)) = (item.get_ref(), registry.implied_list(param)) {
            return self
                .list_block(param.creates().unwrap_or_default(), list, item)
                .map(|it| Some(it.into()));
        }
        let value = match (item.get_ref(), kind) {
            (DeValue::Table(_), Kind::Array(element)) => self.stored_array(*element, item),
            (DeValue::Table(_), Kind::Transform) => self.transform(item),
            (DeValue::Table(table), _) if takes_blocks && table.contains_key(TYPE_KEY) => {
                self.inline_block(item, None).map(Value::from)
            }
            (DeValue::Table(_), _) if kind.is_connectable() => {
                self.inline_block(item, registry.implied_type(param)).map(Value::from)
            }
            (DeValue::Table(_) | DeValue::Datetime(_), _) => {
                Err(self.context.expected(&kind.expectation(), item))
            }
            (DeValue::String(path), Kind::Path) => Ok(self.context.path(path).into()),
            (DeValue::String(name), _) if takes_blocks && !name.starts_with('#') => {
                let source = name.rsplit_once('.').map(|(source, _)| source);
                if self.state.broken.iter().any(|it| it == name || Some(&**it) == source) {
                    return Ok(None);
                }
                let may_be_short = kind.is_connectable() && !name.starts_with(LABEL_MARK);
                match self.scene.shorthand(param, name).filter(|_| may_be_short) {
                    Some(block) => block.map(|mut block| {
                        block.set_place(self.context.place(item.span()));
                        block.into()
                    }),
                    None => self.link(param, name),
                }
            }
            _ => self.bare(item),
        };
        value.map(Some)
    }

    fn link(&self, param: &Param, name: &str) -> Result<Value> {
        let found = if name.starts_with(LABEL_MARK) {
            self.scope.labels.get(name).copied()
        } else {
            self.scene.lookup(name)
        };
        match found {
            Some(id) => param.check_connection(self.scene.block(id)?.factory()).map(|()| id.into()),
            None if param.kind().is_connectable() => {
                let error =
                    Error::new(ErrorKind::UnknownName, format!("there is no block `{name}`"));
                Err(match self.scene.registry().factory(name) {
                    Ok(_) => error.with_help(format!(
                        "for a new block of this type, write `{{ type = \"{name}\" }}`"
                    )),
                    Err(_) => with_suggestion(error, name, self.scene.names()),
                })
            }
            None => Ok(name.into()),
        }
    }

    fn inline_block(&mut self, item: &Item, implied: Option<&str>) -> Result<Block> {
        let mut block = self.scope.create(self.scene, self.context, item, implied)?;
        self.configure(&mut block, self.context.table(item)?, item.span());
        Ok(block)
    }

    /// A block of the type `implied`, which is nothing but this `list`.
    fn list_block(&mut self, implied: &str, list: &Param, item: &Item) -> Result<Block> {
        let mut block = self.scope.create_implied(self.scene, implied)?;
        block.set_place(self.context.place(item.span()));
        if block.factory().migrates_from(block.version()) {
            let key = toml::Spanned::new(item.span(), list.name().into());
            self.configure(&mut block, &DeTable::from_iter([(key, item.clone())]), item.span());
        } else if let Some(value) = self.value(list, list.name(), item) {
            block.store(0, value, self.context.place(item.span()));
        }
        Ok(block)
    }

    /// A transform as a value is written with the keys of the `transform` block.
    fn transform(&mut self, item: &Item) -> Result<Value> {
        let block = self.inline_block(item, Some("transform"))?;
        let mut transform = NodeTransform::with_defaults();
        block.values().try_for_each(|(param, value)| transform.set(param.name(), value.clone()))?;
        transform.init()?;
        Ok(transform.matrix().into())
    }

    fn stored_array(&mut self, kind: ElementKind, item: &Item) -> Result<Value> {
        let context = self.context;
        context.check_keys(context.table(item)?, &["file", "offset", "count"])?;
        let path = context.path(context.string(context.required(item, "file")?)?);
        let offset = context.integer(context.required(item, "offset")?)?;
        let count = context.integer(context.required(item, "count")?)?;
        self.state.arrays.array(path, kind, offset, count).map(Value::Array)
    }

    /// Numbers and the like, with no table among them.
    fn bare(&self, item: &Item) -> Result<Value> {
        match item.get_ref() {
            DeValue::Array(items) => {
                items.iter().map(|item| self.bare(item)).collect::<Result<_>>().map(Value::List)
            }
            _ => self.context.scalar(item),
        }
    }
}
