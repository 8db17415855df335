//! A block type and its regist table as a record.

use std::sync::Arc;

use super::parcel::ELEMENTS;
use super::proxy::Proxy;
use super::record::{Record, record, unreadable};
use super::rust_abi::RustPlugin;
use super::{functions, roles};
use crate::block::{BlockFactory, FactoryBuilder, Stored};
use crate::config::{
    Check, Comparison, Condition, Init, InputKind, Kind, Param, Params, Relation, Value,
};
use crate::error::Result;
use crate::shading::AnyOutputs;

pub fn describe(factory: &Arc<BlockFactory>) -> Result<Value> {
    let (params, own) = (describe_params(factory.params())?, Arc::clone(factory));
    let migrate = move |stored| {
        let mut record = Record::new(stored);
        let mut stored = Stored { version: record.field()?, values: record.table() };
        own.migrate(&mut stored).map(|()| Value::Table(stored.values))
    };
    let block_type = factory.block_type();
    Ok(record![
        factory.name(),
        params,
        factory.doc(),
        factory.version(),
        factory.origin(),
        block_type.category(),
        block_type.aa(),
        block_type.bb(),
        factory.migrates_from(0).then(|| functions::offer(migrate)),
        describe_params(factory.outputs())?,
        factory.passes().to_vec(),
        Vec::from_iter(factory.roles().map(roles::describe)),
        Vec::from_iter(factory.implied_roles().map(roles::describe)),
    ])
}

/// The host's factory for a type of `plugin`, which has this `number`.
pub fn read(mut record: Record, plugin: &'static RustPlugin, number: u64) -> Result<BlockFactory> {
    let name: String = record.field()?;
    let params = Reader { plugin, number }.params(&mut record)?;
    let own_name = name.clone();
    let make = move |values, init: &mut Init| plugin.make(&own_name, values, init);
    let mut builder = FactoryBuilder::new(&name, params, make, |_| {})
        .with_doc(&record.field::<String>()?)
        .with_version(record.field()?)
        .with_origin(&record.field::<String>()?)
        .with_category(&record.field::<String>()?)
        .with_id(record.field()?, record.field()?);
    if let Some(function) = record.optional() {
        builder = builder.with_migration(move |stored| {
            let migrated =
                plugin.call(function, &record![stored.version, stored.values.clone()])?;
            stored.values = Record::new(record![migrated]).table();
            Ok(())
        });
    }
    let outputs = Reader { plugin, number }.params(&mut record)?;
    if !outputs.is_empty() {
        builder = builder.with_output_table::<dyn AnyOutputs>(outputs, |proxy| proxy);
    }
    builder = record.list::<String>()?.iter().fold(builder, |builder, it| builder.with_pass(it));
    for role in record.value().elements() {
        builder = Proxy::declare(builder, roles::read(role, number)?);
    }
    let mut factory = builder.build();
    for own in record.value().elements().iter().filter_map(Value::as_str) {
        factory.imply_foreign_role(roles::private(number, own));
    }
    Ok(factory)
}

/// These kinds travel as their positions.
pub fn plain_kinds() -> impl Iterator<Item = Kind> {
    use Kind::*;
    let values = [Bool, Int, Float, Double, String, Color, Vector2, Vector, Point, Rotation];
    let others = [Channels, Transform, Path, SurfacePort];
    let inputs = [
        InputKind::Float,
        InputKind::Color,
        InputKind::Vector,
        InputKind::Vector2,
        InputKind::Bool,
    ]
    .map(Input);
    values.into_iter().chain(others).chain(inputs).chain(ELEMENTS.map(Array))
}

fn describe_params(params: &[Param]) -> Result<Vec<Value>> {
    params.iter().map(describe_param).collect()
}

fn describe_param(param: &Param) -> Result<Value> {
    let kind = match &param.kind {
        Kind::Choice(variants) => record!["choice", describe_params(variants)?],
        Kind::Struct(fields) => record!["struct", describe_params(fields)?],
        Kind::List(element, length) => record!["list", describe_param(element)?, *length],
        Kind::Map(element) => record!["map", describe_param(element)?],
        Kind::Ref(role) => record!["ref", roles::describe(*role)],
        plain => {
            record!["plain", plain_kinds().position(|kind| kind == *plain).ok_or_else(unreadable)?]
        }
    };
    let offer =
        |Check(check): Check| functions::offer(move |value| check(&value).map(|()| Value::None));
    let comparison = |it: &Comparison| record![&it.param, it.relation as usize, it.value.clone()];
    let alternatives = param.condition.iter().flat_map(Condition::alternatives);
    Ok(record![
        &param.name,
        param.aliases.clone(),
        &param.doc,
        kind,
        param.is_optional,
        param.default.clone(),
        Vec::from_iter(param.checks.iter().cloned().map(offer)),
        param.creates.as_ref(),
        param.holds,
        param.is_uniform,
        param.unit.as_ref(),
        param.min,
        param.max,
        param.int_range.0,
        param.int_range.1,
        param.soft_min,
        param.soft_max,
        param.label.as_ref(),
        param.group.as_ref(),
        param.is_hidden,
        Vec::from_iter(alternatives.map(|all| Vec::from_iter(all.iter().map(comparison)))),
        param.metadata.clone(),
    ])
}

#[derive(Clone, Copy)]
struct Reader {
    plugin: &'static RustPlugin,
    number: u64,
}

impl Reader {
    fn params(self, record: &mut Record) -> Result<Params> {
        record.records().map(|param| self.param(param)).collect()
    }

    fn param(self, mut record: Record) -> Result<Param> {
        let check =
            |function| Check(Arc::new(move |value| self.plugin.call(function, value).map(drop)));
        Ok(Param {
            name: record.field()?,
            aliases: record.list()?,
            doc: record.field()?,
            kind: self.kind(Record::new(record.value()))?,
            is_optional: record.field()?,
            default: record.value(),
            checks: record.list()?.into_iter().map(check).collect(),
            creates: record.optional(),
            holds: record.field()?,
            is_uniform: record.field()?,
            unit: record.optional(),
            min: record.optional(),
            max: record.optional(),
            int_range: (record.field()?, record.field()?),
            soft_min: record.optional(),
            soft_max: record.optional(),
            label: record.optional(),
            group: record.optional(),
            is_hidden: record.field()?,
            condition: read_condition(&record.value())?,
            metadata: record.table(),
            // A plugin with a flawed type does not load.
            flaw: None,
        })
    }

    fn kind(self, mut record: Record) -> Result<Kind> {
        let element = |record: &mut Record| self.param(Record::new(record.value())).map(Arc::new);
        match &*record.field::<String>()? {
            "choice" => self.params(&mut record).map(Kind::Choice),
            "struct" => self.params(&mut record).map(Kind::Struct),
            "list" => Ok(Kind::List(element(&mut record)?, record.optional())),
            "map" => element(&mut record).map(Kind::Map),
            "ref" => roles::read(&record.value(), self.number).map(Kind::Ref),
            _ => plain_kinds().nth(record.field()?).ok_or_else(unreadable),
        }
    }
}

fn read_condition(alternatives: &Value) -> Result<Option<Condition>> {
    let comparison = |mut record: Record| {
        let (param, relation) = (record.field()?, Relation::ALL.get(record.field::<usize>()?));
        Ok(Comparison { param, relation: *relation.ok_or_else(unreadable)?, value: record.value() })
    };
    let all = alternatives
        .elements()
        .iter()
        .map(|all| Record::each(all.clone()).map(comparison).collect());
    Ok(Some(Condition(all.collect::<Result<_>>()?)).filter(|it| !it.0.is_empty()))
}
