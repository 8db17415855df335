//! Writes the impls.

mod choice;
mod rows;
mod structs;
mod wrappers;

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Generics, parse_quote};

use crate::model::{Container, Form};

pub fn container(container: &Container) -> TokenStream {
    let impls = match container.form() {
        Form::Struct => structs::expand(container),
        Form::Enum => choice::expand(container),
        Form::Transparent => wrappers::transparent(container),
        Form::Converted => wrappers::converted(container),
    };
    scoped(container, impls)
}

/// A dummy impl, as serde_derive emits, so that one mistake does not cause an error at every use of
/// the type.
pub fn dummy_impl(container: &Container) -> TokenStream {
    if container.input.generics.lifetimes().next().is_some() {
        return TokenStream::new();
    }
    let header = header(container, quote!(__core::Configurable));
    scoped(
        container,
        quote! {
            #header {
                fn with_defaults() -> Self { ::core::unreachable!() }
                fn regist(_: &mut __core::Table<Self>) {}
            }
        },
    )
}

fn scoped(container: &Container, impls: TokenStream) -> TokenStream {
    let core = container.core.clone().unwrap_or_else(|| parse_quote!(::scene_core));
    quote! {
        const _: () = {
            use #core as __core;
            #impls
        };
    }
}

/// `impl<..> Trait for Type<..> where ..`, with what generic fields need.
fn header(container: &Container, implemented: TokenStream) -> TokenStream {
    header_with(container, implemented, None, None)
}

fn header_with(
    container: &Container,
    implemented: TokenStream,
    own_bounds: Option<TokenStream>,
    lifetime: Option<syn::GenericParam>,
) -> TokenStream {
    let (ident, own) = (&container.input.ident, &container.input.generics);
    let mut bounds: Vec<syn::WherePredicate> = Vec::new();
    if !own.params.is_empty() {
        bounds.push(parse_quote!(Self: 'static + #own_bounds));
    }
    let stored = container.all_fields().filter(|_| container.form() != Form::Converted);
    for field in stored.filter(|field| mentions_parameter(field.ty.to_token_stream(), own)) {
        let (ty, options) = (field.ty, &field.options);
        if options.has("flatten") {
            bounds.push(parse_quote!(#ty: __core::Configurable));
        } else if let Some(with) = &options.with {
            bounds.push(parse_quote!(#with: __core::convert::Conversion<#ty>));
        } else if !options.has("skip") {
            bounds.push(parse_quote!(#ty: __core::Field));
        }
        if (options.has("skip") || options.has("with")) && options.default.is_none() {
            bounds.push(parse_quote!(#ty: ::core::default::Default));
        }
    }
    let mut generics = own.clone();
    generics.make_where_clause().predicates.extend(bounds);
    lifetime.into_iter().for_each(|lifetime| generics.params.insert(0, lifetime));
    let ((parameters, _, conditions), (_, arguments, _)) =
        (generics.split_for_impl(), own.split_for_impl());
    quote!(#[automatically_derived] impl #parameters #implemented for #ident #arguments #conditions)
}

fn mentions_parameter(tokens: TokenStream, generics: &Generics) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => generics.type_params().any(|parameter| parameter.ident == ident),
        TokenTree::Group(group) => mentions_parameter(group.stream(), generics),
        _ => false,
    })
}
