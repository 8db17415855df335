//! The [`Duplicates`] of one binary, for a duplicator in the other.

use super::c_abi::RmText;
use super::parcel::{ReceiveBlock, SendBlock};
use super::record::unreadable;
use super::reply::order;
use super::rust_abi::{Context, Copies, CopiesTable, Handle, Held, RawPlacement, Reply, Status};
use crate::block::{Instance, Ref};
use crate::blocks::Material;
use crate::error::{Error, ErrorKind, Result};
use crate::graph::Snapshot;
use crate::roles::{CopySink, Duplicates, Duplicator, Placement, Shutter};

/// The side that takes the copies.
pub struct Receiver<'r, 'd> {
    pub out: &'r mut Duplicates<'d>,
    pub receive: ReceiveBlock,
}

impl Receiver<'_, '_> {
    /// What the other binary calls it by, while it is borrowed.
    pub fn lend(&mut self) -> Copies {
        const TABLE: &CopiesTable =
            &CopiesTable { time, shutter, reserve, place, replace_material };
        Copies { context: std::ptr::from_mut(self).cast(), table: TABLE }
    }

    /// # Safety
    /// `handle` must be valid.
    unsafe fn material(&self, handle: Handle) -> Result<Ref<Material>> {
        // SAFETY: the caller promises the handle.
        unsafe { (self.receive)(handle) }?.role().ok_or_else(unreadable)
    }
}

/// Runs `duplicator`, and passes on what it places. One that `is_in_plugin` may place only the program's blocks.
///
/// # Safety
/// `copies` must be valid.
pub unsafe fn forward(
    duplicator: &dyn Duplicator,
    is_in_plugin: bool,
    copies: Copies,
    send: SendBlock,
) -> Result<()> {
    duplicator.generate(&mut Duplicates(&mut Forwarder { copies, is_in_plugin, send }))
}

/// Lives only within [`forward`], so `copies` is valid.
struct Forwarder {
    copies: Copies,
    is_in_plugin: bool,
    send: SendBlock,
}

impl Forwarder {
    fn send(&self, block: &Instance) -> Result<Held> {
        let is_the_hosts = !self.is_in_plugin || block.original().is_some();
        if is_the_hosts { Ok((self.send)(block)) } else { Err(own_scene()) }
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
unsafe fn receiver<'a>(context: Context) -> &'a mut Receiver<'a, 'a> {
    // SAFETY: `Receiver::lend` made the pointer from a borrow that lasts for the call.
    unsafe { &mut *context.cast() }
}

unsafe extern "C" fn time(context: Context) -> f64 {
    // SAFETY: the caller promises the context.
    unsafe { receiver(context) }.out.time()
}

unsafe extern "C" fn shutter(context: Context, open: &mut f64, duration: &mut f64) {
    // SAFETY: the caller promises the context.
    Shutter { open: *open, duration: *duration } = unsafe { receiver(context) }.out.shutter();
}

unsafe extern "C" fn reserve(context: Context, object: Handle, count: u64, reply: Reply) -> Status {
    // SAFETY: the caller promises the context and the handle.
    reply.run(|| unsafe {
        let Receiver { out, receive } = receiver(context);
        Ok(out.reserve(&receive(object)?, count)?)
    })
}

unsafe extern "C" fn place(
    context: Context,
    object: Handle,
    raw: &RawPlacement,
    reply: Reply,
) -> Status {
    // SAFETY: the caller promises the context and the handles.
    reply.run(|| unsafe {
        let receiver = receiver(context);
        let placement = Placement {
            key: raw.key,
            transform: raw.transform,
            material: raw.material.into_option().map(|it| receiver.material(it)).transpose()?,
            lifetime: raw.lifetime.into_option().map(|[birth, death]| birth..death),
        };
        Ok(receiver.out.place(&(receiver.receive)(object)?, placement)?)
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
        let (receiver, name) = (receiver(context), name.read().ok_or_else(unreadable)?);
        Ok(receiver.out.replace_material(name, &receiver.material(handle)?)?)
    })
}
