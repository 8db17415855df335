//! Regist tables, the block graph, scene files and the render view of Raymason.
//!
//! [`Configurable`] lets a struct be set by name. With `#[block(...)]` it is also a block type,
//! which a [`Registry`] makes and a [`Scene`] connects. A [`Snapshot`] holds the initialised
//! blocks, and the [`view`] offers them to a renderer.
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
//! # Features
//!
//! A crate of block types needs none of these, and builds much sooner with `default-features = false`.
//!
//! | Default feature | Adds |
//! |---|---|
//! | `file` | Loading and saving scenes, and values as text |
//! | `describe` | The [`describe`] module |
//! | `loader` | [`Registry::load_plugin`] |
//! | `view` | The [`view`] module |

// What only a feature calls is not marked item by item. The full build finds dead code.
#![cfg_attr(not(all(feature = "describe", feature = "loader", feature = "view")), allow(dead_code))]

// The derive names this crate, here as anywhere else.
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
mod roles;
mod shading;
#[cfg(feature = "view")]
pub mod view;

pub use array::{AnyArray, Array, Element, ElementKind};
pub use block::{
    Block, BlockFactory, BlockId, BlockType, FactoryBuilder, Instance, MOST_SHADER_DEPTH, Ref,
    Registrable, Registry,
};
pub use blocks::{BlockVector, DataTable, Material, Node, NodeTransform, Settings};
pub use config::{
    AnyRole, Configurable, Field, Init, InputKind, Kind, Param, Params, RoleId, Table, Value,
};
pub use configurable_derive::Configurable;
pub use error::{Error, ErrorKind, Result, Warning};
pub use glam::{self, Quat, Vec2, Vec3};
pub use graph::{Scene, Snapshot};
pub use math::{Bounds, Channels, Color, Point, Ray, Transform};
pub use place::{Place, Source};
pub use roles::{
    Camera, CameraQuery, Controller, Duplicates, Duplicator, Geometry, Light, LightExtent,
    LightKind, LightQuery, LightSample, Object, Placement, Shader, Shutter, Surface, SurfaceTraits,
};
pub use shading::{
    FaultKind, Head, Host, Illumination, Input, Memo, RayKind, ShadeError, ShadeResult,
    ShaderOutput, State, SurfacePort, Tangents,
};

/// What the author of a block type or a host program needs.
pub mod prelude {
    pub use crate::geometry::{Curves, Mesh, Shape};
    pub use crate::lobe::{Bsdf, Fresnel, Lobe, Lobes, Microfacets};
    pub use crate::{
        Array, Block, BlockId, Bounds, Camera, CameraQuery, Channels, Color, Configurable,
        Controller, Duplicates, Duplicator, Error, Geometry, Init, Input, Light, LightExtent,
        LightQuery, LightSample, Placement, Point, Quat, Ray, Ref, Registry, Result, Scene,
        ShadeError, ShadeResult, Shader, Snapshot, State, Surface, SurfacePort, SurfaceTraits,
        Transform, Value, Vec2, Vec3, Warning,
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
    pub use crate::named_files::{FileLister, NamedFiles};

    /// How much memory is left.
    pub mod memory {
        pub use crate::memory::{Bytes, claim, usage, with_largest_claim};
    }

    pub use crate::block::Registration;
    pub use crate::config::{DefaultFrom, Single, Storage, register_single};
    #[cfg(feature = "file")]
    pub use crate::disk::{Destination, vacant_path};
}
