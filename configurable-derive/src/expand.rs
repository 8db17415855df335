//! Writes the impls.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, Expr, Generics, Ident, Type, parse_quote};

use crate::model::{Block, Container, Member};

pub fn container(container: &Container) -> TokenStream {
    let impls = if matches!(container.input.data, Data::Enum(_)) {
        choice(container)
    } else {
        let block = container.block.as_ref().map(|block| registrable(container, block));
        [configurable(container)].into_iter().chain(block).collect()
    };
    scoped(container, impls)
}

/// Impls that are never run, so that one mistake does not cause an error at every use of the type.
pub fn stand_in(container: &Container) -> TokenStream {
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
    header_with(container, implemented, None)
}

fn header_with(
    container: &Container,
    implemented: TokenStream,
    own_bounds: Option<TokenStream>,
) -> TokenStream {
    let ident = &container.input.ident;
    let mut generics = container.input.generics.clone();
    let mut bounds: Vec<syn::WherePredicate> = Vec::new();
    if !generics.params.is_empty() {
        bounds.push(parse_quote!(Self: 'static + #own_bounds));
    }
    for (member, ty) in
        fields(container).filter(|(_, ty)| mentions_parameter(ty.to_token_stream(), &generics))
    {
        if member.has("flatten") {
            bounds.push(parse_quote!(#ty: __core::Configurable));
        } else if !member.has("skip") {
            bounds.push(parse_quote!(#ty: __core::Field));
        } else if member.default.is_none() {
            bounds.push(parse_quote!(#ty: ::core::default::Default));
        }
    }
    generics.make_where_clause().predicates.extend(bounds);
    let (parameters, arguments, conditions) = generics.split_for_impl();
    quote!(#[automatically_derived] impl #parameters #implemented for #ident #arguments #conditions)
}

fn mentions_parameter(tokens: TokenStream, generics: &Generics) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => generics.type_params().any(|parameter| parameter.ident == ident),
        TokenTree::Group(group) => mentions_parameter(group.stream(), generics),
        _ => false,
    })
}

fn fields<'a>(container: &'a Container) -> impl Iterator<Item = (&'a Member<'a>, &'a Type)> {
    container.members.iter().filter_map(|member| Some((member, member.ty?)))
}

fn configurable(container: &Container) -> TokenStream {
    let header = header(container, quote!(__core::Configurable));
    let doc = &container.doc;
    let idents = fields(container).map(|(member, _)| member.ident);
    let initials = fields(container).map(|(member, ty)| initial(member, ty));
    let rows = fields(container)
        .filter(|(member, _)| !member.has("skip"))
        .map(|(member, ty)| row(member, ty));
    let short_cuts = fields(container)
        .filter(|(member, _)| member.is_named())
        .map(|(member, ty)| short_cut(member, ty));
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
                Self { #(#idents: #initials),* }
            }

            #[allow(unused_variables, clippy::unnecessary_cast)]
            fn regist(__table: &mut __core::Table<Self>) {
                #(#rows)*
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
                    #(#short_cuts)*
                    _ => false,
                }
            }
        }
    }
}

fn initial(member: &Member, ty: &Type) -> TokenStream {
    match &member.default {
        Some(default) if member.has("skip") => default.to_token_stream(),
        Some(default) => {
            // The compiler blames the type, so the type is made to stand where the default does.
            let ty = located_at(ty.to_token_stream(), default.span());
            quote_spanned!(default.span()=> <#ty as __core::__private::DefaultFrom<_>>::default_from(#default))
        }
        None if member.has("skip") => {
            quote_spanned!(ty.span()=> <#ty as ::core::default::Default>::default())
        }
        None => quote_spanned!(ty.span()=> <#ty as __core::Field>::initial()),
    }
}

fn located_at(tokens: TokenStream, span: proc_macro2::Span) -> TokenStream {
    let moved = tokens.into_iter().map(|mut token| {
        token.set_span(token.span().located_at(span));
        token
    });
    moved.collect()
}

fn row(member: &Member, ty: &Type) -> TokenStream {
    let Member { ident, name, doc, aliases, .. } = member;
    let table = Ident::new("__table", proc_macro2::Span::call_site());
    let accessors = quote!(|owner| &owner.#ident, |owner| &mut owner.#ident);
    if member.has("flatten") {
        return quote_spanned!(ty.span()=> #table.flatten::<#ty>(#accessors););
    }
    let (min, max) = (member.min.iter().map(bound), member.max.iter().map(bound));
    let (unit, create) = (member.unit.iter(), member.create.iter());
    let holds = member.has("holds").then(|| quote!(.with_holds()));
    let uniform = member.has("uniform").then(|| quote!(.with_uniform()));
    let param = quote! {
        __core::Param::new(#name).with_doc(#doc) #(.with_alias(#aliases))* #(.with_min(#min))* #(.with_max(#max))*
            #(.with_unit(#unit))* #(.with_create(#create))* #holds #uniform
    };
    quote_spanned!(ty.span()=> #table.add::<#ty>(#param, #accessors);)
}

fn bound(number: &Expr) -> TokenStream {
    quote!((#number) as f64)
}

/// A number that is in range goes straight into its field.
fn short_cut(member: &Member, ty: &Type) -> TokenStream {
    let Member { ident, name, .. } = member;
    let min = member.min.as_ref().map_or(quote!(f64::MIN), bound);
    let max = member.max.as_ref().map_or(quote!(f64::MAX), bound);
    let set_number = quote_spanned!(ty.span()=> <#ty as __core::Field>::set_number);
    quote!(#name => #set_number(&mut self.#ident, __value, #min, #max),)
}

fn registrable(container: &Container, block: &Block) -> TokenStream {
    let thread_safe = quote!(::core::marker::Send + ::core::marker::Sync);
    let header = header_with(container, quote!(__core::Registrable), Some(thread_safe));
    let Block { name, aa, bb, .. } = block;
    let (version, category, aa, bb) =
        (block.version.iter(), block.category.iter(), aa.iter(), bb.iter());
    let roles = block
        .roles
        .iter()
        .map(|role| quote_spanned!(role.span()=> .with_role::<dyn #role>(|block| block)));
    let ident = &container.input.ident;
    // The linker can only find a type that is complete. One form of a generic is added by hand.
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
                    .build()
            }
        }
        #submission
    }
}

fn choice(container: &Container) -> TokenStream {
    let single = header(container, quote!(__core::__private::Single));
    let field = header(container, quote!(__core::Field));
    let names: Vec<_> = container.members.iter().map(|member| &member.name).collect();
    let variants: Vec<_> = container.members.iter().map(|member| member.ident).collect();
    let first = default_variant(container).or(variants.first().copied());
    quote! {
        #single {
            fn kind() -> __core::Kind {
                __core::Kind::Choice(::std::vec![#(::std::string::String::from(#names)),*])
            }

            fn from_value(value: __core::Value) -> ::core::option::Option<Self> {
                match value.as_str()? {
                    #(#names => ::core::option::Option::Some(Self::#variants),)*
                    _ => ::core::option::Option::None,
                }
            }

            fn to_value(&self) -> __core::Value {
                __core::Value::from(match self { #(Self::#variants => #names),* })
            }
        }

        #field {
            fn initial() -> Self {
                Self::#first
            }

            __core::__register_as!(Self);
        }
    }
}

/// The variant that the standard `Default` derive would choose.
fn default_variant<'a>(container: &Container<'a>) -> Option<&'a Ident> {
    let Data::Enum(data) = &container.input.data else { return None };
    let is_default = |variant: &&syn::Variant| {
        variant.attrs.iter().any(|attribute| attribute.path().is_ident("default"))
    };
    data.variants.iter().find(is_default).map(|variant| &variant.ident)
}
