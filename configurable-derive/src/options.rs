//! Reads the options of one attribute, and says how to mend those that are wrong.

use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Ident, Meta, Token};

use crate::model::{Errors, Keys};

/// Each option with an example of it, for the messages.
pub type OptionTable = &'static [(&'static str, &'static str)];

const REPEATABLE: [&str; 4] = ["role", "pass", "alias", "metadata"];

/// Hands each option's key and value to `read`, and goes on to the next after a mistake.
pub fn each_option(
    attribute: &Attribute,
    options: OptionTable,
    keys: &mut Keys,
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
    options: OptionTable,
    keys: &mut Keys,
    read: &mut impl FnMut(&str, ParseStream) -> syn::Result<()>,
) -> syn::Result<()> {
    let expected_option = |error: syn::Error| {
        syn::Error::new(error.span(), format!("expected an option, such as `{}`", options[0].1))
    };
    let key = Ident::parse_any(input).map_err(expected_option)?;
    let Some(&(name, example)) = options.iter().find(|(name, _)| key == name) else {
        return Err(unknown_option(&key, options));
    };
    if keys.has(name) && !REPEATABLE.contains(&name) {
        return Err(syn::Error::new(key.span(), format!("`{name}` is given twice: remove one")));
    }
    keys.0.push(key.clone());
    let is_at_end = || input.is_empty() || input.peek(Token![,]);
    let takes_value = example != name;
    let has_value = match example.ends_with(')') {
        true => input.peek(syn::token::Paren),
        false => input.parse::<Option<Token![=]>>()?.is_some(),
    };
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

fn unknown_option(key: &Ident, options: OptionTable) -> syn::Error {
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
