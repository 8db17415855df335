//! Checks that a Raymason block type makes physical sense, with no test code from its author.
//!
//! Parameters are drawn from their declared ranges. Each draw that the type's `init` accepts must
//! not panic or give NaN, and must work the same after saving and loading. A surface's or light's
//! samples must follow its pdf, and a surface must not gain energy.
//!
//! ```
//! use scene_core::prelude::*;
//!
//! #[derive(Configurable)]
//! #[block(name = "chalk", role = Surface)]
//! struct Chalk {
//!     #[param(default = 0.8, min = 0.0, max = 1.0)]
//!     color: Input<Color>,
//! }
//!
//! impl Surface for Chalk {
//!     fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
//!         lobes.add(Lobe::diffuse(state.normal(), self.color.eval(state)?));
//!         Ok(())
//!     }
//! }
//!
//! verify::verify("chalk").unwrap();
//! ```
//!
//! For tests of your own, a [`ShadingPoint`] evaluates a block at one point, and [`picture_test!`]
//! holds a render to a stored picture.

mod draw;
mod exercise;
mod fixtures;
mod light;
mod medium;
mod picture;
mod point;
mod random_point;
mod search;
mod surface;

use std::fmt;

#[cfg(feature = "sources")]
use scene_core::__private::include_dir;
use scene_core::{
    AnyRole, BlockFactory, Error, Kind, Light, Medium, Param, Registry, Result, RoleId, Scene,
    Surface,
};

pub use picture::{PictureTest, built_plugin};
pub use point::{Evaluation, ShadingPoint};
use search::{SUBJECT, Search};

/// Verifies the type called `type_name` among those linked into this program.
pub fn verify(type_name: &str) -> Result<Report> {
    Verifier::new(Registry::linked()?).run(type_name)
}

/// Verifies types of any registry, with a choice of how.
#[derive(Clone, Debug)]
pub struct Verifier {
    registry: Registry,
    seed: u64,
    draws: u32,
    fixed: Vec<String>,
}

impl Verifier {
    /// Takes 16 draws with seed 0.
    pub fn new(registry: Registry) -> Self {
        Self { registry, seed: 0, draws: 16, fixed: Vec::new() }
    }

    /// Draws other values.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Takes this many draws after the defaults.
    pub fn with_draws(self, draws: u32) -> Self {
        Self { draws, ..self }
    }

    /// Holds a parameter at a value, given as `PARAM=VALUE`, for one that cannot be drawn.
    pub fn with_fixed(mut self, assignment: &str) -> Self {
        self.fixed.push(assignment.to_owned());
        self
    }

    /// Verifies a type. The error says what went wrong, and with which values.
    pub fn run(&self, type_name: &str) -> Result<Report> {
        let factory = self.registry.factory(type_name)?;
        check_role(factory, &self.registry)?;
        let folder = tempfile::tempdir()
            .map_err(|cause| Error::io("cannot write in", &std::env::temp_dir(), &cause))?;
        let mut search =
            Search::start(&self.registry, type_name, &self.fixed, self.seed, folder.path())?;
        for draw in 0..=self.draws {
            match draw {
                0 => {}
                1 => search.go_to(draw::End::High)?,
                2 => search.go_to(draw::End::Low)?,
                _ => search.wander()?,
            }
            let mut scene = search.scene()?;
            let seed = self.seed.wrapping_add(u64::from(draw));
            check(&mut scene, seed, folder.path())
                .map_err(|error| search::with_values(error, &scene))?;
        }
        Ok(Report {
            type_name: type_name.to_owned(),
            draws: self.draws + 1,
            checks: checks_for(factory),
            never_drawn: search.never_drawn(),
        })
    }
}

/// Refuses a type with no role, unless a parameter refers to its struct or it has a category.
fn check_role(factory: &BlockFactory, registry: &Registry) -> Result<()> {
    fn takes(param: &Param, factory: &BlockFactory) -> bool {
        let param = param.innermost();
        let is_own = matches!(param.kind(), Kind::Ref(role) if *role != RoleId::of::<AnyRole>());
        (is_own && param.connects_to(factory))
            || param.fields().iter().chain(param.variants()).any(|inner| takes(inner, factory))
    }
    let is_taken =
        || registry.factories().flat_map(|it| it.params().iter()).any(|it| takes(it, factory));
    if factory.roles().len() > 0 || factory.block_type().category() != "block" || is_taken() {
        return Ok(());
    }
    let message = format!("`{}` has no role, so none of its code would ever run", factory.name());
    Err(Error::invalid(message).with_help(
        "add one to `#[block(...)]`, such as `role = Shader<Color>`, or a `category` if it is plain data",
    ))
}

fn check(scene: &mut Scene, seed: u64, folder: &std::path::Path) -> Result<()> {
    let snapshot = scene.snapshot()?;
    let subject = snapshot.get(scene.find(SUBJECT)?)?;
    let results = exercise::results(&snapshot, subject, seed)?;

    let path = folder.join("saved.toml");
    scene.save(&path)?;
    let (mut loaded, _) = Scene::load(scene.registry().clone(), &path)?;
    let reloaded = loaded.snapshot()?;
    let same_values = loaded.fingerprint()? == scene.fingerprint()?;
    if !same_values
        || exercise::results(&reloaded, reloaded.get(loaded.find(SUBJECT)?)?, seed)? != results
    {
        return Err(Error::invalid("it gives other results after saving and loading"));
    }
    surface::check(subject, seed)?;
    medium::check(subject, seed)?;
    light::check(subject, seed)
}

fn checks_for(factory: &BlockFactory) -> Vec<&'static str> {
    let mut checks = vec!["no panic or NaN", "the same after saving and loading"];
    if factory.plays::<dyn Surface>() {
        checks.extend(["samples follow the pdf", "no energy gained"]);
    }
    if factory.plays::<dyn Light>() {
        checks
            .extend(["samples follow the pdf and agree with hits", "no light outside its extent"]);
    }
    if factory.plays::<dyn Medium>() {
        checks.extend(["nothing negative", "nothing beyond its majorant or bounds"]);
    }
    checks
}

/// What a type passed. It displays as a line or two.
#[derive(Clone, Debug)]
pub struct Report {
    type_name: String,
    draws: u32,
    checks: Vec<&'static str>,
    never_drawn: Vec<String>,
}

impl Report {
    /// The parameters for which `init` accepted no drawn value, so that only their defaults were tried.
    pub fn never_drawn(&self) -> &[String] {
        &self.never_drawn
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "`{}` passed {} draws: {}",
            self.type_name,
            self.draws,
            self.checks.join("; ")
        )?;
        if !self.never_drawn.is_empty() {
            write!(out, "\n  tried only at the default: {}", self.never_drawn.join(", "))?;
        }
        Ok(())
    }
}

/// This crate's source and that of `lobes`, which `raymason new` gives to a new crate.
#[cfg(feature = "sources")]
#[doc(hidden)]
pub static SOURCES: [&include_dir::Dir; 2] =
    [&include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"), &lobes::SOURCE];
