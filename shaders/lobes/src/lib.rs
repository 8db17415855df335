//! The maths of Raymason's built-in scattering lobes.
//!
//! A renderer gives the [`Lobes`](scene_core::lobe::Lobes) of a surface to a [`SurfaceBsdf`], which
//! evaluates and samples them together.
//!
//! ```
//! use scene_core::lobe::{Lobe, Lobes};
//! use scene_core::{Color, Vec2, Vec3};
//!
//! let mut lobes = Lobes::new();
//! lobes.add(Lobe::diffuse(Vec3::Y, Color::grey(0.5)));
//! let mut bsdf = lobes::SurfaceBsdf::new();
//! bsdf.prepare(&lobes, Vec3::Y);
//! let sample = bsdf.sample(0.5, Vec2::new(0.3, 0.8)).unwrap();
//! assert_eq!(sample.weight, Color::grey(0.5));
//! ```

mod bxdf;
// For `verify` and the tests. It may change in any release.
#[doc(hidden)]
pub mod check;
mod custom;
mod diffuse;
mod distribution;
mod energy;
mod film;
mod frame;
mod glass;
mod glossy;
mod hair;
mod horizon;
mod interface;
mod layers;
mod outcome;
mod reflectance;
mod reflection;
mod sheen;
mod subsurface;
mod surface_bsdf;
mod timing;
mod warp;

#[cfg(feature = "sources")]
use scene_core::__private::include_dir;

// What is hidden is for the raytracer, and may change in any release.
#[doc(hidden)]
pub use glossy::{FresnelLaw, Glossy};
pub use layers::pane_transmittance;
pub use outcome::{BsdfFault, Eval, PhotonSample, Sample};
#[doc(hidden)]
pub use subsurface::Subsurface;
pub use surface_bsdf::{Situation, SurfaceBsdf};
#[doc(hidden)]
pub use timing::{drain_timings, set_timing, timed};

/// This crate's source, which `raymason new` gives to a new crate.
#[cfg(feature = "sources")]
#[doc(hidden)]
pub static SOURCE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/src");
