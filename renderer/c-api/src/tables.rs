//! Lists block types and their regist tables.

use std::collections::BTreeSet;
use std::ffi::{CString, c_char};
use std::mem::offset_of;
use std::sync::Mutex;

use scene_core::{BlockFactory, Error, ErrorKind, Kind};

use crate::handles::{self, RmRegistry, lock};
use crate::pointers::{out, text};
use crate::sized::{Blank, Growing};
use crate::status::{Failure, RmStatus, c_string, guard};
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
    /// Its type as `raymason info` gives it: "float", "input<color>", "array<point>" and so on.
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
}

impl Growing for RmTypeInfo {
    const FIRST_SIZE: usize = offset_of!(Self, param_count) + size_of::<usize>();
}

impl Growing for RmParamInfo {
    const FIRST_SIZE: usize = offset_of!(Self, default_value) + size_of::<RmValue>();
}

/// There are only as many of these texts as the block types have.
fn lasting(text: &str) -> *const c_char {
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
        name: lasting(factory.name()),
        doc: lasting(factory.doc()),
        origin: lasting(factory.origin()),
        category: lasting(block_type.category()),
        aa: block_type.aa(),
        bb: block_type.bb(),
        version: factory.version(),
        param_count: factory.params().len(),
    }
}

fn past_the_end(index: usize, count: usize) -> Failure {
    Error::new(ErrorKind::OutOfRange, format!("the index {index} is not below {count}")).into()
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
        let info = unsafe { Blank::new(info, "info") }?;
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
            unsafe { (text(type_name, "type_name")?, Blank::new(info, "info")?) };
        let registry = handles::registry(registry)?;
        let params = registry.factory(type_name)?.params();
        let param = params.get(index).ok_or_else(|| past_the_end(index, params.len()))?;
        let choices = if let Kind::Choice(names) = param.kind() { &names[..] } else { &[] };
        info.write(RmParamInfo {
            size: size_of::<RmParamInfo>(),
            name: lasting(param.name()),
            doc: lasting(param.doc()),
            unit: lasting(param.unit().unwrap_or_default()),
            kind: lasting(&param.kind().to_string()),
            choices: lasting(&choices.join(" ")),
            is_list: param.is_list(),
            is_required: param.is_required(),
            is_connectable: param.kind().is_connectable(),
            min: param.min().unwrap_or(f64::NEG_INFINITY),
            max: param.max().unwrap_or(f64::INFINITY),
            default_value: RmValue::constant(param.default_value(), lasting),
        });
        Ok(())
    })
}
