//! The part of the ABI that C sees. `raymason_plugin.h` is generated from this file.
//!
//! Nothing here may change. Structs that record their size may grow at the end.

use std::ffi::{c_char, c_void};

use glam::{Vec2, Vec3};

use crate::math::{Channels, Color, Point, Ray, Transform};
use crate::shading::{Head, Illumination, Tangents};

/// The version of the ABI. A program loads plugins of its own and all earlier versions.
pub const RM_PLUGIN_ABI: u32 = 1;

/// The renderer's functions. Call them through the helpers at the end of the header.
#[repr(C)]
pub struct RmHost {
    pub size: usize,
    pub geometric_normal: unsafe extern "C" fn(*const c_void, &Head) -> Vec3,
    pub view: unsafe extern "C" fn(*const c_void, &Head) -> Vec3,
    pub is_front: unsafe extern "C" fn(*const c_void) -> bool,
    pub ray_kind: unsafe extern "C" fn(*const c_void) -> u32,
    pub ray_depth: unsafe extern "C" fn(*const c_void) -> u32,
    pub ray_length: unsafe extern "C" fn(*const c_void) -> f32,
    pub tangents: unsafe extern "C" fn(*const c_void, RmText, *mut Tangents) -> bool,
    pub attribute: unsafe extern "C" fn(*const c_void, RmText, *mut Channels) -> bool,
    pub triangle: unsafe extern "C" fn(*const c_void, *mut Point) -> bool,
    pub object_id: unsafe extern "C" fn(*const c_void) -> u64,
    pub instance_id: unsafe extern "C" fn(*const c_void) -> u64,
    pub object_to_world: unsafe extern "C" fn(*const c_void) -> Transform,
    pub world_to_object: unsafe extern "C" fn(*const c_void) -> Transform,
    pub camera_to_world: unsafe extern "C" fn(*const c_void) -> Transform,
    pub illumination: unsafe extern "C" fn(*const c_void, &Head, u32, *mut Illumination) -> bool,
    pub trace: unsafe extern "C" fn(*const c_void, &Head, &Ray) -> Color,
    pub visibility: unsafe extern "C" fn(*const c_void, &Head, &Ray, f32) -> Color,
    pub random: unsafe extern "C" fn(*const c_void) -> Vec2,
    pub report: unsafe extern "C" fn(*const c_void, *const c_void, u32, RmText),
    pub eval: unsafe extern "C" fn(&RmState, *const c_void, *mut c_void) -> bool,
    pub fail: unsafe extern "C" fn(&RmState, RmText),
}

/// UTF-8 that need not end in a zero.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RmText {
    pub bytes: *const c_char,
    pub length: usize,
}

/// What the renderer knows of a shading point beyond its head.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RmTail {
    pub host: *const RmHost,
    pub context: *const c_void,
}

/// The point being shaded. To shade an input elsewhere, copy it and change the copy's head.
#[repr(C)]
pub struct RmState {
    pub head: Head,
    pub tail: RmTail,
    /// The renderer's own.
    pub call: *const c_void,
}

/// A number that may be connected. Read it with `rm_eval_float`.
#[repr(C)]
pub struct RmFloatInput {
    pub shader: *const c_void,
    pub constant: f32,
}

/// A colour that may be connected. Read it with `rm_eval_color`.
#[repr(C)]
pub struct RmColorInput {
    pub shader: *const c_void,
    pub constant: Color,
}

/// A vector that may be connected. Read it with `rm_eval_vector`.
#[repr(C)]
pub struct RmVectorInput {
    pub shader: *const c_void,
    pub constant: Vec3,
}

/// The field of a list parameter. `items` is an array of the parameter's kind.
#[repr(C)]
pub struct RmList {
    pub items: *const c_void,
    pub count: usize,
}

/// A `float` field.
pub const RM_FLOAT: u32 = 1;
/// A `bool` field.
pub const RM_BOOL: u32 = 2;
/// An `int32_t` field.
pub const RM_INT: u32 = 3;
/// A `const char *` field, which holds UTF-8 and is never null.
pub const RM_STRING: u32 = 4;
/// An `RmColor` field.
pub const RM_COLOR: u32 = 5;
/// An `RmVector` field.
pub const RM_VECTOR: u32 = 6;
/// An `RmPoint` field.
pub const RM_POINT: u32 = 7;
/// An `RmFloatInput` field.
pub const RM_FLOAT_INPUT: u32 = 8;
/// An `RmColorInput` field.
pub const RM_COLOR_INPUT: u32 = 9;
/// An `RmVectorInput` field.
pub const RM_VECTOR_INPUT: u32 = 10;

/// A parameter's flag: it takes `push`, starts empty, and its field is an `RmList`.
pub const RM_IS_LIST: u32 = 1;
/// A parameter's flag: numbers below `min` are refused.
pub const RM_HAS_MIN: u32 = 2;
/// A parameter's flag: numbers above `max` are refused.
pub const RM_HAS_MAX: u32 = 4;

/// One row of a shader's parameter table.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RmParam {
    pub name: *const c_char,
    /// Its help, or null.
    pub doc: *const c_char,
    /// `RM_FLOAT`, `RM_COLOR_INPUT` and so on.
    pub kind: u32,
    /// `offsetof` its field in the shader's struct.
    pub offset: usize,
    /// Its default: three numbers for a colour, a vector or a point, and otherwise one.
    pub initial: [f64; 3],
    /// The default of a string, or null.
    pub initial_text: *const c_char,
    pub flags: u32,
    pub min: f64,
    pub max: f64,
}

/// A shader's flag: it only passes the state to its inputs, so constant inputs make it a constant.
pub const RM_IGNORES_STATE: u32 = 1;

/// One shader type. The renderer makes a zeroed struct for each block, fills in the parameters,
/// and hands it to each callback as the last argument.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RmShader {
    pub name: *const c_char,
    /// Its help, or null.
    pub doc: *const c_char,
    pub params: *const RmParam,
    pub param_count: usize,
    /// `sizeof` the struct, which may also have fields for `init` to fill.
    pub struct_size: usize,
    pub flags: u32,
    /// The main callbacks, of which at least one is set. Each writes its result, or returns false.
    /// Many threads call them at once, so they must not change the struct.
    pub main_float: Option<unsafe extern "C" fn(*mut f32, &RmState, *const c_void) -> bool>,
    pub main_color: Option<unsafe extern "C" fn(*mut Color, &RmState, *const c_void) -> bool>,
    pub main_vector: Option<unsafe extern "C" fn(*mut Vec3, &RmState, *const c_void) -> bool>,
    /// Gives the version of the code, which saved scenes record. Without it that is 1.
    pub version: Option<unsafe extern "C" fn() -> u32>,
    /// Runs once a block is configured, if set. It returns null, or static text that refuses.
    pub init: Option<unsafe extern "C" fn(*mut c_void) -> *const c_char>,
    /// Runs once for each block that `init` did not refuse, if set, on any thread.
    pub exit: Option<unsafe extern "C" fn(*mut c_void)>,
}

/// What a plugin's `raymason_plugin` function gives. `RM_PLUGIN` writes both.
#[repr(C)]
pub struct RmPlugin {
    pub abi: u32,
    pub shader_size: usize,
    pub param_size: usize,
    pub name: *const c_char,
    pub shaders: *const RmShader,
    pub shader_count: usize,
}
