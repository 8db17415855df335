//! The mistakes that show only when options are seen together.

use syn::{Data, Expr, ExprLit, ExprUnary, Lit, LitStr, Type, UnOp};

use crate::model::{Block, Container, Errors, Member};

pub fn container(container: &Container, errors: &mut Errors) {
    let input = container.input;
    if let Some(lifetime) = input.generics.lifetimes().next() {
        errors.at(lifetime, "a configurable type cannot borrow: own the data");
    }
    if matches!(input.data, Data::Enum(_)) {
        choice(container, errors);
    } else if let Some(block) = &container.block {
        self::block(block, errors);
    }
    let mut names: Vec<String> = Vec::new();
    for member in container.members.iter().filter(|member| member.is_named()) {
        for name in std::iter::once(&member.name).chain(&member.aliases) {
            if names.contains(&name.value()) {
                errors.at(name, format!("the name `{}` is used twice: rename one", name.value()));
            } else if member.ty.is_some() && name.value() == "type" {
                errors.at(
                    name,
                    "scene files use `type` for a block's type: add `#[param(rename = \"kind\")]`",
                );
            } else if member.ty.is_some() {
                word(name, errors);
            }
            names.push(name.value());
        }
    }
    container.members.iter().for_each(|member| field(member, errors));
}

fn choice(container: &Container, errors: &mut Errors) {
    if let Some(block) = &container.block {
        errors.at(
            &block.attribute,
            "an enum cannot be a block: make it a field of a struct that is one",
        );
    }
    for hook in container.init.iter().chain(&container.exit) {
        errors.at(hook, "an enum has no hooks: move this to the struct that holds it");
    }
    if container.members.is_empty() {
        errors.at(&container.input.ident, "there is nothing to choose from: add a variant");
    }
}

fn block(block: &Block, errors: &mut Errors) {
    block.name.iter().chain(&block.category).for_each(|name| word(name, errors));
    for number in [&block.version, &block.aa, &block.bb].into_iter().flatten() {
        if number.base10_parse::<u32>().is_err() {
            errors.at(number, "expected a whole number from 0 to 4294967295");
        }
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

fn field(member: &Member, errors: &mut Errors) {
    if let Some(whole) = member.key("skip").or(member.key("flatten")) {
        for key in member.keys.iter().filter(|key| *key != whole && *key != "default") {
            errors.at(key, format!("`{key}` has no effect with `{whole}`: remove one of them"));
        }
        return;
    }
    let [min, max, default] =
        [&member.min, &member.max, &member.default].map(|given| literal(given.as_ref()?));
    if min.zip(max).is_some_and(|(min, max)| min > max) {
        errors.at(&member.max, "`max` is below `min`: swap them");
    } else if default.is_some_and(|default| {
        min.is_some_and(|min| default < min) || max.is_some_and(|max| default > max)
    }) {
        errors.at(&member.default, "the default is out of range: change it, or the range");
    }
    // Types are only names here. The registry checks the same for those that are spelled otherwise.
    let Some(name) = member.ty.and_then(bare_name) else { return };
    let is_number = ["f32", "f64", "i32", "i64", "u32", "usize"].contains(&name.as_str());
    let is_text_or_switch = ["bool", "String", "PathBuf"].contains(&name.as_str());
    let excludes_zero = min.is_some_and(|min| min > 0.0) || max.is_some_and(|max| max < 0.0);
    if is_number && !member.has("default") && excludes_zero {
        errors.at(member.ident, "this starts at 0, which is out of range: add a `default`");
    }
    for key in &member.keys {
        let needs = match key.to_string().as_str() {
            "min" | "max" if is_text_or_switch => "numbers",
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

fn literal(expression: &Expr) -> Option<f64> {
    match expression {
        Expr::Lit(ExprLit { lit: Lit::Int(int), .. }) => int.base10_parse().ok(),
        Expr::Lit(ExprLit { lit: Lit::Float(float), .. }) => float.base10_parse().ok(),
        Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => {
            literal(expr).map(|number| -number)
        }
        _ => None,
    }
}
