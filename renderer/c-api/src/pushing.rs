//! Adds elements to the ends of lists.
//!
//! Each call mirrors one in `setting.rs`. They are written out, and not made by a macro, because
//! cbindgen writes the header from the unexpanded source.

use std::ffi::c_char;

use scene_core::{Color, Point, Scene, Value, Vec3};

use crate::handles::{BLOCKS, RmBlock};
use crate::pointers::{array, text};
use crate::setting::{edit, source};
use crate::status::RmStatus;

/// Adds to a list what `rm_set_float` sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_push_float(
    block: RmBlock,
    param: *const c_char,
    value: f64,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::push, block, param, || Ok(value.into())) }
}

/// Adds to a list what `rm_set_bool` sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_push_bool(
    block: RmBlock,
    param: *const c_char,
    value: bool,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::push, block, param, || Ok(value.into())) }
}

/// Adds to a list what `rm_set_int` sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_push_int(block: RmBlock, param: *const c_char, value: i64) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::push, block, param, || Ok(value.into())) }
}

/// Adds to a list what `rm_set_string` sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_push_string(
    block: RmBlock,
    param: *const c_char,
    value: *const c_char,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::push, block, param, || Ok(text(value, "value")?.into())) }
}

/// Adds to a list what `rm_set_color` sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_push_color(
    block: RmBlock,
    param: *const c_char,
    r: f32,
    g: f32,
    b: f32,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::push, block, param, || Ok(Color::new(r, g, b).into())) }
}

/// Adds to a list what `rm_set_vector` sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_push_vector(
    block: RmBlock,
    param: *const c_char,
    x: f32,
    y: f32,
    z: f32,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::push, block, param, || Ok(Vec3::new(x, y, z).into())) }
}

/// Adds to a list what `rm_set_point` sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_push_point(
    block: RmBlock,
    param: *const c_char,
    x: f32,
    y: f32,
    z: f32,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::push, block, param, || Ok(Point::new(x, y, z).into())) }
}

/// Adds to a list what `rm_set_numbers` sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_push_numbers(
    block: RmBlock,
    param: *const c_char,
    values: *const f64,
    count: usize,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe {
        edit(Scene::push, block, param, || Ok(array(values, count, "values")?.to_vec().into()))
    }
}

/// Adds to a list what `rm_set_block` sets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_push_block(
    block: RmBlock,
    param: *const c_char,
    source: RmBlock,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::push, block, param, || Ok(BLOCKS.get(source)?.1.into())) }
}

/// Adds to a list what `rm_set_toml` sets. "{}" adds a struct with its defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_push_toml(
    block: RmBlock,
    param: *const c_char,
    value: *const c_char,
) -> RmStatus {
    let push = |scene: &mut Scene, id, path: &str, text: Value| {
        scene.push(id, path, scene.read_element(id, path, &source(path, &text))?)
    };
    // SAFETY: the host promises its pointers.
    unsafe { edit(push, block, param, || Ok(text(value, "value")?.into())) }
}
