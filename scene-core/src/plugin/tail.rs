//! A [`State`] across the boundary: its head by value, and its [`Host`] as a table of functions.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use glam::{UVec2, Vec2, Vec3};

use super::c_abi::{RmHost, RmState, RmTail, RmText};
use super::rust_abi::Handle;
use super::{c_shader, export, stand_in};
use crate::block::Instance;
use crate::blocks::RayType;
use crate::math::{Channels, Color, Point, Ray, Transform};
use crate::shading::{
    FaultKind, Head, Host, Illumination, Memo, ProbeHit, RayKind, State, Tangents,
};

impl RmState {
    /// What stands for `state` while that is borrowed.
    #[inline(always)]
    pub fn new(state: &State) -> Self {
        // SAFETY: only `ForeignHost` gives a tail, and that is the one that it borrows.
        let foreign = unsafe { state.host.foreign_tail().cast::<RmTail>().as_ref() };
        let own = RmTail { host: &HOST, context: (&raw const state.host).cast() };
        Self { head: state.head, tail: foreign.copied().unwrap_or(own), call: std::ptr::null() }
    }

    /// Shades with a state that is expected to be the other binary's.
    ///
    /// # Safety
    /// The state that it was made from must still be borrowed.
    #[inline(always)]
    pub unsafe fn visit<T>(&self, shade: impl FnOnce(&State) -> T) -> T {
        shade(&State::new(self.head, &ForeignHost { tail: &self.tail, memo: None }))
    }

    /// Shades with a state that is expected to have come back to this binary.
    ///
    /// # Safety
    /// As for [`visit`](Self::visit).
    #[inline(always)]
    pub unsafe fn resume<T>(&self, shade: impl FnOnce(&State) -> T) -> T {
        if std::ptr::eq(self.tail.host, &HOST) {
            // SAFETY: `new` pairs this table with a pointer to a host.
            return shade(&State::new(self.head, unsafe {
                *self.tail.context.cast::<&dyn Host>()
            }));
        }
        // The plugin made this state, and its memo is out of reach.
        let memo = Memo::default();
        shade(&State::new(self.head, &ForeignHost { tail: &self.tail, memo: Some(&memo) }))
    }
}

/// The host of a state from the other binary. The tail is valid for as long as it is borrowed.
struct ForeignHost<'a> {
    tail: &'a RmTail,
    memo: Option<&'a Memo>,
}

macro_rules! forward {
    ($self:ident.$function:ident($($argument:expr),*)) => {{
        let RmTail { host, context } = *$self.tail;
        // SAFETY: the tail is valid, and the arguments outlive the call.
        unsafe { ((*host).$function)(context $(, $argument)*) }
    }};
    ($self:ident.$function:ident($($argument:expr),*)?) => {{
        let mut result = MaybeUninit::uninit();
        let is_filled = forward!($self.$function($($argument,)* (&raw mut result).cast()));
        // SAFETY: the function returns true only if it wrote the result.
        is_filled.then(|| unsafe { result.assume_init() })
    }};
}

impl Host for ForeignHost<'_> {
    fn geometric_normal(&self, head: &Head) -> Vec3 {
        forward!(self.geometric_normal(head))
    }

    fn view(&self, head: &Head) -> Vec3 {
        forward!(self.view(head))
    }

    fn is_front(&self) -> bool {
        forward!(self.is_front())
    }

    fn ray_kind(&self) -> RayKind {
        forward!(self.ray_kind())
    }

    fn ray_depth(&self) -> u32 {
        forward!(self.ray_depth())
    }

    fn ray_length(&self) -> f32 {
        forward!(self.ray_length())
    }

    fn tangents(&self, uv_set: &str) -> Option<Tangents> {
        forward!(self.tangents(RmText::new(uv_set))?)
    }

    fn attribute(&self, name: &str) -> Option<Channels> {
        forward!(self.attribute(RmText::new(name))?)
    }

    fn attribute_change(&self, name: &str, step: Vec3) -> Option<Channels> {
        forward!(self.attribute_change(RmText::new(name), step)?)
    }

    fn ray_type(&self) -> Option<RayType> {
        RayType::of_mask(forward!(self.ray_type()) as u8)
    }

    fn triangle(&self) -> Option<[Point; 3]> {
        forward!(self.triangle()?)
    }

    fn object_id(&self) -> u64 {
        forward!(self.object_id())
    }

    fn instance_id(&self) -> u64 {
        forward!(self.instance_id())
    }

    fn object_to_world(&self) -> Transform {
        forward!(self.object_to_world())
    }

    fn world_to_object(&self) -> Transform {
        forward!(self.world_to_object())
    }

    fn camera_to_world(&self) -> Transform {
        forward!(self.camera_to_world())
    }

    fn illumination(&self, head: &Head, index: u32) -> Option<Illumination> {
        forward!(self.illumination(head, index)?)
    }

    fn trace(&self, head: &Head, ray: Ray) -> Color {
        forward!(self.trace(head, &ray))
    }

    fn visibility(&self, head: &Head, ray: Ray, distance: f32) -> Color {
        forward!(self.visibility(head, &ray, distance))
    }

    fn segment_length(&self) -> f32 {
        forward!(self.segment_length())
    }

    fn pixel(&self) -> Option<UVec2> {
        forward!(self.pixel()?)
    }

    fn probe(&self, head: &Head, ray: Ray, distance: f32, is_own: bool) -> Option<ProbeHit> {
        forward!(self.probe(head, &ray, distance, is_own)?)
    }

    fn write(&self, pass: &str, value: Color) {
        forward!(self.write(RmText::new(pass), value))
    }

    // The renderer watches each call on its own side, so these would tell it twice.
    fn enter(&self, _: &Instance) {}

    fn leave(&self) {}

    fn observe(&self, _: Channels) {}

    fn random(&self) -> Vec2 {
        forward!(self.random())
    }

    fn memo(&self) -> Option<&Memo> {
        self.memo
    }

    fn report(&self, block: &Instance, kind: FaultKind, message: &str) {
        let block = export::send(block);
        let handle = block.handle();
        forward!(self.report((&raw const handle).cast(), kind, RmText::new(message)))
    }

    // With a memo it is more than its tail, and has to be wrapped.
    fn foreign_tail(&self) -> *const c_void {
        if self.memo.is_none() { std::ptr::from_ref(self.tail).cast() } else { std::ptr::null() }
    }
}

/// What stands for a result if the renderer itself panics. The shader that uses it is then reported.
const NAN: Color = Color::grey(f32::NAN);

/// Writes the table. Each function asks the host, and gives its fallback if that panics.
macro_rules! host_table {
    ($($name:ident($host:ident $(, $argument:ident: $Type:ty)*) -> $Result:ty = $body:expr, or $fallback:expr;)*) => {
        $(
            #[allow(unused_unsafe)]
            unsafe extern "C" fn $name(context: *const c_void $(, $argument: $Type)*) -> $Result {
                // SAFETY: `RmState::new` pairs the table with a pointer to a host, and the caller
                // passes pointers that are valid for the call.
                let ask = || unsafe {
                    let $host = *context.cast::<&dyn Host>();
                    $body
                };
                catch_unwind(AssertUnwindSafe(ask)).unwrap_or($fallback)
            }
        )*

        static HOST: RmHost = RmHost {
            size: size_of::<RmHost>(),
            eval: c_shader::eval_input,
            fail: c_shader::fail,
            $($name,)*
        };
    };
}

host_table! {
    geometric_normal(host, head: &Head) -> Vec3 = host.geometric_normal(head), or Vec3::NAN;
    view(host, head: &Head) -> Vec3 = host.view(head), or Vec3::NAN;
    is_front(host) -> bool = host.is_front(), or true;
    ray_kind(host) -> RayKind = host.ray_kind(), or RayKind::Camera;
    ray_depth(host) -> u32 = host.ray_depth(), or 0;
    ray_length(host) -> f32 = host.ray_length(), or f32::NAN;
    tangents(host, uv_set: RmText, out: *mut Tangents) -> bool =
        give(uv_set.read().and_then(|name| host.tangents(name)), out), or false;
    attribute(host, name: RmText, out: *mut Channels) -> bool =
        give(name.read().and_then(|name| host.attribute(name)), out), or false;
    attribute_change(host, name: RmText, step: Vec3, out: *mut Channels) -> bool =
        give(name.read().and_then(|name| host.attribute_change(name, step)), out), or false;
    ray_type(host) -> u32 = host.ray_type().map_or(0, RayType::bit).into(), or 0;
    triangle(host, out: *mut Point) -> bool = give(host.triangle(), out.cast()), or false;
    object_id(host) -> u64 = host.object_id(), or 0;
    instance_id(host) -> u64 = host.instance_id(), or 0;
    object_to_world(host) -> Transform = host.object_to_world(), or Transform::IDENTITY;
    world_to_object(host) -> Transform = host.world_to_object(), or Transform::IDENTITY;
    camera_to_world(host) -> Transform = host.camera_to_world(), or Transform::IDENTITY;
    illumination(host, head: &Head, index: u32, out: *mut Illumination) -> bool =
        give(host.illumination(head, index), out), or false;
    trace(host, head: &Head, ray: &Ray) -> Color = host.trace(head, *ray), or NAN;
    visibility(host, head: &Head, ray: &Ray, distance: f32) -> Color =
        host.visibility(head, *ray, distance), or NAN;
    segment_length(host) -> f32 = host.segment_length(), or f32::NAN;
    pixel(host, out: *mut u32) -> bool = give(host.pixel(), out.cast()), or false;
    probe(host, head: &Head, ray: &Ray, distance: f32, is_own: bool, out: *mut ProbeHit) -> bool =
        give(host.probe(head, *ray, distance, is_own), out), or false;
    write(host, pass: RmText, value: Color) -> () =
        host.write(pass.read().unwrap_or_default(), value), or ();
    random(host) -> Vec2 = host.random(), or Vec2::NAN;
    report(host, block: *const c_void, kind: FaultKind, message: RmText) -> () = {
        if let Ok(block) = stand_in::receive(*block.cast::<Handle>()) {
            host.report(&block, kind, message.read().unwrap_or_default());
        }
    }, or ();
}

/// # Safety
/// `out` must be null or have room for a `T`.
#[inline]
unsafe fn give<T>(result: Option<T>, out: *mut T) -> bool {
    // SAFETY: the caller promises the room.
    result.filter(|_| !out.is_null()).map(|result| unsafe { out.write(result) }).is_some()
}
