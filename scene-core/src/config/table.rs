use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use super::configurable::{Configurable, Init};
use super::field::{Field, Storage};
use super::param::{Param, Params};
use super::value::Value;
use crate::error::{Error, ErrorKind, Result};

type Read<T> = Box<dyn Send + Sync + Fn(&T) -> &dyn Storage>;
type Write<T> = Box<dyn Send + Sync + Fn(&mut T) -> &mut dyn Storage>;
type InitHook<T> = Box<dyn Fn(&mut T, &mut Init) -> Result<()> + Send + Sync>;
type ExitHook<T> = Box<dyn Fn(&mut T) + Send + Sync>;

/// The regist table of `T`: its parameters, and the field behind each.
///
/// [`Configurable::regist`] fills it, once for the type.
pub struct Table<T> {
    params: Params,
    fields: Vec<(Read<T>, Write<T>)>,
    inner_structs: Vec<(InitHook<T>, ExitHook<T>)>,
    /// Mistakes in the declaration, which every use of the table reports.
    flaws: Vec<Error>,
}

impl<T: 'static> Table<T> {
    /// Adds `param`, stored in the field that `read` and `write` reach.
    ///
    /// A field that is itself configurable adds its own parameters, as `name.inner`.
    pub fn add<F: Field>(&mut self, param: Param, read: fn(&T) -> &F, write: fn(&mut T) -> &mut F) {
        F::register(self, param, read, write);
    }

    /// Adds the parameters of a configurable field as if they were `T`'s own.
    pub fn flatten<C: Configurable>(&mut self, read: fn(&T) -> &C, write: fn(&mut T) -> &mut C) {
        self.add_struct(None, read, write);
    }

    pub(super) fn add_row<F: Storage + 'static>(
        &mut self,
        param: Param,
        read: fn(&T) -> &F,
        write: fn(&mut T) -> &mut F,
    ) {
        self.params.0.push(param);
        self.fields.push((Box::new(move |owner| read(owner)), Box::new(move |owner| write(owner))));
    }

    pub(super) fn add_struct<C: Configurable>(
        &mut self,
        group: Option<&Param>,
        read: fn(&T) -> &C,
        write: fn(&mut T) -> &mut C,
    ) {
        if let Some(group) = group {
            let bare = Param::new(group.name()).with_doc(group.doc());
            if *group != (Param { aliases: group.aliases.clone(), ..bare }) {
                let message = "a nested struct takes only `default`, `rename` and `alias`";
                self.flaws.push(Error::invalid(message).with_param(group.name()));
            }
        }
        let inner = Table::<C>::shared();
        for (param, (read_inner, write_inner)) in inner.params.iter().zip(&inner.fields) {
            self.params.0.push(group.map_or_else(|| param.clone(), |group| nested(group, param)));
            self.fields.push((
                Box::new(move |owner| read_inner(read(owner))),
                Box::new(move |owner| write_inner(write(owner))),
            ));
        }
        self.inner_structs.push((
            Box::new(move |owner, init| inner.run_init(write(owner), init)),
            Box::new(move |owner| inner.run_exit(write(owner))),
        ));
    }
}

fn nested(group: &Param, param: &Param) -> Param {
    let mut names =
        group.names().flat_map(|outer| param.names().map(move |inner| format!("{outer}.{inner}")));
    Param { name: names.next().unwrap_or_default(), aliases: names.collect(), ..param.clone() }
}

impl<T: Configurable> Table<T> {
    /// The one table of `T`. A map holds them all, because a static cannot be generic.
    pub(crate) fn shared() -> &'static Self {
        static TABLES: RwLock<BTreeMap<TypeId, &'static (dyn Any + Send + Sync)>> =
            RwLock::new(BTreeMap::new());
        let key = TypeId::of::<T>();
        let known = TABLES.read().unwrap_or_else(PoisonError::into_inner).get(&key).copied();
        if let Some(table) = known.and_then(|table| table.downcast_ref()) {
            return table;
        }
        // Built outside the lock, since a nested struct asks for its own table.
        let table: &'static Self = Box::leak(Box::new(Self::build()));
        TABLES.write().unwrap_or_else(PoisonError::into_inner).insert(key, table);
        table
    }

    fn build() -> Self {
        let mut table = Self {
            params: Params::default(),
            fields: Vec::new(),
            inner_structs: Vec::new(),
            flaws: Vec::new(),
        };
        T::regist(&mut table);
        let defaults = T::with_defaults();
        for (param, (read, _)) in table.params.0.iter_mut().zip(&table.fields) {
            param.default = read(&defaults).load();
        }
        table.flaws.extend(table.params.check().err());
        table
    }

    pub(crate) fn params(&self) -> &Params {
        &self.params
    }

    pub(crate) fn check(&self) -> Result<()> {
        Error::all(self.flaws.iter().cloned())
    }

    pub(super) fn load(&self, owner: &T, index: usize) -> Value {
        (self.fields[index].0)(owner).load()
    }

    /// Stores a value that the parameter has accepted.
    pub(crate) fn store(&self, owner: &mut T, index: usize, value: Value) -> Result<()> {
        self.stored((self.fields[index].1)(owner).store(value), index)
    }

    pub(super) fn append(&self, owner: &mut T, index: usize, element: Value) -> Result<()> {
        self.stored((self.fields[index].1)(owner).append(element), index)
    }

    fn stored(&self, is_stored: bool, index: usize) -> Result<()> {
        if is_stored {
            return Ok(());
        }
        let error = Error::new(ErrorKind::WrongType, "blocks can be connected only in a scene");
        Err(error.with_param(self.params[index].name()))
    }

    /// Initialises the inner structs and then `owner`. A refusal exits those that had succeeded.
    pub(crate) fn run_init(&self, owner: &mut T, init: &mut Init) -> Result<()> {
        self.check()?;
        let mut ready = 0;
        let inner = self.inner_structs.iter().try_for_each(|(hook, _)| {
            hook(owner, init)?;
            ready += 1;
            Ok(())
        });
        inner.and_then(|()| owner.on_init(init)).inspect_err(|_| self.exit_inner(owner, ready))
    }

    pub(crate) fn run_exit(&self, owner: &mut T) {
        owner.on_exit();
        self.exit_inner(owner, self.inner_structs.len());
    }

    fn exit_inner(&self, owner: &mut T, count: usize) {
        self.inner_structs[..count].iter().rev().for_each(|(_, hook)| hook(owner));
    }
}
