//! The typed builder of a regist table, which `Configurable::regist` fills.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use super::configurable::Configurable;
use super::convert::{Conversion, Converted, describe};
use super::field::{Field, Storage};
use super::param::Param;
use super::rows::{Access, Rows, RowsBuilder};

/// The regist table of `T` in the making: its parameters, and the field behind each.
///
/// [`Configurable::regist`] fills it, once for the type.
pub struct Table<T> {
    pub(super) builder: RowsBuilder,
    owner: PhantomData<fn(&mut T)>,
}

struct Accessors<T, F> {
    read: fn(&T) -> &F,
    write: fn(&mut T) -> &mut F,
}

const OWN_TYPE: &str = "a table is used only with its own type";

impl<T: 'static, F: Storage> Access for Accessors<T, F> {
    fn read<'a>(&self, owner: &'a dyn Any) -> &'a dyn Storage {
        (self.read)(owner.downcast_ref().expect(OWN_TYPE))
    }

    fn write<'a>(&self, owner: &'a mut dyn Any) -> &'a mut dyn Storage {
        (self.write)(owner.downcast_mut().expect(OWN_TYPE))
    }
}

/// The same, for a field that is stored through a conversion.
struct Converting<T, F, C>(Accessors<T, F>, PhantomData<fn() -> C>);

impl<T: 'static, F: 'static, C: Conversion<F>> Access for Converting<T, F, C> {
    fn read<'a>(&self, owner: &'a dyn Any) -> &'a dyn Storage {
        let field = (self.0.read)(owner.downcast_ref().expect(OWN_TYPE));
        <Converted<F, C> as bytemuck::TransparentWrapper<F>>::wrap_ref(field)
    }

    fn write<'a>(&self, owner: &'a mut dyn Any) -> &'a mut dyn Storage {
        let field = (self.0.write)(owner.downcast_mut().expect(OWN_TYPE));
        <Converted<F, C> as bytemuck::TransparentWrapper<F>>::wrap_mut(field)
    }
}

impl<T: 'static> Table<T> {
    pub(super) fn new() -> Self {
        Self { builder: RowsBuilder::default(), owner: PhantomData }
    }

    /// Adds `param`, stored in the field that `read` and `write` reach.
    ///
    /// A field that is itself configurable adds its own parameters, as `name.inner`.
    pub fn add<F: Field>(&mut self, param: Param, read: fn(&T) -> &F, write: fn(&mut T) -> &mut F) {
        F::register(self, param, read, write);
    }

    /// As [`add`](Self::add), for a field of any type that the conversion `C` reads and writes.
    pub fn add_with<C: Conversion<F>, F: 'static>(
        &mut self,
        param: Param,
        read: fn(&T) -> &F,
        write: fn(&mut T) -> &mut F,
    ) {
        let access = Converting::<T, F, C>(Accessors { read, write }, PhantomData);
        self.builder.add_row(describe::<C, F>(param), false, Arc::new(access));
    }

    /// Adds the parameters of a configurable field as if they were `T`'s own.
    pub fn flatten<C: Configurable>(&mut self, read: fn(&T) -> &C, write: fn(&mut T) -> &mut C) {
        self.add_struct(Param::new(""), read, write);
    }

    /// Adds the fields of a struct, under the name of `outer` if it has one.
    #[doc(hidden)]
    pub fn add_struct<C: Configurable>(
        &mut self,
        outer: Param,
        read: fn(&T) -> &C,
        write: fn(&mut T) -> &mut C,
    ) {
        self.builder.add_struct(&outer, Rows::of::<C>(), Arc::new(Accessors { read, write }));
    }

    pub(super) fn add_row<F: Storage>(
        &mut self,
        param: Param,
        has_hooks: bool,
        read: fn(&T) -> &F,
        write: fn(&mut T) -> &mut F,
    ) {
        self.builder.add_row(param, has_hooks, Arc::new(Accessors { read, write }));
    }
}
