//! The [`Instance`]s that stand in for blocks of the other binary.
//!
//! A stand-in has the name and the serial of its original, and becomes that again when it is sent
//! back. A [`Proxy`] plays its shared roles, and all else is asked of the original when wanted.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::c_abi::RmText;
use super::export::{Purpose, export, own_block};
use super::handle::{Handle, Held};
use super::parcel::{Record, record, unreadable};
use super::proxy::Proxy;
use super::reply::{Failure, ask, fetch};
use super::{core_blocks, roles};
use crate::block::{BlockFactory, BlockId, FactoryBuilder, Identity, Instance, Original, Ref};
use crate::config::{AnyRole, Field, Init, Params, RoleId, Value};
use crate::error::Result;
use crate::roles::Controller;

/// What the other binary is given for `instance`.
pub fn send(instance: &Instance) -> Held {
    let remote = instance.original().and_then(|it| (it as &dyn Any).downcast_ref::<Remote>());
    remote.map_or_else(|| export(instance, Purpose::Connection), |remote| remote.held.clone())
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
    let remote = Remote {
        local: OnceLock::new(),
        dependencies: OnceLock::new(),
        core_type: core_blocks::factory(identity.factory.name()),
        is_animated: record.field()?,
        held,
    };
    Ok(Instance::unlisted(identity, serial, proxy, is_constant, Some(Box::new(remote))))
}

/// What [`receive`] reads.
pub fn identify(instance: &Instance) -> Value {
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

struct Remote {
    /// It goes before `held`, so that a block of this binary is last owned where its `exit` runs.
    local: OnceLock<Option<Instance>>,
    dependencies: OnceLock<Vec<Instance>>,
    core_type: Option<&'static Arc<BlockFactory>>,
    is_animated: bool,
    held: Held,
}

/// Asks the original for a value.
macro_rules! ask {
    ($self:ident.$function:ident($($argument:expr),*)) => {{
        let Handle { data, table } = $self.held.handle();
        // SAFETY: the original is held, and the arguments outlive the call.
        ask(|reply| unsafe { (table.$function)(data, $($argument,)* reply) })
    }};
}

impl Remote {
    /// A copy of a core block, or this plugin's own block behind the host's.
    fn find_local(&self) -> Result<Option<Instance>> {
        if let Some(factory) = self.core_type {
            return core_blocks::copy(factory, ask!(self.values())?).map(Some);
        }
        let Handle { data, table } = self.held.handle();
        // SAFETY: the original is held, and that holds its implementation.
        unsafe {
            let inner = fetch(|out, reply| (table.inner)(data, out, reply));
            let inner = inner.map_err(Failure::into_error)?.into_option();
            Ok(inner.and_then(|inner| own_block(inner)).cloned())
        }
    }
}

/// For a method that has no way to fail but to panic.
fn infallible<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| Failure::from(error).raise())
}

fn blocks<T: Field>(list: Result<Value>) -> Vec<T> {
    infallible(list.and_then(|list| Record::new(record![list]).list()))
}

impl Original for Remote {
    fn local(&self) -> Option<&Instance> {
        self.local.get_or_init(|| infallible(self.find_local())).as_ref()
    }

    fn dependencies(&self) -> &[Instance] {
        self.dependencies.get_or_init(|| {
            let blocks = blocks::<Ref<AnyRole>>(ask!(self.dependencies()));
            blocks.iter().map(|block| block.instance().clone()).collect()
        })
    }

    fn is_animated(&self) -> bool {
        self.is_animated
    }

    fn at(&self, seconds: f64) -> Result<Instance> {
        let Value::Instance(moved) = ask!(self.at(seconds))? else { return Err(unreadable()) };
        Ok(moved)
    }

    fn controllers(&self, name: &str) -> Vec<Ref<dyn Controller>> {
        blocks(ask!(self.controllers(RmText::new(name))))
    }
}
