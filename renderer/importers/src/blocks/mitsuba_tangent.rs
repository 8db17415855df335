use scene_core::prelude::*;

/// The direction that Mitsuba 3 takes a `linearcurve` to run in. It follows from the normal alone, and
/// is right only for strands that hang along Y. Disconnect it to shade hair along its curves.
#[derive(Configurable)]
#[block(name = "mitsuba_tangent", role = Shader<Vec3>)]
struct MitsubaTangent;

impl Shader<Vec3> for MitsubaTangent {
    fn eval(&self, state: &State) -> ShadeResult<Vec3> {
        // Both use the basis of Duff et al. (2017).
        Ok(state.normal().any_orthonormal_pair().1)
    }
}
