//! What the attributes said, apart from how they are read and what is made of them.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{DeriveInput, Expr, Ident, LitInt, LitStr, Path, Type};

pub struct Container<'a> {
    pub input: &'a DeriveInput,
    pub doc: String,
    pub core: Option<Path>,
    pub init: Option<Expr>,
    pub exit: Option<Expr>,
    pub block: Option<Block>,
    pub members: Vec<Member<'a>>,
}

pub struct Block {
    pub attribute: TokenStream,
    pub name: Option<LitStr>,
    pub category: Option<LitStr>,
    pub version: Option<LitInt>,
    pub aa: Option<LitInt>,
    pub bb: Option<LitInt>,
    pub roles: Vec<Path>,
}

/// A field, or a variant, which has no type.
pub struct Member<'a> {
    pub ident: &'a Ident,
    pub ty: Option<&'a Type>,
    /// The name from the identifier, unless it was renamed.
    pub name: LitStr,
    pub doc: String,
    /// The key of every option that was given.
    pub keys: Vec<Ident>,
    pub aliases: Vec<LitStr>,
    pub default: Option<Expr>,
    pub min: Option<Expr>,
    pub max: Option<Expr>,
    pub unit: Option<LitStr>,
    pub create: Option<LitStr>,
}

impl Member<'_> {
    pub fn key(&self, name: &str) -> Option<&Ident> {
        self.keys.iter().find(|key| *key == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.key(name).is_some()
    }

    /// Whether it has a name of its own in the table.
    pub fn is_named(&self) -> bool {
        !self.has("skip") && !self.has("flatten")
    }
}

/// Every mistake so far, so that one build shows them all.
#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn at(&mut self, tokens: impl ToTokens, message: impl std::fmt::Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    pub fn take<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_tokens(self) -> Option<TokenStream> {
        (!self.is_empty()).then(|| self.0.iter().map(syn::Error::to_compile_error).collect())
    }
}
