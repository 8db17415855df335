//! How a program calls into a Rust plugin.

use std::path::PathBuf;

use super::c_abi::RmText;
use super::export::send;
use super::parcel::lend;
use super::proxy::Proxy;
use super::record::{Record, record};
use super::reply::{ask, ask_with};
use super::rust_abi::{Datum, Held, RustPlugin};
use super::stand_in::receive;
use crate::block::Settled;
use crate::config::{Init, Value};
use crate::error::{Result, Warning};

impl RustPlugin {
    /// The [descriptions](super::description) of its types, given the name of its library.
    pub fn types(&self, library: &str) -> Result<Value> {
        // SAFETY: the library is never unloaded, and the text outlives the call.
        ask(|reply| unsafe { (self.types)(RmText::new(library), reply) })
    }

    /// Calls one of its checks or migrations.
    pub fn call(&self, function: usize, argument: &Value) -> Result<Value> {
        lend(argument, Some(send), |argument| {
            // SAFETY: the library is never unloaded, and the argument is lent for the call.
            ask_with(receive, |reply| unsafe { (self.call)(function, argument, reply) })
        })?
    }

    /// Makes a block of the type with this name.
    pub fn make(&self, name: &str, values: Settled, init: &mut Init) -> Result<Proxy> {
        let values = Vec::from_iter(values.into_iter().map(|(row, value)| record![row, value]));
        let mut block = std::mem::MaybeUninit::uninit();
        // SAFETY: the library is never unloaded, and the request is lent for the call.
        let create =
            |request: &Datum| ask(|reply| unsafe { (self.create)(request, &mut block, reply) });
        let mut notes = Record::new(lend(&record![name, values], Some(send), create)??);
        // SAFETY: the call did not fail, so it handed over a count of the block.
        let proxy = Proxy { held: unsafe { Held::adopt(block.assume_init()) }, receive };
        init.warnings.extend(notes.list::<String>()?.into_iter().map(Warning::new));
        init.files.extend(notes.list::<PathBuf>()?);
        Ok(proxy)
    }
}
