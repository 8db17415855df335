//! Makes, finds and removes blocks.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use scene_core::{Block, BlockType, Registry};

use crate::handles::{RmBlock, RmScene, with_block, with_scene};
use crate::pointers::{out, text};
use crate::sized::OutStruct;
use crate::status::{Outcome, RmStatus, guard, keep};
use crate::tables::{RmTypeInfo, describe_type};

/// # Safety
/// The pointers must be null or valid.
unsafe fn add(
    scene: RmScene,
    name: *const c_char,
    block: *mut RmBlock,
    create: impl FnOnce(&Registry) -> Outcome<Block>,
) -> RmStatus {
    guard(|| {
        // SAFETY: the caller promises the pointers.
        let (name, block) = unsafe { (text(name, "name")?, out(block, "block")?) };
        with_scene(scene, |open| {
            let created = create(open.scene.registry())?;
            let id = match name {
                "" => open.scene.add_unnamed(created),
                name => open.scene.add(name, created),
            }?;
            block.write(open.handle_of(id));
            Ok(())
        })
    })
}

/// Adds a block with its defaults. It is initialised when the scene is next rendered.
///
/// A name holds its block. With the name "" it has none, and goes with its last dependant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_block_create(
    scene: RmScene,
    type_name: *const c_char,
    name: *const c_char,
    block: *mut RmBlock,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { add(scene, name, block, |types| Ok(types.create(text(type_name, "type_name")?)?)) }
}

/// As `rm_block_create`, for the type with this `BlockType`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_block_create_by_type(
    scene: RmScene,
    category: *const c_char,
    aa: u32,
    bb: u32,
    name: *const c_char,
    block: *mut RmBlock,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe {
        add(scene, name, block, |types| {
            let block_type = BlockType::new(text(category, "category")?, aa, bb);
            Ok(types.create(types.factory_of(&block_type)?.name())?)
        })
    }
}

/// The block with this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_block_find(
    scene: RmScene,
    name: *const c_char,
    block: *mut RmBlock,
) -> RmStatus {
    guard(|| {
        // SAFETY: the host promises its pointers.
        let (name, block) = unsafe { (text(name, "name")?, out(block, "block")?) };
        block.write(with_scene(scene, |open| Ok(open.handle_of(open.scene.find(name)?)))?);
        Ok(())
    })
}

/// A block's name, or "". It is valid until this thread's next call of this function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_block_name(block: RmBlock, name: *mut *const c_char) -> RmStatus {
    thread_local!(static NAME: RefCell<CString> = RefCell::default());
    guard(|| {
        // SAFETY: the host promises its pointers.
        let name = unsafe { out(name, "name") }?;
        with_block(block, |open, id| {
            name.write(keep(&NAME, open.scene.name(id)?.unwrap_or_default()));
            Ok(())
        })
    })
}

/// Describes a block's type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_block_type(block: RmBlock, info: *mut RmTypeInfo) -> RmStatus {
    guard(|| {
        // SAFETY: the host promises its pointers.
        let info = unsafe { OutStruct::new(info, "info") }?;
        with_block(block, |open, id| {
            info.write(describe_type(open.scene.block(id)?.factory()));
            Ok(())
        })
    })
}

/// Takes away a block's name. It goes now if nothing depends on it, or else with its last dependant.
#[unsafe(no_mangle)]
pub extern "C" fn rm_block_remove(block: RmBlock) -> RmStatus {
    guard(|| with_block(block, |open, id| Ok(open.scene.remove(id)?)))
}
