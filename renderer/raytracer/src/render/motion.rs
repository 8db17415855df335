//! Motion vectors. They need no open shutter, since they look at the next frame itself.

use scene_core::glam::Vec4;
use scene_core::view::RenderView;
use scene_core::{Result, Vec2};

use crate::camera::RenderCamera;
use crate::integrator::{Context, MID_SHUTTER, PixelHit};
use crate::options::Options;
use crate::world::OtherFrame;

pub(super) struct Motion {
    frame: OtherFrame,
    camera: RenderCamera,
    /// In frames: 1, or -1 for the last of a sequence of files.
    step: f32,
}

impl Motion {
    pub fn new(view: &RenderView, options: &Options) -> Result<Self> {
        let towards = |step: f32| {
            let seconds = f64::from(step) / view.snapshot().settings().fps();
            let other = view.at(view.shutter().open() + seconds)?;
            let camera = RenderCamera::new(&other, options)?;
            Result::Ok(Self { frame: OtherFrame::new(view, &other), camera, step })
        };
        towards(1.0).or_else(|error: scene_core::Error| {
            towards(-1.0).map_err(|_| error.with_help("the motion pass needs the next frame"))
        })
    }

    /// That of the surface at a pixel's centre, or else of the background. It is zero for what
    /// passes behind the camera.
    pub fn at(&self, context: &Context, pixel: (u32, u32), hit: Option<&PixelHit>) -> Option<Vec2> {
        let [now, then] = match hit.map(PixelHit::surface) {
            Some(surface) => {
                [surface.point, self.frame.point(&surface)].map(|it| it.to_vec().extend(1.0))
            }
            None => [context.central_ray(pixel)?.direction.extend(0.0); 2],
        };
        let centre = Vec2::new(pixel.0 as f32, pixel.1 as f32) + 0.5;
        let seen = |camera: &RenderCamera, view, target: Vec4| {
            let to_camera = camera.to_world(view, MID_SHUTTER).inverse()?;
            let own = to_camera.vector(target.truncate()) + to_camera.translation() * target.w;
            camera.project(own.extend(target.w), centre)
        };
        // Both points are projected by the same code, so what stands still has exactly no motion.
        let from = seen(context.setup.camera, &context.setup.contents.view, now)?;
        Some((seen(&self.camera, self.frame.view(), then)? - from) * self.step)
    }
}
