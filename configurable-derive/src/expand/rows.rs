//! What is written for each field, whether of a struct or of a variant.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident};

use crate::condition;
use crate::model::{Field, Options};

/// The struct or variant at `path`, with each field at its default.
pub fn with_defaults(path: TokenStream, fields: &[Field]) -> TokenStream {
    let (members, initials) =
        (fields.iter().map(|field| &field.member), fields.iter().map(initial));
    quote!(#path { #(#members: #initials),* })
}

pub fn initial(field: &Field) -> TokenStream {
    let (ty, options) = (field.ty, &field.options);
    match &options.default {
        Some(default) if options.has("skip") => default.to_token_stream(),
        Some(default) => {
            // rustc reports a mismatch at the type's span, so move that span to the default.
            let ty = located_at(ty.to_token_stream(), default.span());
            quote_spanned!(default.span()=> <#ty as __core::__private::DefaultFrom<_>>::default_from(#default))
        }
        None if options.has("skip") => {
            quote_spanned!(ty.span()=> <#ty as ::core::default::Default>::default())
        }
        None if options.has("with") => {
            quote_spanned!(ty.span()=> <#ty as __core::__private::Initial>::initial())
        }
        None => method(field, "initial").into_iter().chain(quote!(())).collect(),
    }
}

fn located_at(tokens: TokenStream, span: Span) -> TokenStream {
    let moved = tokens.into_iter().map(|mut token| {
        token.set_span(token.span().located_at(span));
        token
    });
    moved.collect()
}

/// A function of the field's `Field` impl, or of its conversion.
///
/// They are all written alike, so that the compiler reports an unsupported type once.
pub fn method(field: &Field, name: &str) -> TokenStream {
    let (ty, name) = (field.ty, Ident::new(name, field.ty.span()));
    match &field.options.with {
        Some(with) => quote_spanned!(with.span()=> __core::convert::#name::<#with, #ty>),
        None => quote_spanned!(ty.span()=> <#ty as __core::Field>::#name),
    }
}

/// Adds the fields to `__table`. `reach` gives the field of `owner`, through `&` or `&mut`.
pub fn regist(fields: &[Field], reach: impl Fn(&Field, TokenStream) -> TokenStream) -> TokenStream {
    let row = |field: &Field| {
        let (ty, options) = (field.ty, &field.options);
        let (read, write) = (reach(field, quote!(&)), reach(field, quote!(&mut)));
        let table = Ident::new("__table", Span::call_site());
        let name = if options.has("flatten") { quote!("") } else { options.name.to_token_stream() };
        let param = field_param(name, field, fields);
        let arguments = quote!(#param, |owner| #read, |owner| #write);
        match &options.with {
            _ if options.has("flatten") => {
                quote_spanned!(ty.span()=> #table.add_struct::<#ty>(#arguments);)
            }
            Some(with) => quote_spanned!(with.span()=> #table.add_with::<#with, #ty>(#arguments);),
            None => {
                let register =
                    method(field, if field.is_unnamed() { "register_unnamed" } else { "register" });
                quote!(#register(#table, #arguments);)
            }
        }
    };
    fields.iter().filter(|field| !field.options.has("skip")).map(row).collect()
}

pub fn field_param(name: TokenStream, field: &Field, siblings: &[Field]) -> TokenStream {
    let (ty, options, param) = (field.ty, &field.options, param(name, &field.options));
    let condition = options.condition.iter().flat_map(|it| condition::expand(it, field, siblings));
    let read = method(field, "from_value");
    // In a closure, so that a check of a `String` may take a `&str`.
    let check = options.check.iter().map(|check| {
        quote_spanned!(check.span()=> { #[allow(clippy::redundant_closure_call)] |value: &#ty| __core::__private::Verdict::into_result((#check)(value)) })
    });
    quote!(#param #(.with_condition(#condition))* #(.with_check_of(#read, #check))*)
}

pub fn param(name: TokenStream, options: &Options) -> TokenStream {
    let builder = |key: &str| format_ident!("with_{key}");
    let (aliases, doc) =
        (&options.aliases, Some(&options.doc).filter(|doc| !doc.is_empty()).into_iter());
    let bounds = options.bounds.iter().map(|(key, number)| (builder(key), bound(number)));
    let texts = options.texts.iter().map(|(key, text)| (builder(key), text.to_token_stream()));
    let flags = ["holds", "uniform", "hidden"].into_iter().filter(|key| options.has(key));
    let calls = bounds.chain(texts).chain(flags.map(|key| (builder(key), TokenStream::new())));
    let calls = calls.map(|(builder, argument)| quote!(.#builder(#argument)));
    let metadata = options.metadata.iter().map(|(key, value)| quote!(.with_metadata(#key, #value)));
    quote!(__core::Param::new(#name) #(.with_doc(#doc))* #(.with_alias(#aliases))* #(#calls)* #(#metadata)*)
}

pub fn bound(number: &Expr) -> TokenStream {
    quote!((#number) as f64)
}
