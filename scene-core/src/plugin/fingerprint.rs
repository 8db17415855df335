//! What a program and a Rust plugin must agree on. There is one Rust ABI, and no older one is served.

use super::entry::RustPlugin;
use super::{core_blocks, description, reply, roles};
use crate::config::Relation;
use crate::layout::{Fingerprint, Layout};
use crate::lobe::LobeFault;

/// Raise it when the meaning of something changes but not its layout, as that of a record's field.
pub const RUST_ABI: u32 = 2;

/// A hash of every type that crosses, and of every list whose entries travel as their positions.
pub fn fingerprint() -> u64 {
    let mut fingerprint = Fingerprint::new();
    RustPlugin::describe(&mut fingerprint);
    // It travels as a plain number.
    LobeFault::describe(&mut fingerprint);
    let names = (roles::shared().into_iter().map(|role| role.to_string()))
        .chain(description::plain_kinds().map(|kind| kind.to_string()))
        .chain(reply::ERROR_KINDS.iter().map(|kind| format!("{kind:?}")))
        .chain(Relation::ALL.map(|relation| relation.symbol().to_owned()))
        .chain(core_blocks::parameters());
    names.for_each(|name| fingerprint.word(&name));
    fingerprint.finish()
}
