//! Blocks that use all that a shader's author has. The suite links them too.

use std::sync::atomic::{AtomicU32, Ordering};

use scene_core::prelude::*;
use scene_core::procedural::perlin;

#[derive(Configurable)]
struct Counts {
    /// As a number.
    number: f32,
    /// As a green.
    green: Color,
    /// Along Z.
    up: Vec3,
}

/// Says how often it has been evaluated.
#[derive(Configurable)]
#[block(name = "call_counter", outputs = Counts)]
struct Counter {
    #[param(skip)]
    calls: AtomicU32,
}

impl Outputs<Counts> for Counter {
    fn outputs(&self, _: &State) -> ShadeResult<Counts> {
        let number = (self.calls.fetch_add(1, Ordering::Relaxed) + 1) as f32;
        Ok(Counts { number, green: Color::new(0.0, number, 0.0), up: Vec3::Z * number })
    }
}

#[derive(Configurable, Clone, Copy)]
enum Reading {
    Pixel,
    Lengths,
    Behind,
    OwnBehind,
    NormalBehind,
}

/// Shows what the renderer tells it.
#[derive(Configurable)]
#[block(name = "gauge", role = Shader<Color>)]
struct Gauge {
    /// What it shows.
    reading: Reading,
}

impl Shader<Color> for Gauge {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let onwards = Ray::new(state.point(), -state.view());
        let found = |hit: scene_core::ProbeHit| {
            Color::new(hit.distance, f32::from(hit.instance_id == state.instance_id()), 1.0)
        };
        let color = match self.reading {
            Reading::Pixel => state.pixel().map(|it| Color::new(it.x as f32, it.y as f32, 0.0)),
            Reading::Lengths => Some(Color::new(state.ray_length(), state.segment_length(), 0.0)),
            Reading::Behind => state.probe(onwards, 100.0).map(found),
            Reading::OwnBehind => state.probe_own(onwards, 100.0).map(found),
            Reading::NormalBehind => {
                state.probe_own(onwards, 100.0).map(|it| (it.normal + 1.0).to_array().into())
            }
        };
        Ok(color.unwrap_or_default())
    }
}

/// Writes a mask, and is otherwise the surface that it is given.
#[derive(Configurable)]
#[block(name = "flaked", role = Surface, pass = "flakes")]
struct Flaked {
    /// The surface.
    surface: SurfacePort,
    /// What it writes.
    mask: Input<f32>,
}

impl Surface for Flaked {
    fn scatter(&self, state: &State, lobes: &mut Lobes) -> ShadeResult<()> {
        state.write("flakes", self.mask.eval(state)?)?;
        self.surface.scatter(state, lobes)
    }

    fn traits(&self) -> SurfaceTraits {
        self.surface.traits()
    }
}

/// Shows one texel's red and alpha, and the picture's width.
#[derive(Configurable)]
#[block(name = "texel_reader", role = Shader<Color>)]
struct TexelReader {
    /// The picture.
    picture: Ref<dyn Texture>,
    /// From the left.
    column: i32,
    /// From the bottom.
    row: i32,
}

impl Shader<Color> for TexelReader {
    fn eval(&self, _: &State) -> ShadeResult<Color> {
        let texel = self.picture.texel([self.column, self.row].into())?;
        Ok(Color::new(texel.color.r, texel.alpha, self.picture.size()?.x as f32))
    }
}

/// Sums a great deal of noise.
#[derive(Configurable)]
#[block(name = "sluggish", role = Shader<f32>)]
struct Sluggish;

impl Shader<f32> for Sluggish {
    fn eval(&self, state: &State) -> ShadeResult<f32> {
        Ok((0..50).map(|seed| perlin(state.point().to_vec(), seed).abs()).sum::<f32>() / 100.0)
    }
}

/// An implicit surface whose function panics.
#[derive(Configurable)]
#[block(name = "brittle_field", role = Geometry)]
struct BrittleField;

impl Geometry for BrittleField {
    fn shape(&self) -> Result<Shape> {
        let bounds = Bounds { min: Point::new(-1.0, -1.0, -1.0), max: Point::new(1.0, 1.0, 1.0) };
        Implicit::new(bounds, 0.0, |_, _| panic!("the field snapped")).map(Shape::from)
    }
}
