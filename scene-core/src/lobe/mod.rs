//! What a surface does to light: weighted lobes of plain data.
//!
//! A surface adds [`Lobe`]s to a [`Lobes`] sink, and the renderer evaluates and samples them.
//! Normals and tangents are unit vectors in world space, and a normal faces the viewer.
//!
//! ```
//! use scene_core::lobe::{Fresnel, Lobe, Lobes, Microfacets};
//! use scene_core::{Color, Vec3};
//!
//! let varnish =
//!     Lobe::reflection(Vec3::Y, Color::WHITE, Microfacets::ggx(0.05), Fresnel::dielectric(1.5));
//! let mut lobes = Lobes::new();
//! lobes.layered(varnish, |lobes| lobes.add(Lobe::diffuse(Vec3::Y, Color::new(0.8, 0.1, 0.1))));
//! assert_eq!(lobes.len(), 2);
//! ```

mod custom;
mod edits;
mod entry;
mod fresnel;
mod microfacets;
mod model;
mod sink;
mod thinning;

pub use custom::Bsdf;
pub use fresnel::Fresnel;
pub use microfacets::Microfacets;
pub use model::Lobe;
pub use sink::{LobeFault, Lobes};

/// The insides of lobes, for the `lobes` crate. They may change in any release.
#[doc(hidden)]
pub mod raw {
    pub use super::custom::CustomBsdf;
    pub use super::entry::{Entry, EntryKind};
    pub use super::fresnel::{Film, FresnelData, FresnelKind};
    pub use super::microfacets::MicrofacetData;
    pub use super::model::{Glass, Hair, Model};
}
