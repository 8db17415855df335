use scene_core::prelude::*;

/// Matte paint under a varnish.
#[derive(Configurable)]
#[block(name = "varnished", role = Surface)]
pub struct Varnished {
    /// The colour of the paint.
    #[param(default = 0.5, min = 0.0, max = 1.0)]
    color: Input<Color>,
}

impl Surface for Varnished {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        let (normal, facets) = (state.normal(), Microfacets::ggx(0.04));
        let varnish = Lobe::reflection(normal, Color::WHITE, facets, Fresnel::dielectric(1.5));
        let paint = Lobe::diffuse(normal, self.color.eval(state)?);
        lobes.layered(varnish, |beneath| beneath.add(paint));
        Ok(())
    }
}
