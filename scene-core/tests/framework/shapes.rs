//! A block type with a field of every form that has parts or a conversion.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU8;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use scene_core::convert::{Text, Via};
use scene_core::prelude::*;

use crate::support::{Filter, Link, Shadow};

#[derive(Configurable, Debug)]
pub struct Layer {
    pub color: Input<Color>,
    #[param(default = 1.0, min = 0.0, soft_max = 1.0, alias = "amount")]
    pub weight: f32,
    pub shadow: Shadow,
    pub mask: Option<PathBuf>,
}

#[derive(Configurable, Debug)]
pub enum Response {
    /// Leaves it as it is.
    #[param(alias = "none")]
    Linear,
    /// Raises it to a power.
    Power {
        #[param(default = 2.0, min = 0.0)]
        exponent: f32,
    },
    Gain(#[param(default = 3.0)] f64),
    Shadowed(Shadow),
    Table {
        rows: Vec<[i8; 2]>,
        filter: Filter,
    },
}

/// Each stop doubles it.
#[derive(Configurable, Debug, PartialEq)]
#[configurable(transparent)]
pub struct Stops(#[param(min = -8.0, max = 8.0, unit = "stops")] pub f32);

/// Letters only.
#[derive(Configurable, Debug, PartialEq)]
#[configurable(with = Text, default = Self("word".into()))]
pub struct Word(pub String);

impl FromStr for Word {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.chars()
            .all(char::is_alphabetic)
            .then(|| Self(text.into()))
            .ok_or("it has more than letters")
    }
}

impl fmt::Display for Word {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

#[derive(Configurable, Debug)]
#[block(name = "shapes")]
pub struct Shapes {
    pub layers: Vec<Layer>,
    pub top: Option<Layer>,
    #[param(default = Shadow { bias: 4.0, soft: true })]
    pub halo: Option<Shadow>,
    #[param(group = "Finish")]
    pub response: Response,
    pub responses: Vec<Option<Response>>,
    #[param(default = 1.0, max = 4.0, group = "Finish", condition = response != "linear" || top)]
    pub exposure: Stops,
    pub brackets: Vec<Stops>,
    #[param(default = [1.0, 2.0, 3.0, 4.0], min = 0.0)]
    pub corners: [f32; 4],
    pub grid: Vec<Vec<u16>>,
    pub named: BTreeMap<String, Layer>,
    #[param(default = [("a", true)])]
    pub switches: HashMap<String, bool>,
    pub extras: Option<BTreeMap<String, bool>>,
    pub series: BTreeMap<String, Vec<f64>>,
    pub uv: Input<Vec2>,
    #[param(default = true, label = "Is on", hidden, metadata(widget = "toggle", "ui:order" = 3))]
    pub on: Input<bool>,
    pub timeout: Duration,
    pub hosts: Vec<IpAddr>,
    pub listen: SocketAddr,
    pub word: Word,
    #[param(with = Vec<Via<u8>>)]
    pub counts: Vec<NonZeroU8>,
    #[param(check = rises)]
    pub times: Vec<f32>,
    #[param(check = is_even)]
    pub even: u32,
}

fn rises(times: &[f32]) -> Result<()> {
    if times.is_sorted() { Ok(()) } else { Err(Error::invalid("must rise")) }
}

fn is_even(number: &u32) -> Result<()> {
    if number.is_multiple_of(2) { Ok(()) } else { Err(Error::invalid("must be even")) }
}

#[derive(Configurable)]
pub struct Seat {
    #[param(holds)]
    pub sitter: Ref<Link>,
    /// Has hooks.
    pub own: Option<Link>,
}

#[derive(Configurable)]
#[block(name = "bench")]
pub struct Bench {
    pub seats: Vec<Seat>,
    pub spare: BTreeMap<String, Link>,
    pub owner: Option<Ref<Link>>,
    pub light: Option<Ref<dyn Shader<f32>>>,
    pub any: Option<Ref<scene_core::AnyRole>>,
}
