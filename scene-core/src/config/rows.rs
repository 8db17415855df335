//! A finished regist table. Its type is erased, so that a crate compiles little for each struct.

use std::any::{Any, TypeId, type_name};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

use super::configurable::{Configurable, Init};
use super::field::{Storage, mismatch};
use super::kind::Kind;
use super::param::Param;
use super::params::Params;
use super::table::Table;
use super::value::Value;
use crate::error::{Error, Result};

/// Reaches one field of its owner.
pub(super) trait Access: Send + Sync {
    fn read<'a>(&self, owner: &'a dyn Any) -> &'a dyn Storage;
    fn write<'a>(&self, owner: &'a mut dyn Any) -> &'a mut dyn Storage;
}

/// Reaches a field of a nested struct.
struct Nested(Arc<dyn Access>, Arc<dyn Access>);

impl Access for Nested {
    fn read<'a>(&self, owner: &'a dyn Any) -> &'a dyn Storage {
        self.1.read(self.0.read(owner))
    }

    fn write<'a>(&self, owner: &'a mut dyn Any) -> &'a mut dyn Storage {
        self.1.write(self.0.write(owner))
    }
}

#[derive(Default)]
pub(super) struct RowsBuilder {
    params: Vec<Param>,
    fields: Vec<Arc<dyn Access>>,
    hooked: Vec<(String, Arc<dyn Access>)>,
    checked: Vec<usize>,
    flaws: Vec<Error>,
}

/// The table of a struct, or of one variant of an enum.
pub(crate) struct Rows {
    /// The `Param` of the whole struct or variant. Its fields are the rows.
    pub(super) head: Param,
    fields: Vec<Arc<dyn Access>>,
    /// The fields that may have hooks, by name. A nested struct is one of them.
    pub(super) hooked: Vec<(String, Arc<dyn Access>)>,
    /// The rows that have a check. A nested struct runs its own in its `init`.
    pub(super) checked: Vec<usize>,
    pub(super) on_init: fn(&mut dyn Any, &mut Init) -> Result<()>,
    pub(super) on_exit: fn(&mut dyn Any),
    /// Mistakes in the declaration, which every use of the table reports.
    flaws: Vec<Error>,
}

impl RowsBuilder {
    pub fn add_row(&mut self, param: Param, has_hooks: bool, access: Arc<dyn Access>) {
        if has_hooks {
            self.hooked.push((param.name.clone(), Arc::clone(&access)));
        }
        self.checked.extend(param.has_check().then_some(self.params.len()));
        self.params.push(param);
        self.fields.push(access);
    }

    pub fn add_struct(&mut self, outer: &Param, inner: &Rows, access: Arc<dyn Access>) {
        let allowed = Param {
            aliases: outer.aliases.clone(),
            group: outer.group.clone(),
            is_hidden: outer.is_hidden,
            condition: outer.condition.clone(),
            ..Param::new(outer.name()).with_doc(outer.doc())
        };
        if *outer != allowed {
            let message = "a nested struct takes only `default`, `rename`, `alias`, `group`, `hidden` and `condition`";
            self.flaws.push(Error::invalid(message).within(outer.name()));
        }
        // Only this flaw needs copying: the others are found again in the rows copied below.
        self.flaws.extend(
            inner.head.flaw.as_deref().map(|flaw| Error::invalid(flaw).within(outer.name())),
        );
        for (param, field) in inner.params().iter().zip(&inner.fields) {
            self.params.push(nested(outer, param.clone()));
            self.fields.push(Arc::new(Nested(Arc::clone(&access), Arc::clone(field))));
        }
        self.hooked.push((outer.name.clone(), access));
    }

    /// `defaults` is the struct, or the variant that `head` names, before anything is set.
    pub fn finish(mut self, head: Param, defaults: &dyn Any) -> Rows {
        for (param, field) in self.params.iter_mut().zip(&self.fields) {
            param.default = field.read(defaults).load();
        }
        let (params, flaw) =
            (Params::from_iter(self.params), self.flaws.first().map(Error::to_string));
        self.flaws.extend(params.check().err());
        Rows {
            head: Param { kind: Kind::Struct(params), default: Value::table([]), flaw, ..head },
            fields: self.fields,
            hooked: self.hooked,
            checked: self.checked,
            on_init: |_, _| Ok(()),
            on_exit: |_| {},
            flaws: self.flaws,
        }
    }
}

fn nested(outer: &Param, mut param: Param) -> Param {
    if !outer.name.is_empty() {
        let names = outer
            .names()
            .flat_map(|outer| param.names().map(move |inner| format!("{outer}.{inner}")));
        param.aliases = names.collect();
        param.name = param.aliases.remove(0);
        param.condition = param.condition.map(|condition| condition.nested_in(&outer.name));
    }
    let conditions = outer.condition.clone().into_iter().chain(param.condition);
    Param {
        condition: conditions.reduce(|outer, inner| outer.and(inner)),
        group: param.group.or_else(|| outer.group.clone()),
        is_hidden: param.is_hidden || outer.is_hidden,
        ..param
    }
}

impl Rows {
    /// The one table of `T`.
    pub fn of<T: Configurable>() -> &'static Self {
        fn build<T: Configurable>() -> Vec<Rows> {
            let mut table = Table::new();
            T::regist(&mut table);
            let mut rows =
                table.builder.finish(Param::new("").with_doc(T::doc()), &T::with_defaults());
            rows.on_init =
                |owner, init| owner.downcast_mut().map_or(Ok(()), |it| T::on_init(it, init));
            rows.on_exit = |owner| owner.downcast_mut().map_or((), T::on_exit);
            vec![rows]
        }
        &Self::shared(TypeId::of::<T>(), type_name::<T>(), build::<T>)[0]
    }

    /// The tables of a type, of which there is at least one. A map holds them all, because a static
    /// cannot be generic.
    pub(super) fn shared(id: TypeId, name: &str, build: fn() -> Vec<Self>) -> &'static [Self] {
        static TABLES: RwLock<BTreeMap<TypeId, &'static [Rows]>> = RwLock::new(BTreeMap::new());
        thread_local!(static UNFINISHED: RefCell<Vec<TypeId>> = const { RefCell::new(Vec::new()) });
        if let Some(tables) = TABLES.read().unwrap_or_else(PoisonError::into_inner).get(&id) {
            return tables;
        }
        if UNFINISHED.with_borrow(|unfinished| unfinished.contains(&id)) {
            let flaw =
                format!("`{name}` contains itself: make it a block type, and use a `Ref` to it");
            let builder =
                RowsBuilder { flaws: vec![Error::invalid(flaw)], ..RowsBuilder::default() };
            return vec![builder.finish(Param::new(""), &())].leak();
        }
        // Built outside the lock, since a nested type asks for its own table.
        UNFINISHED.with_borrow_mut(|unfinished| unfinished.push(id));
        let built = std::panic::catch_unwind(build);
        UNFINISHED.with_borrow_mut(Vec::pop);
        let tables = built.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).leak();
        TABLES.write().unwrap_or_else(PoisonError::into_inner).entry(id).or_insert(tables)
    }

    pub fn params(&self) -> &Params {
        self.head.fields()
    }

    pub fn check(&self) -> Result<()> {
        Error::all(self.flaws.iter().cloned())
    }

    pub fn field<'a>(&self, owner: &'a dyn Any, row: usize) -> &'a dyn Storage {
        self.fields[row].read(owner)
    }

    pub fn field_mut<'a>(&self, owner: &'a mut dyn Any, row: usize) -> &'a mut dyn Storage {
        self.fields[row].write(owner)
    }

    /// The value of each row.
    pub fn values(&self, owner: &dyn Any) -> impl Iterator<Item = (usize, Value)> {
        self.fields.iter().map(move |field| field.read(owner).load()).enumerate()
    }

    /// Stores values that their rows have accepted.
    pub fn store(&self, owner: &mut dyn Any, values: Vec<(usize, Value)>) -> Result<()> {
        values.into_iter().try_for_each(|(row, value)| {
            self.field_mut(owner, row)
                .store(value)
                .map_err(|error| error.within(self.params()[row].name()))
        })
    }

    /// Stores the fields of an accepted struct or variant.
    pub(super) fn fill(&self, owner: &mut dyn Any, value: Value) -> Result<()> {
        match value {
            Value::Table(fields) => {
                let rows = fields
                    .into_iter()
                    .filter_map(|(name, it)| Some((self.params().position(&name)?, it)));
                self.store(owner, rows.collect())
            }
            Value::String(_) => Ok(()),
            _ => Err(mismatch()),
        }
    }
}
