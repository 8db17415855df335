//! Block types and helpers that the suites share.

use std::cell::RefCell;
use std::path::PathBuf;

use scene_core::prelude::*;
use scene_core::{Instance, Source};

thread_local! {
    static EVENTS: RefCell<Vec<String>> = RefCell::default();
}

pub fn record(event: String) {
    EVENTS.with_borrow_mut(|events| events.push(event));
}

/// What the blocks on this thread have done since the last call.
pub fn events() -> Vec<String> {
    EVENTS.take()
}

#[derive(Clone, Copy, Configurable, Debug, PartialEq)]
pub enum Filter {
    Nearest,
    CatmullRom,
    #[param(rename = "ewa")]
    Elliptical,
}

#[derive(Configurable, Debug, PartialEq)]
pub struct Shadow {
    #[param(default = 0.25, min = 0.0)]
    pub bias: f32,
    pub soft: bool,
}

/// Has a parameter of every kind.
#[derive(Configurable, Debug)]
#[block(name = "everything", version = 3, aa = 17, bb = 0xffff_ffff)]
pub struct Everything {
    /// How strong it is,
    /// at most.
    #[param(default = 1, min = 0, max = 100, unit = "W")]
    pub power: f32,
    pub precise: f64,
    pub switch: bool,
    pub count: u32,
    pub offset: i32,
    pub text: String,
    #[param(min = 0.0)]
    pub color: Color,
    pub direction: Vec3,
    #[param(alias = "from")]
    pub position: Point,
    #[param(default = Vec2::ONE, uniform)]
    pub tiling: Vec2,
    pub turn: Quat,
    pub matrix: Transform,
    pub file: PathBuf,
    #[param(default = Filter::CatmullRom)]
    pub filter: Filter,
    #[param(default = 5)]
    pub limit: Option<u32>,
    pub shadow: Shadow,
    pub floats: Vec<f32>,
    pub switches: Vec<bool>,
    pub ints: Vec<i64>,
    pub texts: Vec<String>,
    pub colors: Vec<Color>,
    pub vectors: Vec<Vec3>,
    pub points: Vec<Point>,
    pub keys: Vec<Channels>,
    pub cloud: Array<Point>,
    pub indices: Array<u32>,
    pub tint: Input<Color>,
    pub layers: Vec<Input<Color>>,
    pub port: SurfacePort,
}

/// Connects to others of its type, and records its hooks.
#[derive(Configurable)]
#[block(name = "link", init = Self::start, exit = Self::stop)]
pub struct Link {
    pub tag: i64,
    pub value: f32,
    pub refuses: bool,
    pub next: Option<Ref<Link>>,
    pub others: Vec<Ref<Link>>,
}

impl Link {
    fn start(&mut self, _: &mut Init) -> Result<()> {
        if self.refuses {
            return Err(Error::invalid("was told to refuse").with_param("refuses"));
        }
        record(format!("init {}", self.tag));
        Ok(())
    }

    fn stop(&mut self) {
        record(format!("exit {}", self.tag));
    }
}

/// Gives `start + rate * seconds`.
#[derive(Configurable)]
#[block(name = "drift", role = Controller)]
pub struct Drift {
    start: f32,
    rate: f32,
}

impl Controller for Drift {
    fn value(&self, seconds: f64) -> Channels {
        (self.start + self.rate * seconds as f32).into()
    }
}

#[derive(Clone, Copy, Configurable)]
enum Behaviour {
    ReadU,
    Fail,
    Nan,
    Panic,
}

/// Gives u, or goes wrong, and records that it ran.
#[derive(Configurable)]
#[block(name = "probe", role = Shader<f32>)]
pub struct Probe {
    behaviour: Behaviour,
}

impl Shader<f32> for Probe {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        record("probe".into());
        match self.behaviour {
            Behaviour::ReadU => Ok(state.uv().x),
            Behaviour::Fail => Err(ShadeError::new("was told to fail")),
            Behaviour::Nan => Ok(f32::NAN),
            Behaviour::Panic => panic!("was told to panic"),
        }
    }
}

/// The mean of two inputs.
#[derive(Configurable)]
#[block(name = "mean", role = Shader<Color>)]
pub struct Mean {
    a: Input<Color>,
    b: Input<Color>,
}

impl Shader<Color> for Mean {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        Ok((self.a.eval(state)? + self.b.eval(state)?) * 0.5)
    }

    fn varies(&self) -> bool {
        false
    }
}

pub fn empty_scene() -> Scene {
    Scene::new(Registry::linked().unwrap())
}

pub fn link(scene: &Scene, tag: i64) -> Block {
    let mut block = scene.registry().create("link").unwrap();
    block.set("tag", tag).unwrap();
    block
}

/// Loads `body`, which starts on line 2 of `scene.toml`.
pub fn parse(body: &str) -> Result<(Scene, Vec<Warning>)> {
    Scene::parse(Registry::linked()?, &Source::new("scene.toml", format!("format = 1\n{body}")))
}

pub fn scene(body: &str) -> Scene {
    parse(body).unwrap().0
}

pub fn instance(scene: &mut Scene, name: &str) -> Instance {
    scene.snapshot().unwrap().find(name).unwrap().clone()
}

pub fn value(scene: &Scene, name: &str, path: &str) -> Value {
    scene.get(scene.find(name).unwrap(), path).unwrap()
}

#[track_caller]
pub fn assert_says<T>(result: Result<T>, expected: &[&str]) {
    let text = result.err().expect("the call should be refused").to_string();
    for part in expected {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
