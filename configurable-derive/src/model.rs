//! The parsed attributes: `attributes` fills these types, `check` validates them, `expand` reads
//! them.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{DeriveInput, Expr, Ident, LitInt, LitStr, Path, Type};

pub struct Container<'a> {
    pub input: &'a DeriveInput,
    pub doc: String,
    pub keys: Keys,
    pub core: Option<Path>,
    pub init: Option<Expr>,
    pub exit: Option<Expr>,
    pub with: Option<Type>,
    pub default: Option<Expr>,
    pub block: Option<Block>,
    /// Empty for an enum, whose fields are in `variants`.
    pub fields: Vec<Field<'a>>,
    pub variants: Vec<Variant<'a>>,
}

/// What the type is made into.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Struct,
    Enum,
    Transparent,
    Converted,
}

pub struct Block {
    pub attribute: TokenStream,
    pub name: Option<LitStr>,
    pub category: Option<LitStr>,
    pub version: Option<LitInt>,
    pub migrate: Option<Expr>,
    pub aa: Option<LitInt>,
    pub bb: Option<LitInt>,
    pub roles: Vec<Path>,
    pub outputs: Option<Path>,
    pub passes: Vec<LitStr>,
}

pub struct Field<'a> {
    pub member: syn::Member,
    pub ty: &'a Type,
    pub options: Options,
}

pub struct Variant<'a> {
    pub ident: &'a Ident,
    /// Whether the standard `Default` derive would choose it.
    pub is_default: bool,
    pub options: Options,
    pub fields: Vec<Field<'a>>,
}

/// What `#[param]` and the doc comment said of a field or a variant.
pub struct Options {
    /// The name from the identifier, unless it was renamed.
    pub name: LitStr,
    pub doc: String,
    pub keys: Keys,
    pub aliases: Vec<LitStr>,
    pub default: Option<Expr>,
    /// Under the names of their options: `min`, `soft_min`, `soft_max` and `max`.
    pub bounds: Vec<(String, Expr)>,
    /// Likewise `unit`, `create`, `label` and `group`.
    pub texts: Vec<(String, LitStr)>,
    pub condition: Option<Expr>,
    pub check: Option<Expr>,
    pub with: Option<Type>,
    pub metadata: Vec<(LitStr, Expr)>,
}

/// The key of every option that was given.
#[derive(Default)]
pub struct Keys(pub Vec<Ident>);

impl Keys {
    pub fn get(&self, name: &str) -> Option<&Ident> {
        self.0.iter().find(|key| *key == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }
}

impl<'a> Container<'a> {
    pub fn form(&self) -> Form {
        match self.input.data {
            _ if self.keys.has("with") => Form::Converted,
            syn::Data::Enum(_) => Form::Enum,
            _ if self.keys.has("transparent") => Form::Transparent,
            _ => Form::Struct,
        }
    }

    /// Its own, or those of all its variants.
    pub fn all_fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.fields.iter().chain(self.variants.iter().flat_map(|variant| &variant.fields))
    }
}

impl Options {
    pub fn has(&self, name: &str) -> bool {
        self.keys.has(name)
    }

    pub fn bound(&self, name: &str) -> Option<&Expr> {
        self.bounds.iter().find(|(key, _)| key == name).map(|(_, bound)| bound)
    }

    /// Whether it has a name of its own in the table.
    pub fn is_named(&self) -> bool {
        !self.has("skip") && !self.has("flatten")
    }

    pub fn names(&self) -> impl Iterator<Item = &LitStr> {
        std::iter::once(&self.name).chain(&self.aliases)
    }
}

impl Field<'_> {
    /// Whether it is in a tuple, and has not been given a name either.
    pub fn is_unnamed(&self) -> bool {
        matches!(self.member, syn::Member::Unnamed(_))
            && self.options.is_named()
            && !self.options.has("rename")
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
