//! Reads the attributes into the model.

use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, Data, DeriveInput, Expr, ExprLit, Fields, Ident, Lit, LitStr, Meta, Token, Type,
};

use crate::model::{Block, Container, Errors, Member};

/// Each option with an example of it, for the messages.
type Options = &'static [(&'static str, &'static str)];

const CONFIGURABLE: Options = &[
    ("init", "init = Self::prepare"),
    ("exit", "exit = Self::finish"),
    ("crate", "crate = my_core"),
];
const BLOCK: Options = &[
    ("name", "name = \"my_shader\""),
    ("role", "role = Shader<Color>"),
    ("version", "version = 1"),
    ("category", "category = \"filter\""),
    ("aa", "aa = 0x1f2e3d4c"),
    ("bb", "bb = 0x5b6a7988"),
    CONFIGURABLE[0],
    CONFIGURABLE[1],
    CONFIGURABLE[2],
];
const FIELD: Options = &[
    ("default", "default = 0.5"),
    ("min", "min = 0.0"),
    ("max", "max = 1.0"),
    ("rename", "rename = \"name\""),
    ("alias", "alias = \"name\""),
    ("unit", "unit = \"m\""),
    ("create", "create = \"transform\""),
    ("uniform", "uniform"),
    ("holds", "holds"),
    ("flatten", "flatten"),
    ("skip", "skip"),
];
const VARIANT: Options = &[FIELD[3]];
const REPEATABLE: [&str; 2] = ["role", "alias"];

pub fn read<'a>(input: &'a DeriveInput, errors: &mut Errors) -> Container<'a> {
    let members = members(input, errors);
    let mut container = Container {
        input,
        doc: doc(&input.attrs),
        core: None,
        init: None,
        exit: None,
        block: None,
        members,
    };
    let mut keys = Vec::new();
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
    container
}

fn members<'a>(input: &'a DeriveInput, errors: &mut Errors) -> Vec<Member<'a>> {
    let mut members = Vec::new();
    match &input.data {
        Data::Struct(data) if matches!(data.fields, Fields::Unnamed(_)) => {
            errors.at(&data.fields, "parameters are set by name: give the fields names");
        }
        Data::Struct(data) => {
            let named = data.fields.iter().filter_map(|field| Some((field.ident.as_ref()?, field)));
            members.extend(
                named.map(|(ident, field)| member(ident, Some(&field.ty), &field.attrs, errors)),
            );
        }
        Data::Enum(data) => {
            for variant in &data.variants {
                if !matches!(variant.fields, Fields::Unit) {
                    errors.at(
                        &variant.fields,
                        "a variant is set by its name alone: move its data to fields of the struct",
                    );
                }
                members.push(member(&variant.ident, None, &variant.attrs, errors));
            }
        }
        Data::Union(data) => {
            errors.at(data.union_token, "a union cannot be configured: use a struct")
        }
    }
    members
}

fn member<'a>(
    ident: &'a Ident,
    ty: Option<&'a Type>,
    attributes: &[Attribute],
    errors: &mut Errors,
) -> Member<'a> {
    let (name, options) = if ty.is_some() {
        (ident.unraw().to_string(), FIELD)
    } else {
        (snake_case(ident), VARIANT)
    };
    let mut member = Member {
        ident,
        ty,
        name: LitStr::new(&name, ident.span()),
        doc: doc(attributes),
        keys: Vec::new(),
        aliases: Vec::new(),
        default: None,
        min: None,
        max: None,
        unit: None,
        create: None,
    };
    let mut keys = Vec::new();
    for attribute in attributes {
        if attribute.path().is_ident("param") {
            each_option(attribute, options, &mut keys, errors, |key, value| {
                member.read_option(key, value)
            });
        } else if attribute.path().is_ident("block") || attribute.path().is_ident("configurable") {
            errors.at(attribute, "this attribute goes on the type; a field takes `#[param]`");
        }
    }
    Member { keys, ..member }
}

impl Container<'_> {
    fn read_option(&mut self, key: &str, value: ParseStream) -> syn::Result<()> {
        match key {
            "init" => self.init = Some(unquoted(value)?),
            "exit" => self.exit = Some(unquoted(value)?),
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
            aa: None,
            bb: None,
            roles: Vec::new(),
        }
    }

    fn read_option(&mut self, key: &str, value: ParseStream) -> syn::Result<()> {
        match key {
            "name" => self.name = Some(value.parse()?),
            "category" => self.category = Some(value.parse()?),
            "version" => self.version = Some(value.parse()?),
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

impl Member<'_> {
    fn read_option(&mut self, key: &str, value: ParseStream) -> syn::Result<()> {
        match key {
            "default" => self.default = Some(value.parse()?),
            "min" => self.min = Some(unquoted(value)?),
            "max" => self.max = Some(unquoted(value)?),
            "rename" => self.name = value.parse()?,
            "alias" => self.aliases.push(value.parse()?),
            "unit" => self.unit = Some(value.parse()?),
            "create" => self.create = Some(value.parse()?),
            _ => {}
        }
        Ok(())
    }
}

fn unquoted<T: Parse>(value: ParseStream) -> syn::Result<T> {
    if value.peek(LitStr) { Err(value.error("expected no quotes")) } else { value.parse() }
}

/// Hands each option's key and value to `read`, and goes on to the next after a mistake.
fn each_option(
    attribute: &Attribute,
    options: Options,
    keys: &mut Vec<Ident>,
    errors: &mut Errors,
    mut read: impl FnMut(&str, ParseStream) -> syn::Result<()>,
) {
    let Meta::List(list) = &attribute.meta else {
        let name = attribute.path().to_token_stream();
        return errors
            .at(attribute, format!("expected options in brackets: `#[{name}({})]`", options[0].1));
    };
    let parsed = list.parse_args_with(|input: ParseStream| {
        while !input.is_empty() {
            errors.take(one_option(input, options, keys, &mut read));
            while !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
                input.parse::<TokenTree>()?;
            }
        }
        Ok(())
    });
    errors.take(parsed);
}

fn one_option(
    input: ParseStream,
    options: Options,
    keys: &mut Vec<Ident>,
    read: &mut impl FnMut(&str, ParseStream) -> syn::Result<()>,
) -> syn::Result<()> {
    let expected_option = |error: syn::Error| {
        syn::Error::new(error.span(), format!("expected an option, such as `{}`", options[0].1))
    };
    let key = Ident::parse_any(input).map_err(expected_option)?;
    let Some(&(name, example)) = options.iter().find(|(name, _)| key == name) else {
        return Err(unknown_option(&key, options));
    };
    if keys.contains(&key) && !REPEATABLE.contains(&name) {
        return Err(syn::Error::new(key.span(), format!("`{name}` is given twice: remove one")));
    }
    keys.push(key.clone());
    let is_at_end = || input.is_empty() || input.peek(Token![,]);
    let takes_value = example != name;
    let has_value = input.parse::<Option<Token![=]>>()?.is_some();
    if takes_value != has_value || takes_value == is_at_end() {
        let needs = if takes_value { "needs a value" } else { "takes no value" };
        return Err(syn::Error::new(
            key.span(),
            format!("`{name}` {needs}: write it as `{example}`"),
        ));
    }
    let with_example = |error: syn::Error| {
        syn::Error::new(error.span(), format!("{error}: write it as `{example}`"))
    };
    read(name, input).map_err(with_example)?;
    if is_at_end() { Ok(()) } else { Err(input.error("expected a comma between options")) }
}

fn unknown_option(key: &Ident, options: Options) -> syn::Error {
    let written = key.to_string();
    let likeness = |name: &str| strsim::jaro_winkler(&written, name);
    let nearest = options.iter().max_by(|a, b| likeness(a.0).total_cmp(&likeness(b.0)));
    let advice = match nearest.filter(|(name, _)| likeness(name) > 0.8) {
        Some((name, _)) => format!("did you mean `{name}`?"),
        None => format!(
            "use `{}`",
            options.iter().map(|(name, _)| *name).collect::<Vec<_>>().join("`, `")
        ),
    };
    syn::Error::new(key.span(), format!("there is no option `{key}` here: {advice}"))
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
