use scene_core::prelude::*;
use scene_core::{NodeTransform, Object};

/// Places an object with the position and turn of its node but none of the scale, as glTF places a
/// camera.
#[derive(Configurable)]
#[block(name = "unscaled", version = 1, role = Duplicator)]
struct Unscaled {
    /// What is placed.
    #[param(holds)]
    object: Option<Ref<dyn Object>>,
    /// The transforms whose scale is undone: that of its node first, and then those above it.
    transforms: Vec<Ref<NodeTransform>>,
}

impl Duplicator for Unscaled {
    fn generate(&self, out: &mut Duplicates) -> Result<()> {
        let placed =
            self.transforms.iter().fold(Transform::IDENTITY, |below, it| it.matrix() * below);
        let scaled = Transform::new(placed.linear(), Vec3::ZERO);
        let [ahead, up] =
            [Vec3::NEG_Z, Vec3::Y].map(|axis| scaled.vector(axis).normalize_or_zero());
        let turn = Transform::looking_at(Point::ORIGIN, ahead.into(), up);
        let undone = scaled.inverse().zip(turn).map(|(inverse, turn)| inverse * turn);
        let placement = Placement::new(0).with_transform(undone.unwrap_or_default());
        self.object.iter().try_for_each(|object| out.place(object.instance(), placement.clone()))
    }
}
