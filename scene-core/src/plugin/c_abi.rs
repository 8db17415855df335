//! The part of the ABI that C sees. `raymason_plugin.h` declares and explains it.
//!
//! Nothing here may change. Structs that record their size may grow at the end.

use std::ffi::{c_char, c_void};

use glam::{Vec2, Vec3};

use crate::layout::Layout;
use crate::math::{Channels, Color, Point, Ray, Transform};
use crate::shading::ProbeHit;
use crate::shading::{FaultKind, Head, Illumination, RayKind, Tangents};

pub const RM_PLUGIN_ABI: u32 = 1;

#[derive(Layout)]
#[repr(C)]
pub struct RmHost {
    pub size: usize,
    pub geometric_normal: unsafe extern "C" fn(*const c_void, &Head) -> Vec3,
    pub view: unsafe extern "C" fn(*const c_void, &Head) -> Vec3,
    pub is_front: unsafe extern "C" fn(*const c_void) -> bool,
    pub ray_kind: unsafe extern "C" fn(*const c_void) -> RayKind,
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
    pub report: unsafe extern "C" fn(*const c_void, *const c_void, FaultKind, RmText),
    pub eval: unsafe extern "C" fn(&RmState, *const c_void, *mut c_void) -> bool,
    pub fail: unsafe extern "C" fn(&RmState, RmText),
    pub segment_length: unsafe extern "C" fn(*const c_void) -> f32,
    pub pixel: unsafe extern "C" fn(*const c_void, *mut u32) -> bool,
    pub probe: unsafe extern "C" fn(*const c_void, &Head, &Ray, f32, bool, *mut ProbeHit) -> bool,
    pub write: unsafe extern "C" fn(*const c_void, RmText, Color),
    pub attribute_change: unsafe extern "C" fn(*const c_void, RmText, Vec3, *mut Channels) -> bool,
    pub ray_type: unsafe extern "C" fn(*const c_void) -> u32,
}

#[derive(Clone, Copy, Layout)]
#[repr(C)]
pub struct RmText {
    pub bytes: *const c_char,
    pub length: usize,
}

#[derive(Clone, Copy, Layout)]
#[repr(C)]
pub struct RmTail {
    pub host: *const RmHost,
    pub context: *const c_void,
}

#[derive(Layout)]
#[repr(C)]
pub struct RmState {
    pub head: Head,
    pub tail: RmTail,
    pub call: *const c_void,
}

#[repr(C)]
pub struct RmFloatInput {
    pub shader: *const c_void,
    pub constant: f32,
}

#[repr(C)]
pub struct RmColorInput {
    pub shader: *const c_void,
    pub constant: Color,
}

#[repr(C)]
pub struct RmVectorInput {
    pub shader: *const c_void,
    pub constant: Vec3,
}

#[repr(C)]
pub struct RmList {
    pub items: *const c_void,
    pub count: usize,
}

pub const RM_FLOAT: u32 = 1;
pub const RM_BOOL: u32 = 2;
pub const RM_INT: u32 = 3;
pub const RM_STRING: u32 = 4;
pub const RM_COLOR: u32 = 5;
pub const RM_VECTOR: u32 = 6;
pub const RM_POINT: u32 = 7;
pub const RM_FLOAT_INPUT: u32 = 8;
pub const RM_COLOR_INPUT: u32 = 9;
pub const RM_VECTOR_INPUT: u32 = 10;
pub const RM_LIST: u32 = 256;

pub const RM_HAS_MIN: u32 = 1;
pub const RM_HAS_MAX: u32 = 2;
pub const RM_HAS_SOFT_MIN: u32 = 4;
pub const RM_HAS_SOFT_MAX: u32 = 8;
pub const RM_HIDDEN: u32 = 16;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct RmParam {
    pub name: *const c_char,
    pub doc: *const c_char,
    pub kind: u32,
    pub offset: usize,
    pub initial: [f64; 3],
    pub initial_text: *const c_char,
    pub flags: u32,
    pub min: f64,
    pub max: f64,
    pub unit: *const c_char,
    pub label: *const c_char,
    pub group: *const c_char,
    pub soft_min: f64,
    pub soft_max: f64,
}

#[repr(C)]
pub struct RmStored {
    pub size: usize,
    pub version: u32,
    pub context: *mut c_void,
    pub rename: unsafe extern "C" fn(*mut c_void, RmText, RmText),
    pub remove: unsafe extern "C" fn(*mut c_void, RmText),
    pub scale: unsafe extern "C" fn(*mut c_void, RmText, f64),
    pub get_number: unsafe extern "C" fn(*mut c_void, RmText, *mut f64) -> bool,
    pub set_number: unsafe extern "C" fn(*mut c_void, RmText, f64),
}

pub const RM_IGNORES_STATE: u32 = 1;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct RmShader {
    pub name: *const c_char,
    pub doc: *const c_char,
    pub params: *const RmParam,
    pub param_count: usize,
    pub struct_size: usize,
    pub flags: u32,
    pub main_float: Option<unsafe extern "C" fn(*mut f32, &RmState, *const c_void) -> bool>,
    pub main_color: Option<unsafe extern "C" fn(*mut Color, &RmState, *const c_void) -> bool>,
    pub main_vector: Option<unsafe extern "C" fn(*mut Vec3, &RmState, *const c_void) -> bool>,
    pub version: Option<unsafe extern "C" fn() -> u32>,
    pub init: Option<unsafe extern "C" fn(*mut c_void) -> *const c_char>,
    pub exit: Option<unsafe extern "C" fn(*mut c_void)>,
    pub migrate: Option<unsafe extern "C" fn(&RmStored) -> *const c_char>,
}

#[repr(C)]
pub struct RmPlugin {
    pub abi: u32,
    pub shader_size: usize,
    pub param_size: usize,
    pub name: *const c_char,
    pub shaders: *const RmShader,
    pub shader_count: usize,
}

impl RmText {
    pub fn new(text: &str) -> Self {
        Self { bytes: text.as_ptr().cast(), length: text.len() }
    }

    /// The text, unless it is null or not UTF-8.
    ///
    /// # Safety
    /// The bytes must be there for `'a`.
    pub unsafe fn read<'a>(self) -> Option<&'a str> {
        // SAFETY: the caller promises the bytes.
        let bytes = || unsafe { std::slice::from_raw_parts(self.bytes.cast(), self.length) };
        (!self.bytes.is_null()).then(bytes).and_then(|bytes| str::from_utf8(bytes).ok())
    }
}
