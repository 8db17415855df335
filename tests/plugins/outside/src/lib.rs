//! The example crates, and types that go wrong, as a plugin.

#[path = "../../allocator.rs"]
mod allocator;
mod kit;
// As modules, since `cargo package` refuses a dependency on a crate that is not published.
#[path = "../../../../examples/distance-field/src/lib.rs"]
mod distance_field;
#[path = "../../../../examples/knot-geometry/src/lib.rs"]
mod knot_geometry;
#[path = "../../../../examples/panorama-camera/src/lib.rs"]
mod panorama_camera;
#[path = "../../../../examples/phong-bsdf/src/lib.rs"]
mod phong_bsdf;
#[path = "../../../../examples/tube-light/src/lib.rs"]
mod tube_light;

use scene_core::prelude::*;

scene_core::export_plugin!();

#[derive(Configurable, Clone, Copy, Default, PartialEq)]
enum Way {
    #[default]
    Fails,
    Panics,
    Refuses,
    PanicsInInit,
}

/// Goes wrong.
#[derive(Configurable)]
#[block(name = "unwell", role = Shader<Color>, init = Self::prepare)]
struct Unwell {
    /// How.
    way: Way,
}

impl Unwell {
    fn prepare(&mut self, _: &mut Init) -> Result<()> {
        assert!(self.way != Way::PanicsInInit, "init panics on purpose");
        Error::all((self.way == Way::Refuses).then(|| Error::invalid("init refuses")))
    }
}

impl Shader<Color> for Unwell {
    fn eval(&self, _: &State) -> ShadeResult<Color> {
        assert!(self.way != Way::Panics, "eval panics on purpose");
        Err(ShadeError::new("lost its table"))
    }
}

/// A role that only this plugin knows.
trait Pigment: Send + Sync {
    fn color(&self) -> Color;
}

/// A green.
#[derive(Configurable)]
#[block(name = "viridian", role = Pigment)]
struct Viridian {}

impl Pigment for Viridian {
    fn color(&self) -> Color {
        Color::new(0.0, 0.5, 0.25)
    }
}

/// Shows a pigment.
#[derive(Configurable)]
#[block(name = "paint", role = Shader<Color>)]
struct Paint {
    /// The pigment.
    pigment: Ref<dyn Pigment>,
}

impl Shader<Color> for Paint {
    fn eval(&self, _: &State) -> ShadeResult<Color> {
        Ok(self.pigment.color())
    }
}

#[derive(Configurable)]
struct Stop {
    /// When.
    #[param(check = is_short)]
    after: std::time::Duration,
}

fn is_short(duration: &std::time::Duration) -> Result<()> {
    assert!(duration.as_secs() != 13, "the check panics on purpose");
    Error::all((duration.as_secs() > 60).then(|| Error::invalid("is over a minute")))
}

/// At version 1 it had a `size` in centimetres.
#[derive(Configurable)]
#[block(name = "aged", version = 2, migrate = Self::migrate)]
struct Aged {
    /// How big it is.
    #[param(label = "Size", group = "Shape", soft_max = 2, condition = stops || host == "::1", metadata(a = [1, 2]))]
    radius: f32,
    /// By their names.
    stops: std::collections::BTreeMap<String, Stop>,
    /// Where it is.
    #[param(hidden)]
    host: std::net::IpAddr,
}

impl Aged {
    fn migrate(stored: &mut Stored) -> Result<()> {
        stored.rename("size", "radius");
        stored.convert_numbers("radius", |centimetres| centimetres / 100.0)
    }
}
