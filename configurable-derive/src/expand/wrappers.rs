//! Types that are written as another is: a transparent struct, and one with a conversion.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::{header, rows};
use crate::model::{Container, Field};

pub fn transparent(container: &Container) -> TokenStream {
    let (inner, skipped): (Vec<_>, Vec<_>) =
        container.fields.iter().partition(|it| !it.options.has("skip"));
    let (inner @ Field { member, ty, .. }, doc) = (inner[0], &container.doc);
    let (others, initials) =
        (skipped.iter().map(|it| &it.member), skipped.iter().map(|it| rows::initial(it)));
    let others = quote!(#(#others: #initials,)*);
    let own = rows::field_param(quote!(""), inner, &container.fields);
    let [describe, from_value, to_value] =
        ["describe", "from_value", "to_value"].map(|name| rows::method(inner, name));
    let parts = inner.options.with.is_none().then(|| parts(inner));
    let (field, defaults) = (
        header(container, quote!(__core::Field)),
        rows::with_defaults(quote!(Self), &container.fields),
    );
    // Lets `default = 1.0` stand for `Wrapper(1.0)`. With generics, it could overlap the blanket
    // impl of `DefaultFrom<T> for T`.
    let default_from = container.input.generics.params.is_empty().then(|| {
        let header = header(container, quote!(__core::__private::DefaultFrom<#ty>));
        quote!(#header { fn default_from(written: #ty) -> Self { Self { #member: written, #others } } })
    });
    quote! {
        #field {
            fn initial() -> Self {
                #defaults
            }

            #[allow(clippy::unnecessary_cast)]
            fn describe(param: __core::Param) -> __core::Param {
                let own = __core::Param::new("").with_doc(#doc).within(#own);
                #describe(param.within(own)).starting_as(__core::Field::to_value(&<Self as __core::Field>::initial()))
            }

            fn from_value(value: __core::Value) -> __core::Result<Self> {
                ::core::result::Result::Ok(Self { #member: #from_value(value)?, #others })
            }

            fn to_value(&self) -> __core::Value {
                #to_value(&self.#member)
            }

            #parts
        }

        #default_from
    }
}

/// Forwards part access and hooks to the one field.
fn parts(inner: &Field) -> TokenStream {
    let (member, storage) = (&inner.member, quote!(dyn __core::__private::Storage));
    let [has_hooks, part, part_mut, add, init, exit] =
        ["HAS_HOOKS", "field_part", "field_part_mut", "add_element", "init_parts", "exit_parts"]
            .map(|name| rows::method(inner, name));
    quote! {
        const HAS_HOOKS: bool = #has_hooks;

        fn field_part(&self, key: &__core::Key) -> ::core::option::Option<&#storage> {
            #part(&self.#member, key)
        }

        fn field_part_mut(&mut self, key: &__core::Key) -> ::core::option::Option<&mut #storage> {
            #part_mut(&mut self.#member, key)
        }

        fn add_element(
            &mut self,
            key: ::core::option::Option<&str>,
            element: &__core::Value,
        ) -> ::core::option::Option<__core::Result<()>> {
            #add(&mut self.#member, key, element)
        }

        fn init_parts(&mut self, init: &mut __core::Init) -> __core::Result<()> {
            #init(&mut self.#member, init)
        }

        fn exit_parts(&mut self) {
            #exit(&mut self.#member)
        }
    }
}

pub fn converted(container: &Container) -> TokenStream {
    let (field, doc, with) =
        (header(container, quote!(__core::Field)), &container.doc, &container.with);
    let initial = match &container.default {
        Some(default) => quote!(#default),
        None => {
            quote_spanned!(container.input.ident.span()=> <Self as __core::__private::Initial>::initial())
        }
    };
    let [describe, from_value, to_value] = ["describe", "from_value", "to_value"].map(|name| {
        let name = syn::Ident::new(name, with.span());
        quote_spanned!(with.span()=> __core::convert::#name::<#with, Self>)
    });
    quote! {
        #field {
            fn initial() -> Self {
                #initial
            }

            fn describe(param: __core::Param) -> __core::Param {
                #describe(param.within(__core::Param::new("").with_doc(#doc)))
                    .starting_as(__core::Field::to_value(&<Self as __core::Field>::initial()))
            }

            fn from_value(value: __core::Value) -> __core::Result<Self> {
                #from_value(value)
            }

            fn to_value(&self) -> __core::Value {
                #to_value(self)
            }
        }
    }
}
