//! What one sample of one pixel sees. docs/integrator.md puts the estimator on one page.
//!
//! Start with [`reference`], which follows one path from top to bottom. [`wavefront`] estimates the
//! same integral, many paths at a time. The other files are the steps that both take.

mod bodies;
mod body_lists;
mod bounce;
mod bounce_limits;
mod camera_rays;
mod caustics;
mod context;
mod coplanar;
mod dispersion;
mod emitted;
mod equiangular;
mod features;
mod free_flight;
mod history;
mod host;
mod interaction;
mod journal;
mod last_step;
pub(crate) mod light_pass;
mod light_sampling;
mod matte;
mod merging;
mod normals;
mod passes;
mod path;
mod photon_paths;
mod pixel_hit;
mod random_walk;
mod reference;
mod reference_medium;
mod result;
mod shade;
mod shadow;
mod subsurface;
mod track;
mod tracking;
mod transit;
mod visibility;
mod watch;
mod wavefront;

pub(crate) use camera_rays::MID_SHUTTER;
pub(crate) use context::{Context, PassSetup};
pub(crate) use journal::{Journal, rgb};
pub(crate) use passes::ShaderPass;
pub(crate) use path::{CameraSample, RayDifferentials};
pub(crate) use photon_paths::{PhotonSource, find_casters};
pub(crate) use pixel_hit::PixelHit;
pub(crate) use result::SampleResults;
pub(crate) use watch::Watch;
pub(crate) use wavefront::{Learning, MOST_SPLITS, PixelEstimate, SequencePlaces, WAVE, Wavefront};
