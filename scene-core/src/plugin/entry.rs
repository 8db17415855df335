//! The way into a Rust plugin: what it offers the program.

use std::sync::{Arc, LazyLock};

use super::c_abi::RmText;
use super::export::{Purpose, export, send};
use super::fingerprint::{RUST_ABI, fingerprint};
use super::record::{Record, record};
use super::reply::silence_panics;
use super::rust_abi::{Datum, Handle, Out, Reply, RustPlugin, Status};
use super::stand_in::receive;
use super::{description, functions};
use crate::block::{BlockFactory, Instance, Registry};
use crate::config::{Init, Value};
use crate::error::{Error, Result, Warning};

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
        let mut request = Record::new(unsafe { request.copy(Some(receive)) }?);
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
    reply.answer_with(send, || functions::call(function, unsafe { argument.copy(Some(receive)) }?))
}
