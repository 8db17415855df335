//! A shader written in C, as a block type.

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::offset_of;
use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::Vec3;

use super::c_abi::{RM_IGNORES_STATE, RM_PLUGIN_ABI, RmParam, RmPlugin, RmShader, RmState, RmText};
use super::c_params::{Connection, Field, Struct, check_layout, text};
use crate::block::{BlockFactory, FactoryBuilder, Settled};
use crate::config::Init;
use crate::error::{Error, ErrorKind, Result};
use crate::math::Color;
use crate::roles::Shader;
use crate::shading::{Head, ShadeError, ShadeResult, State};

const MOST_STRUCT_BYTES: usize = 1 << 24;

// SAFETY: it points to constant data and code in a library that stays loaded.
unsafe impl Send for RmShader {}
// SAFETY: as for `Send`.
unsafe impl Sync for RmShader {}

impl RmPlugin {
    /// The table at `plugin`, unless it needs a newer program or gives sizes that no header has had.
    ///
    /// # Safety
    /// `plugin` must be what `raymason_plugin` gave, in a library that stays loaded.
    pub unsafe fn checked(plugin: *const Self) -> Result<&'static Self> {
        // SAFETY: every version of the table starts with its number.
        let abi = unsafe { (*plugin).abi };
        if !(1..=RM_PLUGIN_ABI).contains(&abi) {
            let message = format!(
                "it needs version {abi} of the plugin ABI, and this program has version {RM_PLUGIN_ABI}"
            );
            return Err(Error::new(ErrorKind::Unsupported, message)
                .with_help("use a newer Raymason, or build the plugin against this one"));
        }
        // SAFETY: the table is the same in all versions so far.
        let plugin = unsafe { &*plugin };
        // A row may end early, but not before what every shader and parameter must say.
        if plugin.shader_size < offset_of!(RmShader, main_color)
            || plugin.param_size < offset_of!(RmParam, initial)
        {
            return Err(Error::invalid("the sizes of its tables' rows are too small")
                .with_help("write its entry with `RM_PLUGIN`"));
        }
        Ok(plugin)
    }
}

pub fn factories(plugin: &RmPlugin) -> Result<Vec<BlockFactory>> {
    // SAFETY: a plugin is trusted to describe its own tables, as for all that follows.
    unsafe {
        let origin = text(plugin.name)?;
        let shaders = rows(plugin.shaders, plugin.shader_count, plugin.shader_size)?;
        let describe = |shader: RmShader| {
            let name = text(shader.name)?;
            let builder = builder(&name, shader, plugin.param_size)
                .map_err(|error| error.with_block(format_args!("the shader `{name}`")))?;
            Ok(builder.with_origin(&origin).build())
        };
        shaders.into_iter().map(describe).collect()
    }
}

/// Copies a table whose rows may be shorter than `T`, since an older header declared them.
///
/// # Safety
/// `first` must be null or lead to `count` rows of `size` bytes, and zeros must be valid in a `T`.
unsafe fn rows<T>(first: *const T, count: usize, size: usize) -> Result<Vec<T>> {
    if first.is_null() && count > 0 {
        return Err(Error::invalid(format!("a table of {count} rows is null")));
    }
    // SAFETY: the caller promises the rows, and no more than a `T` is written.
    let copy = |index: usize| unsafe {
        let mut row: T = std::mem::zeroed();
        let source = first.byte_add(index * size).cast::<u8>();
        source.copy_to_nonoverlapping((&raw mut row).cast(), size.min(size_of::<T>()));
        row
    };
    Ok((0..count).map(copy).collect())
}

/// # Safety
/// The pointers of `shader` must be valid.
unsafe fn builder(
    name: &str,
    shader: RmShader,
    param_size: usize,
) -> Result<FactoryBuilder<CShader>> {
    // SAFETY: the caller promises the pointers.
    let (fields, doc, version) = unsafe {
        let rows = rows(shader.params, shader.param_count, param_size)?;
        let fields: Vec<_> = rows.iter().map(|row| Field::read(row)).collect::<Result<_>>()?;
        (fields, text(shader.doc)?, shader.version.map_or(1, |version| version()))
    };
    if shader.struct_size > MOST_STRUCT_BYTES {
        return Err(Error::invalid(format!("its struct is over {MOST_STRUCT_BYTES} bytes")));
    }
    if shader.main_float.is_none() && shader.main_color.is_none() && shader.main_vector.is_none() {
        return Err(Error::invalid("it has no main callback"));
    }
    check_layout(&fields, shader.struct_size)?;
    let params = fields.iter().map(|field| field.param.clone()).collect();
    let make = move |values, _: &mut Init| CShader::new(shader, &fields, &values);
    let mut builder = FactoryBuilder::new(name, params, make, |_| {});
    if shader.main_float.is_some() {
        builder = builder.with_role::<dyn Shader<f32>>(|block| block);
    }
    if shader.main_color.is_some() {
        builder = builder.with_role::<dyn Shader<Color>>(|block| block);
    }
    if shader.main_vector.is_some() {
        builder = builder.with_role::<dyn Shader<Vec3>>(|block| block);
    }
    if let Some(migrate) = shader.migrate {
        // SAFETY: the callback is in a library that stays loaded.
        builder = builder
            .with_migration(move |stored| unsafe { super::c_migration::run(migrate, stored) });
    }
    Ok(builder.with_doc(&doc).with_version(version))
}

/// A block that `init` has accepted.
struct CShader {
    shader: RmShader,
    params: Struct,
}

impl CShader {
    fn new(shader: RmShader, fields: &[Field], values: &Settled) -> Result<Self> {
        let mut params = Struct::zeroed(shader.struct_size);
        for (row, field) in fields.iter().enumerate() {
            let set = values.iter().find(|(set, _)| *set == row).map(|(_, value)| value);
            params
                .store(field, set.unwrap_or(field.param.default_value()))
                .map_err(|error| error.with_param(field.param.name()))?;
        }
        // SAFETY: the struct is as the table describes it, and a refusal is a C string.
        unsafe {
            match shader.init.map(|init| init(params.as_mut_ptr())) {
                Some(refusal) if !refusal.is_null() => Err(Error::invalid(text(refusal)?)),
                _ => Ok(Self { shader, params }),
            }
        }
    }
}

impl Drop for CShader {
    fn drop(&mut self) {
        if let Some(exit) = self.shader.exit {
            // SAFETY: the struct is the one that `init` accepted.
            unsafe { exit(self.params.as_mut_ptr()) }
        }
    }
}

/// What the `call` of a state points to during a main callback.
struct Call<'a> {
    state: &'a State<'a>,
    failure: Cell<Option<ShadeError>>,
}

macro_rules! shaders {
    ($($Output:ty: $main:ident),*) => {$(
        impl Shader<$Output> for CShader {
            fn eval(&self, state: &State) -> ShadeResult<$Output> {
                let call = Call { state, failure: Cell::new(None) };
                let raw = RmState { call: (&raw const call).cast(), ..RmState::new(state) };
                let mut result = <$Output>::default();
                // SAFETY: the struct is the one that `init` accepted, and the state outlives the call.
                let run = |main: unsafe extern "C" fn(_, &_, _) -> bool| unsafe {
                    main(&raw mut result, &raw, self.params.as_ptr())
                };
                if self.shader.$main.is_some_and(run) {
                    return Ok(result);
                }
                Err(call.failure.take().unwrap_or_else(|| ShadeError::new("returned false")))
            }

            fn varies(&self) -> bool {
                self.shader.flags & RM_IGNORES_STATE == 0
            }
        }
    )*};
}

shaders!(f32: main_float, Color: main_color, Vec3: main_vector);

/// Evaluates a connected input for a main callback.
pub unsafe extern "C" fn eval_input(raw: &RmState, input: *const c_void, out: *mut c_void) -> bool {
    // SAFETY: the header's helpers pass the callback's state, the `shader` of one of its inputs,
    // and room for that input's type.
    unsafe {
        let call = &*raw.call.cast::<Call>();
        let eval = |state: &State| match &*input.cast::<Connection>() {
            Connection::Float(input) => input.eval(state).map(|it| out.cast::<f32>().write(it)),
            Connection::Color(input) => input.eval(state).map(|it| out.cast::<Color>().write(it)),
            Connection::Vector(input) => input.eval(state).map(|it| out.cast::<Vec3>().write(it)),
        };
        let is_overridden = overridable(&raw.head) != overridable(call.state.head());
        let eval = || {
            if is_overridden { eval(&overridden(call.state, &raw.head)) } else { eval(call.state) }
        };
        let result = catch_unwind(AssertUnwindSafe(eval))
            .unwrap_or_else(|panic| Err(ShadeError::new(Error::from_panic(&*panic).message())));
        result.map_err(|error| call.failure.set(Some(error))).is_ok()
    }
}

/// The bits of the fields that a shader may change.
#[inline]
fn overridable(head: &Head) -> &[u32; offset_of!(Head, time) / 4 + 1] {
    // SAFETY: a head starts with these fields, which are all floats.
    unsafe { &*std::ptr::from_ref(head).cast() }
}

/// C changes a head in place, which alone would leave shared shaders their remembered results.
fn overridden<'a>(state: &State<'a>, head: &Head) -> State<'a> {
    let moved = state.with_point(head.point).with_normal(head.normal).with_uv(head.uv);
    let moved = moved.with_point_derivatives(head.point_derivatives);
    moved.with_uv_derivatives(head.uv_derivatives).with_time(head.time)
}

/// Says why a main callback is about to return false.
pub unsafe extern "C" fn fail(raw: &RmState, message: RmText) {
    // SAFETY: the header's helper passes the callback's state and a string with its length.
    let (call, message) = unsafe { (&*raw.call.cast::<Call>(), message.read()) };
    call.failure
        .set(Some(ShadeError::new(message.unwrap_or("failed, and its reason is not UTF-8"))));
}
