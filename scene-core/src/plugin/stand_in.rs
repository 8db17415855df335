//! The [`Instance`]s that stand in for blocks of the other binary.
//!
//! A stand-in has the name and the serial of its original, and becomes that again when it is sent
//! back. A [`Proxy`] plays its shared roles, and all else is asked of the original when wanted.

use std::sync::{Arc, OnceLock};

use super::c_abi::RmText;
use super::core_blocks;
use super::export::own_block;
use super::identity::{self, Introduction};
use super::proxy::Proxy;
use super::record::{Record, record, unreadable};
use super::reply::{Failure, ask, ask_with, fetch};
use super::rust_abi::{Handle, Held};
use crate::block::{BlockFactory, Instance, Original, Ref};
use crate::config::{AnyRole, Field, Value};
use crate::error::Result;
use crate::roles::Controller;

/// What this binary uses for a block that it is given.
///
/// # Safety
/// `handle` must be valid.
pub unsafe fn receive(handle: Handle) -> Result<Instance> {
    // SAFETY: the caller promises the handle.
    let (held, introduction) = unsafe {
        if let Some(own) = own_block(handle) {
            return Ok(own.clone());
        }
        (Held::retain(handle), ask(|reply| (handle.table.identify)(handle.data, reply))?)
    };
    let Introduction { identity, serial, is_constant, is_animated } =
        identity::read(Record::new(introduction))?;
    let proxy = Arc::new(Proxy { held: held.clone(), receive });
    let remote = Remote {
        local: OnceLock::new(),
        dependencies: OnceLock::new(),
        core_type: core_blocks::factory(identity.factory.name()),
        is_animated,
        held,
    };
    Ok(Instance::unlisted(identity, serial, proxy, is_constant, Some(Box::new(remote))))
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
        ask_with(receive, |reply| unsafe { (table.$function)(data, $($argument,)* reply) })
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
