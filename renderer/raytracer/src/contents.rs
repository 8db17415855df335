//! The tables that a stage holds, and that paths read.

use std::sync::OnceLock;

use scene_core::Settings;
use scene_core::view::RenderView;

use crate::filter::FilterTable;
use crate::lights::Lights;
use crate::materials::Materials;
use crate::media::Media;
use crate::photons::Casters;
use crate::world::World;

/// All that paths read of a scene.
pub(crate) struct Contents {
    pub view: RenderView,
    pub world: World,
    pub materials: Materials,
    pub lights: Lights,
    pub media: Media,
    /// `None` for a box of one pixel.
    pub filter: Option<FilterTable>,
    /// Found by the first render that wants photons.
    pub casters: OnceLock<Casters>,
}

impl Contents {
    #[inline(always)]
    pub fn settings(&self) -> &Settings {
        self.view.snapshot().settings()
    }

    /// Whether anything changes while the shutter is open.
    pub fn has_motion(&self) -> bool {
        !self.view.shutter().is_instant()
            && (0..self.view.holders().len() as u32).any(|holder| self.world.is_moving(holder))
    }
}
