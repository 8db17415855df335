//! Describes a type of the Rust plugin ABI for `scene-core`'s fingerprint.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, Fields, ReturnType, Type, parse_quote};

pub fn derive(mut input: DeriveInput) -> syn::Result<TokenStream> {
    let repr = input.attrs.iter().find(|attribute| attribute.path().is_ident("repr"));
    let unfixed = || syn::Error::new_spanned(&input.ident, "a type that crosses needs a `repr`");
    let repr = repr.ok_or_else(unfixed)?.meta.require_list()?.tokens.clone();
    let repr: Vec<_> = repr.into_iter().map(|token| token.to_string()).collect();
    let parts: TokenStream = match &input.data {
        Data::Struct(data) => {
            let members = data.fields.members();
            let fields = fields(&data.fields);
            quote!(#fields #(fingerprint.number(::core::mem::offset_of!(Self, #members));)*)
        }
        // With a `repr`, the order of a variant's fields decides their offsets.
        Data::Enum(data) => (data.variants.iter())
            .map(|variant| {
                let (name, fields) = (variant.ident.to_string(), fields(&variant.fields));
                let tag = variant.discriminant.iter().map(|(_, tag)| tag);
                quote!(fingerprint.word(#name); #(fingerprint.number(#tag);)* #fields)
            })
            .collect(),
        Data::Union(_) => {
            return Err(syn::Error::new_spanned(&input.ident, "a union cannot cross"));
        }
    };
    for parameter in input.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(crate::layout::Layout));
    }
    let (ident, name) = (&input.ident, input.ident.to_string());
    let given = input.generics.type_params().map(|parameter| &parameter.ident);
    let (parameters, arguments, conditions) = input.generics.split_for_impl();
    Ok(quote! {
        impl #parameters crate::layout::Layout for #ident #arguments #conditions {
            fn describe(fingerprint: &mut crate::layout::Fingerprint) {
                #(#given::describe(fingerprint);)*
                if fingerprint.begin::<Self>(#name) {
                    #(fingerprint.word(#repr);)*
                    #parts
                }
            }
        }
    })
}

fn fields(fields: &Fields) -> TokenStream {
    let names = fields.members().map(|member| member.to_token_stream().to_string());
    let types = fields.iter().map(|field| describe(&field.ty));
    quote!(#(fingerprint.word(#names); #types)*)
}

/// No impl can cover all functions that take references, so a signature is taken apart here.
fn describe(ty: &Type) -> TokenStream {
    let Type::FnPtr(function) = ty else {
        return quote!(<#ty as crate::layout::Layout>::describe(fingerprint););
    };
    let inputs = function.inputs.iter().map(|input| describe(&input.ty));
    let output = match &function.output {
        ReturnType::Type(_, output) => Some(describe(output)),
        ReturnType::Default => None,
    };
    quote!(fingerprint.word("fn"); #(#inputs)* fingerprint.word("->"); #output)
}
