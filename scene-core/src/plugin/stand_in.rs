//! The [`Instance`]s that stand in for blocks of the other binary.
//!
//! A stand-in has the name and the serial of its original, and becomes that again when it is sent
//! back. Behind it is a [`Proxy`], or else what [`Localiser`] puts there.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use super::export::{Purpose, export, own_block};
use super::handle::{Handle, Held};
use super::parcel::{Record, record, unreadable};
use super::proxy::Proxy;
use super::reply::{ask, fetch};
use super::roles;
use crate::block::{
    BlockFactory, BlockId, FactoryBuilder, Identity, Instance, Registrable, Registry,
};
use crate::blocks::{BlockVector, DataTable, Material, Node, NodeTransform};
use crate::config::{AnyRole, Init, Kind, Param, Params, Value};
use crate::error::{Error, ErrorKind, Result};

/// How many core blocks may lie on one path below a plugin's block. A level of nodes takes two.
const MOST_COPY_DEPTH: u32 = 512;

fn original(instance: &Instance) -> Option<&Held> {
    instance.original()?.downcast_ref()
}

/// What the other binary is given for `instance`.
pub fn send(instance: &Instance) -> Held {
    original(instance).cloned().unwrap_or_else(|| export(instance, Purpose::Connection))
}

/// What this binary uses for a block that it is given.
///
/// # Safety
/// `handle` must be valid.
pub unsafe fn receive(handle: Handle) -> Result<Instance> {
    // SAFETY: the caller promises the handle.
    let (held, identity) = unsafe {
        if let Some(own) = own_block(handle) {
            return Ok(own.clone());
        }
        (Held::retain(handle), ask(|reply| (handle.table.identify)(handle.data, reply))?)
    };
    let mut record = Record::new(identity);
    let identity = Identity {
        factory: proxy_factory(record.field()?, record.field()?, record.list()?),
        id: BlockId::foreign(record.field::<i64>()? as u64),
        name: record.optional::<String>().map(Arc::from),
        place: None,
    };
    let (serial, is_constant) = (record.field::<i64>()? as u64, record.field()?);
    let proxy = Arc::new(Proxy(held.clone()));
    Ok(Instance::unlisted(identity, serial, proxy, is_constant, Some(Box::new(held))))
}

/// What [`receive`] reads.
pub fn identify(instance: &Instance) -> Value {
    let factory = instance.factory();
    let shared_roles = factory.roles().map(roles::describe).filter(|role| role.as_str().is_none());
    record![
        factory.name(),
        factory.block_type().category(),
        Vec::from_iter(shared_roles),
        instance.id().to_number() as i64,
        instance.name(),
        instance.serial() as i64,
        instance.is_constant(),
    ]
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

/// A core block type that is used as its own struct, so that a plugin needs a copy.
struct CoreType {
    factory: Arc<BlockFactory>,
    values: fn(&Instance) -> Option<Result<Value>>,
}

static CORE_TYPES: LazyLock<[CoreType; 5]> = LazyLock::new(|| {
    fn core<T: Registrable>() -> CoreType {
        let values = |instance: &Instance| {
            let block = instance.downcast::<T>()?;
            let row = |param: &Param| Ok(record![param.name(), block.get(param.name())?]);
            Some(T::params().iter().map(row).collect::<Result<_>>().map(Value::List))
        };
        CoreType { factory: Arc::new(T::factory()), values }
    }
    [
        core::<Node>(),
        core::<BlockVector>(),
        core::<NodeTransform>(),
        core::<Material>(),
        core::<DataTable>(),
    ]
});

/// The names and values of the parameters of a core block.
pub fn core_values(instance: &Instance) -> Result<Value> {
    CORE_TYPES.iter().find_map(|core| (core.values)(instance)).ok_or_else(unreadable)?
}

/// Puts a struct of this binary behind a stand-in, where a reference can use one: the plugin's own
/// block, so that its own roles work, or a copy of a core block.
///
/// Inputs and ports keep their proxies, since the memo is the host's.
#[derive(Default)]
pub struct Localiser {
    copies: HashMap<u64, Instance>,
}

impl Localiser {
    /// Changes the blocks in the value of `param`, which `depth` copies lie above.
    pub fn localise(&mut self, param: &Param, value: &mut Value, depth: u32) -> Result<()> {
        let Kind::Ref(role) = param.kind() else { return Ok(()) };
        for element in value.elements_mut() {
            let Value::Instance(block) = element else { continue };
            if let Some(own) = own_implementation(block)? {
                *block = own;
            } else if depth > 0 || !block.factory().plays_role(*role) {
                *block = self.core_block(block, depth)?;
            }
        }
        Ok(())
    }

    /// A copy of `block` if it stands in for a core block, and otherwise `block`.
    pub fn core_block(&mut self, block: &Instance, depth: u32) -> Result<Instance> {
        let core = CORE_TYPES.iter().find(|core| core.factory.name() == block.factory().name());
        let Some((CoreType { factory, .. }, held)) = core.zip(original(block)) else {
            return Ok(block.clone());
        };
        if let Some(copy) = self.copies.get(&block.serial()) {
            return Ok(copy.clone());
        }
        if depth > MOST_COPY_DEPTH {
            let most = MOST_COPY_DEPTH / 2;
            let message = format!("a plugin cannot be given nodes more than {most} levels deep");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let Handle { data, table } = held.handle();
        let mut values = Vec::new();
        // SAFETY: the stand-in holds its original.
        for mut record in Record::each(ask(|reply| unsafe { (table.values)(data, reply) })?) {
            // A newer host has parameters that this binary could not read anyway.
            let Some(row) = factory.params().position(&record.field::<String>()?) else { continue };
            let mut value = record.value();
            self.localise(&factory.params()[row], &mut value, depth + 1)?;
            values.push((row, value));
        }
        let object = (factory.make)(values, &mut Init::new(Registry::new()))?;
        let copy = with_object(block, held, (Arc::clone(factory), object));
        self.copies.insert(block.serial(), copy.clone());
        Ok(copy)
    }
}

fn own_implementation(block: &Instance) -> Result<Option<Instance>> {
    let Some(held) = original(block) else { return Ok(None) };
    let Handle { data, table } = held.handle();
    // SAFETY: the stand-in holds its original, and that holds its implementation.
    let own = unsafe {
        let inner = fetch(|out, reply| (table.inner)(data, out, reply))?;
        inner.into_option().and_then(|inner| own_block(inner))
    };
    Ok(own.and_then(Instance::parts).map(|parts| with_object(block, held, parts)))
}

fn with_object(
    block: &Instance,
    original: &Held,
    (factory, object): (Arc<BlockFactory>, Arc<AnyRole>),
) -> Instance {
    let identity =
        Identity { factory, id: block.id(), name: block.name().map(Arc::from), place: None };
    let original: Box<AnyRole> = Box::new(original.clone());
    Instance::unlisted(identity, block.serial(), object, block.is_constant(), Some(original))
}
