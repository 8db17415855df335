use scene_core::prelude::*;

#[derive(Configurable)]
struct Options {
    #[param(defualt = 1.0)] //~ defualt ~ did you mean `default`?
    misspelt: f32,
    #[param(colour)] //~ colour ~ use `default`, `min`
    unknown: f32,
    #[param(min = 0.0, min = 1.0)] //~ min ~ given twice
    repeated: f32,
    #[param(default)] //~ default ~ write it as `default = 0.5`
    no_value: f32,
    #[param(skip = true)] //~ skip ~ takes no value
    needless_value: f32,
    #[param(rename = other)] //~ other ~ write it as `rename = "name"`
    unquoted: f32,
    #[param(min = "0")] //~ "0" ~ expected no quotes
    quoted: f32,
    #[param(unit = "m" min = 0.0)] //~ min ~ expected a comma
    no_comma: f32,
    #[param("m")] //~ "m" ~ expected an option
    no_key: f32,
    #[param] //~ #[param] ~ options in brackets
    no_brackets: f32,
    #[block(name = "x")] //~ #[block(name = "x")] ~ goes on the type
    misplaced: f32,
}

#[derive(Configurable)]
struct Combinations {
    #[param(min = 1.0, max = -1.0, default = 0.0)] //~ -1.0 ~ swap them
    upside_down: Input<f32>,
    #[param(default = 2, max = 1)] //~ 2 ~ default is out of range
    outside: u32,
    #[param(min = 1)]
    starts_outside: u32, //~ starts_outside ~ add a `default`
    #[param(skip, unit = "m")] //~ unit ~ no effect with `skip`
    skipped: f32,
    #[param(flatten, rename = "x")] //~ rename ~ no effect with `flatten`
    flattened: Options,
    #[param(max = 1)] //~ max ~ is for numbers
    text: String,
    #[param(create = "node")] //~ create ~ is for a `Ref`
    created: f32,
    #[param(uniform)] //~ uniform ~ is for a vector
    uniform: f32,
    #[param(alias = "text")] //~ "text" ~ used twice
    clash: f32,
    #[param(rename = "two words")] //~ "two words" ~ only letters, digits
    spaced: f32,
    r#type: f32, //~ r#type ~ rename = "kind"
}

#[derive(Configurable)]
#[block(version = 1)] //~ #[block(version = 1)] ~ add `name = "no_name"`
struct NoName;

#[derive(Configurable)]
#[block(name = "my-shader")] //~ "my-shader" ~ only letters, digits
#[block(aa = 1)] //~ 1 ~ both `aa` and `bb`
#[block(version = 4294967296)] //~ 4294967296 ~ from 0 to 4294967295
#[block(role = Light, role = Light)] //~ Light ~ given twice
#[block(init = "prepare")] //~ "prepare" ~ write it as `init = Self::prepare`
#[param(skip)] //~ #[param(skip)] ~ goes on a field
#[configurable(name = "x")] //~ name ~ use `init`, `exit`, `crate`
struct BadBlock;

#[derive(Configurable)]
struct Tuple(f32); //~ (f32) ~ give the fields names

#[derive(Configurable)]
struct Borrowing<'a> { text: &'a str } //~ 'a ~ own the data

#[derive(Configurable)]
union Either { number: f32 } //~ union ~ use a struct

#[derive(Configurable)]
enum Nothing {} //~ Nothing ~ add a variant

#[derive(Configurable)]
#[block(name = "choice")] //~ #[block(name = "choice")] ~ an enum cannot be a block
#[configurable(exit = Self::finish)] //~ Self::finish ~ an enum has no hooks
enum Choice {
    Data(f32), //~ (f32) ~ by its name alone
    #[param(min = 0)] //~ min ~ use `rename`
    Ranged,
    #[param(rename = "ranged")] //~ "ranged" ~ used twice
    Again,
}

// A type with a mistake causes no further error where it is used.
#[derive(Configurable)]
struct User {
    options: Options,
    choice: Choice,
}
