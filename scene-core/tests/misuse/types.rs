use scene_core::prelude::*;

struct Plain;

#[derive(Configurable)]
struct Inner {
    value: f32,
}

#[derive(Configurable)]
struct Fields {
    plain: Plain, //~ Plain ~ mark the field `#[param(skip)]`
    structs: Vec<Inner>, //~ Vec<Inner> ~ use parallel lists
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

impl WrongHook {
    fn prepare(&mut self) {}
}
