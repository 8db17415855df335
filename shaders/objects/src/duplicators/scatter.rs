use std::f32::consts::TAU;

use scene_core::AnyRole;
use scene_core::prelude::*;

use crate::random::Random;

use crate::surface::Sampler;

/// Scatters copies of an object over a surface.
///
/// A copy keeps its site when the count or the density changes, and rides on a surface that deforms.
#[derive(Configurable)]
#[block(name = "scatter", version = 1, role = Duplicator)]
struct Scatter {
    /// What is placed: a node, geometry, light or duplicator.
    #[param(holds)]
    object: Ref<AnyRole>,
    /// The ground, which is not itself shown.
    surface: Ref<dyn Geometry>,
    /// How many copies there are if the density is 1 everywhere.
    #[param(default = 100)]
    count: u32,
    /// The chance that a site keeps its copy.
    #[param(default = 1.0, min = 0.0, max = 1.0)]
    density: Input<f32>,
    /// Turns each copy's +Y to the surface's normal.
    #[param(default = true)]
    align: bool,
    /// Turns each copy by a random angle about its Y axis.
    #[param(default = true)]
    spin: bool,
    /// The mean size of a copy.
    #[param(default = 1.0, min = 0.0)]
    scale: Input<f32>,
    /// By what fraction a copy may be smaller or larger.
    #[param(min = 0.0, max = 1.0)]
    scale_variation: f32,
    /// Chooses another arrangement.
    seed: u32,
}

impl Duplicator for Scatter {
    fn generate(&self, out: &mut Duplicates) -> Result<()> {
        out.reserve(self.object.instance(), self.count.into())?;
        let sampler = Sampler::new(&self.surface, "surface")?;
        for key in 0..self.count.into() {
            let mut random = Random::for_item(self.seed, key);
            let anchor = sampler.choose(&mut random);
            let (luck, angle, size) = (random.unit(), TAU * random.unit(), random.signed());
            if luck >= anchor.rest.shade(&self.density, "density")? {
                continue;
            }
            let upright = if self.align { anchor.upright() } else { Quat::IDENTITY };
            let rotation = upright * Quat::from_rotation_y(if self.spin { angle } else { 0.0 });
            let scale = anchor.rest.shade(&self.scale, "scale")?.max(0.0);
            let scale = Vec3::splat(scale * (1.0 + size * self.scale_variation));
            let transform = Transform::from_parts(scale, rotation, anchor.now.point.to_vec());
            out.place(self.object.instance(), Placement::new(key).with_transform(transform))?;
        }
        Ok(())
    }
}
