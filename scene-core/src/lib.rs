//! Structs that are configured by name, and graphs of them: the framework under Raymason.
//!
//! One derive makes a struct settable from Rust, a file, a flag, C or a property page, with its
//! ranges checked and its doc comments as the help. None of that needs a renderer.
//!
//! # A struct and its regist table
//!
//! [`#[derive(Configurable)]`](derive@Configurable) writes a *regist table*: one [`Param`] for each
//! field, with its name, type, default, range and help. It is the only description of a parameter,
//! and files, errors, schemas and pages are all read from it.
//!
//! ```
//! use scene_core::prelude::*;
//!
//! #[derive(Configurable)]
//! struct Lamp {
//!     /// How much light it gives.
//!     #[param(default = 60.0, min = 0.0, soft_max = 200.0, unit = "W")]
//!     power: f32,
//!     filters: Vec<Color>,
//! }
//!
//! let mut lamp = Lamp::with_defaults();
//! lamp.set("power", 100)?;
//! lamp.push("filters", "#ffe0c0")?;
//! assert_eq!(lamp.set("powr", 1).unwrap_err().help(), Some("did you mean `power`?"));
//! assert_eq!(Lamp::params().named("power")?.unit(), Some("W"));
//! # Ok::<(), Error>(())
//! ```
//!
//! What goes in and out is a [`Value`]. The parameter turns it into its own type if nothing is lost,
//! so `100` is a float here and a string is a colour. A refused call changes nothing. The struct stays
//! an ordinary one, whose fields your code reads at no cost. See [`trait@Configurable`] for text, TOML
//! files and hooks.
//!
//! # Field types
//!
//! | Type | Is written as |
//! |---|---|
//! | Floats, ints up to 64 bits, `bool`, `String`, `PathBuf` | Themselves |
//! | [`Color`], [`Vec2`], [`Vec3`], [`Point`], [`Quat`], [`Transform`], [`Channels`] | Their numbers |
//! | `Duration`; `IpAddr`, `Ipv4Addr`, `Ipv6Addr`, `SocketAddr` | Seconds; a string |
//! | [`Array`] | A shared buffer, which is never copied |
//! | [`Input`], [`SurfacePort`], [`Ref`] | A connection to another block. The first two may be constants |
//! | A struct with the derive | A table |
//! | An enum with the derive | A variant's name, or a table with that under `type` |
//! | A `#[configurable(transparent)]` struct | Its one field |
//! | `Option`, `Vec`, `[T; N]`, and `BTreeMap` or `HashMap` with `String` keys | [`Value::None`] or the value; a list; a table |
//! | Any other, through a [conversion](convert) | What that writes |
//!
//! They nest, and a name may be a path into them:
//!
//! ```
//! # use scene_core::prelude::*;
//! #[derive(Configurable)]
//! struct Layer {
//!     #[param(default = 1.0, min = 0.0)]
//!     weight: f32,
//! }
//!
//! #[derive(Configurable)]
//! enum Response {
//!     Linear,
//!     Power { exponent: f32 },
//! }
//!
//! #[derive(Configurable)]
//! struct Stack {
//!     layers: Vec<Layer>,
//!     response: Response,
//! }
//!
//! let mut stack = Stack::with_defaults();
//! stack.push("layers", Value::table([]))?;
//! stack.set("layers.0.weight", 0.2)?;
//! stack.set("response", "power")?;
//! stack.set("response.exponent", 3)?;
//! assert!(matches!(stack.response, Response::Power { exponent: 3.0 }));
//! # Ok::<(), Error>(())
//! ```
//!
//! A tool walks any of these without knowing the Rust type, by [`Param::kind`] and [`Param::parts`].
//!
//! # Blocks and scenes
//!
//! With `#[block(...)]` a struct is also a *block type*, which the linker puts in the [`Registry`].
//! Its *roles* are the traits by which other blocks can use it, such as [`Shader`] or one of yours.
//!
//! A [`Scene`] holds no structs. It holds [`Block`]s, each a type and the values that were set, and
//! frees an unnamed one with its last dependant. A [`Snapshot`] makes each struct afresh from its
//! values and runs its `init`, but only for what has changed. So a block type needs no `Clone`, an
//! old snapshot can be rendered while the scene is edited, and a [`Controller`] can drive any number.
//!
//! ```
//! use scene_core::prelude::*;
//!
//! /// Stripes across u.
//! #[derive(Configurable)]
//! #[block(name = "stripes", role = Shader<Color>)]
//! struct Stripes {
//!     /// The colour of every other stripe.
//!     #[param(default = Color::WHITE)]
//!     color: Input<Color>,
//!     /// How many stripes there are.
//!     #[param(default = 8.0, min = 0.0)]
//!     count: f32,
//! }
//!
//! impl Shader<Color> for Stripes {
//!     fn eval(&self, state: &State) -> ShadeResult<Color> {
//!         let is_painted = (state.uv().x * self.count).fract() < 0.5;
//!         if is_painted { self.color.eval(state) } else { Ok(Color::BLACK) }
//!     }
//! }
//!
//! let mut scene = Scene::new(Registry::linked()?);
//! let mut stripes = scene.registry().create("stripes")?;
//! stripes.set("count", 3)?;
//! scene.add("awning", stripes)?;
//! scene.snapshot()?;
//! # Ok::<(), Error>(())
//! ```
//!
//! # From a scene to a renderer
//!
//! A [`Node`] places a [`Geometry`], a [`Light`], a [`Camera`] or a [`Duplicator`], and whatever nothing
//! places is the top level. A [`view`] flattens a snapshot into the objects of one frame. At each hit
//! the renderer makes a [`State`], and the [`Material`]'s [`Surface`] evaluates its [`Input`]s and adds
//! [lobes](lobe), which are plain data. This crate traces no rays: a renderer implements [`Host`].
//!
//! # When a type changes
//!
//! A saved scene has only the values that were set, and each type's version. So a new parameter needs
//! nothing, and a new name an `alias`. For anything else raise `version`, and give the type a function
//! that edits the [`Stored`] values of the earlier ones.
//!
//! # Limits
//!
//! - This is not general reflection. It sees parameters, not methods or `skip` fields, and a type must
//!   own its data.
//! - A type cannot contain itself. Make it a block type and use a [`Ref`]: a scene holds trees and
//!   shared blocks, though no cycles.
//! - There are no tuples, sets or boxes, no keys but strings, and no `Option` of an `Option`. A
//!   conversion can stand in for any of them.
//! - Ints go through an `i64`, and floats must be finite.
//! - Only a scene can connect blocks, so a plain struct's [`Input`] is a constant.
//! - Ranges hold for what is set or animated. They do not hold for a shader's result, nor for a field
//!   that your code assigns, until [`Configurable::check_values`] is asked.
//! - The linker finds no generic type and no crate that is never named: see [`Registry::add`] and
//!   [`Registry::linked`].
//! - A role of your own does not cross into or out of a [`plugin`].
//!
//! # Features
//!
//! All but `serde` are on by default. A crate of block types needs none, and builds much sooner with
//! `default-features = false`.
//!
//! | Feature | Adds |
//! |---|---|
//! | `file` | Loading and saving scenes, and values as text |
//! | `describe` | The [`describe`] module |
//! | `loader` | [`Registry::load_plugin`] |
//! | `serde` | `#[configurable(serde)]`, for figment, config-rs and the like |
//! | `view` | The [`view`] module |

// Code that only a feature uses has no `cfg` of its own. The build with all features finds dead
// code.
#![cfg_attr(not(all(feature = "describe", feature = "loader", feature = "view")), allow(dead_code))]

// The derive's output says `::scene_core`, also within this crate.
extern crate self as scene_core;

mod array;
mod block;
mod blocks;
mod config;
#[cfg(feature = "describe")]
pub mod describe;
#[cfg(feature = "file")]
mod disk;
mod error;
#[cfg(feature = "file")]
mod file;
mod file_list;
pub mod geometry;
mod graph;
mod layout;
pub mod lobe;
mod math;
mod memory;
mod named_files;
mod place;
pub mod plugin;
pub mod procedural;
mod roles;
mod shading;
mod udim;
#[cfg(feature = "view")]
pub mod view;

pub use array::{AnyArray, Array, Element, ElementKind};
pub use block::{
    Block, BlockFactory, BlockId, BlockType, FactoryBuilder, Instance, MOST_SHADER_DEPTH, Ref,
    Registrable, Registry, Stored,
};
pub use blocks::{
    BlockVector, DataTable, Material, NamedOutput, Node, NodeTransform, RayType, Settings,
};
#[cfg(feature = "serde")]
pub use config::serde;
pub use config::{
    AnyRole, Comparison, Condition, Configurable, Field, Init, InputKind, Key, Kind, Param, Params,
    Relation, RoleId, Table, Value, convert,
};
pub use configurable_derive::Configurable;
pub use error::{Error, ErrorKind, Result, Warning};
pub use glam::{self, Quat, Vec2, Vec3};
pub use graph::{Scene, Snapshot};
pub use math::{Bounds, Channels, Color, Point, Ray, Transform};
pub use place::{Place, Source};
pub use roles::{
    Camera, CameraQuery, Coefficients, Controller, Duplicates, Duplicator, Filter, Geometry, Light,
    LightExtent, LightKind, LightQuery, LightSample, Medium, Object, Placement, Shader, Shutter,
    Surface, SurfaceTraits,
};
pub use shading::{
    FaultKind, Head, Host, Illumination, Input, InputValue, Memo, OutputPort, Outputs, ProbeHit,
    RayKind, ReadsRayType, ShadeError, ShadeResult, ShaderOutput, State, SurfacePort, Tangents,
    Texel, Texture,
};

/// What the author of a block type or a host program needs.
pub mod prelude {
    pub use crate::geometry::{Crossing, Curves, Implicit, Mesh, Shape};
    pub use crate::lobe::{Bsdf, Fresnel, Lobe, Lobes, Microfacets};
    pub use crate::{
        Array, Block, BlockId, Bounds, Camera, CameraQuery, Channels, Coefficients, Color,
        Configurable, Controller, Duplicates, Duplicator, Error, Geometry, Init, Input, Light,
        LightExtent, LightQuery, LightSample, Medium, Outputs, Placement, Point, Quat, Ray, Ref,
        Registry, Result, Scene, ShadeError, ShadeResult, Shader, Snapshot, State, Stored, Surface,
        SurfacePort, SurfaceTraits, Texture, Transform, Value, Vec2, Vec3, Warning,
    };
}

/// What the derive and Raymason's own crates call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "sources")]
    pub use include_dir;
    pub use inventory;

    /// This crate's source and the derive's, which `raymason new` gives to a new crate.
    #[cfg(feature = "sources")]
    pub static SOURCES: [include_dir::Dir; 2] =
        [include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"), configurable_derive::__source!()];

    pub use crate::file_list::FileList;
    pub use crate::math::spectrum::{color_of, planck};
    pub use crate::named_files::{FileLister, NamedFiles};

    /// How much memory is left.
    pub mod memory {
        pub use crate::memory::{Bytes, claim, usage, with_largest_claim};
    }

    /// Paths that stand for a set of tiles.
    pub mod udim {
        pub use crate::udim::{FIRST, LAST, Pattern, files, names_in, split};
    }

    pub use crate::block::Registration;
    pub use crate::config::{DefaultFrom, Initial, Storage, Verdict, choice, nearest_name};
    #[cfg(feature = "file")]
    pub use crate::disk::{Destination, vacant_path};
    #[cfg(feature = "serde")]
    pub use serde_core;
}

/// The impls of `#[configurable(serde)]`, or else why there are none.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ($($impls:tt)*) => { $($impls)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ($($impls:tt)*) => {
        compile_error!(
            "this needs a feature: add `features = [\"serde\"]` to scene-core in Cargo.toml"
        );
    };
}
