//! The [`Duplicates`] of one binary, for a duplicator in the other.

use std::ffi::c_void;

use super::c_abi::RmText;
use super::export::Purpose;
use super::handle::{Handle, Held, Maybe};
use super::parcel::unreadable;
use super::reply::{Reply, Status, order};
use super::stand_in;
use crate::block::{Instance, Ref};
use crate::blocks::Material;
use crate::error::{Error, ErrorKind, Result};
use crate::graph::Snapshot;
use crate::layout::Layout;
use crate::math::Transform;
use crate::roles::{CopySink, Duplicates, Duplicator, Placement, Shutter};

type Context = *mut c_void;

/// Valid for the call that it is passed to.
#[derive(Clone, Copy, Layout)]
#[repr(C)]
pub struct Copies {
    context: Context,
    table: &'static CopiesTable,
}

#[derive(Layout)]
#[repr(C)]
struct CopiesTable {
    time: unsafe extern "C" fn(Context) -> f64,
    shutter: unsafe extern "C" fn(Context, &mut f64, &mut f64),
    reserve: unsafe extern "C" fn(Context, Handle, u64, Reply) -> Status,
    place: unsafe extern "C" fn(Context, Handle, &RawPlacement, Reply) -> Status,
    replace_material: unsafe extern "C" fn(Context, RmText, Handle, Reply) -> Status,
}

#[derive(Layout)]
#[repr(C)]
struct RawPlacement {
    key: u64,
    transform: Transform,
    material: Maybe<Handle>,
    lifetime: Maybe<[f64; 2]>,
}

impl Copies {
    pub fn new(out: &mut Duplicates) -> Self {
        const TABLE: &CopiesTable =
            &CopiesTable { time, shutter, reserve, place, replace_material };
        Self { context: std::ptr::from_mut(out).cast(), table: TABLE }
    }

    /// Runs `duplicator`, and passes on what it places.
    ///
    /// # Safety
    /// `self` must be valid.
    pub unsafe fn take_from(self, duplicator: &dyn Duplicator, purpose: Purpose) -> Result<()> {
        duplicator.generate(&mut Duplicates(&mut Forwarder { copies: self, purpose }))
    }
}

/// Lives only within [`Copies::take_from`], so `copies` is valid.
struct Forwarder {
    copies: Copies,
    purpose: Purpose,
}

impl Forwarder {
    fn send(&self, block: &Instance) -> Result<Held> {
        let is_the_hosts = self.purpose == Purpose::Connection || block.original().is_some();
        if is_the_hosts { Ok(stand_in::send(block)) } else { Err(own_scene()) }
    }
}

fn own_scene() -> Error {
    let message = "a duplicator in a plugin can place only blocks that it is connected to";
    Error::new(ErrorKind::Unsupported, message)
        .with_help("to place the blocks of another scene, link its crate into the program")
}

impl CopySink for Forwarder {
    fn time(&self) -> f64 {
        // SAFETY: see `Forwarder`.
        unsafe { (self.copies.table.time)(self.copies.context) }
    }

    fn shutter(&self) -> Shutter {
        let (mut open, mut duration) = (0.0, 0.0);
        // SAFETY: see `Forwarder`.
        unsafe { (self.copies.table.shutter)(self.copies.context, &mut open, &mut duration) };
        Shutter::new(open, duration)
    }

    fn reserve(&mut self, object: &Instance, count: u64) -> Result<()> {
        let (Copies { context, table }, object) = (self.copies, self.send(object)?);
        // SAFETY: see `Forwarder`. The object is held for the call.
        order(|reply| unsafe { (table.reserve)(context, object.handle(), count, reply) })
    }

    fn place(&mut self, object: &Instance, placement: Placement) -> Result<()> {
        let (Copies { context, table }, object) = (self.copies, self.send(object)?);
        let Placement { key, transform, material, lifetime } = placement;
        let material = material.map(|material| self.send(material.instance())).transpose()?;
        let placement = RawPlacement {
            key,
            transform,
            material: material.as_ref().map(Held::handle).into(),
            lifetime: lifetime.map(|seconds| [seconds.start, seconds.end]).into(),
        };
        // SAFETY: see `Forwarder`. The object and the material are held for the call.
        order(|reply| unsafe { (table.place)(context, object.handle(), &placement, reply) })
    }

    fn place_scene(&mut self, _: &Snapshot, _: Placement) -> Result<()> {
        Err(own_scene())
    }

    fn replace_material(&mut self, name: &str, material: &Ref<Material>) -> Result<()> {
        let (Copies { context, table }, material) = (self.copies, self.send(material.instance())?);
        let (name, handle) = (RmText::new(name), material.handle());
        // SAFETY: see `Forwarder`. The material is held for the call.
        order(|reply| unsafe { (table.replace_material)(context, name, handle, reply) })
    }
}

/// # Safety
/// `context` must be that of valid [`Copies`], as for the functions below.
unsafe fn duplicates<'a>(context: Context) -> &'a mut Duplicates<'a> {
    // SAFETY: `Copies::new` made the pointer from a borrow that lasts for the call.
    unsafe { &mut *context.cast() }
}

/// # Safety
/// `handle` must be valid.
unsafe fn material(handle: Handle) -> Result<Ref<Material>> {
    // SAFETY: the caller promises the handle.
    unsafe { stand_in::receive(handle) }?.role().ok_or_else(unreadable)
}

unsafe extern "C" fn time(context: Context) -> f64 {
    // SAFETY: the caller promises the context.
    unsafe { duplicates(context) }.time()
}

unsafe extern "C" fn shutter(context: Context, open: &mut f64, duration: &mut f64) {
    // SAFETY: the caller promises the context.
    Shutter { open: *open, duration: *duration } = unsafe { duplicates(context) }.shutter();
}

unsafe extern "C" fn reserve(context: Context, object: Handle, count: u64, reply: Reply) -> Status {
    // SAFETY: the caller promises the context and the handle.
    reply.run(|| unsafe { Ok(duplicates(context).reserve(&stand_in::receive(object)?, count)?) })
}

unsafe extern "C" fn place(
    context: Context,
    object: Handle,
    raw: &RawPlacement,
    reply: Reply,
) -> Status {
    // SAFETY: the caller promises the context and the handles.
    reply.run(|| unsafe {
        let placement = Placement {
            key: raw.key,
            transform: raw.transform,
            material: raw.material.into_option().map(|handle| material(handle)).transpose()?,
            lifetime: raw.lifetime.into_option().map(|[birth, death]| birth..death),
        };
        Ok(duplicates(context).place(&stand_in::receive(object)?, placement)?)
    })
}

unsafe extern "C" fn replace_material(
    context: Context,
    name: RmText,
    handle: Handle,
    reply: Reply,
) -> Status {
    // SAFETY: the caller promises the context, the text and the handle.
    reply.run(|| unsafe {
        let name = name.read().ok_or_else(unreadable)?;
        Ok(duplicates(context).replace_material(name, &material(handle)?)?)
    })
}
