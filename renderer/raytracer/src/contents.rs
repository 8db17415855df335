use scene_core::Settings;
use scene_core::view::RenderView;

use crate::filter::FilterTable;
use crate::lights::Lights;
use crate::materials::Materials;
use crate::media::Media;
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
}

impl Contents {
    #[inline(always)]
    pub fn settings(&self) -> &Settings {
        self.view.snapshot().settings()
    }
}
