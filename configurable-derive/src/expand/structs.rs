//! A struct with a table of its own, which may be a block type too.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse_quote;
use syn::spanned::Spanned;

use super::{header, header_with, rows};
use crate::model::{Block, Container, Field};

pub fn expand(container: &Container) -> TokenStream {
    let block = container.block.as_ref().map(|block| registrable(container, block));
    let serde = container.keys.get("serde").map(|key| {
        let impls = serde(container);
        quote_spanned!(key.span()=> __core::__with_serde! { #impls })
    });
    [configurable(container)].into_iter().chain(block).chain(serde).collect()
}

fn configurable(container: &Container) -> TokenStream {
    let (header, doc) = (header(container, quote!(__core::Configurable)), &container.doc);
    let defaults = rows::with_defaults(quote!(Self), &container.fields);
    let rows = rows::regist(
        &container.fields,
        |Field { member, .. }, borrow| quote!(#borrow owner.#member),
    );
    let is_plain =
        |it: &&Field| it.options.is_named() && !it.options.has("with") && !it.options.has("check");
    let fast_paths = container.fields.iter().filter(is_plain).map(fast_path);
    let init = container.init.iter().map(|hook| {
        quote_spanned!(hook.span()=> { let hook: fn(&mut Self, &mut __core::Init) -> __core::Result<()> = #hook; hook })
    });
    let exit = container
        .exit
        .iter()
        .map(|hook| quote_spanned!(hook.span()=> { let hook: fn(&mut Self) = #hook; hook }));
    quote! {
        #header {
            fn with_defaults() -> Self {
                #defaults
            }

            #[allow(unused_variables, clippy::unnecessary_cast)]
            fn regist(__table: &mut __core::Table<Self>) {
                #rows
            }

            fn doc() -> &'static str {
                #doc
            }

            #(fn on_init(&mut self, init: &mut __core::Init) -> __core::Result<()> { (#init)(self, init) })*

            #(fn on_exit(&mut self) { (#exit)(self) })*

            #[inline]
            #[allow(clippy::unnecessary_cast)]
            fn __set_number(&mut self, __name: &str, __value: &__core::Value) -> bool {
                match __name {
                    #(#fast_paths)*
                    _ => false,
                }
            }
        }
    }
}

/// One arm of `__set_number`, which stores a number that is in range without the table.
fn fast_path(field: &Field) -> TokenStream {
    let (member, name) = (&field.member, &field.options.name);
    let min = field.options.bound("min").map_or(quote!(f64::MIN), rows::bound);
    let max = field.options.bound("max").map_or(quote!(f64::MAX), rows::bound);
    let set_number = rows::method(field, "set_number");
    quote!(#name => #set_number(&mut self.#member, __value, #min, #max),)
}

fn registrable(container: &Container, block: &Block) -> TokenStream {
    let thread_safe = quote!(::core::marker::Send + ::core::marker::Sync);
    let header = header_with(container, quote!(__core::Registrable), Some(thread_safe), None);
    let Block { name, aa, bb, passes, .. } = block;
    let outputs = block.outputs.iter().map(|it| quote_spanned!(it.span()=> .with_outputs::<#it>()));
    let (version, category, aa, bb) =
        (block.version.iter(), block.category.iter(), aa.iter(), bb.iter());
    let roles = block
        .roles
        .iter()
        .map(|role| quote_spanned!(role.span()=> .with_role::<dyn #role>(|block| block)));
    let migration = block.migrate.iter().map(|hook| {
        quote_spanned!(hook.span()=> { let hook: fn(&mut __core::Stored) -> __core::Result<()> = #hook; hook })
    });
    let ident = &container.input.ident;
    // `inventory` cannot list a generic type. Users add each form with `Registry::add`.
    let submission = container.input.generics.params.is_empty().then(|| {
        quote! {
            __core::__private::inventory::submit! {
                __core::__private::Registration { factory: <#ident as __core::Registrable>::factory }
            }
        }
    });
    quote! {
        #header {
            fn factory() -> __core::BlockFactory {
                __core::BlockFactory::builder::<Self>(#name)
                    #(#roles)* #(.with_version(#version))* #(.with_category(#category))* #(.with_id(#aa, #bb))*
                    #(.with_migration(#migration))* #(#outputs)* #(.with_pass(#passes))*
                    .build()
            }
        }
        #submission
    }
}

fn serde(container: &Container) -> TokenStream {
    let serde = quote!(__core::__private::serde_core);
    let read =
        header_with(container, quote!(#serde::Deserialize<'__de>), None, Some(parse_quote!('__de)));
    let write = header(container, quote!(#serde::Serialize));
    quote! {
        #read {
            fn deserialize<__D: #serde::Deserializer<'__de>>(from: __D) -> ::core::result::Result<Self, __D::Error> {
                __core::serde::deserialize(from)
            }
        }

        #write {
            fn serialize<__S: #serde::Serializer>(&self, to: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                __core::serde::serialize(self, to)
            }
        }
    }
}
