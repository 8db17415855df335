//! Block types that are loaded at run time, from libraries written in Rust or C.
//!
//! A plugin is trusted native code: loading one runs it with all the rights of the program.
//!
//! A crate becomes a plugin with [`export_plugin!`](crate::export_plugin), and a program loads it
//! with [`Registry::load_plugin`](crate::Registry::load_plugin).

// Host and plugin each have their own copy of this crate, perhaps from different compilers, and
// both run the code below. Only `repr(C)` types cross. What a pointer leads to is borrowed for the
// call and copied by the receiver, so memory is always freed by the binary that allocated it.
//
// Each layer imports only those before it:
//   types   c_abi, rust_abi
//   values  record, parcel, reply, and as records: shapes, roles, core_blocks
//   blocks  copies, proxy, identity, export, stand_in, tail
//   plugin  calls, functions, description, fingerprint, entry
//   files   library, loader, and c_* for a plugin in C
// A value can hold a block, whose methods take values. So the lower layers are handed the two
// functions that send and receive a block. Only `tail`, whose methods on a state all layers of
// blocks use, calls those by name, to report a fault.
#![allow(unsafe_code)]

mod c_abi;
mod c_migration;
mod c_params;
mod c_shader;
mod calls;
mod copies;
mod core_blocks;
mod description;
mod entry;
mod export;
mod fingerprint;
mod functions;
mod identity;
#[cfg(feature = "loader")]
mod library;
#[cfg(feature = "loader")]
mod loader;
mod parcel;
mod proxy;
mod record;
mod reply;
mod roles;
mod rust_abi;
mod shapes;
mod stand_in;
mod tail;

#[cfg(feature = "loader")]
pub use loader::libraries_in;

/// What [`export_plugin!`](crate::export_plugin) and Raymason's own crates use. It may change.
#[doc(hidden)]
pub mod __private {
    pub use super::entry::Exporter;
    #[cfg(feature = "loader")]
    pub use super::library::load as load_library;
}

/// Makes this crate a plugin when it is built as a `cdylib`, and has no effect when it is linked.
///
/// The plugin offers the block types of this crate, and of the dependencies that are named:
/// `export_plugin!(more_shaders)`.
///
/// ```
/// scene_core::export_plugin!();
/// ```
#[macro_export]
macro_rules! export_plugin {
    ($($dependency:ident),* $(,)?) => {
        $(use $dependency as _;)*

        $crate::__private::inventory::submit!($crate::plugin::__private::Exporter {
            module: ::core::module_path!(),
            dependencies: &[$(::core::stringify!($dependency)),*],
        });
    };
}
