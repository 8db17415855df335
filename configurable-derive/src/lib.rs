//! The `Configurable` derive of Raymason. Use it through `scene-core`, which re-exports it.

mod attributes;
mod check;
mod condition;
mod expand;
mod layout;
mod model;
mod options;

use proc_macro::TokenStream;

/// Gives a struct a regist table and typed `set` and `push`, or makes an enum or a newtype a field type.
///
/// Doc comments become the help.
///
/// | On a field, in `#[param(...)]` | Meaning |
/// |---|---|
/// | `default = EXPR` | Its value until it is set. Otherwise zero, empty or the first variant. |
/// | `min = NUMBER`, `max = NUMBER` | The range of each of its numbers. |
/// | `check = function` | A `fn(&T) -> Result<()>` that may refuse a value. |
/// | `with = Conversion` | How its type is written, if it is not a supported one. |
/// | `rename = "name"`, `alias = "name"` | Its name, and others that it answers to. |
/// | `unit = "m"` | Its unit, for the help. |
/// | `soft_min = NUMBER`, `soft_max = NUMBER` | The ends of a slider. |
/// | `label = "Text"`, `group = "Text"`, `hidden` | How a page shows it. |
/// | `condition = coat > 0 && !thin` | When it has an effect, by the fields beside it. |
/// | `metadata(key = CONSTANT)` | Anything else, for other tools. |
/// | `uniform` | One number may stand for every axis of this vector. |
/// | `create = "type"` | The dependency that is made for this `Ref`. |
/// | `holds` | This `Ref` places its target, which then no longer stands by itself. |
/// | `flatten` | The parameters of this struct count as the outer one's own. |
/// | `skip` | Not a parameter. It starts as `default`, or `Default::default()`. |
///
/// A variant is called by its name in snake case. It takes `rename`, `alias`, `label`, `hidden` and
/// `metadata`, and its fields take all that a struct's do.
///
/// | On a struct, in `#[block(...)]` | Meaning |
/// |---|---|
/// | `name = "name"` | Registers it as a block type of this name. |
/// | `role = Trait` | A trait that it can be connected as. Repeatable. |
/// | `version = 1` | The version of its code, which saved scenes record. |
/// | `outputs = Cells` | The struct whose fields are its named outputs, by `impl Outputs<Cells>`. |
/// | `pass = "flakes"` | A pass that it gives values to, by `State::write`. May be repeated. |
/// | `migrate = Self::migrate` | A `fn(&mut Stored) -> Result<()>` for the values of earlier versions. |
/// | `category = "name"` | In place of the name of its first role. |
/// | `aa = 1, bb = 2` | Its id, in place of a hash of its name. |
///
/// | In `#[block(...)]` or `#[configurable(...)]` | Meaning |
/// |---|---|
/// | `init = Self::prepare` | A `fn(&mut self, &mut Init) -> Result<()>` for when configuration is done. |
/// | `exit = Self::finish` | A `fn(&mut self)` that runs once for each `init` that succeeded. |
/// | `crate = path` | Where `scene-core` is, if it has been renamed. |
///
/// | In `#[configurable(...)]` | Meaning |
/// |---|---|
/// | `transparent` | The struct is written as its one field is. |
/// | `with = Conversion` | The type is written as the conversion says. It starts as `default = EXPR`, or `Default::default()`. |
/// | `serde` | Implements `Deserialize` and `Serialize` through the regist table. |
#[proc_macro_derive(Configurable, attributes(block, configurable, param))]
pub fn derive_configurable(input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    let mut errors = model::Errors::default();
    let container = attributes::read(&input, &mut errors);
    check::container(&container, &mut errors);
    match errors.into_tokens() {
        None => expand::container(&container),
        Some(errors) => [errors, expand::dummy_impl(&container)].into_iter().collect(),
    }
    .into()
}

/// Describes a type of `scene-core`'s plugin ABI.
#[doc(hidden)]
#[proc_macro_derive(__Layout)]
pub fn derive_layout(input: TokenStream) -> TokenStream {
    let derived = layout::derive(syn::parse_macro_input!(input));
    derived.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Embeds this crate's source in `scene-core`, since a macro crate can export no data.
#[doc(hidden)]
#[proc_macro]
pub fn __source(_: TokenStream) -> TokenStream {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
    quote::quote!(include_dir::include_dir!(#folder)).into()
}
