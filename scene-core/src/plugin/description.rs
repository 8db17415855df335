//! A block type and its regist table as a record.

use super::parcel::{ELEMENTS, Record, record, unreadable};
use super::proxy::Proxy;
use super::roles;
use crate::block::{BlockFactory, FactoryBuilder, Settled};
use crate::config::{Init, InputKind, Kind, Param, Params, Value};
use crate::error::Result;

pub fn describe(factory: &BlockFactory) -> Result<Value> {
    let params: Vec<_> = factory.params().iter().map(describe_param).collect::<Result<_>>()?;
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
        Vec::from_iter(factory.roles().map(roles::describe)),
        Vec::from_iter(factory.implied_roles().map(roles::describe)),
    ])
}

/// The host's factory for a type of the plugin with this number. `make` gets the type's name.
pub fn read(
    mut record: Record,
    plugin: u64,
    make: impl Fn(&str, Settled, &mut Init) -> Result<Proxy> + Send + Sync + 'static,
) -> Result<BlockFactory> {
    let name: String = record.field()?;
    let params = record.records().map(|param| read_param(param, plugin)).collect::<Result<_>>()?;
    let own_name = name.clone();
    let make = move |values, init: &mut Init| make(&own_name, values, init);
    let mut builder = FactoryBuilder::new(&name, Params(params), make, |_| {})
        .with_doc(&record.field::<String>()?)
        .with_version(record.field()?)
        .with_origin(&record.field::<String>()?)
        .with_category(&record.field::<String>()?)
        .with_id(record.field()?, record.field()?);
    for role in record.value().elements() {
        builder = Proxy::declare(builder, roles::read(role, plugin)?);
    }
    let mut factory = builder.build();
    for own in record.value().elements().iter().filter_map(Value::as_str) {
        factory.imply_foreign_role(roles::private(plugin, own));
    }
    Ok(factory)
}

/// These kinds travel as their positions.
pub fn plain_kinds() -> impl Iterator<Item = Kind> {
    use Kind::*;
    let values = [Bool, Int, Float, Double, String, Color, Vector2, Vector, Point, Rotation];
    let others = [Channels, Transform, Path, SurfacePort];
    let inputs = [InputKind::Float, InputKind::Color, InputKind::Vector].map(Input);
    values.into_iter().chain(others).chain(inputs).chain(ELEMENTS.map(Array))
}

fn describe_param(param: &Param) -> Result<Value> {
    let kind = match &param.kind {
        Kind::Choice(names) => record!["choice", names.clone()],
        Kind::Ref(role) => record!["ref", roles::describe(*role)],
        plain => {
            record!["plain", plain_kinds().position(|kind| kind == *plain).ok_or_else(unreadable)?]
        }
    };
    Ok(record![
        &param.name,
        param.aliases.clone(),
        &param.doc,
        param.unit.as_ref(),
        kind,
        param.is_list,
        param.is_optional,
        param.default.clone(),
        param.min,
        param.max,
        param.int_range.0,
        param.int_range.1,
        param.creates.as_ref(),
        param.holds,
        param.is_uniform,
    ])
}

fn read_param(mut record: Record, plugin: u64) -> Result<Param> {
    Ok(Param {
        name: record.field()?,
        aliases: record.list()?,
        doc: record.field()?,
        unit: record.optional(),
        kind: read_kind(Record::new(record.value()), plugin)?,
        is_list: record.field()?,
        is_optional: record.field()?,
        default: record.value(),
        min: record.optional(),
        max: record.optional(),
        int_range: (record.field()?, record.field()?),
        creates: record.optional(),
        holds: record.field()?,
        is_uniform: record.field()?,
    })
}

fn read_kind(mut record: Record, plugin: u64) -> Result<Kind> {
    match &*record.field::<String>()? {
        "choice" => record.list().map(Kind::Choice),
        "ref" => roles::read(&record.value(), plugin).map(Kind::Ref),
        _ => plain_kinds().nth(record.field()?).ok_or_else(unreadable),
    }
}
