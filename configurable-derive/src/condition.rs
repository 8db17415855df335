//! Turns the Rust expression of a `condition` into the data that pages read.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{BinOp, Error, Expr, ExprBinary, ExprLit, ExprUnary, Lit, Member, Result, UnOp};

use crate::model::Field;

/// A `Condition` for the field `own`, which is among `siblings`.
pub fn expand(condition: &Expr, own: &Field, siblings: &[Field]) -> Result<TokenStream> {
    let inner = |inner| expand(inner, own, siblings);
    let comparison = |subject, relation, value| {
        let name = param_name(subject, own, siblings)?;
        Ok(quote!(__core::Condition::new(#name, __core::Relation::#relation, #value)))
    };
    match condition {
        Expr::Paren(group) => inner(&group.expr),
        Expr::Group(group) => inner(&group.expr),
        Expr::Unary(ExprUnary { op: UnOp::Not(_), expr, .. }) => {
            comparison(expr, quote!(Off), quote!(__core::Value::None))
        }
        Expr::Binary(ExprBinary { left, op, right, .. }) => {
            let relation = match op {
                BinOp::And(_) | BinOp::Or(_) => {
                    let (left, right) = (inner(left)?, inner(right)?);
                    let join = if matches!(op, BinOp::And(_)) { quote!(and) } else { quote!(or) };
                    return Ok(quote!(#left.#join(#right)));
                }
                BinOp::Eq(_) => quote!(Equal),
                BinOp::Ne(_) => quote!(NotEqual),
                BinOp::Lt(_) => quote!(Less),
                BinOp::Le(_) => quote!(LessOrEqual),
                BinOp::Gt(_) => quote!(Greater),
                BinOp::Ge(_) => quote!(GreaterOrEqual),
                _ => {
                    return Err(Error::new_spanned(
                        op,
                        "a condition only compares: use `==`, `!=`, `<`, `<=`, `>`, `>=`, `&&` or `||`",
                    ));
                }
            };
            comparison(left, relation, constant(right)?)
        }
        subject => comparison(subject, quote!(On), quote!(__core::Value::None)),
    }
}

fn constant(value: &Expr) -> Result<TokenStream> {
    match (value, literal(value)) {
        (_, Some(number)) => Ok(quote!(#number)),
        (Expr::Lit(ExprLit { lit: Lit::Str(_) | Lit::Bool(_), .. }), _) => {
            Ok(value.to_token_stream())
        }
        _ => Err(Error::new_spanned(
            value,
            "a condition compares with a constant: write a number, `true`, `false`, or a variant as `\"its_name\"`",
        )),
    }
}

/// The name in the table of the field that `subject` means.
fn param_name(subject: &Expr, own: &Field, siblings: &[Field]) -> Result<String> {
    let refuse = |message: String| Err(Error::new_spanned(subject, message));
    let ident = match subject {
        Expr::Field(syn::ExprField { base, member: Member::Named(inner), .. })
            if base.to_token_stream().to_string() != "self" =>
        {
            return Ok(format!("{}.{}", param_name(base, own, siblings)?, inner.unraw()));
        }
        Expr::Path(path) => path.path.get_ident(),
        _ => None,
    };
    let Some(ident) = ident else {
        return refuse(
            "expected the bare name of another field: write it as `condition = coat > 0`".into(),
        );
    };
    let name = ident.unraw().to_string();
    let others = || siblings.iter().filter(|it| it.options.is_named() && !std::ptr::eq(*it, own));
    let is_meant = |it: &&Field| {
        it.member == Member::Named(ident.clone()) || it.options.names().any(|it| it.value() == name)
    };
    match others().find(is_meant) {
        Some(field) => Ok(field.options.name.value()),
        None if is_meant(&own) => refuse("a field cannot depend on itself: name another".into()),
        // It may be a field of a flattened struct, which only the registry can see.
        None if siblings.iter().any(|it| it.options.has("flatten")) => Ok(name),
        None => {
            let names = Vec::from_iter(others().map(|it| format!("`{}`", it.options.name.value())));
            refuse(format!(
                "there is no parameter `{name}` beside this one: use one of [{}]",
                names.join(", ")
            ))
        }
    }
}

pub fn literal(expression: &Expr) -> Option<f64> {
    match expression {
        Expr::Lit(ExprLit { lit: Lit::Int(int), .. }) => int.base10_parse().ok(),
        Expr::Lit(ExprLit { lit: Lit::Float(float), .. }) => float.base10_parse().ok(),
        Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) => {
            literal(expr).map(|number| -number)
        }
        _ => None,
    }
}
