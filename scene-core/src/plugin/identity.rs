//! What a binary is told of a block that it is sent, as a record.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::proxy::Proxy;
use super::record::{Record, record, unreadable};
use super::roles;
use crate::block::{BlockFactory, BlockId, FactoryBuilder, Identity, Instance};
use crate::config::{AnyRole, Init, Params, RoleId, Value};
use crate::error::Result;

pub struct Introduction {
    pub identity: Identity,
    pub serial: u64,
    pub is_constant: bool,
    pub is_animated: bool,
}

pub fn describe(instance: &Instance) -> Value {
    let factory = instance.factory();
    let played = factory.roles().chain(factory.implied_roles());
    // Every factory adds `AnyRole` by itself.
    let played = played.filter(|&role| role != RoleId::of::<AnyRole>());
    let shared_roles = played.map(roles::describe).filter(|role| role.as_str().is_none());
    record![
        factory.name(),
        factory.block_type().category(),
        Vec::from_iter(shared_roles),
        instance.id().to_number() as i64,
        instance.name(),
        instance.serial() as i64,
        instance.is_constant(),
        instance.is_animated(),
    ]
}

pub fn read(mut record: Record) -> Result<Introduction> {
    Ok(Introduction {
        identity: Identity {
            factory: proxy_factory(record.field()?, record.field()?, record.list()?),
            id: BlockId::foreign(record.field::<i64>()? as u64),
            name: record.optional::<String>().map(Arc::from),
            place: None,
        },
        serial: record.field::<i64>()? as u64,
        is_constant: record.field()?,
        is_animated: record.field()?,
    })
}

fn proxy_factory(name: String, category: String, played: Vec<usize>) -> Arc<BlockFactory> {
    type Key = (String, String, Vec<usize>);
    static KNOWN: Mutex<BTreeMap<Key, Arc<BlockFactory>>> = Mutex::new(BTreeMap::new());
    let describe = |(name, category, played): &Key| {
        let make = |_, _: &mut Init| Err(unreadable());
        let builder = FactoryBuilder::new(name, Params::default(), make, |_| {});
        let known_roles = played.iter().filter_map(|&role| roles::shared().get(role).copied());
        Arc::new(known_roles.fold(builder, Proxy::declare).with_category(category).build())
    };
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    Arc::clone(known.entry((name, category, played)).or_insert_with_key(describe))
}
