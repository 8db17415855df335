//! Sets parameters.

use std::ffi::{c_char, c_void};

use scene_core::{
    AnyArray, BlockId, Color, ElementKind, Point, Result, Scene, Source, Value, Vec3,
};

use crate::handles::{BLOCKS, RmBlock, with_block};
use crate::pointers::{array, bad_argument, text};
use crate::status::{Outcome, RmStatus, guard};

/// An array of `uint8_t`.
pub const RM_ARRAY_BYTE: u32 = 0;
/// An array of `uint32_t`.
pub const RM_ARRAY_INDEX: u32 = 1;
/// An array of `float`.
pub const RM_ARRAY_FLOAT: u32 = 2;
/// An array of 2D vectors, each two floats.
pub const RM_ARRAY_VECTOR2: u32 = 3;
/// An array of vectors, each three floats.
pub const RM_ARRAY_VECTOR: u32 = 4;
/// An array of points, each three floats.
pub const RM_ARRAY_POINT: u32 = 5;
/// An array of colours, each three floats.
pub const RM_ARRAY_COLOR: u32 = 6;

/// Applies `Scene::set` or `Scene::push`.
///
/// # Safety
/// `param` must be null or end in a zero.
pub unsafe fn edit(
    apply: fn(&mut Scene, BlockId, &str, Value) -> Result<()>,
    block: RmBlock,
    param: *const c_char,
    value: impl FnOnce() -> Outcome<Value>,
) -> RmStatus {
    guard(|| {
        // SAFETY: the caller promises the text.
        let (param, value) = (unsafe { text(param, "param") }?, value()?);
        with_block(block, |open, id| Ok(apply(&mut open.scene, id, param, value)?))
    })
}

/// Sets a number.
///
/// `param` may be a path, such as "transform.translate" or "layers.2.weight", here and in the calls below.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_set_float(
    block: RmBlock,
    param: *const c_char,
    value: f64,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::set, block, param, || Ok(value.into())) }
}

/// Sets a switch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_set_bool(
    block: RmBlock,
    param: *const c_char,
    value: bool,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::set, block, param, || Ok(value.into())) }
}

/// Sets a whole number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_set_int(block: RmBlock, param: *const c_char, value: i64) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::set, block, param, || Ok(value.into())) }
}

/// Sets text, a path, a choice, "#rrggbb", or the name of a block to connect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_set_string(
    block: RmBlock,
    param: *const c_char,
    value: *const c_char,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::set, block, param, || Ok(text(value, "value")?.into())) }
}

/// Sets a linear colour.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_set_color(
    block: RmBlock,
    param: *const c_char,
    r: f32,
    g: f32,
    b: f32,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::set, block, param, || Ok(Color::new(r, g, b).into())) }
}

/// Sets a vector.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_set_vector(
    block: RmBlock,
    param: *const c_char,
    x: f32,
    y: f32,
    z: f32,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::set, block, param, || Ok(Vec3::new(x, y, z).into())) }
}

/// Sets a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_set_point(
    block: RmBlock,
    param: *const c_char,
    x: f32,
    y: f32,
    z: f32,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::set, block, param, || Ok(Point::new(x, y, z).into())) }
}

/// Sets what a scene file writes as `[...]` of floats: a 2D vector, a quaternion, a matrix by rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_set_numbers(
    block: RmBlock,
    param: *const c_char,
    values: *const f64,
    count: usize,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe {
        edit(Scene::set, block, param, || Ok(array(values, count, "values")?.to_vec().into()))
    }
}

/// Sets a connection to a block of the same scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_set_block(
    block: RmBlock,
    param: *const c_char,
    source: RmBlock,
) -> RmStatus {
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::set, block, param, || Ok(BLOCKS.get(source)?.1.into())) }
}

/// Sets an array to a copy of `count` elements. `element` is RM_ARRAY_POINT or the like.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_set_array(
    block: RmBlock,
    param: *const c_char,
    element: u32,
    elements: *const c_void,
    count: usize,
) -> RmStatus {
    let copy = || {
        let kind = match element {
            RM_ARRAY_BYTE => ElementKind::Byte,
            RM_ARRAY_INDEX => ElementKind::Index,
            RM_ARRAY_FLOAT => ElementKind::Float,
            RM_ARRAY_VECTOR2 => ElementKind::Vector2,
            RM_ARRAY_VECTOR => ElementKind::Vector,
            RM_ARRAY_POINT => ElementKind::Point,
            RM_ARRAY_COLOR => ElementKind::Color,
            _ => return Err(bad_argument("element", "is not one of RM_ARRAY_*")),
        };
        // SAFETY: the host promises its pointers.
        let bytes =
            unsafe { array(elements.cast(), count.saturating_mul(kind.size()), "elements") };
        Ok(AnyArray::from_bytes(kind, bytes?).into())
    };
    // SAFETY: the host promises its pointers.
    unsafe { edit(Scene::set, block, param, copy) }
}

/// Sets a value of any shape from its text in a scene file, such as `{ type = "power", exponent = 3 }`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_set_toml(
    block: RmBlock,
    param: *const c_char,
    value: *const c_char,
) -> RmStatus {
    let set = |scene: &mut Scene, id, path: &str, text: Value| {
        scene.set(id, path, scene.read_value(id, path, &source(path, &text))?)
    };
    // SAFETY: the host promises its pointers.
    unsafe { edit(set, block, param, || Ok(text(value, "value")?.into())) }
}

pub fn source(path: &str, text: &Value) -> Source {
    Source::new(path, text.as_str().unwrap_or_default().trim())
}

/// Puts a parameter back to its default, which disconnects it, or takes an entry out of a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_reset(block: RmBlock, param: *const c_char) -> RmStatus {
    guard(|| {
        // SAFETY: the host promises its pointers.
        let param = unsafe { text(param, "param") }?;
        with_block(block, |open, id| Ok(open.scene.reset(id, param)?))
    })
}

/// Empties a list or a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_clear(block: RmBlock, param: *const c_char) -> RmStatus {
    guard(|| {
        // SAFETY: the host promises its pointers.
        let param = unsafe { text(param, "param") }?;
        with_block(block, |open, id| Ok(open.scene.clear(id, param)?))
    })
}
