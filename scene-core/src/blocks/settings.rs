use super::node::Node;
use crate::prelude::*;
use crate::{AnyRole, ErrorKind, Instance};

/// How a scene is to be rendered. Every scene has one, called `settings`.
#[derive(Configurable, Debug)]
#[block(name = "settings", category = "settings", init = Self::check_camera)]
pub struct Settings {
    /// The width of the picture.
    #[param(default = 640, min = 1, max = 65536, unit = "pixels", soft_max = 4096)]
    width: u32,
    /// The height of the picture.
    #[param(default = 480, min = 1, max = 65536, unit = "pixels", soft_max = 4096)]
    height: u32,
    /// How many samples each pixel gets.
    #[param(default = 64, min = 1, max = 16777216, soft_max = 1024)]
    samples: u32,
    /// Another seed gives other noise.
    seed: u32,
    /// The most segments in a path: 1 shows only what glows, and 2 is direct light. Unlimited if left out.
    max_depth: Option<u32>,
    /// The camera, or the node that holds it. The first camera by name if left out.
    camera: Option<Ref<AnyRole>>,
    /// Frames in a second. Frame 1 is at time 0.
    #[param(
        default = 24.0,
        min = 0.001,
        max = 1000000.0,
        soft_min = 1.0,
        soft_max = 120.0,
        label = "Frames a second",
        group = "Motion"
    )]
    fps: f64,
    /// For how much of a frame the shutter is open. At 0 nothing blurs.
    #[param(min = 0.0, max = 100.0, unit = "frames", soft_max = 1.0, group = "Motion")]
    shutter: f64,
    /// How many times within the shutter a deforming shape is taken.
    #[param(default = 3, min = 2, max = 65, soft_max = 9, group = "Motion", condition = shutter > 0)]
    motion_steps: u32,
    /// The layers that are rendered. All of them if empty.
    layers: Vec<u32>,
}

impl Settings {
    fn check_camera(&mut self, _: &mut Init) -> Result<()> {
        let Some(camera) = self.camera() else { return Ok(()) };
        if camera.factory().plays::<dyn Camera>() || camera.factory().plays::<Node>() {
            return Ok(());
        }
        let message = format!("expected a camera or a node, found {camera}");
        Err(Error::new(ErrorKind::WrongType, message).with_param("camera"))
    }

    /// The width of the picture in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height of the picture in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// How many samples each pixel gets.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// The seed of the noise.
    pub fn seed(&self) -> u32 {
        self.seed
    }

    /// The most segments in a path, unless there is no limit.
    pub fn max_depth(&self) -> Option<u32> {
        self.max_depth
    }

    /// The chosen camera, or the node that holds it.
    pub fn camera(&self) -> Option<&Instance> {
        self.camera.as_ref().map(Ref::instance)
    }

    /// Frames in a second.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// The time of a frame in seconds. Frames are counted from 1.
    pub fn time_of_frame(&self, frame: i64) -> f64 {
        (frame as f64 - 1.0) / self.fps
    }

    /// For how much of a frame the shutter is open.
    pub fn shutter(&self) -> f64 {
        self.shutter
    }

    /// How many times within the shutter a deforming shape is taken.
    pub fn motion_steps(&self) -> u32 {
        self.motion_steps
    }

    /// The layers that are rendered. All of them if empty.
    pub fn layers(&self) -> &[u32] {
        &self.layers
    }
}
