//! Offers a block of this binary to the other one.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3};

use super::c_abi::{RmState, RmText};
use super::proxy::Proxy;
use super::record::unreadable;
use super::reply::Failure;
use super::rust_abi::Copies;
use super::rust_abi::{BlockTable, Data, Handle, Held, Maybe, Out, RawLightQuery};
use super::rust_abi::{Reply, Status};
use super::shapes::Intersect;
use super::{copies, core_blocks, identity, shapes};
use crate::block::{Instance, Ref};
use crate::error::Result;
use crate::geometry::Crossing;
use crate::lobe::Lobes;
use crate::math::{Bounds, Channels, Color, Point, Ray, Transform};
use crate::roles::{
    Camera, CameraQuery, Coefficients, Controller, Duplicator, Filter, Geometry, Light,
    LightExtent, LightQuery, LightSample, Medium, Shader, Surface, SurfaceTraits,
};
use crate::shading::{AnyOutputs, Input, ShadeResult, ShaderOutput, State, Texel, Texture};

/// Why the other binary has a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The host had the plugin make it. The host guards its calls, and knows its name.
    Implementation,
    /// A block over there is connected to it.
    Connection,
}

/// A block, with the roles that are called once a sample looked up.
struct Export {
    purpose: Purpose,
    float: Evaluator<f32>,
    color: Evaluator<Color>,
    vector: Evaluator<Vec3>,
    outputs: Option<Ref<dyn AnyOutputs>>,
    texture: Option<Ref<dyn Texture>>,
    implicit: Option<Ref<dyn Intersect>>,
    surface: Option<Ref<dyn Surface>>,
    light: Option<Ref<dyn Light>>,
    camera: Option<Ref<dyn Camera>>,
    medium: Option<Ref<dyn Medium>>,
    instance: Instance,
}

enum Evaluator<T: ShaderOutput> {
    Absent,
    Bare(Ref<dyn Shader<T>>),
    /// Only this side has the memo, and knows whether the shader is shared.
    Remembered(Input<T>),
}

impl<T: ShaderOutput> Evaluator<T> {
    fn new(instance: &Instance, purpose: Purpose) -> Self {
        match (instance.role(), purpose) {
            (None, _) => Self::Absent,
            (Some(shader), Purpose::Implementation) => Self::Bare(shader),
            (Some(_), Purpose::Connection) => {
                Input::connect(instance).map_or(Self::Absent, Self::Remembered)
            }
        }
    }

    /// # Safety
    /// `state` must be valid.
    #[inline(always)]
    unsafe fn eval(&self, state: &RmState) -> Result<T, Failure> {
        // SAFETY: the caller promises the state.
        Ok(unsafe {
            match self {
                Self::Bare(shader) => state.visit(|state| shader.eval(state))?,
                Self::Remembered(input) => state.resume(|state| input.eval(state))?,
                Self::Absent => return Err(unreadable().into()),
            }
        })
    }
}

/// What the other binary is given for `instance`. A stand-in becomes its original again.
pub fn send(instance: &Instance) -> Held {
    let proxy = instance.original().and_then(|_| instance.downcast::<Proxy>());
    proxy.map_or_else(|| export(instance, Purpose::Connection), |proxy| proxy.held.clone())
}

pub fn export(instance: &Instance, purpose: Purpose) -> Held {
    let export = Export {
        purpose,
        float: Evaluator::new(instance, purpose),
        color: Evaluator::new(instance, purpose),
        vector: Evaluator::new(instance, purpose),
        outputs: instance.role(),
        texture: instance.role(),
        implicit: instance.role(),
        surface: instance.role(),
        light: instance.role(),
        camera: instance.role(),
        medium: instance.role(),
        instance: instance.clone(),
    };
    // SAFETY: the count is the one that `Arc::new` makes.
    unsafe { Held::adopt(Handle { data: Arc::into_raw(Arc::new(export)).cast(), table: &TABLE }) }
}

/// The block, if it is one that this binary exported.
///
/// # Safety
/// `handle` must be valid for `'a`.
#[inline]
pub unsafe fn own_block<'a>(handle: Handle) -> Option<&'a Instance> {
    // SAFETY: only `export` pairs data with this table.
    std::ptr::eq(handle.table, &TABLE).then(|| unsafe { &(*handle.data.cast::<Export>()).instance })
}

impl Export {
    fn role<R: ?Sized + 'static>(&self) -> Result<Ref<R>> {
        self.instance.role().ok_or_else(unreadable)
    }

    /// # Safety
    /// `state` must be valid.
    #[inline(always)]
    unsafe fn shade<T>(
        &self,
        state: &RmState,
        shade: impl FnOnce(&State) -> ShadeResult<T>,
    ) -> Result<T, Failure> {
        // SAFETY: the caller promises the state.
        Ok(unsafe {
            match self.purpose {
                Purpose::Implementation => state.visit(shade)?,
                Purpose::Connection => state.resume(|state| {
                    let shade = AssertUnwindSafe(|| shade(state));
                    let result = state.watched(&self.instance, || catch_unwind(shade));
                    result.unwrap_or_else(|panic| resume_unwind(panic))
                })?,
            }
        })
    }

    /// # Safety
    /// The state of `query` must be valid.
    #[inline(always)]
    unsafe fn ask_light<T, U: From<T>>(
        &self,
        query: &RawLightQuery,
        ask: impl FnOnce(&dyn Light, &LightQuery) -> ShadeResult<T>,
    ) -> Result<U, Failure> {
        let light = played(&self.light)?;
        let ask = |state: &State| {
            ask(
                light,
                &LightQuery::new(state, query.to_world)
                    .with_camera_ray(query.is_camera_ray)
                    .with_pattern_wanted(query.wants_pattern),
            )
        };
        // SAFETY: the caller promises the state.
        unsafe { self.shade(query.state, ask) }.map(U::from)
    }

    fn varies(&self) -> bool {
        fn varies<T: ShaderOutput>(instance: &Instance) -> bool {
            instance.role::<dyn Shader<T>>().is_some_and(|shader| shader.varies())
        }
        let block = &self.instance;
        varies::<f32>(block) || varies::<Color>(block) || varies::<Vec3>(block)
    }
}

#[inline(always)]
fn played<R: ?Sized>(role: &Option<Ref<R>>) -> Result<&R> {
    role.as_deref().ok_or_else(unreadable)
}

unsafe extern "C" fn retain(data: Data) {
    // SAFETY: `export` made the pointer, and the caller has a count.
    unsafe { Arc::increment_strong_count(data.cast::<Export>()) }
}

unsafe extern "C" fn release(data: Data) {
    // SAFETY: `export` made the pointer, and the caller gives up a count.
    let release = || unsafe { Arc::decrement_strong_count(data.cast::<Export>()) };
    _ = catch_unwind(AssertUnwindSafe(release));
}

/// Writes the table. Each body is the argument list of a method of [`Reply`].
macro_rules! block_table {
    ($($name:ident($block:ident $(, $argument:ident: $Type:ty)*) = $method:ident($($body:tt)*);)*) => {
        $(
            unsafe extern "C" fn $name(data: Data, $($argument: $Type,)* reply: Reply) -> Status {
                // SAFETY: `export` made the pointer, and the caller keeps it and the arguments alive.
                unsafe {
                    let $block = &*data.cast::<Export>();
                    reply.$method($($body)*)
                }
            }
        )*

        static TABLE: BlockTable =
            BlockTable { retain, release, $($name,)* };
    };
}

block_table! {
    inner(block, out: Out<Maybe<Handle>>) =
        fill(out, || Ok(block.instance.downcast().map(Proxy::handle).into()));
    identify(block) = answer(|| Ok(identity::describe(&block.instance)));
    values(block) = answer_with(send, || core_blocks::values(&block.instance));
    dependencies(block) = answer_with(send, || Ok(block.instance.dependencies().to_vec().into()));
    at(block, seconds: f64) = answer_with(send, || Ok(block.instance.at(seconds)?.into()));
    controllers(block, name: RmText) = answer_with(send, || {
        let controllers = block.instance.controllers(name.read().ok_or_else(unreadable)?);
        Ok(Vec::from_iter(controllers.iter().map(Ref::instance).cloned()).into())
    });
    eval_float(block, state: &RmState, out: Out<f32>) = fill(out, || block.float.eval(state));
    eval_color(block, state: &RmState, out: Out<Color>) = fill(out, || block.color.eval(state));
    eval_vector(block, state: &RmState, out: Out<Vec3>) = fill(out, || block.vector.eval(state));
    varies(block, out: Out<bool>) = fill(out, || Ok(block.varies()));
    fill(block, state: &RmState, values: *mut Vec3, count: usize) = run(|| {
        let (outputs, values) = (played(&block.outputs)?, std::slice::from_raw_parts_mut(values, count));
        block.shade(state, |state| outputs.fill(state, values))
    });
    size(block, out: Out<[u32; 2]>) = fill(out, || Ok(played(&block.texture)?.size()?.into()));
    texel(block, at: &[u32; 2], out: Out<Texel>) =
        fill(out, || Ok(played(&block.texture)?.texel(UVec2::from(*at).as_ivec2())?));
    lookup(block, uv: &Vec2, out: Out<Texel>) = fill(out, || Ok(played(&block.texture)?.lookup(*uv)?));
    intersect(block, ray: &Ray, reach: f32, out: Out<Maybe<Crossing>>) =
        fill(out, || Ok(played(&block.implicit)?.intersect(*ray, reach)?.into()));
    scatter(block, state: &RmState, lobes: &mut Lobes) = run(|| {
        let surface = played(&block.surface)?;
        block.shade(state, |state| surface.scatter(state, lobes))
    });
    traits(block, out: Out<SurfaceTraits>) = fill(out, || Ok(played(&block.surface)?.traits()));
    plain_diffuse(block, out: Out<Maybe<Color>>) =
        fill(out, || Ok(played(&block.surface)?.plain_diffuse().into()));
    is_uniform(block, out: Out<bool>) = fill(out, || Ok(played(&block.surface)?.is_uniform()));
    extent(block, to_world: &Transform, out: Out<LightExtent>) =
        fill(out, || Ok(played(&block.light)?.extent(to_world)));
    sample(block, query: &RawLightQuery, random: &Vec2, out: Out<Maybe<LightSample>>) =
        fill(out, || block.ask_light(query, |light, query| light.sample(query, *random)));
    hit(block, query: &RawLightQuery, direction: &Vec3, out: Out<Maybe<LightSample>>) =
        fill(out, || block.ask_light(query, |light, query| light.hit(query, *direction)));
    radiances(block, query: &RawLightQuery, directions: *const Vec3, radiances: *mut Color, count: usize, out: Out<bool>) =
        fill(out, || block.ask_light(query, |light, query| {
            let directions = std::slice::from_raw_parts(directions, count);
            Ok(light.radiances(query, directions, std::slice::from_raw_parts_mut(radiances, count)))
        }));
    casts_shadows(block, out: Out<bool>) = fill(out, || Ok(played(&block.light)?.casts_shadows()));
    ray(block, query: &CameraQuery, out: Out<Maybe<Ray>>) =
        fill(out, || Ok(played(&block.camera)?.ray(query).into()));
    far_clip(block, ray: &Ray, out: Out<f32>) = fill(out, || Ok(played(&block.camera)?.far_clip(ray)));
    radius(block, out: Out<f32>) = fill(out, || Ok(block.role::<dyn Filter>()?.radius()));
    weight(block, offset: &Vec2, out: Out<f32>) =
        fill(out, || Ok(block.role::<dyn Filter>()?.weight(*offset)));
    coefficients(block, state: &RmState, point: &Point, out: Out<Coefficients>) = fill(out, || {
        let medium = played(&block.medium)?;
        block.shade(state, |state| medium.coefficients(state, *point))
    });
    is_homogeneous(block, out: Out<bool>) = fill(out, || Ok(played(&block.medium)?.is_homogeneous()));
    bounds(block, out: Out<Maybe<Bounds>>) = fill(out, || Ok(played(&block.medium)?.bounds().into()));
    majorant(block, region: &Bounds, out: Out<Maybe<Coefficients>>) =
        fill(out, || Ok(played(&block.medium)?.majorant(*region).into()));
    phase(block, cosine: f32, out: Out<Maybe<f32>>) =
        fill(out, || Ok(played(&block.medium)?.phase(cosine).into()));
    shape(block) = answer_with(send, || Ok(shapes::describe(&block.role::<dyn Geometry>()?.shape()?)));
    value(block, seconds: f64, out: Out<Channels>) =
        fill(out, || Ok(block.role::<dyn Controller>()?.value(seconds)));
    generate(block, out: Copies) = run(|| {
        let is_in_plugin = block.purpose == Purpose::Implementation;
        Ok(copies::forward(&*block.role::<dyn Duplicator>()?, is_in_plugin, out, send)?)
    });
}
