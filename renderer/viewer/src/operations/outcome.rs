//! What an operation leaves for the page and the picture to do.

use scene_core::view::RenderView;

use crate::document::Address;

/// What becomes of the viewer's own camera.
#[derive(Clone, Copy, Default)]
pub enum ViewChange {
    #[default]
    None,
    Home,
    /// Its lens is scaled by this.
    Refocus(f32),
}

#[derive(Default)]
pub struct Outcome {
    pub selected: Option<Address>,
    pub remark: Option<String>,
    pub view: ViewChange,
    /// Holds a model that has been read to be measured, until the scene has it too.
    pub specimen: Option<RenderView>,
}
