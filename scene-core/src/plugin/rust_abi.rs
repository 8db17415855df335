//! Every type that crosses between a program and a Rust plugin, but for those of [`c_abi`](super::c_abi).

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use glam::{Vec2, Vec3};

use super::c_abi::{RmState, RmText};
use crate::geometry::Crossing;
use crate::layout::Layout;
use crate::lobe::Lobes;
use crate::math::{Bounds, Channels, Color, Point, Ray, Transform};
use crate::roles::{CameraQuery, Coefficients, LightExtent, LightSample, SurfaceTraits};
use crate::shading::Texel;

/// The first two fields never change, so that any program can tell whether the rest suits it.
#[derive(Layout)]
#[repr(C)]
pub struct RustPlugin {
    pub abi: u32,
    pub fingerprint: u64,
    /// Replies with the types, given the name of the library's file without its prefix and suffix.
    pub types: unsafe extern "C" fn(RmText, Reply) -> Status,
    /// Makes a block from its type's name and its values, and replies with its warnings and files.
    pub create: unsafe extern "C" fn(&Datum, Out<Handle>, Reply) -> Status,
    /// Replies with what the function of this number gives.
    pub call: unsafe extern "C" fn(usize, &Datum, Reply) -> Status,
}

/// A borrowed value: `length` bytes, or for a list that many further `Datum`s.
#[derive(Clone, Copy, Layout)]
#[repr(C)]
pub struct Datum {
    pub tag: u32,
    pub data: *const u8,
    pub length: usize,
}

/// How a call ended.
#[derive(Clone, Copy, PartialEq, Eq, Layout)]
#[repr(transparent)]
pub struct Status(pub u32);

/// The start of the caller's mailbox, which is all that the callee knows of it.
#[derive(Layout)]
#[repr(C)]
pub struct Slot {
    pub receive: unsafe extern "C" fn(*mut c_void, &Datum),
}

/// Where the callee sends a value or its failure.
#[derive(Clone, Copy, Layout)]
#[repr(transparent)]
pub struct Reply<'a>(pub *mut Slot, pub PhantomData<&'a ()>);

pub type Context = *mut c_void;

/// Where a duplicator places its copies. It is valid for the call that it is passed to.
#[derive(Clone, Copy, Layout)]
#[repr(C)]
pub struct Copies {
    pub context: Context,
    pub table: &'static CopiesTable,
}

#[derive(Layout)]
#[repr(C)]
pub struct CopiesTable {
    pub time: unsafe extern "C" fn(Context) -> f64,
    pub shutter: unsafe extern "C" fn(Context, &mut f64, &mut f64),
    pub reserve: unsafe extern "C" fn(Context, Handle, u64, Reply) -> Status,
    pub place: unsafe extern "C" fn(Context, Handle, &RawPlacement, Reply) -> Status,
    pub replace_material: unsafe extern "C" fn(Context, RmText, Handle, Reply) -> Status,
}

#[derive(Layout)]
#[repr(C)]
pub struct RawPlacement {
    pub key: u64,
    pub transform: Transform,
    pub material: Maybe<Handle>,
    pub lifetime: Maybe<[f64; 2]>,
}

/// What the binary that owns a block knows it by.
pub type Data = *const c_void;

/// A borrowed block. It is valid for the call that it is passed to.
#[derive(Clone, Copy, Layout)]
#[repr(C)]
pub struct Handle {
    pub data: Data,
    pub table: &'static BlockTable,
}

/// An `Option` with a fixed layout.
#[repr(C, u32)]
#[derive(Clone, Copy, Layout)]
pub enum Maybe<T> {
    Nothing,
    Just(T),
}

impl<T> From<Option<T>> for Maybe<T> {
    #[inline]
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Nothing, Self::Just)
    }
}

impl<T> Maybe<T> {
    #[inline]
    pub fn into_option(self) -> Option<T> {
        if let Self::Just(value) = self { Some(value) } else { None }
    }
}

#[derive(Layout)]
#[repr(C)]
pub struct RawLightQuery<'a> {
    pub state: &'a RmState,
    pub to_world: &'a Transform,
    pub is_camera_ray: bool,
    pub wants_pattern: bool,
}

/// Room for a result, which the callee fills unless it fails.
pub type Out<'a, T> = &'a mut MaybeUninit<T>;
pub type AskLight<T> =
    unsafe extern "C" fn(Data, &RawLightQuery, &T, Out<Maybe<LightSample>>, Reply) -> Status;

/// The methods of all roles. Each binary has one table.
#[derive(Layout)]
#[repr(C)]
pub struct BlockTable {
    pub retain: unsafe extern "C" fn(Data),
    pub release: unsafe extern "C" fn(Data),
    /// The plugin's block behind one of the host's.
    pub inner: unsafe extern "C" fn(Data, Out<Maybe<Handle>>, Reply) -> Status,
    /// Replies with the block's name, type and roles.
    pub identify: unsafe extern "C" fn(Data, Reply) -> Status,
    /// Replies with the values of a core block's parameters.
    pub values: unsafe extern "C" fn(Data, Reply) -> Status,
    /// These three reply as the methods of an `Instance` do.
    pub dependencies: unsafe extern "C" fn(Data, Reply) -> Status,
    pub at: unsafe extern "C" fn(Data, f64, Reply) -> Status,
    pub controllers: unsafe extern "C" fn(Data, RmText, Reply) -> Status,
    pub eval_float: unsafe extern "C" fn(Data, &RmState, Out<f32>, Reply) -> Status,
    pub eval_color: unsafe extern "C" fn(Data, &RmState, Out<Color>, Reply) -> Status,
    pub eval_vector: unsafe extern "C" fn(Data, &RmState, Out<Vec3>, Reply) -> Status,
    pub varies: unsafe extern "C" fn(Data, Out<bool>, Reply) -> Status,
    /// The list has the length that follows it.
    pub fill: unsafe extern "C" fn(Data, &RmState, *mut Vec3, usize, Reply) -> Status,
    pub size: unsafe extern "C" fn(Data, Out<[u32; 2]>, Reply) -> Status,
    pub texel: unsafe extern "C" fn(Data, &[u32; 2], Out<Texel>, Reply) -> Status,
    pub lookup: unsafe extern "C" fn(Data, &Vec2, Out<Texel>, Reply) -> Status,
    pub scatter: unsafe extern "C" fn(Data, &RmState, &mut Lobes, Reply) -> Status,
    pub traits: unsafe extern "C" fn(Data, Out<SurfaceTraits>, Reply) -> Status,
    pub plain_diffuse: unsafe extern "C" fn(Data, Out<Maybe<Color>>, Reply) -> Status,
    pub is_uniform: unsafe extern "C" fn(Data, Out<bool>, Reply) -> Status,
    pub extent: unsafe extern "C" fn(Data, &Transform, Out<LightExtent>, Reply) -> Status,
    pub sample:
        unsafe extern "C" fn(Data, &RawLightQuery, &Vec2, Out<Maybe<LightSample>>, Reply) -> Status,
    pub hit:
        unsafe extern "C" fn(Data, &RawLightQuery, &Vec3, Out<Maybe<LightSample>>, Reply) -> Status,
    /// Both lists have the length that follows them.
    pub radiances: unsafe extern "C" fn(
        Data,
        &RawLightQuery,
        *const Vec3,
        *mut Color,
        usize,
        Out<bool>,
        Reply,
    ) -> Status,
    pub casts_shadows: unsafe extern "C" fn(Data, Out<bool>, Reply) -> Status,
    pub ray: unsafe extern "C" fn(Data, &CameraQuery, Out<Maybe<Ray>>, Reply) -> Status,
    pub far_clip: unsafe extern "C" fn(Data, &Ray, Out<f32>, Reply) -> Status,
    pub radius: unsafe extern "C" fn(Data, Out<f32>, Reply) -> Status,
    pub weight: unsafe extern "C" fn(Data, &Vec2, Out<f32>, Reply) -> Status,
    pub coefficients:
        unsafe extern "C" fn(Data, &RmState, &Point, Out<Coefficients>, Reply) -> Status,
    pub is_homogeneous: unsafe extern "C" fn(Data, Out<bool>, Reply) -> Status,
    pub bounds: unsafe extern "C" fn(Data, Out<Maybe<Bounds>>, Reply) -> Status,
    pub majorant: unsafe extern "C" fn(Data, &Bounds, Out<Maybe<Coefficients>>, Reply) -> Status,
    pub phase: unsafe extern "C" fn(Data, f32, Out<Maybe<f32>>, Reply) -> Status,
    /// Replies with the shape.
    pub shape: unsafe extern "C" fn(Data, Reply) -> Status,
    pub intersect: unsafe extern "C" fn(Data, &Ray, f32, Out<Maybe<Crossing>>, Reply) -> Status,
    pub value: unsafe extern "C" fn(Data, f64, Out<Channels>, Reply) -> Status,
    pub generate: unsafe extern "C" fn(Data, Copies, Reply) -> Status,
}

/// A counted reference, which keeps its block alive.
pub struct Held(Handle);

// SAFETY: a block is `Send` and `Sync` in the binary that owns it, and its count is atomic.
unsafe impl Send for Held {}
// SAFETY: as for `Send`.
unsafe impl Sync for Held {}

impl Held {
    /// Takes over one count of the block.
    ///
    /// # Safety
    /// The caller must own that count.
    pub unsafe fn adopt(handle: Handle) -> Self {
        Self(handle)
    }

    /// # Safety
    /// `handle` must be valid.
    pub unsafe fn retain(handle: Handle) -> Self {
        // SAFETY: the caller promises that the block is alive.
        unsafe { (handle.table.retain)(handle.data) };
        Self(handle)
    }

    #[inline]
    pub fn handle(&self) -> Handle {
        self.0
    }

    /// Hands the count over, for the other binary to adopt.
    pub fn into_handle(self) -> Handle {
        std::mem::ManuallyDrop::new(self).0
    }
}

impl Clone for Held {
    fn clone(&self) -> Self {
        // SAFETY: `self` keeps the block alive.
        unsafe { Self::retain(self.0) }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        // SAFETY: `self` owns one count.
        unsafe { (self.0.table.release)(self.0.data) }
    }
}
