//! Reads the attributes into the model.

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Expr, ExprLit, Fields, Ident, Lit, LitStr, Token};

use crate::model::{Block, Container, Errors, Field, Keys, Options, Variant};
use crate::options::{OptionTable, each_option};

const INIT: (&str, &str) = ("init", "init = Self::prepare");
const EXIT: (&str, &str) = ("exit", "exit = Self::finish");
const CRATE: (&str, &str) = ("crate", "crate = my_core");
const WITH: (&str, &str) = ("with", "with = Text");
const RENAME: (&str, &str) = ("rename", "rename = \"name\"");
const ALIAS: (&str, &str) = ("alias", "alias = \"name\"");
const LABEL: (&str, &str) = ("label", "label = \"Base colour\"");
const HIDDEN: (&str, &str) = ("hidden", "hidden");
const METADATA: (&str, &str) = ("metadata", "metadata(widget = \"dial\")");

const CONFIGURABLE: OptionTable = &[
    INIT,
    EXIT,
    CRATE,
    ("transparent", "transparent"),
    WITH,
    ("default", "default = Self::FIRST"),
    ("serde", "serde"),
];
const BLOCK: OptionTable = &[
    ("name", "name = \"my_shader\""),
    ("role", "role = Shader<Color>"),
    ("outputs", "outputs = MyOutputs"),
    ("pass", "pass = \"flakes\""),
    ("version", "version = 1"),
    ("migrate", "migrate = Self::migrate"),
    ("category", "category = \"filter\""),
    ("aa", "aa = 0x1f2e3d4c"),
    ("bb", "bb = 0x5b6a7988"),
    INIT,
    EXIT,
    CRATE,
];
const FIELD: OptionTable = &[
    ("default", "default = 0.5"),
    ("min", "min = 0.0"),
    ("max", "max = 1.0"),
    ("soft_min", "soft_min = 0.0"),
    ("soft_max", "soft_max = 1.0"),
    ("check", "check = is_even"),
    WITH,
    RENAME,
    ALIAS,
    ("unit", "unit = \"m\""),
    LABEL,
    ("group", "group = \"Coat\""),
    HIDDEN,
    ("condition", "condition = coat > 0"),
    METADATA,
    ("create", "create = \"transform\""),
    ("uniform", "uniform"),
    ("holds", "holds"),
    ("flatten", "flatten"),
    ("skip", "skip"),
];
const VARIANT: OptionTable = &[RENAME, ALIAS, LABEL, HIDDEN, METADATA];

pub fn read<'a>(input: &'a DeriveInput, errors: &mut Errors) -> Container<'a> {
    let mut container = Container {
        input,
        doc: doc(&input.attrs),
        keys: Keys::default(),
        core: None,
        init: None,
        exit: None,
        with: None,
        default: None,
        block: None,
        fields: Vec::new(),
        variants: Vec::new(),
    };
    match &input.data {
        Data::Struct(data) => container.fields = fields(&data.fields, errors),
        Data::Enum(data) => {
            container.variants = data.variants.iter().map(|it| variant(it, errors)).collect()
        }
        Data::Union(data) => {
            errors.at(data.union_token, "a union cannot be configured: use a struct")
        }
    }
    let mut keys = Keys::default();
    for attribute in &input.attrs {
        if attribute.path().is_ident("param") {
            errors.at(
                attribute,
                "`#[param]` goes on a field; the type takes `#[block]` or `#[configurable]`",
            );
        } else if attribute.path().is_ident("configurable") {
            each_option(attribute, CONFIGURABLE, &mut keys, errors, |key, value| {
                container.read_option(key, value)
            });
        } else if attribute.path().is_ident("block") {
            let mut block = container.block.take().unwrap_or_else(|| Block::new(attribute));
            each_option(attribute, BLOCK, &mut keys, errors, |key, value| {
                block.read_option(key, value).and_then(|()| container.read_option(key, value))
            });
            container.block = Some(block);
        }
    }
    if let Some(block) =
        container.block.as_ref().filter(|block| block.name.is_none() && errors.is_empty())
    {
        let example = snake_case(&input.ident);
        errors.at(&block.attribute, format!("a block needs a name: add `name = \"{example}\"`"));
    }
    Container { keys, ..container }
}

fn variant<'a>(variant: &'a syn::Variant, errors: &mut Errors) -> Variant<'a> {
    let name = LitStr::new(&snake_case(&variant.ident), variant.ident.span());
    Variant {
        ident: &variant.ident,
        is_default: variant.attrs.iter().any(|attribute| attribute.path().is_ident("default")),
        options: options(name, &variant.attrs, VARIANT, errors),
        fields: fields(&variant.fields, errors),
    }
}

fn fields<'a>(fields: &'a Fields, errors: &mut Errors) -> Vec<Field<'a>> {
    let field = |(field, member): (&'a syn::Field, _)| {
        let name = match &field.ident {
            Some(ident) => LitStr::new(&ident.unraw().to_string(), ident.span()),
            None => LitStr::new("value", field.ty.span()),
        };
        Field { member, ty: &field.ty, options: options(name, &field.attrs, FIELD, errors) }
    };
    fields.iter().zip(fields.members()).map(field).collect()
}

fn options(
    name: LitStr,
    attributes: &[Attribute],
    known: OptionTable,
    errors: &mut Errors,
) -> Options {
    let mut options = Options {
        name,
        doc: doc(attributes),
        keys: Keys::default(),
        aliases: Vec::new(),
        default: None,
        bounds: Vec::new(),
        texts: Vec::new(),
        condition: None,
        check: None,
        with: None,
        metadata: Vec::new(),
    };
    let mut keys = Keys::default();
    for attribute in attributes {
        if attribute.path().is_ident("param") {
            each_option(attribute, known, &mut keys, errors, |key, value| {
                options.read_option(key, value)
            });
        } else if attribute.path().is_ident("block") || attribute.path().is_ident("configurable") {
            errors.at(attribute, "this attribute goes on the type; a field takes `#[param]`");
        }
    }
    Options { keys, ..options }
}

impl Container<'_> {
    fn read_option(&mut self, key: &str, value: ParseStream) -> syn::Result<()> {
        match key {
            "init" => self.init = Some(unquoted(value)?),
            "exit" => self.exit = Some(unquoted(value)?),
            "with" => self.with = Some(unquoted(value)?),
            "default" => self.default = Some(value.parse()?),
            "crate" if value.peek(LitStr) => self.core = Some(value.parse::<LitStr>()?.parse()?),
            "crate" => self.core = Some(value.parse()?),
            _ => {}
        }
        Ok(())
    }
}

impl Block {
    fn new(attribute: &Attribute) -> Self {
        let attribute = attribute.to_token_stream();
        Self {
            attribute,
            name: None,
            category: None,
            version: None,
            migrate: None,
            aa: None,
            bb: None,
            roles: Vec::new(),
            outputs: None,
            passes: Vec::new(),
        }
    }

    fn read_option(&mut self, key: &str, value: ParseStream) -> syn::Result<()> {
        match key {
            "name" => self.name = Some(value.parse()?),
            "category" => self.category = Some(value.parse()?),
            "version" => self.version = Some(value.parse()?),
            "migrate" => self.migrate = Some(unquoted(value)?),
            "outputs" => self.outputs = Some(unquoted(value)?),
            "pass" => self.passes.push(value.parse()?),
            "aa" => self.aa = Some(value.parse()?),
            "bb" => self.bb = Some(value.parse()?),
            "role" => {
                value.parse::<Option<Token![dyn]>>()?;
                self.roles.push(unquoted(value)?);
            }
            _ => {}
        }
        Ok(())
    }
}

impl Options {
    fn read_option(&mut self, key: &str, value: ParseStream) -> syn::Result<()> {
        match key {
            "default" => self.default = Some(value.parse()?),
            "min" | "max" | "soft_min" | "soft_max" => {
                self.bounds.push((key.into(), unquoted(value)?))
            }
            "unit" | "create" | "label" | "group" => self.texts.push((key.into(), value.parse()?)),
            "rename" => self.name = value.parse()?,
            "alias" => self.aliases.push(value.parse()?),
            "condition" => self.condition = Some(unquoted(value)?),
            "check" => self.check = Some(unquoted(value)?),
            "with" => self.with = Some(unquoted(value)?),
            "metadata" => {
                let entries;
                syn::parenthesized!(entries in value);
                // Parsed from a copy, since syn reports tokens left in a group as a second error.
                let entries: proc_macro2::TokenStream = entries.parse()?;
                let parse = |all: ParseStream| all.parse_terminated(metadata_entry, Token![,]);
                self.metadata.extend(syn::parse::Parser::parse2(parse, entries)?);
            }
            _ => {}
        }
        Ok(())
    }
}

fn metadata_entry(input: ParseStream) -> syn::Result<(LitStr, Expr)> {
    let key = match input.parse::<Option<LitStr>>()? {
        Some(quoted) => quoted,
        None => {
            Ident::parse_any(input).map(|key| LitStr::new(&key.unraw().to_string(), key.span()))?
        }
    };
    input
        .parse::<Token![=]>()
        .map_err(|_| syn::Error::new(key.span(), "expected `=` and a value after this"))?;
    Ok((key, input.parse()?))
}

fn unquoted<T: Parse>(value: ParseStream) -> syn::Result<T> {
    if value.peek(LitStr) { Err(value.error("expected no quotes")) } else { value.parse() }
}

/// The doc comment, with the lines of each paragraph joined.
fn doc(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter(|attribute| attribute.path().is_ident("doc")).filter_map(
        |attribute| match &attribute.meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
            _ => None,
        },
    );
    let lines: Vec<String> = lines.collect();
    let paragraphs = lines.split(String::is_empty).filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| lines.join(" ")).collect::<Vec<_>>().join("\n\n")
}

/// `CatmullRom` gives `catmull_rom`, and `UVSet` gives `uv_set`.
fn snake_case(ident: &Ident) -> String {
    let letters: Vec<char> = ident.unraw().to_string().chars().collect();
    let mut name = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let starts_word = || {
            !letters[index - 1].is_uppercase()
                || letters.get(index + 1).is_some_and(|next| next.is_lowercase())
        };
        if index > 0 && letter.is_uppercase() && !name.ends_with('_') && starts_word() {
            name.push('_');
        }
        name.extend(letter.to_lowercase());
    }
    name
}
