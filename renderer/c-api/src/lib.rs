//! Raymason as a shared library for hosts. It has no Rust API: see `include/raymason.h`, which is
//! generated from this source.

#![expect(unsafe_code, reason = "this is the C boundary")]

// The header lists the calls in the order of these lines.
mod status;

mod handles;
mod pointers;
mod sized;

mod registry;
mod tables;

mod scene;

mod block;

mod setting;

mod pushing;
mod value;

mod render;

/// The version of the ABI that this header describes.
pub const RM_HOST_ABI: u32 = 1;

/// The version of the library's ABI. It serves hosts built for this and all earlier versions.
#[unsafe(no_mangle)]
pub extern "C" fn rm_host_abi() -> u32 {
    RM_HOST_ABI
}
