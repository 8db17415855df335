//! Makes, loads, saves and frees scenes.

use std::ffi::c_char;

use scene_core::Scene;

use crate::handles::{self, OpenScene, RmBlock, RmRegistry, RmScene, SCENES, with_scene};
use crate::pointers::{out, out_array, text};
use crate::status::{RmStatus, guard, keep_warnings};

/// Makes a scene that has only the block "settings".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_scene_new(registry: RmRegistry, scene: *mut RmScene) -> RmStatus {
    guard(|| {
        // SAFETY: the host promises its pointers.
        let scene = unsafe { out(scene, "scene") }?;
        scene.write(OpenScene::open(Scene::new(handles::registry(registry)?)));
        Ok(())
    })
}

/// Opens any file that `raymason render` takes, and gives it a camera and lights if it needs them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_scene_load(
    registry: RmRegistry,
    path: *const c_char,
    scene: *mut RmScene,
) -> RmStatus {
    guard(|| {
        keep_warnings(&[]);
        // SAFETY: the host promises its pointers.
        let (path, scene) = unsafe { (text(path, "path")?, out(scene, "scene")?) };
        let opened = renderer::open(path, &handles::registry(registry)?)?;
        keep_warnings(&opened.warnings);
        scene.write(OpenScene::open(opened.scene));
        Ok(())
    })
}

/// Writes a scene file, whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_scene_save(scene: RmScene, path: *const c_char) -> RmStatus {
    // SAFETY: the host promises its pointers.
    guard(|| with_scene(scene, |open| Ok(open.scene.save(unsafe { text(path, "path") }?)?)))
}

/// Frees a scene and its blocks. A render of it that has started goes on to its end.
#[unsafe(no_mangle)]
pub extern "C" fn rm_scene_free(scene: RmScene) -> RmStatus {
    guard(|| SCENES.remove(scene).map(drop))
}

/// Gives how many blocks a scene has, and the first `capacity` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_scene_blocks(
    scene: RmScene,
    blocks: *mut RmBlock,
    capacity: usize,
    count: *mut usize,
) -> RmStatus {
    guard(|| {
        // SAFETY: the host promises its pointers.
        let (blocks, count) =
            unsafe { (out_array(blocks, capacity, "blocks")?, out(count, "count")?) };
        with_scene(scene, |open| {
            count.write(open.scene.block_count());
            for (block, id) in blocks.iter_mut().zip(Vec::from_iter(open.scene.blocks())) {
                block.write(open.handle_of(id));
            }
            Ok(())
        })
    })
}
