//! Ways of laying a picture on things. The picture itself is an `image`, or any shader of UVs.

use std::f32::consts::{PI, TAU};

use scene_core::prelude::*;

use super::sockets::Coordinates;
use crate::inputs::normal_to_object;
use crate::safe::Safe;

/// The footprint of other coordinates is not known, so the picture is read sharply.
fn read(picture: &Input<Color>, state: &State, uv: Vec2) -> ShadeResult<Color> {
    picture.eval(&state.with_uv(uv.map(Safe::finite)).with_uv_derivatives([Vec2::ZERO; 2]))
}

/// How a vector becomes a place in a picture.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Projection {
    /// Its x and y.
    Flat,
    /// Along the axis that the surface faces most.
    Box,
    /// Longitude and latitude about the middle of the unit cube.
    Sphere,
    /// Longitude and height.
    Tube,
}

/// One picture of a UDIM set.
#[derive(Configurable)]
struct Tile {
    /// 1001 for the unit square, one more for each step in u, and ten more for each in v.
    #[param(default = 1001, min = 1001, max = 2000)]
    number: u32,
    /// Its picture.
    picture: Input<Color>,
}

/// A picture at any coordinates.
#[derive(Configurable)]
#[block(name = "cycles_image_texture", role = Shader<Color>)]
struct ImageTexture {
    /// An `image`. With `tiles`, the colour where there is none.
    picture: Input<Color>,
    /// The pictures of a UDIM set that has no files of its own.
    tiles: Vec<Tile>,
    #[param(flatten)]
    vector: Coordinates,
    /// How the vector becomes a place in the picture.
    projection: Projection,
    /// How far the sides of a box blend.
    #[param(min = 0.0, max = 1.0, condition = projection == "box")]
    projection_blend: f32,
    /// Whether it is black beyond the unit square.
    clip: bool,
}

impl ImageTexture {
    fn at(&self, state: &State, uv: Vec2) -> ShadeResult<Color> {
        if self.clip && (uv.min_element() < 0.0 || uv.max_element() > 1.0) {
            return Ok(Color::BLACK);
        }
        let corner = |tile: &Tile| {
            Vec2::new(((tile.number - 1001) % 10) as f32, ((tile.number - 1001) / 10) as f32)
        };
        match self.tiles.iter().find(|tile| corner(tile) == uv.trunc()) {
            Some(tile) => read(&tile.picture, state, uv - corner(tile)),
            None => read(&self.picture, state, uv),
        }
    }

    /// The weight of each axis in a box projection, as in Cycles: one axis alone where the normal
    /// is near it, two near an edge of the box, and three near a corner.
    fn box_weights(&self, normal: Vec3) -> Vec3 {
        let (normal, blend) = (normal.abs() / normal.abs().element_sum(), self.projection_blend);
        let limit = 0.5 * (1.0 + blend);
        let (most, least) = (normal.max_position(), normal.min_position());
        let rival = normal[(most + 1) % 3].max(normal[(most + 2) % 3]);
        let lead = normal[most] / (normal[most] + rival);
        if blend == 0.0 || lead > limit {
            Vec3::AXES[most]
        } else if normal[least] < (1.0 - limit) * (1.0 - normal[least]) && most != least {
            Vec3::AXES[3 - most - least]
                .lerp(Vec3::AXES[most], ((lead - 0.5) / blend + 0.5).saturated())
        } else {
            ((2.0 - limit) * normal + (limit - 1.0)) / blend
        }
    }
}

impl Shader<Color> for ImageTexture {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let point = self.vector.eval(state)?;
        let spoke = point - 0.5;
        let longitude = || 0.5 - spoke.x.atan2(spoke.y) / TAU;
        let uv = match self.projection {
            Projection::Flat => point.truncate(),
            Projection::Sphere => {
                Vec2::new(longitude(), 0.5 + spoke.z.atan2(spoke.truncate().length()) / PI)
            }
            Projection::Tube => Vec2::new(longitude(), point.z),
            Projection::Box => {
                let normal = normal_to_object(state, state.normal());
                let flipped = |is_flipped, u, v| Vec2::new(if is_flipped { 1.0 - u } else { u }, v);
                let sides = [
                    flipped(normal.x < 0.0, point.y, point.z),
                    flipped(normal.y > 0.0, point.x, point.z),
                    flipped(normal.z > 0.0, point.y, point.x),
                ];
                let shown = sides
                    .into_iter()
                    .zip(self.box_weights(normal).to_array())
                    .filter(|it| it.1 > 0.0);
                return shown.map(|(uv, weight)| Ok(self.at(state, uv)? * weight)).sum();
            }
        };
        self.at(state, uv)
    }
}

/// How a panorama is laid out.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Panorama {
    /// By longitude and latitude, with +X in the middle and +Z at the top.
    Equirectangular,
    /// As a mirror ball looks from -Y.
    MirrorBall,
}

/// A panorama in a direction, with Z up.
#[derive(Configurable)]
#[block(name = "cycles_environment_texture", role = Shader<Color>)]
struct EnvironmentTexture {
    /// An `image`.
    picture: Input<Color>,
    /// The direction. Left out, the position in the world, which for an `environment_light` is the direction.
    vector: Option<Input<Vec3>>,
    /// How the picture is laid out.
    projection: Panorama,
}

impl Shader<Color> for EnvironmentTexture {
    fn eval(&self, state: &State) -> ShadeResult<Color> {
        let vector =
            self.vector.as_ref().map_or(Ok(state.point().to_vec()), |it| it.eval(state))?;
        let Vec3 { x, y, z } = vector.normalize_or(Vec3::X);
        let uv = match self.projection {
            Panorama::Equirectangular => {
                Vec2::new(-y.atan2(x) / TAU, z.clamp(-1.0, 1.0).asin() / PI)
            }
            Panorama::MirrorBall => 0.5 * Vec2::new(x, z) / (2.0 - 2.0 * y).max(1e-12).sqrt(),
        };
        read(&self.picture, state, uv + 0.5)
    }
}
