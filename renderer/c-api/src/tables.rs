//! Lists block types and their regist tables.

use std::collections::BTreeSet;
use std::ffi::{CString, c_char};
use std::mem::offset_of;
use std::sync::Mutex;

use scene_core::{BlockFactory, Kind, Param, describe};

use crate::handles::{self, RmRegistry, lock};
use crate::pointers::{out, text};
use crate::sized::{Extensible, OutStruct};
use crate::status::{RmStatus, c_string, guard, past_the_end};
use crate::value::RmValue;

/// A block type. Its text is never null, and lasts as long as the library.
#[repr(C)]
pub struct RmTypeInfo {
    /// The caller sets this.
    pub size: usize,
    pub name: *const c_char,
    pub doc: *const c_char,
    /// The crate or plugin that defines it.
    pub origin: *const c_char,
    /// These three are its `BlockType`.
    pub category: *const c_char,
    pub aa: u32,
    pub bb: u32,
    pub version: u32,
    pub param_count: usize,
}

/// One row of a regist table. Its text is never null, and lasts as long as the library.
#[repr(C)]
pub struct RmParamInfo {
    /// The caller sets this.
    pub size: usize,
    pub name: *const c_char,
    pub doc: *const c_char,
    pub unit: *const c_char,
    /// Its type as `raymason info` gives it: "float", "input<color>", "array<point>", "struct" and so on.
    pub kind: *const c_char,
    /// The names that a "choice" takes, with a space between them.
    pub choices: *const c_char,
    /// Whether it is a list of its kind, and takes pushes.
    pub is_list: bool,
    /// Whether it must be set before a render.
    pub is_required: bool,
    /// Whether it takes a shader or another block.
    pub is_connectable: bool,
    /// The range of its numbers, which is infinite where it is open.
    pub min: f64,
    pub max: f64,
    pub default_value: RmValue,
    /// What a page calls it, and the heading that it shows it under.
    pub label: *const c_char,
    pub group: *const c_char,
    /// When it has an effect, such as "coat > 0". Empty for always.
    pub condition: *const c_char,
    /// Where a slider starts and ends: `min` and `max`, unless the type says otherwise.
    pub soft_min: f64,
    pub soft_max: f64,
    /// The length that a list always has, or else zero.
    pub fixed_length: usize,
    /// Whether pages leave it out.
    pub is_hidden: bool,
}

impl Extensible for RmTypeInfo {
    const FIRST_SIZE: usize = offset_of!(Self, param_count) + size_of::<usize>();
}

impl Extensible for RmParamInfo {
    const FIRST_SIZE: usize = offset_of!(Self, default_value) + size_of::<RmValue>();
}

/// A C string that is never freed. Equal texts are kept once, so memory is bounded by the
/// registered block types.
fn interned(text: &str) -> *const c_char {
    static TEXTS: Mutex<BTreeSet<CString>> = Mutex::new(BTreeSet::new());
    let (mut texts, text) = (lock(&TEXTS), c_string(text));
    let pointer = texts.get(&text).unwrap_or(&text).as_ptr();
    texts.insert(text);
    pointer
}

pub fn describe_type(factory: &BlockFactory) -> RmTypeInfo {
    let block_type = factory.block_type();
    RmTypeInfo {
        size: size_of::<RmTypeInfo>(),
        name: interned(factory.name()),
        doc: interned(factory.doc()),
        origin: interned(factory.origin()),
        category: interned(block_type.category()),
        aa: block_type.aa(),
        bb: block_type.bb(),
        version: factory.version(),
        param_count: factory.params().len(),
    }
}

/// How many block types there are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_type_count(registry: RmRegistry, count: *mut usize) -> RmStatus {
    guard(|| {
        // SAFETY: the host promises its pointers.
        unsafe { out(count, "count") }?.write(handles::registry(registry)?.factories().len());
        Ok(())
    })
}

/// Describes a block type. They are in the order of their names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_type_info(
    registry: RmRegistry,
    index: usize,
    info: *mut RmTypeInfo,
) -> RmStatus {
    guard(|| {
        // SAFETY: the host promises its pointers.
        let info = unsafe { OutStruct::new(info, "info") }?;
        let registry = handles::registry(registry)?;
        let factory = registry.factories().nth(index);
        let factory = factory.ok_or_else(|| past_the_end(index, registry.factories().len()))?;
        info.write(describe_type(factory));
        Ok(())
    })
}

/// Describes a parameter of a block type. They are in the order of their declaration.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_param_info(
    registry: RmRegistry,
    type_name: *const c_char,
    index: usize,
    info: *mut RmParamInfo,
) -> RmStatus {
    guard(|| {
        // SAFETY: the host promises its pointers.
        let (type_name, info) =
            unsafe { (text(type_name, "type_name")?, OutStruct::new(info, "info")?) };
        let registry = handles::registry(registry)?;
        let params = registry.factory(type_name)?.params();
        let param = params.get(index).ok_or_else(|| past_the_end(index, params.len()))?;
        info.write(describe_param(param));
        Ok(())
    })
}

fn describe_param(param: &Param) -> RmParamInfo {
    let each = param.element().filter(|_| param.is_list()).unwrap_or(param);
    let (min, max) =
        (param.min().unwrap_or(f64::NEG_INFINITY), param.max().unwrap_or(f64::INFINITY));
    RmParamInfo {
        size: size_of::<RmParamInfo>(),
        name: interned(param.name()),
        doc: interned(param.doc()),
        unit: interned(param.unit().unwrap_or_default()),
        kind: interned(&each.kind().to_string()),
        choices: interned(&Vec::from_iter(each.variants().iter().map(Param::name)).join(" ")),
        is_list: param.is_list(),
        is_required: param.is_required(),
        is_connectable: each.kind().is_connectable(),
        min,
        max,
        default_value: RmValue::constant(param, param.default_value(), interned),
        label: interned(&param.label()),
        group: interned(param.group().unwrap_or_default()),
        condition: interned(&param.condition().map(ToString::to_string).unwrap_or_default()),
        soft_min: param.soft_min().unwrap_or(min),
        soft_max: param.soft_max().unwrap_or(max),
        fixed_length: if param.is_list() { fixed_length(param) } else { 0 },
        is_hidden: param.is_hidden(),
    }
}

// Inlined, it tests the length before the kind. That is harmless, but a host's Valgrind reports it.
#[inline(never)]
fn fixed_length(list: &Param) -> usize {
    if let Kind::List(_, Some(length)) = *list.kind() { length } else { 0 }
}

/// A block type as `raymason info TYPE --json` gives it, with the fields of its structs, its
/// variants and its metadata. The text lasts as long as the library.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rm_type_json(
    registry: RmRegistry,
    type_name: *const c_char,
    json: *mut *const c_char,
) -> RmStatus {
    guard(|| {
        // SAFETY: the host promises its pointers.
        let (type_name, json) = unsafe { (text(type_name, "type_name")?, out(json, "json")?) };
        json.write(interned(&describe::json([handles::registry(registry)?.factory(type_name)?])));
        Ok(())
    })
}
