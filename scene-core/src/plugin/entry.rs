//! The way into a Rust plugin: what it offers the host, and how the host calls that.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use super::c_abi::RmText;
use super::export::{Purpose, export};
use super::fingerprint::{RUST_ABI, fingerprint};
use super::handle::{Handle, Held, Out};
use super::parcel::{Datum, Record, lend, record};
use super::proxy::Proxy;
use super::reply::{Reply, Status, ask, silence_panics};
use super::{description, functions};
use crate::block::{BlockFactory, Instance, Registry, Settled};
use crate::config::{Init, Value};
use crate::error::{Error, ErrorKind, Result, Warning};
use crate::layout::Layout;

/// A crate that has used [`export_plugin!`](crate::export_plugin).
pub struct Exporter {
    /// The path of the module that used it.
    pub module: &'static str,
    /// The crates that it named.
    pub dependencies: &'static [&'static str],
}

inventory::collect!(Exporter);

impl Exporter {
    fn name(&self) -> &'static str {
        self.module.split("::").next().unwrap_or_default()
    }
}

/// The first two fields never change, so that any program can tell whether the rest suits it.
#[derive(Layout)]
#[repr(C)]
pub struct RustPlugin {
    abi: u32,
    fingerprint: u64,
    /// Replies with the types, given the name of the library's file without its prefix and suffix.
    types: unsafe extern "C" fn(RmText, Reply) -> Status,
    /// Makes a block from its type's name and its values, and replies with its warnings and files.
    create: unsafe extern "C" fn(&Datum, Out<Handle>, Reply) -> Status,
    /// Replies with what the function of this number gives.
    call: unsafe extern "C" fn(usize, &Datum, Reply) -> Status,
}

// Here and not in the macro, where two linked crates would define it twice.
#[unsafe(no_mangle)]
extern "C" fn raymason_rust_plugin() -> &'static RustPlugin {
    static PLUGIN: LazyLock<RustPlugin> = LazyLock::new(|| RustPlugin {
        abi: RUST_ABI,
        fingerprint: fingerprint(),
        types,
        create,
        call,
    });
    &PLUGIN
}

static LINKED: LazyLock<Result<Registry>> = LazyLock::new(Registry::linked);

unsafe extern "C" fn types(library: RmText, reply: Reply) -> Status {
    reply.answer(|| {
        silence_panics();
        // SAFETY: the host lends the text for the call.
        let exporter = top_exporter(unsafe { library.read() }.unwrap_or_default())?;
        let registry = LINKED.clone()?;
        let has_types = |name: &&str| registry.factories().any(|factory| factory.origin() == *name);
        if let Some(idle) = exporter.dependencies.iter().find(|name| !has_types(name)) {
            return Err(Error::invalid(format!("it exports `{idle}`, which has no block type")));
        }
        let is_exported = |factory: &&BlockFactory| {
            factory.origin() == exporter.name() || exporter.dependencies.contains(&factory.origin())
        };
        let described = registry.factories().filter(is_exported).map(|factory| {
            description::describe(registry.create_bare(factory.name())?.shared_factory())
        });
        described.collect::<Result<_>>().map(Value::List)
    })
}

/// The crate that the library was built from. Its dependencies may be plugins too.
fn top_exporter(library: &str) -> Result<&'static Exporter> {
    let all = inventory::iter::<Exporter>;
    let is_named = |one: &Exporter| all().any(|other| other.dependencies.contains(&one.name()));
    let mut candidates: Vec<_> = all().filter(|one| !is_named(one)).collect();
    candidates.sort_by_key(|one| one.name());
    match candidates[..] {
        [] => Err(Error::invalid("it is not a Raymason plugin")
            .with_help("write `scene_core::export_plugin!();` in the crate's lib.rs")),
        [only] => Ok(only),
        _ => candidates.iter().copied().find(|one| one.name() == library).ok_or_else(|| {
            let names = Vec::from_iter(candidates.iter().map(|one| one.name())).join("`, `");
            Error::invalid(format!(
                "it holds the plugins `{names}`, and is named after none of them"
            ))
            .with_help("give the file back the name that Cargo gave it")
        }),
    }
}

unsafe extern "C" fn create(request: &Datum, out: Out<Handle>, reply: Reply) -> Status {
    reply.answer(|| {
        // SAFETY: the host lends the request for the call.
        let mut request = Record::new(unsafe { request.copy() }?);
        let registry = LINKED.clone()?;
        let factory =
            Arc::clone(registry.create_bare(&request.field::<String>()?)?.shared_factory());
        let setting = |mut record: Record| Ok((record.field()?, record.value()));
        let values = request.records().map(setting).collect::<Result<_>>()?;
        let mut init = Init::new(registry);
        let block = Instance::make_unlisted(&factory, values, &mut init)?;
        out.write(export(&block, Purpose::Implementation).into_handle());
        Ok(record![Vec::from_iter(init.warnings.iter().map(Warning::to_string)), init.files])
    })
}

unsafe extern "C" fn call(function: usize, argument: &Datum, reply: Reply) -> Status {
    // SAFETY: the host lends the argument for the call.
    reply.answer(|| functions::call(function, unsafe { argument.copy() }?))
}

impl RustPlugin {
    /// The table at `plugin`, unless it was built for another ABI.
    ///
    /// # Safety
    /// `plugin` must be what `raymason_rust_plugin` gave, in a library that stays loaded.
    pub unsafe fn checked(plugin: *const Self) -> Result<&'static Self> {
        // SAFETY: every table starts with its number, and one of this number has the fingerprint
        // next. No reference to it is made until both show that it is a `Self`.
        let difference = unsafe {
            match (*plugin).abi {
                RUST_ABI if (*plugin).fingerprint == fingerprint() => return Ok(&*plugin),
                RUST_ABI => "its types are laid out otherwise".to_owned(),
                abi => format!("it has version {abi} of the Rust plugin ABI, not {RUST_ABI}"),
            }
        };
        let message = format!("it was built for another Raymason: {difference}");
        Err(Error::new(ErrorKind::Unsupported, message).with_help(
            "rebuild it: in its crate, run `raymason new --update` and then `cargo build --release`. \
             A crate with no `vendor` folder must depend on the source that this program was built from",
        ))
    }

    /// The host's factories for the types of this plugin, which has this number and library name.
    pub fn factories(&'static self, number: u64, library: &str) -> Result<Vec<BlockFactory>> {
        // SAFETY: the library is never unloaded, and the text outlives the call.
        let types = ask(|reply| unsafe { (self.types)(RmText::new(library), reply) })?;
        Record::each(types).map(|record| description::read(record, self, number)).collect()
    }

    /// Calls one of its checks or migrations.
    pub fn call(&self, function: usize, argument: &Value) -> Result<Value> {
        // SAFETY: the library is never unloaded, and the argument is lent for the call.
        lend(argument, |argument| ask(|reply| unsafe { (self.call)(function, argument, reply) }))?
    }

    /// Makes a block of the type with this name.
    pub fn make(&self, name: &str, values: Settled, init: &mut Init) -> Result<Proxy> {
        let values = Vec::from_iter(values.into_iter().map(|(row, value)| record![row, value]));
        let mut block = std::mem::MaybeUninit::uninit();
        // SAFETY: the library is never unloaded, and the request is lent for the call.
        let create =
            |request: &Datum| ask(|reply| unsafe { (self.create)(request, &mut block, reply) });
        let mut notes = Record::new(lend(&record![name, values], create)??);
        // SAFETY: the call did not fail, so it handed over a count of the block.
        let proxy = Proxy(unsafe { Held::adopt(block.assume_init()) });
        init.warnings.extend(notes.list::<String>()?.into_iter().map(Warning::new));
        init.files.extend(notes.list::<PathBuf>()?);
        Ok(proxy)
    }
}
