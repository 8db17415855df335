use std::f32::consts::{PI, TAU};

use scene_core::prelude::*;

/// What a place on the film stands for.
#[derive(Clone, Copy, PartialEq, Configurable)]
enum Projection {
    /// The slope of a ray.
    Perspective,
    /// The start of a ray, in metres.
    Orthographic,
    /// Longitude to the right and latitude, in radians.
    Equirectangular,
    /// The angle from the axis, in radians.
    FisheyeEquidistant,
    /// Twice the sine of half that angle.
    FisheyeEquisolid,
}

/// Blender's camera, as a window on a film behind a thin lens.
#[derive(Configurable)]
#[block(name = "cycles_camera", role = Camera)]
struct BlenderCamera {
    /// What a place on the film stands for.
    projection: Projection,
    /// The middle of the picture on the film.
    center: Vec2,
    /// From there to its right edge, and to its top.
    #[param(default = Vec2::new(0.36, 0.27))]
    reach: Vec2,
    /// The angle across a fisheye's circle.
    #[param(default = 180.0, min = 0.0, max = 3600.0, unit = "degrees", condition = projection == "fisheye_equidistant" || projection == "fisheye_equisolid")]
    fisheye_fov: f32,
    /// Nothing nearer than this is seen.
    #[param(unit = "m")]
    near: f32,
    /// Nothing farther than this is seen.
    #[param(unit = "m")]
    far: Option<f32>,
    /// The radius of the lens. At 0 everything is sharp.
    #[param(min = 0.0, soft_max = 0.2, unit = "m", group = "Depth of field")]
    aperture: f32,
    /// How far away what is sharp lies.
    #[param(default = 5.0, min = 1e-5, unit = "m", group = "Depth of field", condition = aperture > 0)]
    focus_distance: f32,
    /// How many sides the lens has. With fewer than three it is round.
    #[param(max = 100, group = "Depth of field", condition = aperture > 0)]
    blades: u32,
    /// Turns those.
    #[param(unit = "degrees", group = "Depth of field", condition = aperture > 0 && blades > 2)]
    blade_rotation: f32,
    /// The lens's height over its width.
    #[param(default = 1.0, min = 0.01, max = 100.0, group = "Depth of field", condition = aperture > 0)]
    aperture_ratio: f32,
}

impl BlenderCamera {
    /// A uniform point on the aperture. `random` of (0.5, 0.5) gives its centre.
    fn on_lens(&self, random: Vec2) -> Vec2 {
        // Each square about the middle becomes a circle or a polygon.
        let offset = 2.0 * random - 1.0;
        let size = offset.abs().max_element();
        if size == 0.0 {
            return Vec2::ZERO;
        }
        let eighths = match offset.x.abs() == size {
            true => offset.y / offset.x + 2.0 - 2.0 * offset.x.signum(),
            false => 4.0 - offset.x / offset.y - 2.0 * offset.y.signum(),
        };
        let rim = if self.blades < 3 {
            Vec2::from_angle(eighths * TAU / 8.0)
        } else {
            let (sides, turn) = (self.blades as f32, self.blade_rotation.to_radians());
            let along = eighths / 8.0 * sides;
            let corner = |index: f32| Vec2::from_angle((2.0 * index + 1.0) * PI / sides + turn);
            corner(along.floor()).lerp(corner(along.floor() + 1.0), along - along.floor())
        };
        rim * Vec2::new(self.aperture_ratio.recip(), 1.0) * (size * self.aperture)
    }

    fn panorama(&self, film: Vec2) -> Option<Vec3> {
        let angle = match self.projection {
            Projection::FisheyeEquidistant => film.length(),
            Projection::FisheyeEquisolid => 2.0 * (0.5 * film.length()).asin(),
            _ => {
                return Some(Vec3::new(
                    film.x.sin() * film.y.cos(),
                    film.y.sin(),
                    -film.x.cos() * film.y.cos(),
                ));
            }
        };
        (2.0 * angle <= self.fisheye_fov.to_radians())
            .then(|| (film.normalize_or(Vec2::X) * angle.sin()).extend(-angle.cos()))
    }
}

impl Camera for BlenderCamera {
    fn ray(&self, query: &CameraQuery) -> Option<Ray> {
        let film = self.center + self.reach * query.film();
        let lens = if self.aperture > 0.0 { self.on_lens(query.lens()) } else { Vec2::ZERO };
        let (start, ahead, lens) = match self.projection {
            Projection::Perspective => (Vec3::ZERO, film.extend(-1.0), lens.extend(0.0)),
            Projection::Orthographic => (film.extend(0.0), Vec3::NEG_Z, lens.extend(0.0)),
            _ => {
                let ahead = self.panorama(film)?;
                let (across, up) = ahead.any_orthonormal_pair();
                (Vec3::ZERO, ahead, across * lens.x + up * lens.y)
            }
        };
        let ahead = ahead - lens / self.focus_distance;
        Some(Ray::new((start + lens + ahead * self.near).into(), ahead.try_normalize()?))
    }

    fn far_clip(&self, ray: &Ray) -> f32 {
        let is_flat = matches!(self.projection, Projection::Perspective | Projection::Orthographic);
        let pace = if is_flat { -ray.direction.z } else { 1.0 };
        self.far.map_or(f32::INFINITY, |far| (far - self.near) / pace)
    }
}
