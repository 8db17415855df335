//! A scene as a renderer wants it: a flat list of objects for one frame.
//!
//! A [`RenderView`] has one [`Holder`] for each object that takes part in the picture, with its
//! transform collapsed over all parents and duplicators. Indexes list the holders by type. Holders
//! of the same block share an [`Original`], to which a renderer attaches what it derives from that
//! block, such as a BVH.
//!
//! ```no_run
//! # fn draw(snapshot: &scene_core::Snapshot) -> scene_core::Result<()> {
//! use scene_core::view::RenderView;
//!
//! let view = RenderView::new(snapshot, 0.0)?;
//! for holder in view.meshes() {
//!     let bounds = holder.original().data(|| holder.shape().map(|shape| shape.bounds()));
//!     println!("{} at {}: {bounds:?}", holder.name(), holder.transform().translation());
//! }
//! let next_frame = view.at(1.0 / 24.0)?; // Keeps the bounds of all that does not deform.
//! # Ok(()) }
//! ```
//!
//! A view is made in two passes. The first visits each block once, runs the duplicators and counts
//! what they come to, so that a scene past the limits is refused before any holder exists. The
//! second unfolds that plan into holders.

mod collector;
mod generate;
mod holder;
mod lifetime;
mod lighting;
mod limits;
mod motion;
mod object;
mod plan;
mod planner;
mod render_view;
mod tables;
mod unfold;
mod visibility;

pub use holder::{Generation, Holder, Holders, Original};
pub use lifetime::Lifetime;
pub use lighting::{Lighting, MOST_LIGHT_GROUPS, MOST_LINK_SETS, Matte};
pub use limits::{MOST_NESTING, MOST_OBJECTS};
pub use render_view::RenderView;
