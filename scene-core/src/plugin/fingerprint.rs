//! What a program and a Rust plugin must agree on. There is one Rust ABI, and no older one is served.

use super::rust_abi::RustPlugin;
use super::{core_blocks, description, reply, roles};
use crate::config::Relation;
use crate::error::{Error, ErrorKind, Result};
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

impl RustPlugin {
    /// The table at `plugin`, unless it was built for another ABI.
    ///
    /// # Safety
    /// `plugin` must be what `raymason_rust_plugin` gave, in a library that stays loaded.
    pub unsafe fn checked(plugin: *const Self) -> Result<&'static Self> {
        // SAFETY: every table starts with its number, and one of this number has the fingerprint
        // next. No reference to it is made until both show that it is a `Self`.
        let difference = unsafe {
            match (*plugin).abi {
                RUST_ABI if (*plugin).fingerprint == fingerprint() => return Ok(&*plugin),
                RUST_ABI => "its types are laid out otherwise".to_owned(),
                abi => format!("it has version {abi} of the Rust plugin ABI, not {RUST_ABI}"),
            }
        };
        let message = format!("it was built for another Raymason: {difference}");
        Err(Error::new(ErrorKind::Unsupported, message).with_help(
            "rebuild it: in its crate, run `raymason new --update` and then `cargo build --release`. \
             A crate with no `vendor` folder must depend on the source that this program was built from",
        ))
    }
}
