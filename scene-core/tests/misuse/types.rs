use scene_core::convert::Text;
use scene_core::prelude::*;

struct Plain;

#[derive(Configurable)]
struct Inner {
    value: f32,
}

#[derive(Configurable)]
struct Fields {
    plain: Plain, //~ Plain ~ mark the field `#[param(skip)]`
    foreign: std::time::Instant, //~ std::time::Instant ~ add `#[param(with = Text)]`
    within: Vec<Plain>, //~ Vec<Plain> ~ of your own needs the derive
    keyed: std::collections::BTreeMap<u32, Inner>, //~ std::collections::BTreeMap<u32, Inner> ~ keys are `String`
    #[param(default = "red")] //~ "red" ~ write a value of the field's type
    color: Color,
    #[param(skip)]
    cache: Plain, //~ Plain ~ Default
    #[param(flatten)]
    number: f32, //~ f32 ~ add `#[derive(Configurable)]`
}

#[derive(Configurable)]
#[block(name = "idle", role = Light)] //~ Light ~ Idle
struct Idle;

#[derive(Configurable)]
#[configurable(init = Self::prepare)] //~ Self::prepare ~ Init
struct WrongHook;

#[derive(Configurable)]
struct Converted {
    #[param(with = Text, default = Plain)] //~ Text ~ `Text` needs `FromStr` and `Display`
    plain: Plain,
    #[param(with = Text)] //~ Text ~ as in `with = Vec<Text>`
    letters: Vec<char>,
    #[param(with = Text)]
    count: std::num::NonZeroU8, //~ std::num::NonZeroU8 ~ add `default = ...`
    #[param(check = |number: &u32| *number > 1)] //~ | ~ give `Ok(())`
    checked: u32,
}

#[derive(Configurable)]
#[block(name = "aged", version = 2, migrate = Self::migrate)] //~ Self::migrate ~ Stored
struct Aged;

impl Aged {
    fn migrate(&mut self) {}
}

impl WrongHook {
    fn prepare(&mut self) {}
}
