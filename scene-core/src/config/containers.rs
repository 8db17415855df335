//! Options, lists, fixed arrays and maps, of any field type.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;

use super::configurable::Init;
use super::field::{Field, Storage, mismatch};
use super::hooks::{exit_each, init_each};
use super::kind::Kind;
use super::param::Param;
use super::parts::Key;
use super::value::Value;
use crate::error::Result;

impl<F: Field> Field for Option<F> {
    const HAS_HOOKS: bool = F::HAS_HOOKS;

    fn initial() -> Self {
        None
    }

    fn describe(param: Param) -> Param {
        optional(F::describe(param))
    }

    fn from_value(value: Value) -> Result<Self> {
        if value.is_none() { Ok(None) } else { F::from_value(value).map(Some) }
    }

    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::None, F::to_value)
    }

    fn field_part(&self, key: &Key) -> Option<&dyn Storage> {
        self.as_ref()?.field_part(key)
    }

    fn field_part_mut(&mut self, key: &Key) -> Option<&mut dyn Storage> {
        self.as_mut()?.field_part_mut(key)
    }

    fn add_element(&mut self, key: Option<&str>, element: &Value) -> Option<Result<()>> {
        self.as_mut()?.add_element(key, element)
    }

    fn init_parts(&mut self, init: &mut Init) -> Result<()> {
        self.as_mut().map_or(Ok(()), |it| it.init_parts(init))
    }

    fn exit_parts(&mut self) {
        self.iter_mut().for_each(F::exit_parts);
    }
}

fn optional(param: Param) -> Param {
    let nested = param
        .is_optional
        .then(|| "an `Option` of an `Option` cannot be written: use an enum".into());
    Param { is_optional: true, default: Value::None, flaw: param.flaw.or(nested), ..param }
}

fn list(param: Param, describe: fn(Param) -> Param, length: Option<usize>) -> Param {
    let list = param.containing(describe, |element| Kind::List(element, length));
    let element = list.element().map(|element| element.default.clone()).unwrap_or_default();
    list.starting_as(Value::List(vec![element; length.unwrap_or(0)]))
}

fn elements<F: Field>(value: Value) -> Result<Vec<F>> {
    let Value::List(values) = value else { return Err(mismatch()) };
    let mut elements = Vec::with_capacity(values.len());
    for value in values {
        let at = Key::Index(elements.len());
        elements.push(F::from_value(value).map_err(|error| error.within(&at.to_string()))?);
    }
    Ok(elements)
}

/// What `Vec` and arrays have in common.
macro_rules! as_slice {
    () => {
        const HAS_HOOKS: bool = F::HAS_HOOKS;

        fn to_value(&self) -> Value {
            let mut values = Vec::with_capacity(self.len());
            for element in self {
                values.push(element.to_value());
            }
            Value::List(values)
        }

        fn field_part(&self, key: &Key) -> Option<&dyn Storage> {
            if let Key::Index(index) = *key { Some(self.get(index)?) } else { None }
        }

        fn field_part_mut(&mut self, key: &Key) -> Option<&mut dyn Storage> {
            if let Key::Index(index) = *key { Some(self.get_mut(index)?) } else { None }
        }

        fn init_parts(&mut self, init: &mut Init) -> Result<()> {
            if F::HAS_HOOKS { init_each(indexed(self), init) } else { Ok(()) }
        }

        fn exit_parts(&mut self) {
            if F::HAS_HOOKS {
                exit_each(indexed(self));
            }
        }
    };
}

fn indexed<F: Field>(elements: &mut [F]) -> Vec<(Key<'_>, &mut dyn Storage)> {
    elements
        .iter_mut()
        .enumerate()
        .map(|(at, it)| (Key::Index(at), it as &mut dyn Storage))
        .collect()
}

impl<F: Field> Field for Vec<F> {
    as_slice!();

    fn initial() -> Self {
        Self::new()
    }

    fn describe(param: Param) -> Param {
        list(param, F::describe, None)
    }

    fn from_value(value: Value) -> Result<Self> {
        elements(value)
    }

    fn add_element(&mut self, _: Option<&str>, element: &Value) -> Option<Result<()>> {
        Some(F::from_value(element.clone()).map(|element| self.push(element)))
    }
}

impl<F: Field, const N: usize> Field for [F; N] {
    as_slice!();

    fn initial() -> Self {
        std::array::from_fn(|_| F::initial())
    }

    fn describe(param: Param) -> Param {
        list(param, F::describe, Some(N))
    }

    fn from_value(value: Value) -> Result<Self> {
        elements(value)?.try_into().map_err(|_| mismatch())
    }
}

/// In the order of their keys, whatever the map's own.
fn keyed<'a, F: Field>(
    entries: impl Iterator<Item = (&'a String, &'a mut F)>,
) -> Vec<(Key<'a>, &'a mut dyn Storage)> {
    let sorted = BTreeMap::from_iter(entries).into_iter();
    sorted.map(|(key, it)| (Key::Entry(key.into()), it as &mut dyn Storage)).collect()
}

macro_rules! maps {
    ($($Map:ty $(where $Hasher:ident)?;)*) => {$(
        impl<F: Field $(, $Hasher: BuildHasher + Default + 'static)?> Field for $Map {
            const HAS_HOOKS: bool = F::HAS_HOOKS;

            fn initial() -> Self {
                Self::default()
            }

            fn describe(param: Param) -> Param {
                param.containing(F::describe, Kind::Map).starting_as(Value::table([]))
            }

            fn from_value(value: Value) -> Result<Self> {
                let Value::Table(entries) = value else { return Err(mismatch()) };
                let entry = |(key, value): (String, Value)| match F::from_value(value) {
                    Ok(element) => Ok((key, element)),
                    Err(error) => Err(error.within(&Key::Entry(key.into()).to_string())),
                };
                entries.into_iter().map(entry).collect()
            }

            fn to_value(&self) -> Value {
                Value::Table(self.iter().map(|(key, it)| (key.clone(), it.to_value())).collect())
            }

            fn field_part(&self, key: &Key) -> Option<&dyn Storage> {
                if let Key::Entry(key) = key { Some(self.get(&**key)?) } else { None }
            }

            fn field_part_mut(&mut self, key: &Key) -> Option<&mut dyn Storage> {
                if let Key::Entry(key) = key { Some(self.get_mut(&**key)?) } else { None }
            }

            fn add_element(&mut self, key: Option<&str>, element: &Value) -> Option<Result<()>> {
                let key = key?.to_owned();
                Some(F::from_value(element.clone()).map(|element| _ = self.insert(key, element)))
            }

            fn init_parts(&mut self, init: &mut Init) -> Result<()> {
                if F::HAS_HOOKS { init_each(keyed(self.iter_mut()), init) } else { Ok(()) }
            }

            fn exit_parts(&mut self) {
                if F::HAS_HOOKS {
                    exit_each(keyed(self.iter_mut()));
                }
            }
        }
    )*};
}

maps! {
    BTreeMap<String, F>;
    HashMap<String, F, S> where S;
}
