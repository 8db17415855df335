//! The mistakes that show only when options are seen together.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Data, LitStr, Type};

use crate::condition;
use crate::condition::literal;
use crate::model::{Block, Container, Errors, Field, Form, Options};

pub fn container(container: &Container, errors: &mut Errors) {
    if let Some(lifetime) = container.input.generics.lifetimes().next() {
        errors.at(lifetime, "a configurable type cannot borrow: own the data");
    }
    if let Some(default) =
        container.keys.get("default").filter(|_| container.form() != Form::Converted)
    {
        errors.at(
            default,
            "only a type that has `with` takes this: put `#[param(default = ...)]` on the fields",
        );
    }
    match container.form() {
        Form::Struct => plain_struct(container, errors),
        Form::Enum => choice(container, errors),
        Form::Transparent => transparent(container, errors),
        Form::Converted => return converted(container, errors),
    }
    for field in container.all_fields() {
        self::field(field, errors);
        let is_self = |word: &str| container.input.ident == word || word == "Self";
        let words = words(field.ty.to_token_stream());
        let is_stored = !field.options.has("skip") && !field.options.has("with");
        if is_stored
            && words.iter().any(|word| is_self(word))
            && words.iter().all(|word| is_self(word) || CONTAINERS.contains(&&**word))
        {
            errors
                .at(field.ty, "a type cannot contain itself: make it a block, and use `Ref<Self>`");
        }
    }
}

/// A field written with only these names and `Self` surely contains its own type. Any other name
/// may be an indirection, so the registry checks those at run time.
const CONTAINERS: [&str; 6] = ["Vec", "Option", "Box", "BTreeMap", "HashMap", "String"];

fn words(tokens: TokenStream) -> Vec<String> {
    let of_token = |token| match token {
        TokenTree::Ident(ident) => vec![ident.to_string()],
        TokenTree::Group(group) => words(group.stream()),
        _ => Vec::new(),
    };
    tokens.into_iter().flat_map(of_token).collect()
}

fn plain_struct(container: &Container, errors: &mut Errors) {
    container.block.iter().for_each(|it| block(it, errors));
    match &container.input.data {
        Data::Struct(data) if matches!(data.fields, syn::Fields::Unnamed(_)) => {
            let advice = match data.fields.len() {
                1 => "add `#[configurable(transparent)]`, or give the fields names",
                _ => "give the fields names",
            };
            errors.at(&data.fields, format!("parameters are set by name: {advice}"));
        }
        _ => siblings(&container.fields, errors),
    }
}

/// Refuses what only a struct with a table of its own can have.
fn only_a_field(container: &Container, what: &str, errors: &mut Errors) {
    if let Some(block) = &container.block {
        errors.at(
            &block.attribute,
            format!("{what} cannot be a block: make it a field of a struct that is one"),
        );
    }
    for hook in container.init.iter().chain(&container.exit) {
        errors.at(hook, format!("{what} has no hooks: move this to the struct that holds it"));
    }
    if let Some(serde) = container.keys.get("serde") {
        errors.at(serde, format!("{what} is read with the struct that holds it: move this there"));
    }
}

fn choice(container: &Container, errors: &mut Errors) {
    only_a_field(container, "an enum", errors);
    if let Some(transparent) = container.keys.get("transparent") {
        errors.at(transparent, "only a struct with one field can be `transparent`: remove it");
    }
    if container.variants.is_empty() {
        errors.at(&container.input.ident, "there is nothing to choose from: add a variant");
    }
    distinct(container.variants.iter().flat_map(|variant| variant.options.names()), errors);
    for variant in &container.variants {
        presentation(&variant.options, errors);
        match variant.fields.iter().filter(|field| field.is_unnamed()).nth(1) {
            Some(second) => errors.at(
                second.ty,
                "a variant's fields are set by name: write it as `Name { a: A, b: B }`",
            ),
            None => siblings(&variant.fields, errors),
        }
    }
}

fn transparent(container: &Container, errors: &mut Errors) {
    only_a_field(container, "a transparent struct", errors);
    let stored: Vec<_> =
        container.fields.iter().filter(|field| !field.options.has("skip")).collect();
    let [inner] = stored[..] else {
        let message = "a transparent struct stands for one field: mark any others `#[param(skip)]`, or remove this";
        return errors.at(container.keys.get("transparent"), message);
    };
    for name in ["rename", "alias", "label", "group", "hidden", "condition", "flatten"] {
        if let Some(key) = inner.options.keys.get(name) {
            errors.at(
                key,
                format!("`{key}` has no effect here: move it to the field that has this type"),
            );
        }
    }
}

fn converted(container: &Container, errors: &mut Errors) {
    only_a_field(container, "a converted type", errors);
    if let Some(transparent) = container.keys.get("transparent") {
        errors.at(transparent, "`transparent` has no effect with `with`: remove one of them");
    }
    let variants = container.variants.iter().map(|variant| &variant.options);
    for key in
        container.all_fields().map(|field| &field.options).chain(variants).flat_map(|it| &it.keys.0)
    {
        errors.at(
            key,
            format!("`{key}` has no effect, since only the conversion is used: remove it"),
        );
    }
}

/// The fields of one struct or variant.
fn siblings(fields: &[Field], errors: &mut Errors) {
    let names =
        || fields.iter().filter(|it| it.options.is_named()).flat_map(|it| it.options.names());
    distinct(names(), errors);
    for name in names() {
        match &*name.value() {
            "type" => errors.at(
                name,
                "scene files use `type` for a block's type: add `#[param(rename = \"kind\")]`",
            ),
            _ => word(name, errors),
        }
    }
    for field in fields {
        errors.take(
            field
                .options
                .condition
                .iter()
                .try_for_each(|it| condition::expand(it, field, fields).map(drop)),
        );
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a LitStr>, errors: &mut Errors) {
    let mut seen = Vec::new();
    for name in names {
        if seen.contains(&name.value()) {
            errors.at(name, format!("the name `{}` is used twice: rename one", name.value()));
        }
        seen.push(name.value());
    }
}

fn block(block: &Block, errors: &mut Errors) {
    block.name.iter().chain(&block.category).for_each(|name| word(name, errors));
    for number in [&block.version, &block.aa, &block.bb].into_iter().flatten() {
        if number.base10_parse::<u32>().is_err() {
            errors.at(number, "expected a whole number from 0 to 4294967295");
        }
    }
    let is_first =
        block.version.as_ref().is_none_or(|it| it.base10_parse::<u32>().is_ok_and(|it| it < 2));
    if let Some(migrate) = block.migrate.as_ref().filter(|_| is_first) {
        errors.at(migrate, "this would never run, since no version is earlier: add `version = 2`");
    }
    if let (Some(half), None) | (None, Some(half)) = (&block.aa, &block.bb) {
        errors.at(half, "give both `aa` and `bb`, or neither for a hash of the name");
    }
    let written: Vec<String> =
        block.roles.iter().map(|role| quote::quote!(#role).to_string()).collect();
    for (index, role) in block.roles.iter().enumerate() {
        if written[..index].contains(&written[index]) {
            errors.at(role, "this role is given twice: remove one");
        }
    }
}

fn word(name: &LitStr, errors: &mut Errors) {
    let text = name.value();
    let starts_well = text.starts_with(|letter: char| letter.is_alphabetic() || letter == '_');
    if !starts_well || !text.chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
        errors.at(name, "a name starts with a letter: use only letters, digits and `_`");
    }
}

fn presentation(options: &Options, errors: &mut Errors) {
    distinct(options.metadata.iter().map(|(key, _)| key), errors);
    for (key, text) in options.texts.iter().filter(|(key, _)| key == "label" || key == "group") {
        if text.value().trim().is_empty() {
            errors.at(
                text,
                format!("an empty `{key}` shows nothing: write one, or remove the option"),
            );
        }
    }
}

fn field(field: &Field, errors: &mut Errors) {
    let options = &field.options;
    presentation(options, errors);
    if let Some(whole) = options.keys.get("skip").or(options.keys.get("flatten")) {
        let allowed: &[_] = if whole == "skip" {
            &["default"]
        } else {
            &["default", "group", "hidden", "condition"]
        };
        for key in
            options.keys.0.iter().filter(|key| *key != whole && !allowed.iter().any(|it| key == it))
        {
            errors.at(key, format!("`{key}` has no effect with `{whole}`: remove one of them"));
        }
        return;
    }
    let bounds = ["min", "soft_min", "soft_max", "max"]
        .map(|name| Some((name, literal(options.bound(name)?)?)));
    let [min, max] = [bounds[0], bounds[3]].map(|bound| Some(bound?.1));
    let given: Vec<_> = bounds.into_iter().flatten().collect();
    let default = options.default.as_ref().and_then(literal);
    if let Some([(lower, _), (upper, _)]) =
        given.array_windows().find(|[lower, upper]| lower.1 > upper.1)
    {
        errors.at(options.bound(upper), format!("`{upper}` is below `{lower}`: swap them"));
    } else if default.is_some_and(|default| {
        min.is_some_and(|min| default < min) || max.is_some_and(|max| default > max)
    }) {
        errors.at(&options.default, "the default is out of range: change it, or the range");
    }
    // A macro sees only how a type is spelt. The registry makes these checks for aliases.
    let Some(name) = bare_name(field.ty).filter(|_| !options.has("with")) else { return };
    let is_number = ["f32", "f64", "i32", "i64", "u32", "usize"].contains(&name.as_str());
    let is_text_or_switch = ["bool", "String", "PathBuf"].contains(&name.as_str());
    let excludes_zero = min.is_some_and(|min| min > 0.0) || max.is_some_and(|max| max < 0.0);
    if is_number && !options.has("default") && excludes_zero {
        let place = if let syn::Member::Named(ident) = &field.member {
            ident.to_token_stream()
        } else {
            field.ty.to_token_stream()
        };
        errors.at(place, "this starts at 0, which is out of range: add a `default`");
    }
    for key in &options.keys.0 {
        let needs = match key.to_string().as_str() {
            "min" | "max" | "soft_min" | "soft_max" if is_text_or_switch => "numbers",
            "create" | "holds" if is_text_or_switch || is_number => "a `Ref`",
            "uniform" if is_text_or_switch || is_number => "a vector",
            _ => continue,
        };
        errors.at(key, format!("`{key}` is for {needs}, not a `{name}`: remove it"));
    }
}

fn bare_name(ty: &Type) -> Option<String> {
    if let Type::Path(path) = ty { path.path.get_ident().map(ToString::to_string) } else { None }
}
