//! An enum, whose variants each have a table.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::{header, rows};
use crate::model::{Container, Field, Variant};

pub fn expand(container: &Container) -> TokenStream {
    let (variants, doc) = (&container.variants, &container.doc);
    let choice = header(container, quote!(__core::__private::choice::Choice));
    let field = header(container, quote!(__core::Field));
    let idents = variants.iter().map(|variant| variant.ident);
    let positions: Vec<_> = (0..variants.len()).collect();
    let tables = variants.iter().map(table);
    let defaults: Vec<_> = variants
        .iter()
        .map(|Variant { ident, fields, .. }| rows::with_defaults(quote!(Self::#ident), fields))
        .collect();
    let (last, others) = defaults.split_last().expect("an enum with no variant is refused");
    let initial = variants.iter().position(|variant| variant.is_default).unwrap_or(0);
    let hooks = container.all_fields().next().map(|_| {
        quote! {
            const HAS_HOOKS: bool = true;

            fn init_parts(&mut self, init: &mut __core::Init) -> __core::Result<()> {
                __core::__private::choice::init(self, init)
            }

            fn exit_parts(&mut self) {
                __core::__private::choice::exit(self)
            }
        }
    });
    quote! {
        #choice {
            #[allow(unused_variables, unreachable_patterns, clippy::unnecessary_cast)]
            fn regist(__variant: usize, __table: &mut __core::Table<Self>) -> ::core::option::Option<__core::Param> {
                ::core::option::Option::Some(match __variant {
                    #(#positions => { #tables })*
                    _ => return ::core::option::Option::None,
                })
            }

            fn with_defaults(__variant: usize) -> Self {
                match __variant {
                    #(#positions => #others,)*
                    _ => #last,
                }
            }

            fn variant(&self) -> usize {
                match self { #(Self::#idents { .. } => #positions),* }
            }
        }

        #field {
            fn initial() -> Self {
                __core::__private::choice::Choice::with_defaults(#initial)
            }

            fn describe(param: __core::Param) -> __core::Param {
                __core::__private::choice::describe::<Self>(param, #doc, #initial)
            }

            fn from_value(value: __core::Value) -> __core::Result<Self> {
                __core::__private::choice::from_value(value)
            }

            fn to_value(&self) -> __core::Value {
                __core::__private::choice::to_value(self)
            }

            #hooks
        }
    }
}

/// Adds the variant's fields to the table, and gives its own `Param`.
fn table(Variant { ident, options, fields, .. }: &Variant) -> TokenStream {
    let rows = rows::regist(fields, |Field { member, .. }, _| {
        quote!(match owner {
            Self::#ident { #member: __field, .. } => __field,
            _ => ::core::unreachable!("a variant's table is used only with that variant"),
        })
    });
    rows.into_iter().chain(rows::param(options.name.to_token_stream(), options)).collect()
}
