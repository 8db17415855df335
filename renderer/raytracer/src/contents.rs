use scene_core::view::RenderView;

use crate::lights::Lights;
use crate::materials::Materials;
use crate::world::World;

/// All that paths read of a scene.
pub(crate) struct Contents {
    pub view: RenderView,
    pub world: World,
    pub materials: Materials,
    pub lights: Lights,
}
