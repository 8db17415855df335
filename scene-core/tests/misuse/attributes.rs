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
struct Tuple(f32); //~ (f32) ~ add `#[configurable(transparent)]`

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
    Data(f32, u8), //~ u8 ~ write it as `Name { a: A, b: B }`
    Tagged { r#type: u8 }, //~ r#type ~ rename = "kind"
    #[param(min = 0)] //~ min ~ use `rename`
    Ranged,
    #[param(rename = "ranged")] //~ "ranged" ~ used twice
    Again,
}

#[derive(Configurable)]
struct Pages {
    on: bool,
    #[param(soft_min = 1.0, soft_max = 0.0)] //~ 0.0 ~ swap them
    upside_down: f32,
    #[param(max = 1.0, soft_max = 2.0)] //~ 1.0 ~ `max` is below `soft_max`
    too_soft: f32,
    #[param(soft_max = 1)] //~ soft_max ~ is for numbers
    text: String,
    #[param(label = Size)] //~ Size ~ write it as `label = "Base colour"`
    unquoted: f32,
    #[param(group = "")] //~ "" ~ write one
    no_group: f32,
    #[param(hidden = true)] //~ hidden ~ takes no value
    hidden: f32,
    #[param(condition = "on")] //~ "on" ~ write it as `condition = coat > 0`
    quoted: f32,
    #[param(condition = off)] //~ off ~ use one of [`on`
    unknown: f32,
    #[param(condition = own > 0)] //~ own ~ name another
    own: f32,
    #[param(condition = self.on)] //~ self.on ~ bare name
    through_self: f32,
    #[param(condition = own + 1)] //~ + ~ use `==`
    sum: f32,
    #[param(condition = own == Mode::Power)] //~ Mode::Power ~ "its_name"
    path: f32,
    #[param(metadata = 1)] //~ metadata ~ write it as `metadata(widget = "dial")`
    not_a_list: f32,
    #[param(metadata(widget))] //~ widget ~ expected `=`
    no_value: f32,
    #[param(metadata(a = 1, a = 2))] //~ a ~ used twice
    twice: f32,
    #[param(check = "is_even")] //~ "is_even" ~ write it as `check = is_even`
    checked: u32,
    #[param(skip, with = Text)] //~ with ~ no effect with `skip`
    skipped: Options,
    children: Vec<Pages>, //~ Vec<Pages> ~ use `Ref<Self>`
}

#[derive(Configurable)]
#[configurable(transparent)] //~ transparent ~ mark any others `#[param(skip)]`
struct Wide(f32, f32);

#[derive(Configurable)]
#[configurable(transparent)]
#[block(name = "wrapper")] //~ #[block(name = "wrapper")] ~ cannot be a block
#[configurable(init = Self::prepare)] //~ Self::prepare ~ has no hooks
#[configurable(default = Self(1.0))] //~ default ~ put `#[param(default = ...)]` on the fields
struct Wrapper(
    #[param(label = "Inner")] f32, //~ label ~ move it to the field that has this type
);

#[derive(Configurable)]
#[configurable(transparent)] //~ transparent ~ only a struct
#[configurable(serde)] //~ serde ~ move this there
enum Clear { Only }

#[derive(Configurable)]
#[configurable(with = Text, transparent)] //~ transparent ~ remove one of them
struct Converted(
    #[param(min = 0)] u8, //~ min ~ only the conversion is used
);

#[derive(Configurable)]
#[block(name = "young", migrate = Self::migrate)] //~ Self::migrate ~ add `version = 2`
struct Young;

// A type with a mistake causes no further error where it is used.
#[derive(Configurable)]
struct User {
    options: Options,
    choice: Choice,
}
